//! Findings about the user's own crates.

use super::finding::{Finding, rough_time};
use crate::compilers::{Phase, UnitKind};
use crate::profile::NameId;
use crate::profile::path::is_relative;
use crate::query::Figure;
use crate::report::{BuildCosts, Report, Saving};
use crate::sort::SharedSort;
use crate::views::tables::causes;

/// No more items than this can each be 2% of a build.
const MOST_ITEMS: usize = 50;

pub fn shortening_script(costs: &BuildCosts, run: usize) -> Finding {
    Finding {
        name: format!("Shorten the build script of {}", costs.graph.package(run).name),
        saving: costs.saving_without(&[run]),
        advice: format!(
            "It runs for {}, and its package waits for it. Make its output once and commit that, or \
             have it do less.",
            rough_time(costs.units[run].duration())
        ),
        ..Finding::default()
    }
}

/// For a unit on the critical path. Two halves can use two cores, unless it has those already.
pub fn splitting(costs: &BuildCosts, unit: usize) -> Option<Finding> {
    let (cost, graph) = (&costs.units[unit], &costs.graph);
    if !graph.is_own(unit)
        || !matches!(graph.units[unit].kind, UnitKind::Library | UnitKind::Linked)
    {
        return None;
    }
    let least = (cost.cpu / costs.jobs as f64).max((cost.duration() + cost.linker) / 2.0);
    let share = 1.0 - least / cost.duration().max(1.0);
    // Where no core is idle, the second half would only take another unit's place.
    let idle = costs.total.wall - costs.total.cpu / costs.jobs as f64;
    let wall = costs.saving(&|it| if it == unit { share } else { 0.0 }).wall.min(idle.max(0.0));
    Some(Finding {
        name: format!("Split {}", graph.parts[unit].title),
        saving: Saving { cpu: 0.0, wall },
        advice: format!(
            "It takes {} on the critical path while cores stand idle. Two crates that do not need each \
             other would be compiled side by side.",
            rough_time(cost.duration())
        ),
        ..Finding::default()
    })
}

/// `items` is a report by source item.
pub fn items(costs: &BuildCosts, items: &Report) -> Vec<Finding> {
    let graph = &costs.graph;
    let finding = |name: NameId| {
        let (text, row) = (&items.names[name], items.change.row(name));
        let (file, crate_name) = (
            row.place.rsplit_once(".rs:").map(|it| it.0),
            text.trim_start_matches(['<', '&']).split("::").next(),
        );
        // A macro is known by the place of its use, and any other item by its crate.
        let holds_it = |&unit: &usize| match file {
            Some(file) => is_relative(file) && file.starts_with(&graph.units[unit].source_folder),
            None => graph.parts[unit].title.split(' ').next() == crate_name,
        };
        let own = graph.all().filter(|&unit| graph.is_own(unit)).filter(holds_it);
        let unit = own.max_by_key(|&unit| {
            (graph.units[unit].source_folder.len(), costs.units[unit].cpu as u64)
        })?;
        let cpu = row[Figure::SelfWeight] as f64 / items.unit.per_timeline_unit();
        let wall = costs
            .saving(&|it| if it == unit { cpu / costs.units[unit].cpu.max(1.0) } else { 0.0 })
            .wall;
        let phase = row.causes.first().and_then(|cause| Phase::with_title_or_cause(&cause.0));
        Some(Finding {
            name: text.to_owned(),
            saving: Saving { cpu, wall },
            place: if file.is_some() { row.place.clone() } else { String::new() },
            advice: format!("Its time is {}. {}", causes(row), phase.map_or("", Phase::help)),
            ..Finding::default()
        })
    };
    let mut names: Vec<NameId> =
        items.listed().filter(|&name| !items.change.row(name).is_aside).collect();
    names.order_by(|&name| !(items.change.row(name)[Figure::SelfWeight] as u64));
    names.into_iter().take(MOST_ITEMS).filter_map(finding).collect()
}

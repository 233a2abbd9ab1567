//! Findings about the user's own crates.

use super::finding::{Finding, rough_time};
use crate::compilers::{Phase, UnitKind};
use crate::inputs::{Grouping, Within};
use crate::profile::NameId;
use crate::query::{Figure, Row};
use crate::report::{BuildCosts, Report, Saving};
use crate::sort::SharedSort;
use crate::views::tables::{about_code, causes};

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

fn advice(report: &Report, row: &Row) -> String {
    let (own, induced) = (row[Figure::SelfWeight], row[Figure::Induced]);
    let phase = row.causes.first().and_then(|cause| Phase::with_title_or_cause(&cause.0));
    let is_generated = row[Figure::Count] > 0;
    let help = match phase {
        _ if induced > own => {
            "Each generic that it is passed to is compiled anew for it. Pass it to fewer, or behind a `dyn`."
        }
        Some(Phase::Expand | Phase::ProcMacros) => phase.map_or("", Phase::help),
        _ if is_generated => {
            "That is the code which the macro generates. Use it on less, or write what you need by hand."
        }
        Some(Phase::Llvm | Phase::IrGeneration) if row[Figure::Instances] == 1 => {
            "It is one large function. Move what repeats in it into a function or a table."
        }
        _ => phase.map_or("", Phase::help),
    };
    let time = if own > 0 { format!("Its time is {}.", causes(row)) } else { String::new() };
    Vec::from_iter([&*time, &about_code(report, row), help].into_iter().filter(|it| !it.is_empty()))
        .join(" ")
}

fn cost(row: &Row) -> i64 {
    row[Figure::SelfWeight].saturating_add(row[Figure::Induced])
}

/// `report` is by source item or by macro. A macro is left to its use, if one has most of its cost.
pub fn items(costs: &BuildCosts, report: &Report, by_item: &Report) -> Vec<Finding> {
    let (grouping, per_ns) = (report.query.grouping, report.unit.per_timeline_unit());
    let finding = |name: NameId| {
        let (text, row) = (&report.names[name], report.change.row(name));
        let (cpu, unit) = (cost(row) as f64 / per_ns, row.heaviest_part.1);
        let share = |it: usize| if it == unit { cpu / costs.units[it].cpu.max(1.0) } else { 0.0 };
        let uses = if grouping == Grouping::Macro {
            format!(", used {} times", row[Figure::Count])
        } else {
            String::new()
        };
        Finding {
            name: format!("{text}{uses}"),
            saving: Saving { cpu, wall: costs.saving(&share).wall },
            place: row.place.clone(),
            advice: advice(report, row),
            row: Some(Within { grouping, name: text.to_owned() }),
            ..Finding::default()
        }
    };
    let is_one_use = |row: &Row| {
        row[Figure::Count] < 2
            || by_item
                .change
                .sums
                .rows
                .iter()
                .any(|it| it.place == row.place && cost(it) > cost(row) / 2)
    };
    let mut names = Vec::from_iter(report.listed().filter(|&name| report.change.row(name).is_own));
    names.order_by(|&name| !(cost(report.change.row(name)) as u64));
    names.truncate(MOST_ITEMS);
    names.retain(|&name| grouping == Grouping::Item || !is_one_use(report.change.row(name)));
    names.into_iter().map(finding).collect()
}

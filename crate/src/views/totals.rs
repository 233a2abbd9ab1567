//! The figures above a table. Like its rows, all are of the chosen threads, range and rules.

use super::fact::{Fact, before_and_after, both_sides};
use super::tables::{Cell, percent_change};
use crate::inputs::{Filter, Side};
use crate::profile::{Unit, grouped};
use crate::report::{Report, RunTotals, SideSums};

/// From the first start to the last end. Of repeated runs, the mean.
fn wall(side: &Side, sums: &SideSums) -> Option<f64> {
    if side.parts.len() == 1 {
        return Some(sums.per_run(|run| run.coverage.extent.map_or(0.0, |(from, to)| to - from)));
    }
    side.build_started_us.filter(|_| side.members().all(|member| member.started_us.is_some()))?;
    let build = side.filter(&Filter::default());
    let extents = sums.parts.iter().flatten().zip(side.members()).filter_map(|(run, member)| {
        let offset = build.offset_ns(member.started_us);
        run.coverage.extent.map(|(from, to)| (offset + from, offset + to))
    });
    let (from, to) = extents.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
    Some(to - from)
}

pub fn totals(report: &Report) -> Vec<Fact> {
    let (traits, unit) = (report.traits(), &report.unit);
    let total_title = match (traits.has_calls || traits.compiler().has_queries) && unit.is_time() {
        true => "Total thread time".to_owned(),
        false => format!("Total {}", unit.title()),
    };
    let change = report.base.as_ref().map(|base| {
        let (before, after) = (base.sums.total, report.change.sums.total);
        let amount = Cell::Weight(after - before).text(unit, true);
        match percent_change(before, after) {
            Cell::Empty => amount,
            percent => format!("{amount} ({})", percent.text(unit, true)),
        }
    });
    let wall_time = |(side, sums): (&Side, &SideSums)| {
        Some(Unit::nanoseconds().format(wall(side, sums).filter(|_| side.is_timed)?.round() as i64))
    };
    let count = |count: fn(&RunTotals) -> u64| {
        let text = |side: &SideSums| grouped(side.per_run(|run| count(run) as f64).round() as u64);
        both_sides(report, |side| (traits.has_calls || traits.has_samples).then(|| text(side)))
    };
    let facts = [
        (total_title.as_str(), both_sides(report, |side| Some(unit.format(side.sums.total)))),
        ("Change", change),
        ("Wall time", before_and_after(report.inputs.iter().zip(report.sides()).map(wall_time))),
        ("Threads", count(|run| run.coverage.threads)),
        (if traits.has_samples { "Samples" } else { "Events" }, count(|run| run.coverage.records)),
    ];
    facts
        .into_iter()
        .filter_map(|(title, text)| Some(Fact { title: title.to_owned(), text: text? }))
        .collect()
}

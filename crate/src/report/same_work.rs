//! Tells a change in the machine from a change in the code, by the parts of a build whose work is the same.

use super::comparison::Report;
use super::side_sums::{SideSums, mean};
use crate::inputs::{Part, Side};
use crate::profile::counted;
use foldhash::HashMap;

/// Together, such parts differ by less than this on a quiet machine.
const USUAL_DRIFT: f64 = 0.05;
/// One alone may differ by this much.
const USUAL_SWING: f64 = 0.5;

/// Each part that has as many events in all its runs, with that count and its mean work.
fn steady_parts<'a>(
    side: &'a Side,
    sums: &'a SideSums,
) -> impl Iterator<Item = (&'a str, (u64, f64))> {
    let is_steady = |part: &Part| part.runs.iter().all(|run| run.records == part.runs[0].records);
    let parts = side.parts.iter().zip(&sums.parts).filter(move |(part, _)| is_steady(part));
    parts.map(|(part, runs)| {
        (&*part.title, (part.runs[0].records, mean(runs, |run| run.work as f64)))
    })
}

/// Says so if parts with the same count of events on both sides changed in time.
pub fn drift(report: &Report) -> Option<String> {
    let (filter, compiler) = (&report.query.filter, report.traits().compiler());
    // A range takes different work from each side, and only rustc records every step.
    if filter.from.or(filter.to).is_some() || !compiler.has_queries || !report.traits().is_timed {
        return None;
    }
    let base: HashMap<_, _> =
        steady_parts(report.inputs.base.as_ref()?, report.base.as_ref()?).collect();
    let same: Vec<(&str, f64, f64)> = steady_parts(&report.inputs.change, &report.change)
        .filter_map(|(title, (events, after))| {
            let &(base_events, before) = base.get(title)?;
            (events == base_events && before > 0.0).then_some((title, before, after))
        })
        .collect();
    let &(title, from, to) =
        same.iter().max_by(|a, b| (a.2 - a.1).abs().total_cmp(&(b.2 - b.1).abs()))?;
    let (before, after) =
        same.iter().fold((0.0, 0.0), |sum, part| (sum.0 + part.1, sum.1 + part.2));
    let (drift, swing) = (after / before - 1.0, to / from - 1.0);
    let is_weighty = |change: f64| change.abs() > 0.01 * report.change.work() as f64;
    let is_unusual = drift.abs() > USUAL_DRIFT && is_weighty(after - before)
        || swing.abs() > USUAL_SWING && is_weighty(to - from);
    let what = match same.len() {
        1 => format!(
            "{title} has as many events on both sides, yet its time changed by {:+.0}%",
            100.0 * swing
        ),
        count => format!(
            "{} have as many events on both sides, yet their time changed by {:+.0}% ({title} by {:+.0}%)",
            counted(count, compiler.part),
            100.0 * drift,
            100.0 * swing
        ),
    };
    is_unusual.then(|| {
        format!("{what}. If that was the same work, the machine’s speed differed, and changes of that size are noise.")
    })
}

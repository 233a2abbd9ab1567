//! Judges a diff for CI. It must neither pass on missing data nor fail on noise.

use super::comparison::Report;
use super::side_sums::SideSums;
use crate::inputs::{Member, Side};
use crate::profile::counted;
use crate::rules::list_rules;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Passed,
    Failed,
    /// The recordings cannot tell.
    Undecided,
}

pub struct Verdict {
    pub outcome: Outcome,
    /// It starts with the outcome.
    pub sentence: String,
    /// Why the recordings cannot tell.
    pub causes: Vec<String>,
}

/// Student's t that chance passes once in a hundred times, by degrees of freedom from 1. Beyond
/// the last it hardly falls.
const T_99: [f64; 10] = [31.821, 6.965, 4.541, 3.747, 3.365, 3.143, 2.998, 2.896, 2.821, 2.764];

/// The growth that the spread of the runs' totals can account for. 0 without repeated runs.
fn noise(sides: [Vec<f64>; 2]) -> f64 {
    let Some(freedom) = (sides[0].len() + sides[1].len()).checked_sub(2).filter(|&it| it > 0)
    else {
        return 0.0;
    };
    let squares = |totals: &Vec<f64>| {
        let mean = average(totals);
        totals.iter().map(|total| (total - mean).powi(2)).sum::<f64>()
    };
    let variance = sides.iter().map(squares).sum::<f64>() / freedom as f64;
    let error =
        (variance * sides.iter().map(|totals| 1.0 / totals.len() as f64).sum::<f64>()).sqrt();
    error * T_99[freedom.min(T_99.len()) - 1]
}

/// Says which sides the filter has left nothing of.
pub fn empty_sides(report: &Report) -> impl Iterator<Item = String> {
    let sides = report.sides().zip(["base", "change"]).filter(|(side, _)| side.sums.total == 0);
    sides.map(|(side, word)| match side.per_run(|run| run.coverage.recorded_total as f64) {
        0.0 => format!("The {word} is empty."),
        _ => format!("The chosen thread, range or rules leave the {word} empty."),
    })
}

/// A busy machine moves CPU time far less than it does durations. It is known only of whole compilations.
fn goes_by_cpu(report: &Report) -> bool {
    let filter = &report.query.filter;
    let has_cpu = |it: &Member| it.step.as_ref().is_some_and(|step| step.cpu_us.is_some());
    !filter.is_narrowed()
        && list_rules(&filter.rules).next().is_none()
        && report.inputs.iter().flat_map(Side::members).all(has_cpu)
}

/// The total of each run, in the report's unit. A part that was run less often than others stands in with its mean.
fn totals_by_run(report: &Report, (side, sums): (&Side, &SideSums)) -> Vec<f64> {
    let per_us = goes_by_cpu(report).then(|| 1e3 * report.unit.per_timeline_unit());
    let mut totals = vec![0.0; side.most_runs()];
    for (part, runs) in side.parts.iter().zip(&sums.parts) {
        let cpu = |member: &Member| Some(member.step.as_ref()?.cpu_us? as f64 * per_us?);
        let own: Vec<f64> = part
            .runs
            .iter()
            .zip(runs)
            .map(|(member, run)| cpu(member).unwrap_or(run.total as f64))
            .collect();
        for (run, total) in totals.iter_mut().enumerate() {
            *total += own.get(run).copied().unwrap_or(average(&own));
        }
    }
    totals
}

fn average(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// Whether the total grew by more than `limit` percent. `doubts` say what the recordings may lack.
pub fn judge(report: &Report, limit: f64, doubts: Vec<String>) -> Option<Verdict> {
    let sides = [
        (report.inputs.base.as_ref()?, report.base.as_ref()?),
        (&report.inputs.change, &report.change),
    ];
    let mut totals = sides.map(|side| totals_by_run(report, side));
    let subject = match (report.query.own_only, goes_by_cpu(report)) {
        (false, false) => "the total",
        (false, true) => "the CPU time",
        (true, false) => "the workspace’s total",
        (true, true) => "the workspace’s CPU time",
    };
    let verdict = |outcome, sentence, causes| Some(Verdict { outcome, sentence, causes });
    if !doubts.is_empty() {
        let first =
            "Undecided: the recordings may be incomplete, so their totals cannot be compared.";
        return verdict(Outcome::Undecided, first.to_owned(), doubts);
    }
    let means = |totals: &[Vec<f64>; 2]| totals.each_ref().map(|totals| average(totals).round());
    let [from, to] = means(&totals).map(|total| report.unit.format_named(total as i64));
    let mut speed = String::new();
    if let Some(slowness) = report.inputs.slowness.as_ref().filter(|_| goes_by_cpu(report)) {
        let runs = totals.iter_mut().flatten().zip(slowness.iter().flatten());
        runs.for_each(|(total, slowness)| *total /= slowness);
        let drift = 100.0 * (1.0 / average(&slowness[0]) - 1.0);
        speed = format!(" beyond the {drift:+.1}% of unchanged dependencies");
    }
    let [before, after] = means(&totals);
    let growth = after - before;
    let percent = match before > 0.0 {
        true => format!(" ({:+.1}%{speed})", 100.0 * growth / before),
        false => String::new(),
    };
    if growth * 100.0 <= limit * before {
        let text = format!(
            "Passed: {subject} went from {from} to {to}{percent}, and may grow by {limit}%."
        );
        return verdict(Outcome::Passed, text, Vec::new());
    }
    let grew = format!("{subject} grew from {from} to {to}{percent}, which is more than {limit}%");
    let runs = counted(totals[0].len() + totals[1].len(), "run");
    match noise(totals) {
        noise if growth > noise => verdict(Outcome::Failed, format!("Failed: {grew}."), Vec::new()),
        noise => {
            let noisy = format!(
                "The {runs} differ so much that chance could give {} more. Record more runs, or on \
                 a quieter machine.",
                report.unit.format_named(noise as i64)
            );
            verdict(
                Outcome::Undecided,
                format!("Undecided: {grew}, but it is too noisy to tell."),
                vec![noisy],
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noise_is_the_pooled_standard_error_times_t() {
        // A deviation of 1 gives an error of √(2/3), and there are four degrees of freedom.
        let steady = noise([vec![99.0, 100.0, 101.0], vec![109.0, 110.0, 111.0]]);
        assert!((steady - 3.06).abs() < 0.01, "{steady}");
        assert_eq!(noise([vec![100.0], vec![110.0]]), 0.0);
    }
}

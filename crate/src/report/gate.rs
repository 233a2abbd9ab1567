//! Judges a diff for CI. It must neither pass on missing data nor fail on noise.

use super::comparison::Report;
use crate::profile::counted;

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
        let mean = totals.iter().sum::<f64>() / totals.len() as f64;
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

/// Whether the total grew by more than `limit` percent. `doubts` say what the recordings may lack.
pub fn judge(report: &Report, limit: f64, doubts: Vec<String>) -> Option<Verdict> {
    let (base, change) = (report.base.as_ref()?, &report.change);
    let verdict = |outcome, sentence, causes| Some(Verdict { outcome, sentence, causes });
    if !doubts.is_empty() {
        let first =
            "Undecided: the recordings may be incomplete, so their totals cannot be compared.";
        return verdict(Outcome::Undecided, first.to_owned(), doubts);
    }
    let (before, growth) = (base.sums.total as f64, (change.sums.total - base.sums.total) as f64);
    let [from, to] = [base, change].map(|side| report.unit.format_named(side.sums.total));
    let percent =
        if before > 0.0 { format!(" ({:+.1}%)", 100.0 * growth / before) } else { String::new() };
    if growth * 100.0 <= limit * before {
        let text = format!(
            "Passed: the total went from {from} to {to}{percent}, and may grow by {limit}%."
        );
        return verdict(Outcome::Passed, text, Vec::new());
    }
    let grew = format!("the total grew from {from} to {to}{percent}, which is more than {limit}%");
    let totals = [base, change].map(|side| side.totals_by_run());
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

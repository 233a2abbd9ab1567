use super::noise::Spread;
use crate::profile::{Id, NameId, Ratio};
use crate::query::{Coverage, Row, Sums};

/// The totals of one profile, in the report's unit, before any mean or scaling.
#[derive(Clone, Copy)]
pub struct RunTotals {
    pub total: i64,
    pub work: i64,
    pub coverage: Coverage,
}

/// One side's figures: its parts added, and the runs of each averaged.
pub struct SideSums {
    pub sums: Sums,
    /// By part, and then by run.
    pub parts: Vec<Vec<RunTotals>>,
    /// What the side was scaled by. Rows and totals have been; the weights of stacks have not, since
    /// they are added up first.
    pub scale: Ratio,
    /// By name, if every part was run several times: the ranking figure by run, for the runs that have any.
    pub(super) by_run: Vec<Vec<(u32, i64)>>,
}

impl SideSums {
    pub fn row(&self, name: NameId) -> &Row {
        &self.sums.rows[name.index()]
    }

    /// How often every part was run.
    pub fn runs(&self) -> usize {
        self.parts.iter().map(Vec::len).min().unwrap_or(0)
    }

    pub fn spread(&self, name: NameId) -> Option<Spread> {
        let weights = self.by_run.get(name.index())?.iter().map(|it| self.scale.of(it.1));
        Some(Spread::of(weights.collect(), self.runs()))
    }

    /// A figure for one run of all parts.
    pub fn per_run(&self, figure: impl Fn(&RunTotals) -> f64) -> f64 {
        self.parts.iter().map(|runs| mean(runs, &figure)).sum()
    }

    /// What one sample adds to this side's weights. 0 if it has no samples.
    pub fn sample_weight(&self) -> f64 {
        let of_part = |runs: &Vec<RunTotals>| {
            mean(runs, |run| run.coverage.sample_weight) / runs.len() as f64
        };
        self.parts.iter().map(of_part).fold(0.0, f64::max) * self.scale.approximate()
    }

    /// The total without waiting, profiler overhead and the time between events.
    pub fn work(&self) -> i64 {
        self.sums.total - self.sums.idle
    }
}

pub fn mean(runs: &[RunTotals], figure: impl Fn(&RunTotals) -> f64) -> f64 {
    runs.iter().map(figure).sum::<f64>() / runs.len() as f64
}

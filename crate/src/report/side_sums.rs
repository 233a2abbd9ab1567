use super::noise::Spread;
use crate::profile::{Id, NameId};
use crate::query::{Row, Sums};

/// One side's figures: its parts added, and the runs of each averaged.
pub struct SideSums {
    pub sums: Sums,
    /// If every part was run several times: for each run, self weight by name.
    pub runs: Vec<Vec<i64>>,
}

impl SideSums {
    pub fn row(&self, name: NameId) -> &Row {
        &self.sums.rows[name.index()]
    }

    pub fn spread(&self, name: NameId) -> Option<Spread> {
        (!self.runs.is_empty())
            .then(|| Spread::of(self.runs.iter().map(|run| run[name.index()]).collect()))
    }

    /// The total without waiting, profiler overhead and the time between events.
    pub fn work(&self) -> i64 {
        self.sums.total - self.sums.idle
    }
}

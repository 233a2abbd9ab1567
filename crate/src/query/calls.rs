//! The calls of one name: how their durations are spread, and the longest.

use super::filtered_profile::FilteredProfile;
use crate::profile::NodeId;
use serde::{Deserialize, Serialize};

pub const LONGEST: usize = 10;
/// Buckets are a fixed scale, so that those of several files can be added.
pub const BUCKETS_PER_DECADE: f64 = 5.0;

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Call {
    /// The position of its file among those that were asked.
    pub file: usize,
    pub duration: String,
    pub thread: String,
    pub start: String,
    /// Innermost first.
    pub callers: Vec<String>,
    pub key: String,
    pub position: CallPosition,
}

/// One file's calls.
#[derive(Default, Serialize, Deserialize)]
pub struct Calls {
    pub is_timed: bool,
    pub buckets: Vec<u64>,
    pub longest: Vec<Call>,
}

/// The least duration in a bucket.
pub fn bucket_start(bucket: usize) -> f64 {
    10f64.powf(bucket as f64 / BUCKETS_PER_DECADE)
}

impl Calls {
    /// `durations` are in timeline units.
    pub fn bucket(durations: impl Iterator<Item = f64>) -> Vec<u64> {
        // Comparing is much faster than a logarithm for each call.
        let bounds: Vec<f64> = (1..100).map(bucket_start).collect();
        let mut buckets = vec![0; bounds.len() + 1];
        durations
            .for_each(|duration| buckets[bounds.partition_point(|&bound| bound <= duration)] += 1);
        buckets
    }
}

/// Where a call is.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct CallPosition {
    pub thread: usize,
    /// Within its lane.
    pub row: usize,
    pub from: f64,
    pub to: f64,
}

impl CallPosition {
    /// `node` is of the tree after the rules.
    pub fn of(
        filtered: &FilteredProfile,
        thread: usize,
        node: NodeId,
        start: u64,
        end: u64,
    ) -> Self {
        let row = filtered.ruled.stacks.tree.ancestry(node).skip(1).count();
        let scale = filtered.timeline_scale();
        Self { thread, row, from: scale(start), to: scale(end) }
    }
}

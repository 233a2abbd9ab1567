//! The calls of one name: how their durations are spread, and the longest.

use super::filtered_profile::FilteredProfile;
use crate::profile::{NodeId, Unit};
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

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
    /// Absent if a saved report cannot tell.
    pub buckets: Option<Vec<u64>>,
    pub longest: Vec<Call>,
}

/// The least duration in a bucket.
pub fn bucket_start(bucket: usize) -> f64 {
    10f64.powf(bucket as f64 / BUCKETS_PER_DECADE)
}

impl Calls {
    pub const BUCKETS: usize = 100;

    pub fn bucket(durations: &[u64], unit: &Unit) -> Vec<u64> {
        static STARTS: LazyLock<Vec<f64>> =
            LazyLock::new(|| (1..Calls::BUCKETS).map(bucket_start).collect());
        let ticks = unit.per_timeline_unit();
        let ends = STARTS.iter().map(|start| (start * ticks).ceil() as u64);
        let ends: Vec<u64> = ends.chain([u64::MAX; 3]).collect();
        // A logarithm for each call is slow. At most two buckets begin between two powers of two.
        let first: [usize; 64] =
            std::array::from_fn(|bits| ends.partition_point(|&end| end < 1 << bits));
        let (mut buckets, zero) = (vec![0; Self::BUCKETS], ends.partition_point(|&end| end == 0));
        for &duration in durations {
            let mut bucket = duration.checked_ilog2().map_or(zero, |bits| first[bits as usize]);
            bucket +=
                usize::from(ends[bucket] <= duration) + usize::from(ends[bucket + 1] <= duration);
            while ends[bucket] <= duration {
                bucket += 1;
            }
            buckets[bucket] += 1;
        }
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

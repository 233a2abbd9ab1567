//! The calls of one name: how their durations are spread, and the longest.

use crate::profile::{Unit, counted};
use serde::{Deserialize, Serialize};

pub const LONGEST: usize = 10;
/// Buckets are a fixed scale, so that those of several files can be added.
const BUCKETS_PER_DECADE: f64 = 5.0;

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
    pub spot: super::charts::Spot,
}

/// One file's calls.
#[derive(Default, Serialize, Deserialize)]
pub struct Calls {
    pub is_timed: bool,
    pub buckets: Vec<u64>,
    pub longest: Vec<Call>,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Bucket {
    /// From 0 to 1, on a log scale too, so that a lone outlier shows.
    pub height: f64,
    pub title: String,
    /// Its lower bound, if that is a power of ten.
    pub tick: String,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Histogram {
    pub buckets: Vec<Bucket>,
    pub longest: Vec<Call>,
}

fn lower_bound(bucket: usize) -> f64 {
    10f64.powf(bucket as f64 / BUCKETS_PER_DECADE)
}

impl Calls {
    /// `durations` are in timeline units.
    pub fn bucket(durations: impl Iterator<Item = f64>) -> Vec<u64> {
        // Comparing is much faster than a logarithm for each call.
        let bounds: Vec<f64> = (1..100).map(lower_bound).collect();
        let mut buckets = vec![0; bounds.len() + 1];
        durations
            .for_each(|duration| buckets[bounds.partition_point(|&bound| bound <= duration)] += 1);
        buckets
    }

    pub fn histogram(files: Vec<Self>) -> Histogram {
        let unit = if files.iter().all(|file| file.is_timed) {
            Unit::nanoseconds()
        } else {
            Unit::count("ticks")
        };
        let (mut counts, mut longest) = (Vec::<u64>::new(), Vec::new());
        for (file, calls) in files.into_iter().enumerate() {
            counts.resize(counts.len().max(calls.buckets.len()), 0);
            counts.iter_mut().zip(calls.buckets).for_each(|(sum, count)| *sum += count);
            longest.extend(calls.longest.into_iter().map(|call| Call { file, ..call }));
        }
        longest.sort_by(|a, b| (b.spot.to - b.spot.from).total_cmp(&(a.spot.to - a.spot.from)));
        longest.truncate(LONGEST);

        // Whole decades, and two of them, so that the axis has labels.
        let decade = BUCKETS_PER_DECADE as usize;
        let first =
            counts.iter().position(|&count| count > 0).map_or(0, |first| first / decade * decade);
        let end = counts
            .iter()
            .rposition(|&count| count > 0)
            .map_or(0, |last| (last / decade + 1) * decade);
        let first = first.min(end.saturating_sub(2 * decade));
        let tallest = counts.iter().copied().max().unwrap_or(0) as f64;
        let bound = |bucket: usize| unit.format(lower_bound(bucket).round() as i64);
        let bucket = |index: usize| Bucket {
            height: (counts[index] as f64).ln_1p() / tallest.ln_1p(),
            title: format!(
                "{} from {} to {}",
                counted(counts[index], "call"),
                bound(index),
                bound(index + 1)
            ),
            tick: if index.is_multiple_of(decade) {
                bound(index).replace(".000", "").replace(".00", "")
            } else {
                String::new()
            },
        };
        Histogram { buckets: (first..end).map(bucket).collect(), longest }
    }
}

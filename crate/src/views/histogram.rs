//! How the durations of one name's calls are spread.

use crate::profile::{Unit, counted};
use crate::query::{BUCKETS_PER_DECADE, Call, Calls, LONGEST, bucket_start};
use crate::sort::SharedSort;
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct HistogramBar {
    /// From 0 to 1, on a log scale too, so that a lone outlier shows.
    pub height: f64,
    pub title: String,
    /// Its lower bound, if that is a power of ten.
    pub tick: String,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Histogram {
    /// Absent if a saved report cannot tell.
    pub buckets: Option<Vec<HistogramBar>>,
    pub longest: Vec<Call>,
}

/// The calls of several profiles, together.
pub fn histogram(files: Vec<Calls>) -> Histogram {
    let unit = if files.iter().all(|file| file.is_timed) {
        Unit::nanoseconds()
    } else {
        Unit::count("ticks")
    };
    let (mut counts, mut longest) = (vec![0u64; Calls::BUCKETS], Vec::new());
    let is_known = files.iter().all(|file| file.buckets.is_some());
    for (file, calls) in files.into_iter().enumerate() {
        let buckets = calls.buckets.unwrap_or_default();
        counts.iter_mut().zip(buckets).for_each(|(sum, count)| *sum = count.saturating_add(*sum));
        longest.extend(calls.longest.into_iter().map(|call| Call { file, ..call }));
    }
    longest.order_with(|a, b| {
        (b.position.to - b.position.from).total_cmp(&(a.position.to - a.position.from))
    });
    longest.truncate(LONGEST);

    // Whole decades, and two of them, so that the axis has labels.
    let decade = BUCKETS_PER_DECADE as usize;
    let first =
        counts.iter().position(|&count| count > 0).map_or(0, |first| first / decade * decade);
    let end =
        counts.iter().rposition(|&count| count > 0).map_or(0, |last| (last / decade + 1) * decade);
    let first = first.min(end.saturating_sub(2 * decade));
    let tallest = counts.iter().copied().max().unwrap_or(0) as f64;
    let bound = |bucket: usize| unit.format(bucket_start(bucket).round() as i64);
    let bucket = |index: usize| HistogramBar {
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
    Histogram { buckets: is_known.then(|| (first..end).map(bucket).collect()), longest }
}

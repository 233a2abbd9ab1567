//! The rows of a profile that has no stacks.

use super::aggregate::{Aggregate, Figure};
use super::filtered_profile::FilteredProfile;
use crate::error::{Result, fail};
use crate::profile::Summary;

pub fn aggregate(filtered: &FilteredProfile, summary: &Summary) -> Result<Aggregate> {
    if !filtered.rules.0.is_empty() {
        fail!(
            Unavailable,
            "Rules act on stacks, and a summary has none. Open the recording that it was made from."
        );
    }
    let total = summary.total;
    let mut builder = filtered.builder();
    (builder.sums.total, builder.sums.total_before_rules) = (total, total);
    for summed in &summary.rows {
        let row = builder.row(&summed.name);
        let figures = [
            (Figure::SelfWeight, summed.self_time),
            (Figure::NestedTotal, summed.nested_total),
            (Figure::Blocked, summed.blocked),
            (Figure::IncrementalLoad, summed.incremental_load),
            (Figure::IncrementalHashing, summed.incremental_hashing),
            (Figure::Count, summed.count),
            (Figure::CacheHits, summed.cache_hits),
            (Figure::CacheMisses, summed.cache_misses),
        ];
        figures.into_iter().for_each(|(figure, value)| row[figure] += value);
    }
    builder
        .between_events(total - summary.rows.iter().map(|row| row.self_time).sum::<i64>(), false);
    Ok(builder.finish())
}

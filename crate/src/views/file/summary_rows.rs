//! The rows of a `summarize --json` file.

use super::Lens;
use crate::error::{Result, fail};
use crate::profile::Body;
use crate::views::aggregate::AggregateBuilder;
use crate::views::{Aggregate, Figure, Tally};

pub fn aggregate(lens: &Lens) -> Result<Aggregate> {
    let Body::Summarized(results) = &lens.profile.body else { fail!("This is no summary.") };
    if !lens.rules.0.is_empty() {
        fail!(
            "Rules act on stacks, and a summarize JSON file has none. Open the self-profile that it was made from."
        );
    }
    let total = results.total_time.as_nanos() as i64;
    let mut builder =
        AggregateBuilder::new(Tally { total, total_before_rules: total, ..lens.totals() });
    let mut between = total;
    for query in &results.query_data {
        let row = builder.row(&query.label);
        let times = [
            (Figure::Own, query.self_time),
            (Figure::NestedTotal, query.time),
            (Figure::Blocked, query.blocked_time),
            (Figure::IncrementalLoad, query.incremental_load_time),
            (Figure::IncrementalHashing, query.incremental_hashing_time),
        ];
        times.into_iter().for_each(|(figure, time)| row[figure] += time.as_nanos() as i64);
        row[Figure::Count] += query.invocation_count as i64;
        row[Figure::CacheHits] += query.number_of_cache_hits as i64;
        row[Figure::CacheMisses] += query.number_of_cache_misses as i64;
        between -= query.self_time.as_nanos() as i64;
    }
    builder.between_events(between, false);
    Ok(builder.finish(lens.unit.clone()))
}

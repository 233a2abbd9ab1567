//! The JSON that measureme's `summarize --json` writes.

use super::content::Content;
use super::format::{Context, Format, Reader};
use super::source::read_whole;
use crate::error::{Result, fail};
use crate::profile::{
    Body, Derived, Origin, Producer, Profile, Stacks, Summary, SummaryRow, check_total,
};
use analyzeme::{AnalysisResults, QueryData};
use std::{io::Read, time::Duration};

pub const FORMAT: Format = Format {
    detect: |head| head.has_json_key("query_data") && !head.has_json_string("traceEvents"),
    read: Reader::Pulled(read),
};

fn read(reader: &mut dyn Read, context: Context) -> Result<Content> {
    let json = &read_whole(reader)?[context.head.json_start.unwrap_or(0)..];
    let results: AnalysisResults = match serde_json::from_slice(json) {
        Ok(results) => results,
        Err(error) => fail!(
            Unreadable,
            "This is not a whole `summarize --json` file of one profile: {error}. \
             Open the self-profile itself, or write the summary again."
        ),
    };
    // Every figure is added to this, so that no later sum of them overflows.
    let sum = std::cell::Cell::new(0u128);
    let number = |value: u128| {
        sum.set(sum.get().saturating_add(value));
        value as i64
    };
    let (time, count) = (|it: Duration| number(it.as_nanos()), |it: usize| number(it as u128));
    let row = |query: QueryData| SummaryRow {
        self_time: time(query.self_time),
        nested_total: time(query.time),
        blocked: time(query.blocked_time),
        incremental_load: time(query.incremental_load_time),
        incremental_hashing: time(query.incremental_hashing_time),
        count: count(query.invocation_count),
        cache_hits: count(query.number_of_cache_hits),
        cache_misses: count(query.number_of_cache_misses),
        name: query.label,
    };
    let rows = results.query_data.into_iter().map(row).collect();
    let body = Body::Summarized(Summary { total: time(results.total_time), rows });
    let artifacts = results.artifact_sizes.into_iter();
    let artifacts = artifacts.map(|size| (size.label, number(size.value.into()))).collect();
    check_total(sum.get().try_into().unwrap_or(u64::MAX))?;
    let origin = Origin {
        producer: Some(Producer::Rustc),
        derived: Derived::Always,
        ..Origin::new("summarize JSON")
    };
    Ok(Profile { artifacts, ..Profile::new(origin, Stacks::default(), body, Vec::new()) }.into())
}

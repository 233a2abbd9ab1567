//! The JSON that measureme's `summarize --json` writes, for one profile and for a diff.

use crate::error::{Result, fail};
use crate::inputs::Role;
use crate::profile::{FrameKind, NameId};
use crate::query::Figure;
use crate::report::{Report, SideSums};
use analyzeme::{AnalysisResults, ArtifactSize, QueryData};
use serde_json::{Value, json};
use std::time::Duration;

fn duration(report: &Report, weight: i64) -> Duration {
    Duration::from_nanos(report.unit.whole(weight).unsigned_abs())
}

/// measureme has no row for the time between events.
fn labels(report: &Report) -> impl Iterator<Item = NameId> {
    report
        .ranked(Figure::SelfWeight)
        .into_iter()
        .filter(|&name| report.row(name).kind != FrameKind::Gap)
}

pub fn results(report: &Report) -> AnalysisResults {
    let query = |name: NameId| {
        let row = report.change.row(name);
        QueryData {
            label: report.names[name].to_owned(),
            time: duration(report, row[Figure::NestedTotal]),
            self_time: duration(report, row[Figure::SelfWeight]),
            number_of_cache_misses: row[Figure::CacheMisses] as usize,
            number_of_cache_hits: row[Figure::CacheHits] as usize,
            invocation_count: row[Figure::Count] as usize,
            blocked_time: duration(report, row[Figure::Blocked]),
            incremental_load_time: duration(report, row[Figure::IncrementalLoad]),
            incremental_hashing_time: duration(report, row[Figure::IncrementalHashing]),
        }
    };
    let sums = &report.change.sums;
    let artifact_sizes = sums
        .artifacts
        .iter()
        .map(|(label, &size)| ArtifactSize { label: label.clone(), value: size as u64 });
    AnalysisResults {
        query_data: labels(report).map(query).collect(),
        artifact_sizes: artifact_sizes.collect(),
        total_time: duration(report, sums.total),
    }
}

fn difference(report: &Report, base: &SideSums) -> Value {
    let signed = |nanoseconds: i64| json!({ "duration": duration(report, nanoseconds), "is_positive": nanoseconds >= 0 });
    let query = |name: NameId| {
        let change = |figure| report.difference(name, figure);
        // From nothing, the percentage is infinite, which JSON writes as null.
        let percent = |figure| match report.only_side(name) {
            Some(Role::Base) => -100.0,
            _ => change(figure) as f64 / base.row(name)[figure] as f64 * 100.0,
        };
        json!({
            "label": &report.names[name],
            "time": signed(change(Figure::NestedTotal)),
            "time_change": percent(Figure::NestedTotal),
            "self_time": signed(change(Figure::SelfWeight)),
            "self_time_change": percent(Figure::SelfWeight),
            "number_of_cache_misses": change(Figure::CacheMisses),
            "number_of_cache_hits": change(Figure::CacheHits),
            "invocation_count": change(Figure::Count),
            "blocked_time": signed(change(Figure::Blocked)),
            "incremental_load_time": signed(change(Figure::IncrementalLoad)),
            "incremental_hashing_time": signed(change(Figure::IncrementalHashing)),
        })
    };
    let mut sizes = report.change.sums.artifacts.clone();
    base.sums
        .artifacts
        .iter()
        .for_each(|(label, size)| *sizes.entry(label.clone()).or_default() -= size);
    let mut sizes: Vec<_> = sizes.into_iter().collect();
    sizes.sort_by_cached_key(|(_, change)| std::cmp::Reverse(*change));
    json!({
        "query_data": labels(report).map(query).collect::<Vec<_>>(),
        "artifact_sizes": sizes.iter().map(|(label, change)| json!({ "label": label, "size_change": change })).collect::<Vec<_>>(),
        "total_time": signed(report.change.sums.total - base.sums.total),
    })
}

pub fn render(report: &Report) -> Result<String> {
    if !report.traits().compiler().has_queries {
        fail!(
            Unavailable,
            "measureme’s JSON is for self-profiles. For this input, use `--format json`."
        );
    }
    let json = match &report.base {
        Some(base) => serde_json::to_string(&difference(report, base)),
        None => serde_json::to_string(&results(report)),
    };
    Ok(json.map_err(std::io::Error::from)?)
}

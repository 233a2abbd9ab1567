//! Rows by name and key. Spans are summed by the id of their key, and only then is text read.

mod scope;
mod sums;

use super::{Lens, owners::Owners};
use crate::error::Result;
use crate::profile::*;
use crate::rustc::keys;
use crate::views::aggregate::AggregateBuilder;
use crate::views::{Aggregate, Figure, Grouping, Query};
use foldhash::HashMap;
use sums::{Bucket, POOLED};

/// How many of the costliest rows carry their whole key.
const DETAILED: usize = 200;

/// Moves the `rank` costliest buckets to the front, and returns the weight of the next.
fn weight_at(buckets: &mut [Bucket], rank: usize) -> Option<i64> {
    (rank < buckets.len()).then(|| buckets.select_nth_unstable_by_key(rank, |it| -it.own).1.own)
}

pub fn aggregate(lens: &Lens, query: &Query, owners: &mut Owners) -> Result<Aggregate> {
    let (mut buckets, sieved) = sums::sum(lens, query, owners)?;
    let mut builder = AggregateBuilder::new(lens.totals());
    let names = &lens.filtered.stacks.frames.names;

    let cheap: Vec<Bucket> = buckets.extract_if(.., |bucket| bucket.key == POOLED).collect();
    let limit = query.key_limit.unwrap_or(usize::MAX).min(buckets.len());
    builder.tally.pooled_below = weight_at(&mut buckets, limit).max(sieved);
    let mut pools = HashMap::<(NameId, bool), Bucket>::default();
    for bucket in buckets.drain(limit..).chain(cheap) {
        let pool = pools.entry((bucket.name, !bucket.key.is_none())).or_insert(Bucket {
            own: 0,
            calls: 0,
            ..bucket
        });
        (pool.own, pool.calls, pool.longest) =
            (pool.own + bucket.own, pool.calls + bucket.calls, pool.longest.max(bucket.longest));
    }
    let detailed_above = weight_at(&mut buckets, DETAILED).unwrap_or(i64::MIN);

    // Under one name, the name need not be repeated.
    let is_bare = query.within.as_ref().is_some_and(|within| within.grouping == Grouping::Name);
    let mut add = |bucket: &Bucket, key: &str, detail: String, is_aside: bool| {
        let label = &names[bucket.name];
        let name = match (is_bare, key) {
            (true, "") => "(no key)".to_owned(),
            (true, key) => key.to_owned(),
            (false, key) => keys::with_key(label, key),
        };
        if query.stacks {
            builder.stack(
                [label].into_iter().chain((name != label).then_some(name.as_str())),
                bucket.own,
            );
        }
        let row = builder.row(&name);
        row[Figure::Own] += bucket.own;
        row[Figure::Count] += i64::from(bucket.calls);
        row[Figure::Max] = row[Figure::Max].max(bucket.longest as i64);
        row.is_aside = is_aside;
        if row.detail.is_empty() && detail != key {
            row.detail = detail;
        }
    };
    // In the order of the file, which is then read once.
    buckets.sort_unstable_by_key(|bucket| bucket.key);
    let mut recent = (KeyId::NONE, String::new(), String::new());
    for bucket in &buckets {
        if bucket.key != recent.0 {
            let text = lens.key_text(bucket.key)?;
            recent = (
                bucket.key,
                if query.whole_keys { keys::whole(&text) } else { keys::point(&text) },
                text,
            );
        }
        add(
            bucket,
            &recent.1,
            if bucket.own > detailed_above { keys::whole(&recent.2) } else { String::new() },
            false,
        );
    }
    for ((_, has_key), pool) in &pools {
        add(pool, if *has_key { "other keys" } else { "" }, String::new(), *has_key);
    }
    match query.within {
        None => builder.between_events(lens.between_events(), false),
        Some(_) => {
            builder.tally.total = builder.tally.rows.iter().map(|row| row[Figure::Own]).sum()
        }
    }
    Ok(builder.finish(lens.unit.clone()))
}

//! Reads the text of the costliest keys, and pools the rest.

use super::sums;
use super::sums::{Bucket, POOLED};
use crate::error::Result;
use crate::inputs::{Grouping, Query};
use crate::profile::*;
use crate::query::aggregate::{Aggregate, AggregateBuilder, Figure};
use crate::query::filtered_profile::FilteredProfile;
use crate::query::owners::Owners;
use crate::query::split::with_key;
use foldhash::HashMap;

/// How many of the costliest rows carry their whole key.
const DETAILED: usize = 200;

/// Moves the `rank` costliest buckets to the front, and returns the weight of the next.
fn weight_at(buckets: &mut [Bucket], rank: usize) -> Option<i64> {
    (rank < buckets.len())
        .then(|| buckets.select_nth_unstable_by_key(rank, |it| -it.self_weight).1.self_weight)
}

pub fn aggregate(
    filtered: &FilteredProfile,
    query: &Query,
    owners: &mut Owners,
) -> Result<Aggregate> {
    let (mut buckets, cheap_up_to) = sums::sum(filtered, query, owners)?;
    let compiler = filtered.compiler();
    let mut builder = AggregateBuilder::new(filtered.totals());
    let names = &filtered.ruled.stacks.frames.names;

    let cheap: Vec<Bucket> = buckets.extract_if(.., |bucket| bucket.key == POOLED).collect();
    let limit = query.key_limit.unwrap_or(usize::MAX).min(buckets.len());
    builder.sums.pooled_below = weight_at(&mut buckets, limit).max(cheap_up_to);
    let mut pools = HashMap::<(NameId, bool), Bucket>::default();
    for bucket in buckets.drain(limit..).chain(cheap) {
        let pool = pools.entry((bucket.name, !bucket.key.is_none())).or_insert(Bucket {
            self_weight: 0,
            calls: 0,
            ..bucket
        });
        (pool.self_weight, pool.calls, pool.longest) = (
            pool.self_weight + bucket.self_weight,
            pool.calls + bucket.calls,
            pool.longest.max(bucket.longest),
        );
    }
    let detailed_above = weight_at(&mut buckets, DETAILED).unwrap_or(i64::MIN);

    // Under one name, the name need not be repeated.
    let is_bare = query.within.as_ref().is_some_and(|within| within.grouping == Grouping::Name);
    let mut add = |bucket: &Bucket, key: &str, detail: String, is_aside: bool| {
        let label = &names[bucket.name];
        let name = match (is_bare, key) {
            (true, "") => "(no key)".to_owned(),
            (true, key) => key.to_owned(),
            (false, key) => with_key(label, key),
        };
        if query.stacks {
            builder.stack(
                [label].into_iter().chain((name != label).then_some(name.as_str())),
                bucket.self_weight,
            );
        }
        let row = builder.row(&name);
        row[Figure::SelfWeight] += bucket.self_weight;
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
            let text = filtered.key_text(bucket.key)?;
            recent = (
                bucket.key,
                if query.whole_keys {
                    compiler.whole_key(&text)
                } else {
                    compiler.short_key(&text)
                },
                text,
            );
        }
        add(
            bucket,
            &recent.1,
            if bucket.self_weight > detailed_above {
                compiler.whole_key(&recent.2)
            } else {
                String::new()
            },
            false,
        );
    }
    for ((_, has_key), pool) in &pools {
        add(pool, if *has_key { "other keys" } else { "" }, String::new(), *has_key);
    }
    match query.within {
        None => builder.between_events(filtered.between_events(), false),
        Some(_) => {
            builder.sums.total = builder.sums.rows.iter().map(|row| row[Figure::SelfWeight]).sum()
        }
    }
    Ok(builder.finish(filtered.unit.clone()))
}

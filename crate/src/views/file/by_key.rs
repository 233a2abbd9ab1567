//! Rows by name and key. Spans are summed by the id of their key, and only then is text read.

use super::owners::{Owners, Tracker};
use super::{Lens, Visit, by_owner, by_stack};
use crate::error::Result;
use crate::profile::*;
use crate::rustc::{items, keys};
use crate::views::aggregate::AggregateBuilder;
use crate::views::{Aggregate, Figure, Grouping, Query, Within};
use foldhash::HashMap;

/// How many of the costliest rows carry their whole key.
const DETAILED: usize = 200;

#[derive(Clone, Copy)]
struct Bucket {
    name: NameId,
    key: KeyId,
    own: i64,
    calls: u32,
    longest: u64,
}

impl Bucket {
    fn new(name: NameId, key: KeyId) -> Self {
        Self { name, key, own: 0, calls: 0, longest: 0 }
    }
}

/// Stands for all of a name's keys that are too cheap to list.
const POOLED: KeyId = KeyId(u32::MAX - 1);

/// Tells whether a span's self time belongs to one row of another grouping.
enum Scope<'a> {
    All,
    /// By node.
    Nodes(Vec<bool>),
    Owner {
        tracker: Tracker<'a>,
        within: &'a Within,
        recent: (NameId, bool),
    },
}

impl<'a> Scope<'a> {
    fn new(lens: &'a Lens, within: Option<&'a Within>, owners: &'a mut Owners) -> Self {
        let Some(within) = within else { return Self::All };
        let nodes = |test: &dyn Fn(NodeId) -> bool| {
            Self::Nodes(
                [false].into_iter().chain(lens.source.tree.iter().map(|it| test(it.0))).collect(),
            )
        };
        let stacks = &lens.filtered.stacks;
        match within.grouping {
            Grouping::Phase => nodes(&|node| by_stack::phase_title(lens, node) == within.name),
            Grouping::Name | Grouping::Key | Grouping::Crate => {
                let name = stacks.frames.names.find(&within.name);
                nodes(&|node| {
                    lens.is_kept(node)
                        && Some(stacks.frame(lens.filtered.weight_of(node)).name) == name
                })
            }
            grouping => Self::Owner {
                tracker: Tracker::new(lens, grouping, owners),
                within,
                recent: (NameId::NONE, false),
            },
        }
    }

    #[inline]
    fn has(&mut self, lens: &Lens, visit: &Visit) -> Result<bool> {
        Ok(match self {
            Self::All => true,
            Self::Nodes(nodes) => nodes[visit.node.index()],
            Self::Owner { tracker, within, recent } => {
                let (owner, cause) = (tracker.visit(visit)?.0, by_owner::cause_of(lens, visit));
                if owner.is_none() || !cause.is_work() {
                    return Ok(by_owner::leftover(within.grouping, cause) == within.name);
                }
                if owner != recent.0 {
                    let name = &tracker.owners.names[owner];
                    *recent = (
                        owner,
                        within.name
                            == if within.grouping == Grouping::Module {
                                items::module(name)
                            } else {
                                name
                            },
                    );
                }
                recent.1
            }
        })
    }
}

/// Sums the spans by name and key. `place` gives the position of such a pair's bucket, and adds
/// the bucket if it is new.
fn sum(
    lens: &Lens,
    mut scope: Scope,
    mut buckets: Vec<Bucket>,
    mut place: impl FnMut(NameId, KeyId, &mut Vec<Bucket>) -> u32,
) -> Result<Vec<Bucket>> {
    const NONE: u32 = u32::MAX;
    let shown = |node| {
        lens.shown(node).map_or((NameId::NONE, false, false), |frame| {
            (frame.name, frame.kind.is_call(), lens.is_split(node))
        })
    };
    let nodes: Vec<_> = [(NameId::NONE, false, false)]
        .into_iter()
        .chain(lens.source.tree.iter().map(|it| shown(it.0)))
        .collect();
    // At each depth: the innermost frame that is shown, and the bucket that the self time goes to.
    let mut open: Vec<(NameId, KeyId, u32)> = Vec::new();
    lens.walk(|visit| {
        open.truncate(visit.depth);
        let caller = open.last().copied().unwrap_or((NameId::NONE, KeyId::NONE, NONE));
        if let Some(bucket) = buckets.get_mut(caller.2 as usize) {
            bucket.own -= visit.weight;
        }
        let (name, key, is_call) = match nodes[visit.node.index()] {
            (NameId::NONE, ..) => (caller.0, caller.1, false),
            (name, is_call, is_split) => {
                (name, if is_split { KeyId::NONE } else { visit.span.key }, is_call)
            }
        };
        let mut position = NONE;
        if scope.has(lens, visit)? && lens.is_kept(visit.node) && !name.is_none() {
            position = place(name, key, &mut buckets);
            let bucket = &mut buckets[position as usize];
            bucket.own += visit.weight;
            if is_call && visit.starts_inside {
                (bucket.calls, bucket.longest) =
                    (bucket.calls + 1, bucket.longest.max(visit.span.duration()));
            }
        }
        open.push((name, key, position));
        Ok(())
    })?;
    Ok(buckets)
}

/// Finding the costliest of millions of keys need not take a table of them all. Keys first share
/// the slots of a small one, and those in a cheap slot are cheap for certain.
struct Sieve {
    is_costly: Vec<bool>,
    cheap_up_to: i64,
}

impl Sieve {
    const SLOT_BITS: u32 = 18;

    #[inline]
    fn slot(name: NameId, key: KeyId) -> u32 {
        (pair(name, key).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - Self::SLOT_BITS)) as u32
    }

    fn new(lens: &Lens, limit: usize) -> Result<Option<Self>> {
        let spans: usize = lens.threads().map(|(_, thread)| thread.spans.len()).sum();
        if spans < 1 << Self::SLOT_BITS {
            return Ok(None);
        }
        let empty = vec![Bucket::new(NameId::NONE, KeyId::NONE); 1 << Self::SLOT_BITS];
        let mut slots = sum(lens, Scope::All, empty, |name, key, _| Self::slot(name, key))?;
        let weights: Vec<i64> = slots.iter().map(|slot| slot.own).collect();
        Ok(weight_at(&mut slots, limit).map(|cheap_up_to| Self {
            is_costly: weights.iter().map(|&weight| weight > cheap_up_to).collect(),
            cheap_up_to,
        }))
    }
}

#[inline]
fn pair(name: NameId, key: KeyId) -> u64 {
    u64::from(name.0) << 32 | u64::from(key.0)
}

/// Moves the `rank` costliest buckets to the front, and returns the weight of the next.
fn weight_at(buckets: &mut [Bucket], rank: usize) -> Option<i64> {
    (rank < buckets.len()).then(|| buckets.select_nth_unstable_by_key(rank, |it| -it.own).1.own)
}

pub fn aggregate(lens: &Lens, query: &Query, owners: &mut Owners) -> Result<Aggregate> {
    let limit = query.key_limit.filter(|_| query.within.is_none());
    let sieve = limit.map(|limit| Sieve::new(lens, limit)).transpose()?.flatten();
    let mut index = HashMap::<u64, u32>::default();
    let scope = Scope::new(lens, query.within.as_ref(), owners);
    let mut buckets = sum(lens, scope, Vec::new(), |name, key, buckets| {
        let is_cheap =
            |sieve: &Sieve| !key.is_none() && !sieve.is_costly[Sieve::slot(name, key) as usize];
        let key = if sieve.as_ref().is_some_and(is_cheap) { POOLED } else { key };
        *index.entry(pair(name, key)).or_insert_with(|| {
            buckets.push(Bucket::new(name, key));
            buckets.len() as u32 - 1
        })
    })?;
    let mut builder = AggregateBuilder::new(lens.totals());
    let names = &lens.filtered.stacks.frames.names;

    let cheap: Vec<Bucket> = buckets.extract_if(.., |bucket| bucket.key == POOLED).collect();
    let limit = query.key_limit.unwrap_or(usize::MAX).min(buckets.len());
    let sieved = sieve.filter(|_| !cheap.is_empty()).map(|sieve| sieve.cheap_up_to);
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

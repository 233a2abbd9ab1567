//! Sums spans by name and the id of their key, without reading any key's text.

use super::scope::{OwnerScope, node_scopes};
use crate::error::Result;
use crate::inputs::{Query, Within};
use crate::profile::recent::slot;
use crate::profile::{Id, KeyId, NameId, pair};
use crate::query::filtered_profile::FilteredProfile;
use crate::query::owners::Owners;
use crate::query::walk::walk;
use foldhash::HashMap;
use std::cmp::Reverse;

/// Stands for all of a name's keys that are too cheap to list.
pub const POOLED: KeyId = KeyId(u32::MAX - 1);

#[derive(Clone, Copy)]
pub struct Bucket {
    /// Absent while no span has come to it.
    pub name: NameId,
    pub key: KeyId,
    pub self_weight: i64,
    pub calls: u32,
    pub longest: u64,
}

const UNUSED: Bucket =
    Bucket { name: NameId::NONE, key: KeyId::NONE, self_weight: 0, calls: 0, longest: 0 };

/// Takes self time. Position 0 is for the time that does not count.
trait Counters {
    /// `call` is the duration of a span that counts as a call.
    fn open(&mut self, name: NameId, key: KeyId, call: Option<u64>) -> u32;
    fn add(&mut self, position: u32, weight: i64);
}

/// The innermost frame that is shown, its owner, and the counter that takes the self time.
#[derive(Clone, Copy)]
struct Open {
    name: NameId,
    key: KeyId,
    owner: NameId,
    position: u32,
}

fn charge(
    filtered: &FilteredProfile,
    within: Option<&Within>,
    mut scope: Option<OwnerScope>,
    counters: &mut impl Counters,
) -> Result<()> {
    let node_scope = node_scopes(filtered, within);
    let describe = |node| match filtered.shown(node) {
        Some(frame) => {
            (frame.name, frame.kind.is_call(), filtered.is_split(node), node_scope(node))
        }
        None => (NameId::NONE, false, false, node_scope(node)),
    };
    let outside = Open { name: NameId::NONE, key: KeyId::NONE, owner: NameId::NONE, position: 0 };
    walk(filtered, describe, outside, |visit, caller| {
        let (name, is_call, is_split, node_scope) = visit.node;
        let (name, key) = match name {
            NameId::NONE => (caller.name, caller.key),
            name => (name, if is_split { KeyId::NONE } else { visit.key }),
        };
        let (owner, is_in_scope) = match &mut scope {
            Some(scope) => scope.visit(node_scope, visit.key, caller.owner)?,
            None => (NameId::NONE, true),
        };
        let position = match is_in_scope && node_scope.may_count && !name.is_none() {
            true => counters.open(name, key, visit.call.filter(|_| is_call)),
            false => 0,
        };
        counters.add(caller.position, -visit.weight);
        counters.add(position, visit.weight);
        Ok(Open { name, key, owner, position })
    })
}

/// Finding the costliest of millions of keys need not take a table of them all. Keys first share
/// the slots of a small one, and those in a cheap slot are cheap for certain.
struct Slots(Vec<i64>);

const SLOT_BITS: u32 = 17;

impl Counters for Slots {
    #[inline(always)]
    fn open(&mut self, name: NameId, key: KeyId, _: Option<u64>) -> u32 {
        1 + slot(pair(name, key), SLOT_BITS) as u32
    }

    #[inline(always)]
    fn add(&mut self, position: u32, weight: i64) {
        self.0[position as usize] += weight;
    }
}

/// Which slots are among the `limit` costliest, and the weight of the next.
fn costly_slots(filtered: &FilteredProfile, limit: usize) -> Result<(Vec<bool>, i64)> {
    let mut slots = Slots(vec![0; 1 + (1 << SLOT_BITS)]);
    charge(filtered, None, None, &mut slots)?;
    let weights = &slots.0[1..];
    let cheap_up_to =
        *weights.to_vec().select_nth_unstable_by_key(limit, |&self_weight| Reverse(self_weight)).1;
    Ok((weights.iter().map(|&self_weight| self_weight > cheap_up_to).collect(), cheap_up_to))
}

struct Buckets {
    /// After the first, two for each name: for no key, and for its pool. Then those of the index.
    all: Vec<Bucket>,
    index: HashMap<u64, u32>,
    /// By slot; empty if no key is pooled.
    is_costly: Vec<bool>,
}

impl Buckets {
    #[inline(never)]
    fn position(&mut self, pair: u64) -> u32 {
        *self.index.entry(pair).or_insert_with(|| {
            self.all.push(UNUSED);
            self.all.len() as u32 - 1
        })
    }
}

impl Counters for Buckets {
    #[inline(always)]
    fn open(&mut self, name: NameId, key: KeyId, call: Option<u64>) -> u32 {
        let pair = pair(name, key);
        let is_cheap = self.is_costly.get(slot(pair, SLOT_BITS)) == Some(&false);
        let (position, key) = match key.is_none() | is_cheap {
            true => (1 + 2 * name.0 + u32::from(!key.is_none()), key.max(POOLED)),
            false => (self.position(pair), key),
        };
        let bucket = &mut self.all[position as usize];
        (bucket.name, bucket.key) = (name, key);
        bucket.calls += u32::from(call.is_some());
        bucket.longest = bucket.longest.max(call.unwrap_or(0));
        position
    }

    #[inline(always)]
    fn add(&mut self, position: u32, weight: i64) {
        self.all[position as usize].self_weight += weight;
    }
}

/// The buckets and, if some keys are [`POOLED`], a weight that none of those is above.
pub fn sum(
    filtered: &FilteredProfile,
    query: &Query,
    owners: &mut Owners,
) -> Result<(Vec<Bucket>, Option<i64>)> {
    let within = query.within.as_ref();
    let spans: usize = filtered.threads().map(|(_, thread)| thread.spans.len()).sum();
    let pays =
        |&limit: &usize| within.is_none() && limit < 1 << SLOT_BITS && spans > 1 << SLOT_BITS;
    let slots =
        query.key_limit.filter(pays).map(|limit| costly_slots(filtered, limit)).transpose()?;
    let (is_costly, cheap_up_to) = slots.unwrap_or_default();
    let all = vec![UNUSED; 1 + 2 * filtered.ruled.stacks.frames.names.len()];
    let mut buckets = Buckets { all, index: HashMap::default(), is_costly };
    charge(filtered, within, OwnerScope::new(filtered, within, owners), &mut buckets)?;
    buckets.all.retain(|bucket| !bucket.name.is_none());
    let has_pools = buckets.all.iter().any(|bucket| bucket.key == POOLED);
    Ok((buckets.all, has_pools.then_some(cheap_up_to)))
}

//! Sums spans by name and key, and samples by key.

use super::index::{KeyIndex, Unread};
use super::scope::{OwnerScope, node_scopes};
use crate::error::Result;
use crate::inputs::{Grouping, Query};
use crate::profile::{CallSum, FrameId, Id, KeyId, NameId, Names, POOLED_KEYS};
use crate::query::aggregate::Aggregate;
use crate::query::filtered_profile::FilteredProfile;
use crate::query::owner_rows::OwnerRows;
use crate::query::owners::{NOBODY, OwnerId};
use crate::query::walk::walk;
use foldhash::HashMap;
use std::sync::Arc;

#[derive(Clone, Copy)]
pub(super) struct KeySum {
    /// Absent while no span has come to it.
    pub name: NameId,
    pub text: NameId,
    pub key: KeyId,
    pub calls: u32,
    pub self_weight: i64,
    pub longest: u64,
}

pub(super) const UNUSED: KeySum = KeySum {
    name: NameId::NONE,
    text: NameId::NONE,
    key: KeyId::NONE,
    calls: 0,
    self_weight: 0,
    longest: 0,
};

/// All of a profile's rows by key. It does not need the profile, and can leave its thread.
pub struct KeySums {
    /// The totals, and the time between events.
    pub(super) rest: Aggregate,
    pub(super) names: Names,
    pub(super) texts: Arc<Names>,
    pub(super) sums: Vec<KeySum>,
    /// The text of the keys that a saved report has pooled.
    pub(super) pooled: Option<NameId>,
    pub(super) has_stacks: bool,
    /// All are under one name, which need not be repeated.
    pub(super) is_bare: bool,
}

/// The innermost frame that is shown, its owner, and the sum that takes the self time.
#[derive(Clone, Copy)]
struct Open {
    name: NameId,
    span: Unread,
    owner: OwnerId,
    position: u32,
}

/// The sums: for time that does not count, for each name with no key, and for each row of the index.
/// They are whole only if no span is unread.
fn charge(
    filtered: &FilteredProfile,
    query: &Query,
    owners: &mut OwnerRows,
    index: &KeyIndex,
) -> Result<(Vec<KeySum>, Vec<Unread>)> {
    let first_keyed = 1 + filtered.ruled.stacks.frames.names.len() as u32;
    let mut sums = vec![UNUSED; first_keyed as usize];
    sums.extend(index.rows.iter().map(|&(text, key)| KeySum { text, key, ..UNUSED }));
    let (node_scope, mut scope) =
        (node_scopes(filtered, query.within.as_ref()), OwnerScope::new(filtered, query, owners)?);
    let describe = |node| {
        let shown = filtered.shown(node);
        // The name of a frame that is split has its key already.
        let keyed_frame =
            if filtered.is_split(node) { FrameId::NONE } else { filtered.source.tree.label(node) };
        let is_call = shown.is_some_and(|frame| frame.kind.is_call());
        (shown.map_or(NameId::NONE, |frame| frame.name), keyed_frame, is_call, node_scope(node))
    };
    let span = Unread { key: KeyId::NONE, frame: FrameId::NONE, span: 0 };
    let outside = Open { name: NameId::NONE, span, owner: NOBODY, position: 0 };
    let mut unread = Vec::new();
    walk(filtered, describe, outside, |visit, caller| {
        let (name, frame, is_call, node_scope) = visit.node;
        let (name, span) = match name {
            NameId::NONE => (caller.name, caller.span),
            name => (name, Unread { key: visit.key, frame, span: visit.position as u32 }),
        };
        let (owner, is_in_scope) = match &mut scope {
            Some(scope) => scope.visit(node_scope, visit.key, caller.owner)?,
            None => (NOBODY, true),
        };
        let position = if !(is_in_scope && node_scope.may_count) || name.is_none() {
            0
        } else if span.key.is_none() | span.frame.is_none() {
            1 + name.0
        } else if let Some(row) = index.row(span.span) {
            first_keyed + row
        } else {
            unread.push(span);
            0
        };
        sums[caller.position as usize].self_weight -= visit.weight;
        let (sum, calls) =
            (&mut sums[position as usize], if is_call { visit.calls } else { CallSum::default() });
        sum.name = name;
        sum.self_weight += visit.weight;
        sum.calls += calls.count;
        sum.longest = sum.longest.max(calls.longest);
        Ok(Open { name, span, owner, position })
    })?;
    Ok((sums, unread))
}

impl KeyIndex {
    /// Reads some more of the keys that a query needs. Returns whether any are left.
    pub(crate) fn read_ahead(
        &mut self,
        filtered: &FilteredProfile,
        query: &Query,
        owners: &mut OwnerRows,
    ) -> Result<bool> {
        /// About 20 ms of work in a browser.
        const SPANS: usize = 25_000;
        self.prepare(filtered, query.whole_keys);
        if self.queued.is_empty() {
            let unread = charge(filtered, &Query::default(), owners, self)?.1;
            self.queue(unread);
        } else {
            self.read(filtered, SPANS)?;
        }
        Ok(!self.queued.is_empty())
    }
}

impl KeySums {
    /// A sample's key is no one frame's, so its rows are bare keys.
    fn of_samples(filtered: &FilteredProfile, query: &Query) -> Result<Self> {
        let scope = node_scopes(filtered, query.within.as_ref());
        let (mut names, mut texts) = (Names::default(), Names::default());
        let unused = KeySum { name: names.intern(""), text: texts.intern(""), ..UNUSED };
        let all = filtered.kept().filter(|it| scope(it.0).may_count).map(|it| it.1).sum();
        let mut sums = vec![KeySum { self_weight: all, ..unused }];
        let mut known = HashMap::<KeyId, NameId>::default();
        for (_, key, weight) in filtered.keyed_samples().filter(|it| scope(it.0).may_count) {
            let text = match known.get(&key) {
                Some(&text) => text,
                None => *known.entry(key).or_insert(texts.intern(&filtered.key_text(key)?)),
            };
            sums.resize(texts.len(), KeySum { text, key, ..unused });
            sums[0].self_weight -= weight;
            sums[text.index()].self_weight += weight;
        }
        sums.retain(|sum| sum.self_weight != 0);
        let (rest, texts) = (filtered.builder().finish(), Arc::new(texts));
        Ok(Self { rest, names, texts, sums, pooled: None, has_stacks: query.stacks, is_bare: true })
    }

    pub(crate) fn new(
        filtered: &FilteredProfile,
        query: &Query,
        owners: &mut OwnerRows,
        index: &mut KeyIndex,
    ) -> Result<Self> {
        if filtered.event().is_some() {
            return Self::of_samples(filtered, query);
        }
        let within = query.within.as_ref();
        index.prepare(filtered, query.whole_keys);
        let (mut sums, unread) = charge(filtered, query, owners, index)?;
        if !unread.is_empty() {
            drop(sums);
            index.queue(unread);
            index.read(filtered, usize::MAX)?;
            sums = charge(filtered, query, owners, index)?.0;
        }
        sums[0] = UNUSED;
        sums.retain(|sum| !sum.name.is_none());
        sums.shrink_to_fit();
        let mut rest = filtered.builder();
        if within.is_none() {
            rest.between_events(filtered.between_events(), false);
        }
        let names = filtered.ruled.stacks.frames.names.clone();
        let is_bare = within.is_some_and(|within| within.grouping == Grouping::Name);
        let pooled = filtered.profile.condensed().and_then(|_| index.texts.find(POOLED_KEYS));
        let pools = sums.iter().filter(|sum| Some(sum.text) == pooled);
        let pools = pools.map(|sum| if is_bare { "" } else { &names[sum.name] }.to_owned());
        rest.sums.saved_pools.extend(filtered.saved_pool(pools.collect(), query.whole_keys));
        Ok(Self {
            rest: rest.finish(),
            names,
            pooled,
            texts: index.texts.clone(),
            sums,
            has_stacks: query.stacks,
            is_bare,
        })
    }
}

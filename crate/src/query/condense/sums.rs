//! Adds up the spans of a thread that have one stack, and the same keys along it.

use super::kept_keys::KeyMerger;
use crate::error::Result;
use crate::inputs::Grouping;
use crate::profile::*;
use crate::query::filtered_profile::FilteredProfile;
use crate::query::loaded_profile::Cache;
use crate::query::owners::{NOBODY, Roles};
use crate::query::walk::walk;
use foldhash::HashMap;

const NO_SUM: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Sum {
    parent: u32,
    node: NodeId,
    key: KeyId,
    /// Sums keep the order of their first spans.
    rank: u32,
    duration: u64,
    calls: CallSum,
}

/// The first are the roots of the threads.
struct SumTree {
    sums: Vec<Sum>,
    by_place: HashMap<(u32, u64), u32>,
    /// By node: the parent and the key that it had last, and their sum.
    recent: Vec<(u32, KeyId, u32)>,
}

impl SumTree {
    fn add(&mut self, parent: u32, node: NodeId, key: KeyId) -> u32 {
        self.sums.push(Sum { parent, node, key, rank: 0, duration: 0, calls: CallSum::default() });
        self.sums.len() as u32 - 1
    }

    #[inline]
    fn find(&mut self, parent: u32, node: NodeId, key: KeyId) -> u32 {
        match self.recent[node.index()] {
            (recent_parent, recent_key, sum) if (recent_parent, recent_key) == (parent, key) => sum,
            _ => self.look_up(parent, node, key),
        }
    }

    #[inline(never)]
    fn look_up(&mut self, parent: u32, node: NodeId, key: KeyId) -> u32 {
        let next = self.sums.len() as u32;
        let sum = *self.by_place.entry((parent, pair(node, key))).or_insert(next);
        if sum == next {
            self.add(parent, node, key);
        }
        self.recent[node.index()] = (parent, key, sum);
        sum
    }

    /// Gives the threads their sums as spans, children first.
    fn fill(self, threads: &mut [Thread]) {
        let mut children: Vec<Vec<u64>> = vec![Vec::new(); self.sums.len()];
        for (position, sum) in (0..).zip(&self.sums).skip(threads.len()) {
            children[sum.parent as usize].push(u64::from(sum.rank) << 32 | position);
        }
        for (root, thread) in threads.iter_mut().enumerate() {
            let (mut pending, mut callers_first) = (vec![root], Vec::new());
            while let Some(sum) = pending.pop() {
                callers_first.push(sum);
                children[sum].sort_unstable();
                pending.extend(children[sum].iter().map(|&child| child as u32 as usize));
            }
            for Sum { node, key, duration, calls, .. } in
                callers_first[1..].iter().rev().map(|&at| self.sums[at])
            {
                thread.spans.push(Span { start: 0, end: duration, node, key });
                thread.calls.push(calls);
            }
        }
    }
}

pub struct Summed {
    pub sums: Vec<Thread>,
    pub long_spans: Vec<Thread>,
    /// No pooled key took longer in all.
    pub most_pooled: u64,
}

/// `filtered` has no rules and all threads, and its keys are in the cache's index.
pub fn sum(
    filtered: &FilteredProfile,
    Cache { owners, key_index, .. }: &mut Cache,
    keys: &mut KeyMerger,
    least_duration: u64,
) -> Result<Summed> {
    let (threads, roles) = (filtered.all_threads(), Roles::new(filtered, Grouping::Item));
    let [mut summed, mut long_spans] =
        [(); 2].map(|()| Vec::from_iter(threads.iter().map(Thread::emptied)));
    let recent = vec![(NO_SUM, KeyId::NONE, NO_SUM); filtered.source.tree.size()];
    let mut tree = SumTree { sums: Vec::new(), by_place: HashMap::default(), recent };
    for _ in threads {
        tree.add(NO_SUM, NodeId::ROOT, KeyId::NONE);
    }
    let (mut long, mut by_text) = (Vec::new(), vec![0u64; key_index.texts.len()]);
    let (has_keys, mut thread, mut first) = (filtered.profile.keys().is_some(), 0, 0);
    // A build's schedule needs that span however short it is, and so its callers.
    let (stacks, label) = (&filtered.source, filtered.compiler().traits().metadata_label);
    let mut is_needed = vec![false; stacks.tree.size()];
    for (node, ..) in stacks.tree.iter().filter(|it| Some(stacks.frames.name(it.2)) == label) {
        stacks.tree.ancestry(node).for_each(|node| is_needed[node.index()] = true);
    }
    let describe = |node| (node, roles.of(node));
    walk(filtered, describe, (NO_SUM, NOBODY), |visit, (parent, item)| {
        while visit.position >= first + threads[thread].spans.len() {
            (first, thread) = (first + threads[thread].spans.len(), thread + 1);
        }
        let ((node, role), weight) = (visit.node, visit.weight as u64);
        let text =
            if has_keys && !visit.key.is_none() { key_index.text(visit.position) } else { None };
        let (key, item) = match text {
            Some(text) => {
                by_text[text.index()] += weight;
                keys.merge((filtered, &mut owners.owners), (visit.key, text, role), item)?
            }
            None => (KeyId::NONE, item),
        };
        let (index, parent) =
            (visit.position - first, if parent == NO_SUM { thread as u32 } else { parent });
        let from_end = threads[thread].spans.len() - index;
        let is_unfinished = from_end <= threads[thread].unfinished;
        // The last span tells what a thread was for.
        let stands_alone = is_unfinished || from_end == 1;
        let at =
            if stands_alone { tree.add(parent, node, key) } else { tree.find(parent, node, key) };
        let sum = &mut tree.sums[at as usize];
        (sum.rank, sum.duration) = (index as u32, sum.duration + weight);
        sum.calls.add(visit.calls);
        summed[thread].unfinished += usize::from(is_unfinished);
        if weight >= least_duration || is_needed[node.index()] {
            long.push((thread, Span { key, ..filtered.span(thread, index) }));
            long_spans[thread].unfinished += usize::from(is_unfinished);
        }
        Ok((at, item))
    })?;

    tree.fill(&mut summed);
    long.into_iter().rev().for_each(|(thread, span)| long_spans[thread].spans.push(span));
    let pooled = (0..).zip(by_text).filter(|&(text, _)| !keys.is_listed(NameId(text)));
    Ok(Summed { sums: summed, long_spans, most_pooled: pooled.map(|it| it.1).max().unwrap_or(0) })
}

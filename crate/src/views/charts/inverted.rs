//! Stacks read from their leaves towards their roots. The tree that they make can be far larger than
//! the call tree, so only the callers that are asked for are found.

use crate::profile::{Id, NameId, NodeId, Tree};
use std::ops::Range;

/// Nearer to the leaves, moving each stack up by a frame is quickest. In a deep recursion that would
/// take quadratic time, so from here on the stacks are put in order once, and searched.
const DEEP: usize = 128;

/// Of the base, of the change, and the width.
pub type Weights = [i64; 3];

#[derive(Clone, Copy)]
struct Stack {
    name: NameId,
    /// The frame that it has been moved up to.
    at: NodeId,
    leaf: NodeId,
}

/// The stacks that share a caller.
pub struct Caller {
    /// One of its nodes.
    pub node: NodeId,
    pub stacks: Range<usize>,
    pub weights: Weights,
}

/// What it takes to search deep stacks.
struct Order {
    /// By node: its place among all stacks, read from the leaf.
    ranks: Vec<u32>,
    depths: Vec<u32>,
    /// By node: an ancestor, at such distances that any other is a few jumps away.
    jumps: Vec<NodeId>,
    /// By position in the list: the weights of the stacks up to that one, within their deep run.
    sums: Vec<Weights>,
}

impl Order {
    fn new(tree: &Tree<NameId>, stacks: usize) -> Self {
        let (depths, mut jumps) = (tree.depths(), vec![NodeId::ROOT]);
        for (_, parent, _) in tree.iter() {
            let once = jumps[parent.index()];
            let twice = jumps[once.index()];
            let [near, middle, far] = [parent, once, twice].map(|node| depths[node.index()]);
            jumps.push(if near - middle == middle - far { twice } else { parent });
        }
        // Each round tells stacks apart by twice as many frames.
        let nodes = || (0..tree.size()).map(NodeId::at);
        let mut ranks: Vec<u32> = nodes().map(|node| tree.label(node).0.wrapping_add(1)).collect();
        let mut above: Vec<usize> =
            [0].into_iter().chain(tree.iter().map(|it| it.1.index())).collect();
        for _ in 0..=depths.iter().max().unwrap_or(&0).max(&1).ilog2() {
            let key = |node: usize| u64::from(ranks[node]) << 32 | u64::from(ranks[above[node]]);
            let keys: Vec<u64> = (0..tree.size()).map(key).collect();
            let mut order: Vec<usize> = (0..tree.size()).collect();
            order.sort_by_cached_key(|&node| keys[node]);
            for (rank, equal) in (0..).zip(order.chunk_by(|&a, &b| keys[a] == keys[b])) {
                equal.iter().for_each(|&node| ranks[node] = rank);
            }
            above = above.iter().map(|&node| above[node]).collect();
        }
        Self { ranks, depths, jumps, sums: vec![[0; 3]; stacks] }
    }

    /// The root, if the node has fewer frames above it.
    fn ancestor(&self, tree: &Tree<NameId>, mut node: NodeId, distance: usize) -> NodeId {
        let depth = self.depths[node.index()].saturating_sub(distance as u32);
        while self.depths[node.index()] > depth {
            let jump = self.jumps[node.index()];
            node = if self.depths[jump.index()] >= depth { jump } else { tree.parent(node) };
        }
        node
    }
}

pub struct InvertedStacks {
    stacks: Vec<Stack>,
    order: Option<Order>,
}

#[inline]
pub fn add(sum: Weights, more: Weights) -> Weights {
    [0, 1, 2].map(|which| sum[which].saturating_add(more[which]))
}

impl InvertedStacks {
    pub fn new(tree: &Tree<NameId>, leaves: impl Iterator<Item = NodeId>) -> Self {
        let stacks = leaves.map(|leaf| Stack { name: tree.label(leaf), at: leaf, leaf }).collect();
        Self { stacks, order: None }
    }

    pub fn all(&self) -> Range<usize> {
        0..self.stacks.len()
    }

    /// The next frames of some stacks that share their last `depth` ones. It is asked once for each
    /// run of stacks that it has returned.
    pub fn callers(
        &mut self,
        tree: &Tree<NameId>,
        run: Range<usize>,
        depth: usize,
        weights: impl Fn(NodeId) -> Weights,
    ) -> Vec<Caller> {
        if depth >= DEEP {
            return self.deep_callers(tree, run, depth, weights);
        }
        let (mut start, stacks) = (run.start, &mut self.stacks[run]);
        for stack in stacks.iter_mut().filter(|_| depth > 0) {
            stack.at = tree.parent(stack.at);
            stack.name = tree.label(stack.at);
        }
        stacks.sort_unstable_by_key(|stack| stack.name);
        let caller = |equal: &[Stack]| {
            let stacks = start..start + equal.len();
            start = stacks.end;
            let weights = equal.iter().map(|stack| weights(stack.leaf)).fold([0; 3], add);
            Caller { node: equal[0].at, stacks, weights }
        };
        stacks
            .chunk_by(|a, b| a.name == b.name)
            .filter(|it| !it[0].name.is_none())
            .map(caller)
            .collect()
    }

    fn deep_callers(
        &mut self,
        tree: &Tree<NameId>,
        run: Range<usize>,
        depth: usize,
        weights: impl Fn(NodeId) -> Weights,
    ) -> Vec<Caller> {
        let (stacks, mut callers) = (&mut self.stacks, Vec::new());
        let order = self.order.get_or_insert_with(|| Order::new(tree, stacks.len()));
        if depth == DEEP {
            stacks[run.clone()].sort_by_cached_key(|stack| order.ranks[stack.leaf.index()]);
            let mut sum = [0; 3];
            for at in run.clone() {
                sum = add(sum, weights(stacks[at].leaf));
                order.sums[at] = sum;
            }
        }
        let frame = |stack: &Stack| order.ancestor(tree, stack.leaf, depth);
        let mut start = run.start;
        while start < run.end {
            let (node, own) = (frame(&stacks[start]), weights(stacks[start].leaf));
            let is_same = |stack: &Stack| tree.label(frame(stack)) == tree.label(node);
            let end = start + stacks[start..run.end].partition_point(is_same);
            let later =
                [0, 1, 2].map(|which| order.sums[end - 1][which] - order.sums[start][which]);
            if node != NodeId::ROOT {
                callers.push(Caller { node, stacks: start..end, weights: add(own, later) });
            }
            start = end;
        }
        callers
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::TreeBuilder;
    use crate::testing::seeded;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 20, ..seeded() })]

        /// Mostly one name, so that many stacks still agree at a great depth.
        #[test]
        fn every_caller_has_the_stacks_that_end_so(steps in prop::collection::vec((0..200u32, 0..150usize), 300..600)) {
            let (mut builder, mut nodes) = (TreeBuilder::default(), vec![NodeId::ROOT]);
            for (name, back) in steps {
                let parent = nodes[nodes.len().saturating_sub(if back == 0 { 40 } else { 1 })];
                nodes.push(builder.child(parent, NameId(u32::from(name == 0))));
            }
            let tree = builder.finish();
            let path = |leaf| tree.ancestry(leaf).map(|node| tree.label(node)).collect::<Vec<_>>();
            let paths: Vec<_> = tree.iter().map(|it| (path(it.0), i64::from(it.0.0))).collect();
            let mut stacks = InvertedStacks::new(&tree, tree.iter().map(|it| it.0));
            let mut pending = vec![(stacks.all(), Vec::new())];
            while let Some((run, names)) = pending.pop() {
                let callers = stacks.callers(&tree, run, names.len(), |leaf| [leaf.0.into(); 3]);
                let going_on = || paths.iter().filter(|it| it.0.len() > names.len() && it.0.starts_with(&names));
                prop_assert_eq!(callers.iter().map(|it| it.stacks.len()).sum::<usize>(), going_on().count());
                for Caller { node, stacks, weights } in callers {
                    let expected: i64 = going_on().filter(|it| it.0[names.len()] == tree.label(node)).map(|it| it.1).sum();
                    prop_assert_eq!(weights, [expected; 3]);
                    if stacks.len() > 1 {
                        pending.push((stacks, [&names[..], &[tree.label(node)]].concat()));
                    }
                }
            }
        }
    }
}

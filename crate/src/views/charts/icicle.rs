//! The icicle's layout: root on top, heaviest first. A bar's children are laid out when it is first
//! wide enough to show them, so the cost follows the screen, and the inverted tree, which can be
//! far larger than the call tree, is never built whole.

use super::inverted::{Caller, InvertedStacks, Weights};
use crate::profile::{Children, FrameKind, Id, NameId, NodeId};
use crate::report::Report;
use crate::views::search::Matches;
use serde::Deserialize;
use std::{ops::Range, rc::Rc};

/// Base and change.
pub type Pair = [i64; 2];

#[derive(Clone)]
pub(super) struct Bar {
    pub parent: usize,
    pub name: NameId,
    pub kind: FrameKind,
    pub depth: usize,
    pub start: i64,
    pub width: i64,
    pub total: Pair,
    pub self_weight: Pair,
    /// Its node; or, inverted, its run of [`Icicle::inverted_stacks`].
    members: Range<usize>,
    children: Option<Range<usize>>,
}

pub struct Icicle {
    pub(super) report: Rc<Report>,
    pub(super) bars: Vec<Bar>,
    pub(super) matches: Matches,
    pub inverted: bool,
    /// The most rows that it can have.
    pub depth: usize,
    /// By node: base, change and width. The base is not scaled yet.
    totals: [Vec<i64>; 3],
    children: Option<Children>,
    inverted_stacks: InvertedStacks,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    Up,
    Down,
    Left,
    Right,
}

/// A stack is as wide as its larger side, so that what vanished stays visible.
fn self_weights(report: &Report, node: NodeId) -> Weights {
    let base = report.base.as_ref().map_or(0, |base| base.sums.self_weights[node.index()]);
    let change = report.change.sums.self_weights[node.index()];
    let [scaled_base, _] = scaled(report, [base, change, 0]);
    [base, change, scaled_base.max(change).max(0)]
}

/// A sum of stacks is scaled as a whole, as a row of the table is.
pub(super) fn scaled(report: &Report, [base, change, _]: Weights) -> Pair {
    [report.base.as_ref().map_or(0, |side| side.scale.of(base)), change]
}

impl Icicle {
    pub fn new(report: Rc<Report>, inverted: bool) -> Self {
        let tree = &report.stacks.tree;
        let nodes = || (0..tree.size()).map(NodeId::at);
        let totals = [0, 1, 2].map(|which| {
            tree.totals(nodes().map(|node| self_weights(&report, node)[which]).collect())
        });
        let leaves = nodes().filter(|&node| inverted && self_weights(&report, node)[2] > 0);
        let inverted_stacks = InvertedStacks::new(tree, leaves);
        let root = Bar {
            parent: 0,
            name: NameId::NONE,
            kind: FrameKind::Plain,
            depth: 0,
            start: 0,
            width: totals[2][0],
            total: scaled(&report, [totals[0][0], totals[1][0], 0]),
            self_weight: [0, 0],
            members: inverted_stacks.all(),
            children: None,
        };
        let (depth, children) = (
            tree.depths().into_iter().max().unwrap_or(0) as usize + 1,
            (!inverted).then(|| tree.children()),
        );
        Self {
            report,
            bars: vec![root],
            matches: Matches::default(),
            inverted,
            depth,
            totals,
            children,
            inverted_stacks,
        }
    }

    /// The positions in `bars` of a bar's children, left to right.
    pub(super) fn children(&mut self, bar: usize) -> Range<usize> {
        if let Some(children) = &self.bars[bar].children {
            return children.clone();
        }
        let (first, parent) = (self.bars.len(), self.bars[bar].clone());
        let blank = Bar {
            parent: bar,
            depth: parent.depth + 1,
            width: 0,
            total: [0, 0],
            self_weight: [0, 0],
            ..parent.clone()
        };
        match self.inverted {
            true => self.add_callers(&parent, blank),
            false => self.add_callees(NodeId::at(parent.members.start), blank),
        }
        let names = &self.report.names;
        self.bars[first..].sort_unstable_by(|a, b| {
            b.width.cmp(&a.width).then_with(|| names[a.name].cmp(&names[b.name]))
        });
        let mut start = parent.start;
        for child in &mut self.bars[first..] {
            child.start = start;
            start = start.saturating_add(child.width);
        }
        self.bars[bar].children = Some(first..self.bars.len());
        first..self.bars.len()
    }

    fn add_callees(&mut self, parent: NodeId, blank: Bar) {
        let stacks = &self.report.stacks;
        for &node in self.children.as_ref().map_or(&[][..], |children| children.of(parent)) {
            let [base, change, width] = [0, 1, 2].map(|which| self.totals[which][node.index()]);
            let (name, kind, members) =
                (stacks.tree.label(node), stacks.kinds[node.index()], node.index()..node.index());
            if width > 0 {
                self.bars.push(Bar {
                    name,
                    kind,
                    width,
                    total: scaled(&self.report, [base, change, width]),
                    self_weight: scaled(&self.report, self_weights(&self.report, node)),
                    members,
                    ..blank.clone()
                });
            }
        }
    }

    fn add_callers(&mut self, parent: &Bar, blank: Bar) {
        let (report, run) = (&self.report, parent.members.clone());
        let (tree, of_leaf) = (&report.stacks.tree, |leaf| self_weights(report, leaf));
        for Caller { node, stacks, weights } in
            self.inverted_stacks.callers(tree, run, parent.depth, of_leaf)
        {
            let (name, kind) = (tree.label(node), report.stacks.kinds[node.index()]);
            // Inverted, every bar shows the self weight of the leaf at the top.
            let (total, width) = (scaled(report, weights), weights[2]);
            self.bars.push(Bar {
                name,
                kind,
                width,
                total,
                self_weight: total,
                members: stacks,
                ..blank.clone()
            });
        }
    }

    pub(super) fn name(&self, bar: usize) -> &str {
        if bar == 0 { "all" } else { &self.report.names[self.bars[bar].name] }
    }

    /// Where a bar starts and ends, as fractions of the whole width.
    pub(super) fn extent(&self, bar: usize) -> (f64, f64) {
        let (bar, whole) = (&self.bars[bar], self.bars[0].width.max(1) as f64);
        (bar.start as f64 / whole, (bar.start as f64 + bar.width as f64) / whole)
    }

    /// The first of `bars` that ends after `position`.
    pub(super) fn first_after(&self, bars: Range<usize>, position: f64) -> usize {
        let weight = position * self.bars[0].width as f64;
        bars.start
            + self.bars[bars].partition_point(|bar| bar.start as f64 + bar.width as f64 <= weight)
    }

    pub fn hit(&mut self, position: f64, row: usize) -> Option<usize> {
        (0..row).try_fold(0, |bar, _| {
            let children = self.children(bar);
            Some(self.first_after(children.clone(), position))
                .filter(|child| children.contains(child))
        })
    }

    /// The deepest bar on a path of names, root first.
    pub fn find(&mut self, path: &[impl AsRef<str>]) -> usize {
        let mut bar = 0;
        for name in path {
            match self.children(bar).find(|&child| self.name(child) == name.as_ref()) {
                Some(child) => bar = child,
                None => break,
            }
        }
        bar
    }

    pub fn step(&mut self, bar: usize, step: Step) -> usize {
        let bar = bar.min(self.bars.len() - 1);
        let parent = self.bars[bar].parent;
        let siblings = if bar == 0 { 0..1 } else { self.children(parent) };
        match step {
            Step::Up => parent,
            Step::Down => self.children(bar).next().unwrap_or(bar),
            Step::Left => bar.saturating_sub(1).max(siblings.start),
            Step::Right => (bar + 1).min(siblings.end - 1),
        }
    }

    /// The outermost nodes that the search matches, with their base and change weights and widths.
    pub(super) fn matched_nodes(&self) -> Vec<(NodeId, [i64; 3])> {
        let tree = &self.report.stacks.tree;
        let (mut is_covered, mut nodes) = (vec![false; tree.size()], Vec::new());
        for (node, parent, name) in tree.iter() {
            let is_match = self.matches.has(name);
            is_covered[node.index()] = is_match || is_covered[parent.index()];
            if is_match && !is_covered[parent.index()] && self.totals[2][node.index()] > 0 {
                nodes.push((node, [0, 1, 2].map(|which| self.totals[which][node.index()])));
            }
        }
        nodes
    }

    /// The bar of the `rank`th widest match, counted round.
    pub fn match_at(&mut self, search: &str, rank: i32) -> crate::error::Result<Option<usize>> {
        self.matches.update(search, &self.report.names)?;
        let pick = |count: usize| (count > 0).then(|| rank.rem_euclid(count as i32) as usize);
        if self.inverted {
            let leaves = self.children(0).filter(|&bar| self.matches.has(self.bars[bar].name));
            let leaves: Vec<usize> = leaves.collect();
            return Ok(pick(leaves.len()).map(|index| leaves[index]));
        }
        let mut nodes = self.matched_nodes();
        nodes.sort_by_cached_key(|(_, weights)| -weights[2]);
        let report = self.report.clone();
        Ok(pick(nodes.len()).map(|index| {
            let tree = &report.stacks.tree;
            let mut path: Vec<&str> =
                tree.ancestry(nodes[index].0).map(|node| &report.names[tree.label(node)]).collect();
            path.reverse();
            self.find(&path)
        }))
    }
}

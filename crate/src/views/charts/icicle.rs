//! The icicle's layout: root on top, heaviest first. A bar's children are laid out when it is first
//! wide enough to show them, so the cost follows the screen, and the inverted tree, which can be
//! far larger than the call tree, is never built whole.

use super::chart_stacks::{ChartStacks, Pair};
use super::inverted::{Caller, InvertedStacks, add};
use crate::profile::{Id, NameId, NodeId, Tree};
use crate::query::NodeTraits;
use crate::report::Report;
use crate::views::search::Matches;
use serde::Deserialize;
use std::{ops::Range, rc::Rc};

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum ChartKind {
    Upright,
    /// The leaves on top, and their callers below.
    Inverted,
    /// A name at the bottom, and all that leads to it above. In a recursion, its outermost call counts.
    Callers(String),
    /// A name on top, and all that it calls below.
    Callees(String),
}

#[derive(Clone)]
pub(super) struct Bar {
    pub parent: usize,
    /// None for the bar of the whole profile.
    pub name: NameId,
    pub traits: NodeTraits,
    pub depth: usize,
    pub start: i64,
    pub width: i64,
    pub total: Pair,
    pub self_weight: Pair,
    /// Its run of [`Icicle::nodes`], or where its children are callers, of [`Icicle::inverted_stacks`].
    members: Range<usize>,
    children: Option<Range<usize>>,
}

/// The bars with a wanted name that have no such bar above them, the widest first.
pub(super) struct MatchedBars {
    /// The ancestry of each is the path to its bar. Without a tree, they are of the call tree.
    pub nodes: Vec<NodeId>,
    pub inverted: Option<Tree<NameId>>,
}

pub struct Icicle {
    pub(super) stacks: Rc<ChartStacks>,
    pub(super) bars: Vec<Bar>,
    pub(super) matches: Matches,
    pub(super) matched_bars: Option<MatchedBars>,
    pub kind: ChartKind,
    /// The most rows that it can have.
    pub rows: usize,
    nodes: Vec<NodeId>,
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

/// The rows that the subtrees of `tops` take.
fn rows_below(stacks: &ChartStacks, tops: &[NodeId]) -> usize {
    let mut rows = vec![0u32; stacks.tree().size()];
    tops.iter().for_each(|top| rows[top.index()] = 1);
    for (node, parent, _) in stacks.tree().iter() {
        if rows[parent.index()] > 0 && stacks.totals(node)[2] > 0 {
            rows[node.index()] = rows[parent.index()] + 1;
        }
    }
    rows.into_iter().max().unwrap_or(0) as usize
}

impl Icicle {
    pub fn new(stacks: Rc<ChartStacks>, kind: ChartKind) -> Self {
        let tops = match &kind {
            ChartKind::Upright | ChartKind::Inverted => vec![NodeId::ROOT],
            ChartKind::Callers(name) | ChartKind::Callees(name) => {
                let wanted = stacks.report.names.find(name);
                stacks.outermost(|name| Some(name) == wanted)
            }
        };
        let rows = match kind {
            ChartKind::Callers(_) => {
                tops.iter().map(|top| stacks.depths[top.index()] as usize).max().unwrap_or(0)
            }
            _ => rows_below(&stacks, &tops),
        };
        let leaves = match kind {
            ChartKind::Inverted => {
                stacks.nodes().filter(|&node| stacks.self_weights(node)[2] > 0).collect()
            }
            ChartKind::Callers(_) => tops.clone(),
            _ => Vec::new(),
        };
        let mut icicle = Self {
            bars: Vec::new(),
            matches: Matches::default(),
            matched_bars: None,
            inverted_stacks: InvertedStacks::new(stacks.tree(), leaves.into_iter()),
            nodes: tops,
            rows,
            kind,
            stacks,
        };
        let mut root = icicle.bar_of_nodes(0..icicle.nodes.len());
        if icicle.kind == ChartKind::Inverted {
            root.members = icicle.inverted_stacks.all();
        }
        icicle.rows *= usize::from(root.width > 0);
        icicle.bars.push(root);
        icicle
    }

    /// The only chart of a report.
    pub fn of(report: Rc<Report>, inverted: bool) -> Self {
        let kind = if inverted { ChartKind::Inverted } else { ChartKind::Upright };
        Self::new(ChartStacks::new(report), kind)
    }

    pub fn report(&self) -> &Report {
        &self.stacks.report
    }

    /// Whether a bar's children are its callers.
    pub(super) fn shows_callers(&self) -> bool {
        matches!(self.kind, ChartKind::Inverted | ChartKind::Callers(_))
    }

    /// The row of a depth, and likewise the depth of a row.
    pub(super) fn row(&self, depth: usize) -> usize {
        match self.kind {
            ChartKind::Callers(_) => self.rows.saturating_sub(depth.saturating_add(1)),
            _ => depth,
        }
    }

    /// A bar with the name of `node`, and no weight or place yet.
    fn blank_bar(&self, node: NodeId, members: Range<usize>) -> Bar {
        let name = self.stacks.tree().label(node);
        let mut traits = self.report().stacks.traits[node.index()];
        if self.kind != ChartKind::Upright && traits.phase.is_some() {
            traits.phase = self.stacks.main_phase(name);
        }
        let (total, self_weight) = ([0, 0], [0, 0]);
        Bar {
            parent: 0,
            name,
            traits,
            depth: 0,
            start: 0,
            width: 0,
            total,
            self_weight,
            members,
            children: None,
        }
    }

    fn bar_of_nodes(&self, members: Range<usize>) -> Bar {
        let (stacks, nodes) = (&self.stacks, &self.nodes[members.clone()]);
        let totals = nodes.iter().map(|&node| stacks.totals(node)).fold([0; 3], add);
        let self_weights = nodes.iter().map(|&node| stacks.self_weights(node)).fold([0; 3], add);
        Bar {
            width: totals[2],
            total: stacks.scaled(totals),
            self_weight: stacks.scaled(self_weights),
            ..self.blank_bar(nodes.first().copied().unwrap_or(NodeId::ROOT), members)
        }
    }

    /// The positions in `bars` of a bar's children, left to right.
    pub(super) fn children(&mut self, bar: usize) -> Range<usize> {
        if let Some(children) = &self.bars[bar].children {
            return children.clone();
        }
        let (first, parent) = (self.bars.len(), self.bars[bar].clone());
        match self.shows_callers() {
            true => self.add_callers(&parent),
            false => self.add_callees(&parent),
        }
        let names = &self.stacks.report.names;
        self.bars[first..].sort_unstable_by(|a, b| {
            b.width.cmp(&a.width).then_with(|| names[a.name].cmp(&names[b.name]))
        });
        let mut start = parent.start;
        for child in &mut self.bars[first..] {
            (child.parent, child.depth, child.start) = (bar, parent.depth + 1, start);
            start = start.saturating_add(child.width);
        }
        self.bars[bar].children = Some(first..self.bars.len());
        first..self.bars.len()
    }

    fn add_callees(&mut self, parent: &Bar) {
        let (stacks, mut start) = (self.stacks.clone(), self.nodes.len());
        for member in parent.members.clone() {
            let callees = stacks.children(self.nodes[member]);
            self.nodes.extend(callees.iter().filter(|&&node| stacks.totals(node)[2] > 0));
        }
        let name = |node: &NodeId| stacks.tree().label(*node);
        if parent.members.len() > 1 {
            self.nodes[start..].sort_by_cached_key(|node| name(node).0);
        }
        for equal in self.nodes[start..].chunk_by(|a, b| name(a) == name(b)) {
            self.bars.push(self.bar_of_nodes(start..start + equal.len()));
            start += equal.len();
        }
    }

    fn add_callers(&mut self, parent: &Bar) {
        let (stacks, is_whole) = (self.stacks.clone(), self.kind == ChartKind::Inverted);
        let weights = |leaf| if is_whole { stacks.self_weights(leaf) } else { stacks.totals(leaf) };
        let (run, frames) = (parent.members.clone(), parent.depth + usize::from(!is_whole));
        for Caller { node, stacks: members, weights } in
            self.inverted_stacks.callers(stacks.tree(), run, frames, weights)
        {
            // Every bar shows the weight of the frame that the chart starts from.
            let (total, width) = (stacks.scaled(weights), weights[2]);
            self.bars.push(Bar {
                width,
                total,
                self_weight: total,
                ..self.blank_bar(node, members)
            });
        }
    }

    pub(super) fn name(&self, bar: usize) -> &str {
        let name = self.bars[bar].name;
        if name.is_none() { "all" } else { &self.report().names[name] }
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
        (row < self.rows).then_some(())?;
        (0..self.row(row)).try_fold(0, |bar, _| {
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
        match (step, matches!(self.kind, ChartKind::Callers(_))) {
            (Step::Up, false) | (Step::Down, true) => parent,
            (Step::Up | Step::Down, _) => self.children(bar).next().unwrap_or(bar),
            (Step::Left, _) => bar.saturating_sub(1).max(siblings.start),
            (Step::Right, _) => (bar + 1).min(siblings.end - 1),
        }
    }
}

//! The sums over a report's call tree that all its charts share.

use super::inverted::{Weights, add};
use crate::compilers::Phase;
use crate::profile::{Children, Id, NameId, NodeId, Tree};
use crate::report::Report;
use std::{cell::OnceCell, rc::Rc};

/// Base and change.
pub type Pair = [i64; 2];

pub struct ChartStacks {
    pub(super) report: Rc<Report>,
    pub(super) depths: Vec<u32>,
    /// By node: base, change and width. The base is not scaled yet.
    totals: Vec<Weights>,
    children: OnceCell<Children>,
    /// By name.
    main_phases: OnceCell<Vec<Option<Phase>>>,
}

impl ChartStacks {
    pub fn new(report: Rc<Report>) -> Rc<Self> {
        let mut stacks = Self {
            depths: report.stacks.tree.depths(),
            totals: Default::default(),
            children: OnceCell::new(),
            main_phases: OnceCell::new(),
            report,
        };
        let mut totals: Vec<Weights> = stacks.nodes().map(|it| stacks.self_weights(it)).collect();
        for (node, parent, _) in stacks.tree().iter().rev() {
            totals[parent.index()] = add(totals[parent.index()], totals[node.index()]);
        }
        stacks.totals = totals;
        Rc::new(stacks)
    }

    pub(super) fn tree(&self) -> &Tree<NameId> {
        &self.report.stacks.tree
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.tree().size()).map(NodeId::at)
    }

    pub(super) fn children(&self, node: NodeId) -> &[NodeId] {
        self.children.get_or_init(|| self.tree().children()).of(node)
    }

    /// A stack is as wide as its larger side, so that what vanished stays visible.
    #[inline]
    pub(super) fn self_weights(&self, node: NodeId) -> Weights {
        let Report { base, change, .. } = &*self.report;
        let base = base.as_ref().map_or(0, |base| base.sums.self_weights[node.index()]);
        let change = change.sums.self_weights[node.index()];
        let [scaled_base, _] = self.scaled([base, change, 0]);
        [base, change, scaled_base.max(change).max(0)]
    }

    #[inline]
    pub(super) fn totals(&self, node: NodeId) -> Weights {
        self.totals[node.index()]
    }

    /// A sum of stacks is scaled as a whole, as a row of the table is.
    #[inline]
    pub(super) fn scaled(&self, [base, change, _]: Weights) -> Pair {
        [self.report.base.as_ref().map_or(0, |side| side.scale.of(base)), change]
    }

    /// The nodes with a wanted name that have no such node above them.
    pub(super) fn outermost(&self, is_wanted: impl Fn(NameId) -> bool) -> Vec<NodeId> {
        let (mut is_covered, mut nodes) = (vec![false; self.tree().size()], Vec::new());
        for (node, parent, name) in self.tree().iter() {
            let is_match = is_wanted(name);
            is_covered[node.index()] = is_match || is_covered[parent.index()];
            if is_match && !is_covered[parent.index()] && self.totals(node)[2] > 0 {
                nodes.push(node);
            }
        }
        nodes
    }

    /// The phase of the name's widest node, for a box that stands for many nodes.
    pub(super) fn main_phase(&self, name: NameId) -> Option<Phase> {
        let find = || {
            let mut widest = vec![(0, None); self.report.names.len()];
            for (node, _, name) in self.tree().iter() {
                let (width, widest) = (self.totals(node)[2], &mut widest[name.index()]);
                if width > widest.0 {
                    *widest = (width, self.report.stacks.traits[node.index()].phase);
                }
            }
            widest.into_iter().map(|it| it.1).collect()
        };
        *self.main_phases.get_or_init(find).get(name.index())?
    }
}

use super::ids::{Id, NodeId, pair};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

/// A call tree. A node is (parent, label), parents come first, and node 0 is the empty stack.
#[derive(Clone, Serialize, Deserialize)]
pub struct Tree<Label> {
    nodes: Vec<(NodeId, Label)>,
}

impl<Label: Id> Default for Tree<Label> {
    fn default() -> Self {
        Self { nodes: vec![(NodeId::NONE, Label::NONE)] }
    }
}

impl<Label: Id> Tree<Label> {
    /// The number of nodes, the root included.
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub fn parent(&self, node: NodeId) -> NodeId {
        self.nodes[node.index()].0
    }

    #[inline]
    pub fn label(&self, node: NodeId) -> Label {
        self.nodes[node.index()].1
    }

    /// Every node but the root as (node, parent, label), parents first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (NodeId, NodeId, Label)> {
        let nodes = self.nodes.iter().enumerate().skip(1);
        nodes.map(|(index, &(parent, label))| (NodeId::at(index), parent, label))
    }

    /// The node and its ancestors, leaf first, without the root.
    pub fn ancestry(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| Some(self.parent(node)))
            .take_while(|&node| node != NodeId::ROOT)
    }

    /// Adds a node under the next id.
    pub fn push(&mut self, parent: NodeId, label: Label) {
        self.nodes.push((parent, label));
    }

    /// Gives each node a new label, from its parent's new one and its own.
    pub fn relabel(&mut self, mut label: impl FnMut(Label, Label) -> Label) {
        for index in 1..self.size() {
            let (parent, own) = self.nodes[index];
            self.nodes[index].1 = label(self.label(parent), own);
        }
    }

    /// Frames on each node's stack.
    pub fn depths(&self) -> Vec<u32> {
        let mut depths = vec![0; self.size()];
        for (node, parent, _) in self.iter() {
            depths[node.index()] = depths[parent.index()] + 1;
        }
        depths
    }

    /// Frames on the longest stack.
    pub fn greatest_depth(&self) -> usize {
        self.depths().into_iter().max().unwrap_or(0) as usize
    }

    /// Each node's weight together with that of all nodes below it.
    pub fn totals(&self, mut weights: Vec<i64>) -> Vec<i64> {
        for (node, parent, _) in self.iter().rev() {
            weights[parent.index()] = weights[parent.index()].saturating_add(weights[node.index()]);
        }
        weights
    }

    pub fn children(&self) -> Children {
        let mut starts = vec![0u32; self.size() + 1];
        for (_, parent, _) in self.iter() {
            starts[parent.index()] += 1;
        }
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        let mut nodes = vec![NodeId::NONE; self.size() - 1];
        for (node, parent, _) in self.iter().rev() {
            starts[parent.index()] -= 1;
            nodes[starts[parent.index()] as usize] = node;
        }
        Children { starts, nodes }
    }

    /// For each node, whether an ancestor is of its class. Classes are below `classes`, or absent.
    pub fn recursive(&self, classes: usize, class: impl Fn(NodeId) -> Option<usize>) -> Vec<bool> {
        let mut sizes = vec![1u32; self.size()];
        for (node, parent, _) in self.iter().rev() {
            sizes[parent.index()] += sizes[node.index()];
        }
        // In depth-first order a subtree is a run, so one position per class says "still inside".
        let mut order = vec![NodeId::ROOT; self.size()];
        let mut next_free = vec![1u32; self.size()];
        for (node, parent, _) in self.iter() {
            let position = next_free[parent.index()];
            next_free[parent.index()] += sizes[node.index()];
            next_free[node.index()] = position + 1;
            order[position as usize] = node;
        }
        let mut open_until = vec![0u32; classes];
        let mut recursive = vec![false; self.size()];
        for (position, &node) in (0u32..).zip(&order).skip(1) {
            let Some(class) = class(node) else { continue };
            if position < open_until[class] {
                recursive[node.index()] = true;
            } else {
                open_until[class] = position + sizes[node.index()];
            }
        }
        recursive
    }
}

/// The children of every node, in one list.
pub struct Children {
    starts: Vec<u32>,
    nodes: Vec<NodeId>,
}

impl Children {
    fn range(&self, node: NodeId) -> std::ops::Range<usize> {
        self.starts[node.index()] as usize..self.starts[node.index() + 1] as usize
    }

    pub fn of(&self, node: NodeId) -> &[NodeId] {
        &self.nodes[self.range(node)]
    }
}

pub struct TreeBuilder<Label> {
    tree: Tree<Label>,
    /// Most nodes have one child, which is then found without hashing.
    first_child: Vec<(Label, NodeId)>,
    other_children: HashMap<u64, NodeId>,
}

impl<Label: Id> Default for TreeBuilder<Label> {
    fn default() -> Self {
        let first_child = vec![(Label::NONE, NodeId::NONE)];
        Self { tree: Tree::default(), first_child, other_children: HashMap::default() }
    }
}

impl<Label: Id> TreeBuilder<Label> {
    /// The node for `label` called from `parent`, made if it is new.
    #[inline(always)]
    pub fn child(&mut self, parent: NodeId, label: Label) -> NodeId {
        let (first_label, first) = self.first_child[parent.index()];
        if first_label == label {
            return first;
        }
        let key = pair(parent, label);
        if !first.is_none()
            && let Some(&known) = self.other_children.get(&key)
        {
            return known;
        }
        self.add(parent, label, key)
    }

    #[inline(never)]
    fn add(&mut self, parent: NodeId, label: Label, key: u64) -> NodeId {
        let node = NodeId::at(self.tree.size());
        let first = &mut self.first_child[parent.index()];
        if first.1.is_none() {
            *first = (label, node);
        } else {
            self.other_children.insert(key, node);
        }
        self.tree.nodes.push((parent, label));
        self.first_child.push((Label::NONE, NodeId::NONE));
        node
    }

    pub fn tree(&self) -> &Tree<Label> {
        &self.tree
    }

    pub fn finish(self) -> Tree<Label> {
        self.tree
    }
}

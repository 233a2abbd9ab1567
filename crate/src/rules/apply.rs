//! Each rule matches every distinct frame once, then maps old nodes to new in one forward pass.

use super::pattern::Pattern;
use super::rule::{Rule, Rules};
use super::verb::Verb;
use crate::error::{Result, fail};
use crate::profile::*;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// Stacks after the rules, and the way to them from the stacks before.
pub struct RuledStacks {
    pub stacks: Rc<Stacks>,
    /// By old node; empty if there are no rules.
    mappings: Vec<NodeMapping>,
    pub effects: Vec<Effect>,
}

#[derive(Clone, Copy)]
struct NodeMapping {
    /// The new node of the frame itself, unless it is hidden, cut off or dropped.
    frame: NodeId,
    /// The new node that takes its self weight, unless its stack is dropped.
    weight: NodeId,
}

const DROPPED: NodeMapping = NodeMapping { frame: NodeId::NONE, weight: NodeId::NONE };

/// What one rule did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Effect {
    pub matched: bool,
    /// The weight of the stacks that it dropped.
    pub removed: i64,
    /// The weight of the stacks that had a match.
    pub touched: i64,
}

impl RuledStacks {
    #[inline]
    pub fn frame_of(&self, old: NodeId) -> NodeId {
        self.mappings.get(old.index()).map_or(old, |mapping| mapping.frame)
    }

    #[inline]
    pub fn weight_of(&self, old: NodeId) -> NodeId {
        self.mappings.get(old.index()).map_or(old, |mapping| mapping.weight)
    }

    /// Merges the nodes that differ only in the line that was running. `size` is that of the old tree.
    pub fn without_lines(self, size: usize) -> Self {
        let (mut frames, mut tree) = (self.stacks.frames.clone(), TreeBuilder::default());
        let lineless = |it: &Frame| frames.intern(Frame { current_line: 0, ..*it });
        let lineless = Vec::from_iter(self.stacks.frames.all().iter().map(lineless));
        let mut nodes = vec![NodeId::ROOT];
        for (_, parent, frame) in self.stacks.tree.iter() {
            nodes.push(tree.child(nodes[parent.index()], lineless[frame.index()]));
        }
        let merged = |node: NodeId| nodes.get(node.index()).copied().unwrap_or(NodeId::NONE);
        let mapping = |old| NodeMapping {
            frame: merged(self.frame_of(old)),
            weight: merged(self.weight_of(old)),
        };
        let mappings = (0..size).map(NodeId::at).map(mapping).collect();
        Self { stacks: Rc::new(Stacks { frames, tree: tree.finish() }), mappings, ..self }
    }
}

impl Rules {
    /// `weights` are the self weights by node, which only the effects depend on.
    pub fn apply(&self, stacks: Rc<Stacks>, weights: &[i64]) -> Result<RuledStacks> {
        if self.0.is_empty() {
            return Ok(RuledStacks { stacks, mappings: Vec::new(), effects: Vec::new() });
        }
        let mut frames = stacks.frames.clone();
        let mut mappings: Vec<NodeMapping> = (0..stacks.tree.size())
            .map(NodeId::at)
            .map(|node| NodeMapping { frame: node, weight: node })
            .collect();
        let (mut tree, mut effects) = (None, Vec::new());
        for rule in &self.0 {
            let mut effect = Effect::default();
            let step = rule.step(tree.as_ref().unwrap_or(&stacks.tree), &mut frames)?;
            for (mapping, &weight) in mappings.iter_mut().zip(weights) {
                if let Some(next) = step.mappings.get(mapping.weight.index()) {
                    let has_match = step.best[mapping.weight.index()] != NO_MATCH;
                    effect.matched |= has_match;
                    effect.touched += if has_match { weight } else { 0 };
                    effect.removed += if next.weight.is_none() { weight } else { 0 };
                    mapping.weight = next.weight;
                }
                mapping.frame = step
                    .mappings
                    .get(mapping.frame.index())
                    .map_or(NodeId::NONE, |next| next.frame);
            }
            effects.push(effect);
            tree = Some(step.tree);
        }
        // A caller that `keep` left with no stack through it is gone too.
        let tree = tree.unwrap_or_default();
        let mut stacks_through = vec![0; tree.size()];
        for mapping in mappings.iter().filter(|mapping| !mapping.weight.is_none()) {
            stacks_through[mapping.weight.index()] = 1;
        }
        let stacks_through = tree.totals(stacks_through);
        for mapping in &mut mappings {
            if stacks_through.get(mapping.frame.index()) == Some(&0) {
                mapping.frame = NodeId::NONE;
            }
        }
        Ok(RuledStacks { stacks: Rc::new(Stacks { frames, tree }), mappings, effects })
    }

    /// What becomes of a name that has no stack: its new name, and whether it would stay if it
    /// were a stack by itself.
    pub fn follow(&self, name: &str) -> Result<(String, bool)> {
        let (mut name, mut stays) = (name.to_owned(), true);
        for rule in &self.0 {
            let matched = rule.first_match(&name, FrameKind::Plain) != NO_MATCH;
            match rule.verb {
                Verb::Keep | Verb::Only => stays &= matched,
                Verb::Drop | Verb::Hide => stays &= !matched,
                Verb::Rename if matched => name = rule.rename(&name, FrameKind::Plain)?,
                _ => {}
            }
        }
        Ok((name, stays))
    }
}

const NO_MATCH: u32 = u32::MAX;

struct Step {
    tree: Tree<FrameId>,
    mappings: Vec<NodeMapping>,
    /// By old node, the first pattern that matches anywhere on its stack.
    best: Vec<u32>,
}

impl Rule {
    fn first_match(&self, name: &str, kind: FrameKind) -> u32 {
        // A rule that was made from a row has that row's `~`.
        let shown = without_home(name);
        let is_match = |pattern: &Pattern| {
            pattern.matches(name, kind) || shown != name && pattern.matches(&shown, kind)
        };
        self.patterns.iter().position(is_match).map_or(NO_MATCH, |index| index as u32)
    }

    fn rename(&self, name: &str, kind: FrameKind) -> Result<String> {
        let pattern = &self.patterns[self.first_match(name, kind) as usize];
        let name = if pattern.matches(name, kind) { name.into() } else { without_home(name) };
        match pattern.replace(&name, &self.replacement) {
            Some(renamed) => Ok(renamed.into_owned()),
            None => fail!(
                Limit,
                "The rule in line {} makes a name longer than 1 MiB, which is the limit.",
                self.line
            ),
        }
    }

    /// For each frame, the first pattern that it matches and the frame that it becomes, if any.
    fn match_frames(&self, frames: &mut Frames) -> Result<Vec<(u32, FrameId)>> {
        let count = frames.all().len();
        let judge = |index: usize| {
            let (id, frame) = (FrameId::at(index), frames[FrameId::at(index)]);
            let pattern = self.first_match(frames.name(id), frame.kind);
            if self.verb != Verb::Rename || pattern == NO_MATCH {
                return Ok((pattern, id));
            }
            let name = self.rename(frames.name(id), frame.kind)?;
            if name.is_empty() {
                return Ok((pattern, FrameId::NONE));
            }
            if frames.names.text_bytes() > crate::limits::ALL_RENAMED_BYTES {
                fail!(
                    Limit,
                    "The rule in line {} makes over 512 MiB of names, which is the limit.",
                    self.line
                );
            }
            let name = frames.names.intern(&name);
            Ok((pattern, frames.intern(Frame { name, ..frame })))
        };
        (0..count).map(judge).collect()
    }

    fn step(&self, old: &Tree<FrameId>, frames: &mut Frames) -> Result<Step> {
        let matches = self.match_frames(frames)?;
        let mut tree = TreeBuilder::default();
        let mut mappings = vec![DROPPED; old.size()];
        let mut best = vec![NO_MATCH; old.size()];
        // Where the children of each old node go.
        let mut anchors = vec![NodeId::ROOT; old.size()];
        for (node, parent, old_frame) in old.iter() {
            let (mut pattern, frame) = matches[old_frame.index()];
            let (above, mut anchor) = (best[parent.index()], anchors[parent.index()]);
            let is_repeat = || {
                parent != NodeId::ROOT && frames[old.label(parent)].name == frames[old_frame].name
            };
            if self.verb == Verb::CollapseRecursion && is_repeat() {
                pattern = 0;
            }
            best[node.index()] = above.min(pattern);
            let (is_match, has_match) = (pattern != NO_MATCH, above.min(pattern) != NO_MATCH);
            let is_shown = match self.verb {
                Verb::Drop if has_match => continue,
                Verb::Keep | Verb::Drop | Verb::SplitByKey => true,
                Verb::StartAt => {
                    if pattern < above {
                        anchor = NodeId::ROOT;
                    }
                    true
                }
                Verb::StopAt => above == NO_MATCH,
                Verb::Hide | Verb::CollapseRecursion => !is_match,
                Verb::Only => is_match,
                Verb::Rename => !frame.is_none(),
            };
            if is_shown {
                anchor = tree.child(anchor, frame);
                mappings[node.index()].frame = anchor;
            }
            if anchor != NodeId::ROOT && (has_match || self.verb != Verb::Keep) {
                mappings[node.index()].weight = anchor;
            }
            anchors[node.index()] = anchor;
        }
        Ok(Step { tree: tree.finish(), mappings, best })
    }
}

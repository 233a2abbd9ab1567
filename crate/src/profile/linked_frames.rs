//! Stacks as several formats write them: each entry has a frame, and names the entry of its caller.

use super::checks::check_depth;
use super::ids::{FrameId, Id, NodeId};
use super::stacks::Frames;
use super::tree::TreeBuilder;
use crate::error::Result;

#[derive(Clone, Copy)]
struct Entry {
    /// Absent if the file does not define it. `FrameId::NONE` stands for no frame at all.
    frame: Option<FrameId>,
    caller: u32,
    node: NodeId,
    depth: u32,
}

const UNDEFINED: Entry =
    Entry { frame: None, caller: LinkedFrames::NO_CALLER, node: NodeId::NONE, depth: 0 };

/// Entries are numbered from 0 without large gaps, and may be defined in any order.
#[derive(Default)]
pub struct LinkedFrames(Vec<Entry>);

impl LinkedFrames {
    pub const NO_CALLER: u32 = u32::MAX;

    fn entry(&mut self, position: u32) -> &mut Entry {
        if self.0.len() <= position as usize {
            self.0.resize(position as usize + 1, UNDEFINED);
        }
        &mut self.0[position as usize]
    }

    pub fn set_frame(&mut self, position: u32, frame: FrameId) {
        self.entry(position).frame = Some(frame);
    }

    pub fn set_caller(&mut self, position: u32, caller: u32) {
        self.entry(position).caller = caller;
    }

    /// The stack of an entry. A frame that the file lacks is shown as unknown.
    #[inline]
    pub fn node(
        &mut self,
        position: u32,
        frames: &mut Frames,
        tree: &mut TreeBuilder<FrameId>,
    ) -> Result<NodeId> {
        match self.0.get(position as usize) {
            Some(entry) if !entry.node.is_none() => Ok(entry.node),
            _ => self.follow(position, frames, tree),
        }
    }

    #[inline(never)]
    fn follow(
        &mut self,
        mut position: u32,
        frames: &mut Frames,
        tree: &mut TreeBuilder<FrameId>,
    ) -> Result<NodeId> {
        let mut path = Vec::new();
        while let Some(entry) = self.0.get(position as usize).filter(|it| it.node.is_none()) {
            path.push(std::mem::replace(&mut position, entry.caller) as usize);
            // Frames that call each other in a circle end here too.
            check_depth(path.len())?;
        }
        let (mut node, mut depth) = match self.0.get(position as usize) {
            Some(entry) => (entry.node, entry.depth),
            None if position == Self::NO_CALLER => (NodeId::ROOT, 0),
            None => (tree.child(NodeId::ROOT, frames.unknown()), 1),
        };
        for position in path.into_iter().rev() {
            let entry = &mut self.0[position];
            let frame = entry.frame.unwrap_or_else(|| frames.unknown());
            if !frame.is_none() {
                (node, depth) = (tree.child(node, frame), depth + 1);
            }
            (entry.node, entry.depth) = (node, depth);
        }
        check_depth(depth as usize)?;
        Ok(node)
    }
}

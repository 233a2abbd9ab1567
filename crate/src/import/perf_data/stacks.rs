//! Turns the addresses of a sample into a node of the call tree.

use super::mappings::Mappings;
use super::sample::Word;
use crate::import::perf::Recording;
use crate::import::programs::Namer;
use crate::profile::{FrameKind, Frames, NodeId};

/// The callers of a thread's previous sample, from the root on. The next usually starts alike.
pub type Path = Vec<(Word, NodeId)>;

pub struct StackBuilder<'a> {
    pub recording: Recording,
    pub namer: Namer<'a>,
}

/// What the addresses of one part of a stack lie in.
pub struct Space<'a> {
    pub mappings: &'a mut Mappings,
    pub is_kernel: bool,
    /// Those of callers are the ones to return to, which lie after their calls.
    pub has_return_addresses: bool,
}

impl StackBuilder<'_> {
    #[inline]
    fn call(
        &mut self,
        caller: NodeId,
        address: Word,
        is_return: bool,
        space: &mut Space,
    ) -> NodeId {
        let (Recording { frames, tree, .. }, address) =
            (&mut self.recording, u64::from_le_bytes(address));
        let Some(mapping) = space.mappings.find(address) else {
            let kind = if space.is_kernel { FrameKind::Kernel } else { FrameKind::Plain };
            return tree.child(caller, frames.named(&Frames::unknown_name(""), kind));
        };
        let called = self.namer.frames(
            mapping.binary,
            address.wrapping_add(mapping.shift),
            is_return,
            frames,
        );
        called.iter().fold(caller, |caller, &frame| tree.child(caller, frame))
    }

    /// `addresses` start at the leaf, and `path` has to start at `root`.
    pub fn extend(
        &mut self,
        root: NodeId,
        addresses: &[Word],
        path: &mut Path,
        mut space: Space,
    ) -> NodeId {
        let Some((&leaf, callers)) = addresses.split_first() else { return root };
        let shared =
            path.iter().zip(callers.iter().rev()).take_while(|(old, new)| old.0 == **new).count();
        path.truncate(shared);
        let mut node = path.last().map_or(root, |it| it.1);
        for &address in callers.iter().rev().skip(shared) {
            node = self.call(node, address, space.has_return_addresses, &mut space);
            path.push((address, node));
        }
        self.call(node, leaf, false, &mut space)
    }
}

use super::checks::check_depth;
use super::ids::{FrameId, KeyId, NodeId, pair};
use super::recent::Recent;
use super::spans::Chunk;
use super::thread::Thread;
use super::tree::TreeBuilder;
use crate::error::Result;

/// Gives spans their stacks. Read from last to first, a parent comes before its children:
///
/// ```text
/// [ 3 ──────────────── ]  [ 5 ───── ]
///   [ 1 ]  [ 2 ──── ]       [ 4 ]
/// ```
///
/// A span's parent is the innermost open span that contains it, ends included.
pub struct Nester {
    pub tree: TreeBuilder<FrameId>,
    /// Start, end and node of each span on the stack, from the second place on. The first is the root.
    open: Vec<(u64, u64, NodeId)>,
    depth: usize,
    /// Nodes by parent and frame.
    recent: Recent<u32>,
    has_overlap: bool,
    /// The spans that were shortened, because they overlapped another without nesting in it.
    pub shortened: usize,
}

impl Default for Nester {
    fn default() -> Self {
        let open = vec![(0, u64::MAX, NodeId::ROOT)];
        Self {
            tree: TreeBuilder::default(),
            open,
            depth: 0,
            recent: Recent::default(),
            has_overlap: false,
            shortened: 0,
        }
    }
}

impl Nester {
    /// `resolve` gives a span's frame and key, from what the importer has left in its node and key.
    pub fn nest(
        &mut self,
        thread: &mut Thread,
        mut resolve: impl FnMut(NodeId, KeyId) -> (FrameId, KeyId),
    ) -> Result<()> {
        self.depth = 0;
        for chunk in thread.spans.chunks_mut().rev() {
            let most = self.depth + chunk.packed.len() + 1;
            self.open.resize(self.open.len().max(most), self.open[0]);
            check_depth(self.nest_chunk(chunk, &mut resolve))?;
        }
        if std::mem::take(&mut self.has_overlap) {
            self.shortened += thread.shorten_overlaps(&self.tree.tree().depths());
        }
        Ok(())
    }

    /// Returns the greatest depth.
    #[inline(never)]
    fn nest_chunk(
        &mut self,
        chunk: &mut Chunk,
        resolve: &mut impl FnMut(NodeId, KeyId) -> (FrameId, KeyId),
    ) -> usize {
        // Apart, so that the misses of these lookups overlap.
        for packed in &mut chunk.packed {
            (FrameId(packed.node.0), packed.key) = resolve(packed.node, packed.key);
        }
        let (open, mut depth, mut deepest) = (&mut self.open[..], self.depth, 0);
        let mut has_overlap = self.has_overlap;
        for packed in chunk.packed.iter_mut().rev() {
            let span = chunk.times.unpack(packed);
            while (span.start < open[depth].0) | (span.end > open[depth].1) {
                // It ends after a later one starts, because the two cross or the clock went back.
                has_overlap |= span.end > open[depth].0;
                depth -= 1;
            }
            let (parent, frame) = (open[depth].2, FrameId(span.node.0));
            let key = pair(parent, frame);
            let known = self.recent.get(key);
            packed.node.0 =
                known.unwrap_or_else(|| self.recent.set(key, self.tree.child(parent, frame).0));
            depth += 1;
            open[depth] = (span.start, span.end, packed.node);
            deepest = deepest.max(depth);
        }
        (self.depth, self.has_overlap) = (depth, has_overlap);
        deepest
    }
}

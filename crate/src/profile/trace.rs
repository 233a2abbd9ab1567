use super::*;

/// One call. Times are in the trace's unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub start: u64,
    pub end: u64,
    pub node: NodeId,
    pub key: KeyId,
}

impl Span {
    #[inline]
    pub fn duration(&self) -> u64 {
        self.end - self.start
    }
}

pub struct Thread {
    pub name: ThreadName,
    /// In the order in which they ended, so children come before their parent.
    pub spans: Column<Span>,
    pub start: u64,
    pub end: u64,
    /// How many of the last spans were still open when the recording ended.
    pub unfinished: usize,
    duration_sum: u64,
}

impl Thread {
    pub fn new(name: ThreadName) -> Self {
        let spans = Column::default();
        Self { name, spans, start: u64::MAX, end: 0, unfinished: 0, duration_sum: 0 }
    }

    #[inline]
    pub fn push(&mut self, span: Span) {
        self.start = self.start.min(span.start);
        self.end = self.end.max(span.end);
        self.duration_sum = self.duration_sum.saturating_add(span.duration());
        self.spans.push(span);
    }
}

/// Spells keys. A self-profile leaves their text in the file until it is asked for.
pub trait KeyText {
    /// Several arguments are separated by U+001E.
    fn text(&self, key: KeyId) -> Result<String>;

    /// A key that starts with the same argument, and may be quicker to read.
    fn first_argument(&self, key: KeyId) -> KeyId {
        key
    }

    /// Ends a pass over the keys, and frees what was cached for it.
    fn end_pass(&self) {}
}

impl KeyText for Names {
    fn text(&self, key: KeyId) -> Result<String> {
        Ok(self[NameId(key.0)].to_owned())
    }
}

pub struct Trace {
    pub unit: Unit,
    pub threads: Vec<Thread>,
    pub start: u64,
    pub end: u64,
    /// Absent if no keys were recorded.
    pub keys: Option<Box<dyn KeyText>>,
    /// Query results that were reused. They have a name, but no stack or time.
    pub cache_hits: Vec<(NameId, i64)>,
    /// Events in the file, spans or not.
    pub events: u64,
}

impl Trace {
    pub fn new(unit: Unit, mut threads: Vec<Thread>) -> Result<Self> {
        threads.retain(|thread| !thread.spans.is_empty());
        threads.sort_by_key(|thread| thread.start);
        let start = threads.first().map_or(0, |thread| thread.start);
        let end = threads.iter().map(|thread| thread.end).max().unwrap_or(0);
        let weights = threads.iter().map(|thread| thread.duration_sum.max(thread.end - start));
        check_total(weights.fold(0, u64::saturating_add))?;
        let events = threads.iter().map(|thread| thread.spans.len() as u64).sum();
        Ok(Self { unit, threads, start, end, keys: None, cache_hits: Vec::new(), events })
    }

    /// See [`KeyText::end_pass`].
    pub fn end_pass(&self) {
        self.keys.as_ref().inspect(|keys| keys.end_pass());
    }
}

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
    /// Recent (parent, frame) pairs and their nodes. A hit takes no unpredictable branch.
    recent: Box<[(u64, NodeId); RECENT_NODES]>,
}

const RECENT_NODES: usize = 1 << 12;

impl Default for Nester {
    fn default() -> Self {
        let recent = Box::new([(u64::MAX, NodeId::NONE); RECENT_NODES]);
        Self {
            tree: TreeBuilder::default(),
            open: vec![(0, u64::MAX, NodeId::ROOT)],
            depth: 0,
            recent,
        }
    }
}

impl Nester {
    /// `frame_of` may also rewrite the span's key.
    pub fn nest(
        &mut self,
        thread: &mut Thread,
        mut frame_of: impl FnMut(&mut Span) -> FrameId,
    ) -> Result<()> {
        self.depth = 0;
        for chunk in thread.spans.chunks_mut().rev() {
            self.open.resize(self.open.len().max(self.depth + chunk.len() + 1), self.open[0]);
            check_depth(self.nest_chunk(chunk, &mut frame_of))?;
        }
        Ok(())
    }

    /// Returns the greatest depth.
    #[inline(never)]
    fn nest_chunk(
        &mut self,
        spans: &mut [Span],
        frame_of: &mut impl FnMut(&mut Span) -> FrameId,
    ) -> usize {
        // Apart, so that the misses of these lookups overlap.
        spans.iter_mut().for_each(|span| span.node = NodeId(frame_of(span).0));
        let (open, mut depth, mut deepest) = (&mut self.open[..], self.depth, 0);
        for span in spans.iter_mut().rev() {
            while (span.start < open[depth].0) | (span.end > open[depth].1) {
                depth -= 1;
            }
            let (parent, frame) = (open[depth].2, FrameId(span.node.0));
            let pair = u64::from(parent.0) << 32 | u64::from(frame.0);
            let recent =
                &mut self.recent[(pair.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 52) as usize];
            if recent.0 != pair {
                *recent = (pair, self.tree.child(parent, frame));
            }
            (span.node, depth) = (recent.1, depth + 1);
            open[depth] = (span.start, span.end, span.node);
            deepest = deepest.max(depth);
        }
        self.depth = depth;
        deepest
    }
}

impl Stacks {
    /// The stacks of a trace: those of its spans, and one for the time between them.
    pub fn of_trace(mut frames: Frames, mut tree: TreeBuilder<FrameId>) -> Self {
        tree.child(NodeId::ROOT, frames.named(BETWEEN_EVENTS, FrameKind::Gap));
        Self { frames, tree: tree.finish() }
    }
}

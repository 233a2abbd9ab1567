use super::checks::check_total;
use super::ids::{FrameId, KeyId, NameId, NodeId};
use super::names::Names;
use super::spans::{Span, Spans};
use super::stacks::{BETWEEN_EVENTS, FrameKind, Frames, Stacks};
use super::thread_name::ThreadName;
use super::tree::TreeBuilder;
use super::unit::Unit;
use crate::error::Result;

pub struct Thread {
    pub name: ThreadName,
    /// In the order in which they ended, so children come before their parent.
    pub spans: Spans,
    pub start: u64,
    pub end: u64,
    /// How many of the last spans were still open when the recording ended.
    pub unfinished: usize,
    pub(super) duration_sum: u64,
}

impl Thread {
    pub fn new(name: ThreadName) -> Self {
        let spans = Spans::default();
        Self { name, spans, start: u64::MAX, end: 0, unfinished: 0, duration_sum: 0 }
    }

    #[inline(always)]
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

    /// All keys, if they are in memory.
    fn names(&self) -> Option<&Names> {
        None
    }

    /// Ends a pass over the keys, and frees what was cached for it.
    fn end_pass(&self) {}
}

impl KeyText for Names {
    fn text(&self, key: KeyId) -> Result<String> {
        Ok(self[NameId(key.0)].to_owned())
    }

    fn names(&self) -> Option<&Names> {
        Some(self)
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
    /// Its threads stand for tasks, which take time while they wait too.
    pub is_async: bool,
}

impl Trace {
    pub fn new(unit: Unit, mut threads: Vec<Thread>) -> Result<Self> {
        threads.retain(|thread| !thread.spans.is_empty());
        threads.sort_by_cached_key(|thread| thread.start);
        let start = threads.first().map_or(0, |thread| thread.start);
        let end = threads.iter().map(|thread| thread.end).max().unwrap_or(0);
        let weights = threads.iter().map(|thread| thread.duration_sum.max(thread.end - start));
        check_total(weights.fold(0, u64::saturating_add))?;
        let events = threads.iter().map(|thread| thread.spans.len() as u64).sum();
        Ok(Self {
            unit,
            threads,
            start,
            end,
            keys: None,
            cache_hits: Vec::new(),
            events,
            is_async: false,
        })
    }
}

impl Stacks {
    /// The stacks of a trace: those of its spans, and one for the time between them.
    pub fn of_trace(mut frames: Frames, mut tree: TreeBuilder<FrameId>) -> Self {
        tree.child(NodeId::ROOT, frames.named(BETWEEN_EVENTS, FrameKind::Gap));
        Self { frames, tree: tree.finish() }
    }
}

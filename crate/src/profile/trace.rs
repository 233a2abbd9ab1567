use super::checks::check_total;
use super::condensed::{Condensed, Layer};
use super::ids::{FrameId, Id, KeyId, NameId, NodeId};
use super::names::Names;
use super::stacks::{BETWEEN_EVENTS, FrameKind, Frames, Stacks};
use super::thread::Thread;
use super::tree::TreeBuilder;
use super::unit::Unit;
use crate::error::Result;
use crate::sort::SharedSort;
use std::rc::Rc;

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

impl KeyText for Vec<Rc<str>> {
    fn text(&self, key: KeyId) -> Result<String> {
        Ok(self[key.index()].as_ref().to_owned())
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
    pub condensed: Option<Box<Condensed>>,
}

impl Trace {
    pub fn new(unit: Unit, mut threads: Vec<Thread>) -> Result<Self> {
        threads.retain(|thread| !thread.spans.is_empty());
        threads.order_by(|thread| thread.start);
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
            condensed: None,
        })
    }

    #[inline]
    pub fn threads_of(&self, layer: Layer) -> &[Thread] {
        match (layer, &self.condensed) {
            (Layer::Whole, _) | (_, None) => &self.threads,
            (Layer::SavedRange, Some(it)) => it.range.as_ref().map_or(&[], |range| &range.1),
            (Layer::LongSpans, Some(it)) => &it.long_spans,
        }
    }

    /// The layer that says most about a range.
    pub fn layer_for(&self, (from, to): (u64, u64)) -> Layer {
        match &self.condensed {
            Some(it) if it.range.as_ref().is_some_and(|it| it.0 == (from, to)) => Layer::SavedRange,
            Some(_) if !self.is_within((from, to)) => Layer::LongSpans,
            _ => Layer::Whole,
        }
    }

    /// How long a span has to be for the timeline to have it, if it lacks any.
    pub fn least_span(&self) -> Option<String> {
        let least = self
            .unit
            .format_named(self.condensed.as_ref()?.least_duration.min(i64::MAX as u64) as i64);
        Some(least.replace(".000 ", " ").replace(".00 ", " "))
    }

    pub fn is_within(&self, (from, to): (u64, u64)) -> bool {
        from <= self.start && self.end < to
    }
}

impl Stacks {
    /// The stacks of a trace: those of its spans, and one for the time between them.
    pub fn of_trace(mut frames: Frames, mut tree: TreeBuilder<FrameId>) -> Self {
        tree.child(NodeId::ROOT, frames.named(BETWEEN_EVENTS, FrameKind::Gap));
        Self { frames, tree: tree.finish() }
    }
}

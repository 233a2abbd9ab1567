//! Collects spans by track, and makes a trace of them. A track is a thread, or the id of an async task.

use super::event::Event;
use super::overlaps;
use super::pairs::{Edge, Order, Unpaired, pair};
use crate::error::Result;
use crate::profile::*;

/// What clang calls the time in one header.
pub const INCLUDE_LABEL: &str = "Source";

#[derive(Default)]
struct Track {
    /// A position among the file's threads.
    thread: usize,
    /// The complete events. Until they are nested, a span's node is its frame.
    complete: Option<Thread>,
    previous: (u64, u64),
    edges: Vec<Edge>,
}

#[derive(Default)]
pub struct SpanTracks {
    frames: Frames,
    /// The frame that each name had last.
    frame_of_name: Vec<FrameId>,
    keys: Names,
    tracks: Vec<Track>,
    /// How often a complete event came right after one that it holds, less how often right before.
    callers_last: i64,
}

/// What had to be made up.
#[derive(Default)]
pub struct Repairs {
    pub unpaired: Unpaired,
    pub shortened: usize,
}

impl SpanTracks {
    /// An event's span, which ends where it starts.
    #[inline]
    pub fn span(&mut self, event: &Event, start: u64) -> Span {
        let name = event.name.text();
        let name = self.frames.required_name(&name);
        let kind = FrameKind::of_event(&event.category.text());
        self.frame_of_name.resize(self.frames.names.len(), FrameId::NONE);
        let frame = &mut self.frame_of_name[name.index()];
        if frame.is_none() || self.frames[*frame].kind != kind {
            *frame = self.frames.of_name(name, kind);
        }
        let key = Some(event.arguments.key.text()).filter(|key| !key.is_empty());
        let key = key.map_or(KeyId::NONE, |key| KeyId(self.keys.intern(&key).0));
        Span { start, end: start, node: NodeId(frame.0), key }
    }

    #[inline]
    fn track(&mut self, track: usize, thread: usize) -> &mut Track {
        if track >= self.tracks.len() {
            self.tracks.resize_with(track + 1, Track::default);
        }
        let track = &mut self.tracks[track];
        if track.edges.is_empty() {
            track.thread = thread;
        }
        track
    }

    #[inline]
    pub fn add_complete(&mut self, thread: usize, span: Span) {
        let track = self.track(thread, thread);
        let (start, end) = std::mem::replace(&mut track.previous, (span.start, span.end));
        track.complete.get_or_insert_with(|| Thread::new(ThreadName::default())).push(span);
        // What takes no time may lie beside a span as well as in it.
        let holds = span.start <= start && end <= span.end && start < end;
        let is_held = start <= span.start && span.end <= end && span.start < span.end;
        self.callers_last += i64::from(holds) - i64::from(is_held);
    }

    pub fn add_edge(
        &mut self,
        [track, thread]: [usize; 2],
        event: &Event,
        time: u64,
        is_begin: bool,
    ) {
        let (frame, key, name) = if is_begin {
            let Span { node: NodeId(frame), key, .. } = self.span(event, time);
            (FrameId(frame), key, self.frames[FrameId(frame)].name)
        } else {
            let name = Some(event.name.text()).filter(|name| !name.is_empty());
            (
                FrameId::NONE,
                KeyId::NONE,
                name.map_or(NameId::NONE, |name| self.frames.names.intern(&name)),
            )
        };
        let track = self.track(track, thread);
        let position = track.complete.as_ref().map_or(0, |it| it.spans.len() as u32);
        track.edges.push(Edge { time, frame, key, name, position });
    }

    /// Nothing if there is no span. `usual` is the writer's order where the file shows none.
    pub fn finish(
        self,
        names: &[ThreadName],
        usual: Order,
        repairs: &mut Repairs,
    ) -> Result<Option<(Stacks, Trace)>> {
        let order = match self.callers_last {
            0 => usual,
            1.. => Order::CallersLast,
            _ => Order::CallersFirst,
        };
        let (mut nester, mut threads) = (Nester::default(), Vec::new());
        // clang's parser looks one token ahead, so a declaration seems to reach into the next header.
        let include = self.frames.names.find(INCLUDE_LABEL);
        let is_exact = |span: &Span| Some(self.frames[FrameId(span.node.0)].name) == include;
        for Track { thread, complete, edges, .. } in self.tracks {
            let complete = complete.unwrap_or_else(|| Thread::new(ThreadName::default()));
            let pairs = pair(edges, complete.end, order, &mut repairs.unpaired);
            let mut nested =
                overlaps::untangle(complete, pairs, order, &is_exact, &mut repairs.shortened);
            nested.name = names[thread].clone();
            nester.nest(&mut nested, |frame, key| (FrameId(frame.0), key))?;
            threads.push(nested);
        }
        let mut trace = Trace::new(Unit::nanoseconds(), threads)?;
        if !self.keys.is_empty() {
            trace.keys = Some(Box::new(self.keys));
        }
        Ok((!trace.threads.is_empty()).then(|| (Stacks::of_trace(self.frames, nester.tree), trace)))
    }
}

//! Turns trace events into spans.

use super::event::{Event, Scalar};
use super::overlaps;
use crate::error::Result;
use crate::profile::*;
use foldhash::HashMap;
use std::collections::BTreeMap;

/// The kind of a skipped event that may have been a span.
pub const MALFORMED: &str = "malformed";

/// Added to timestamps, which may be negative.
const EPOCH: u64 = 1 << 63;

/// A begin or an end event. They are paired at the end, since they too may be out of order.
struct Edge {
    time: u64,
    /// Absent for an end.
    frame: FrameId,
    key: KeyId,
}

struct Track {
    /// Until they are nested, a span's node is its frame.
    thread: Thread,
    edges: Vec<Edge>,
    /// clang's `Source` begins, each of which it writes right before its end.
    sources: Vec<Span>,
}

#[derive(Default)]
pub struct Tracks {
    frames: Frames,
    /// The frame that each name had last.
    frame_of_name: Vec<FrameId>,
    keys: Names,
    tracks: Vec<Track>,
    track_index: HashMap<(String, String), usize>,
    recent_track: Option<(i64, i64, usize)>,
    process_names: HashMap<String, String>,
    skipped: BTreeMap<&'static str, u64>,
    count: u64,
}

impl Tracks {
    pub fn skip(&mut self, kind: &'static str) {
        *self.skipped.entry(kind).or_default() += 1;
    }

    #[inline]
    fn track(&mut self, event: &Event) -> &mut Track {
        let numbers = match (&event.pid, &event.tid) {
            (&Scalar::Whole(process), &Scalar::Whole(thread)) => Some((process, thread)),
            _ => None,
        };
        if let Some((process, thread, index)) = self.recent_track
            && numbers == Some((process, thread))
        {
            return &mut self.tracks[index];
        }
        let ids = (event.pid.text().into_owned(), event.tid.text().into_owned());
        let index = *self.track_index.entry(ids).or_insert_with_key(|(process, id)| {
            let name =
                ThreadName { id: id.clone(), process: process.clone(), ..Default::default() };
            self.tracks.push(Track {
                thread: Thread::new(name),
                edges: Vec::new(),
                sources: Vec::new(),
            });
            self.tracks.len() - 1
        });
        self.recent_track = numbers.map(|(process, thread)| (process, thread, index));
        &mut self.tracks[index]
    }

    #[inline]
    fn frame_and_key(&mut self, event: &Event) -> (FrameId, KeyId) {
        let name =
            self.frames.names.intern(if event.name.is_empty() { "(unnamed)" } else { &event.name });
        let kind = FrameKind::of_event(&event.cat.text());
        self.frame_of_name.resize(self.frames.names.len(), FrameId::NONE);
        let frame = &mut self.frame_of_name[name.index()];
        if frame.is_none() || self.frames[*frame].kind != kind {
            *frame = self.frames.of_name(name, kind);
        }
        let keys = event.args.iter().flat_map(|arguments| [&arguments.detail, &arguments.arg0]);
        let key = keys.map(Scalar::text).find(|key| !key.is_empty());
        (*frame, key.map_or(KeyId::NONE, |key| KeyId(self.keys.intern(&key).0)))
    }

    #[inline]
    pub fn add(&mut self, event: &Event) {
        self.count += 1;
        let time = event.ts.nanoseconds().map(|ns| EPOCH.wrapping_add_signed(ns));
        match (event.ph.as_ref(), time) {
            ("X", _) if event.args.as_ref().is_some_and(|it| it.average != Scalar::Absent) => {
                self.skip("clang’s “Total” sums")
            }
            ("X", Some(start)) => {
                let duration = event.dur.nanoseconds().and_then(|ns| u64::try_from(ns).ok());
                let Some(end) = duration.and_then(|duration| start.checked_add(duration)) else {
                    return self.skip("without a duration");
                };
                let (frame, key) = self.frame_and_key(event);
                self.track(event).thread.push(Span { start, end, node: NodeId(frame.0), key });
            }
            ("B", Some(time)) => {
                let (frame, key) = self.frame_and_key(event);
                self.track(event).edges.push(Edge { time, frame, key });
            }
            ("E", Some(time)) => {
                self.track(event).edges.push(Edge { time, frame: FrameId::NONE, key: KeyId::NONE })
            }
            ("b", Some(start)) if event.name == "Source" => {
                let (frame, key) = self.frame_and_key(event);
                self.track(event).sources.push(Span {
                    start,
                    end: start,
                    node: NodeId(frame.0),
                    key,
                });
            }
            ("e", Some(end)) if event.name == "Source" => {
                let track = self.track(event);
                match track.sources.pop().filter(|source| source.start <= end) {
                    Some(source) => track.thread.push(Span { end, ..source }),
                    None => self.skip("ends with no begin"),
                }
            }
            ("M", _) => self.metadata(event),
            ("X" | "B" | "E", None) => self.skip("without a time"),
            ("i" | "I" | "R", _) => self.skip("instant"),
            ("C", _) => self.skip("counter"),
            ("b" | "e" | "n" | "S" | "T" | "p" | "F", _) => self.skip("async"),
            ("s" | "t" | "f", _) => self.skip("flow"),
            ("P", _) => self.skip("sample"),
            _ => self.skip("of other kinds"),
        }
    }

    fn metadata(&mut self, event: &Event) {
        let name = event.args.as_ref().map(|it| it.name.text().into_owned()).unwrap_or_default();
        match event.name.as_ref() {
            "thread_name" => self.track(event).thread.name.name = name,
            "process_name" => drop(self.process_names.insert(event.pid.text().into_owned(), name)),
            _ => {}
        }
    }

    /// Makes spans of a track's begins and ends. Returns how many never ended.
    fn pair(&mut self, track: &mut Track) -> usize {
        let mut edges = std::mem::take(&mut track.edges);
        edges.sort_by_key(|edge| edge.time);
        let last = edges.last().map_or(0, |edge| edge.time).max(track.thread.end);
        let mut open = std::mem::take(&mut track.sources);
        let unended_sources = open.len();
        for Edge { time, frame, key } in edges {
            if !frame.is_none() {
                open.push(Span { start: time, end: time, node: NodeId(frame.0), key });
            } else if open.len() > unended_sources
                && let Some(begun) = open.pop()
            {
                track.thread.push(Span { end: time, ..begun });
            } else {
                self.skip("ends with no begin");
            }
        }
        for begun in open.iter().rev() {
            track.thread.push(Span { end: last.max(begun.start), ..*begun });
        }
        open.len()
    }

    pub fn finish(
        mut self,
        beginning_us: Option<u64>,
        is_export: bool,
        mut notices: Vec<Notice>,
    ) -> Result<Profile> {
        let (mut nester, mut threads) = (Nester::default(), Vec::new());
        let (mut unended, mut shortened) = (0, 0);
        for mut track in std::mem::take(&mut self.tracks) {
            unended += self.pair(&mut track);
            let mut thread = overlaps::untangle(track.thread, &mut shortened);
            thread.name.process_name =
                self.process_names.get(&thread.name.process).cloned().unwrap_or_default();
            nester.nest(&mut thread, |frame, key| (FrameId(frame.0), key))?;
            threads.push(thread);
        }
        if unended > 0 {
            let spans = counted(unended, "span");
            notices.push(Notice::incomplete(format!(
                "{spans} never ended, and run to their thread’s last event here."
            )));
        }
        notices.extend(Notice::of_shortened(shortened));
        if !self.skipped.is_empty() {
            let kinds: Vec<String> = self
                .skipped
                .iter()
                .map(|(kind, &count)| format!("{kind}: {}", grouped(count)))
                .collect();
            let text = format!("Events that are not spans were left out ({}).", kinds.join("; "));
            let is_damaged = self.skipped.contains_key(MALFORMED);
            notices.push(if is_damaged { Notice::skipped(text) } else { Notice::routine(text) });
        }
        let mut trace = Trace { events: self.count, ..Trace::new(Unit::nanoseconds(), threads)? };
        let started_us =
            beginning_us.and_then(|us| us.checked_add(trace.start.checked_sub(EPOCH)? / 1000));
        if !self.keys.is_empty() {
            trace.keys = Some(Box::new(self.keys));
        }
        let stacks = Stacks::of_trace(self.frames, nester.tree);
        let (format, derived) = match beginning_us {
            _ if is_export => ("exported trace", Derived::Always),
            // Only compilers give that time.
            Some(_) => ("Chrome trace", Derived::Never),
            None => ("Chrome trace", Derived::Sometimes),
        };
        // Any trace is read as clang's, since labels that are not clang's pass through unchanged.
        let origin =
            Origin { producer: Some(Producer::Clang), started_us, derived, ..Origin::new(format) };
        Ok(Profile::new(origin, stacks, Body::Traced(trace), notices))
    }
}

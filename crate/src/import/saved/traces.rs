//! A thread's spans are stored from its last to its first, and so callers first. Each is placed within
//! its caller, which makes them nest whatever the file says.

use super::bodies::{thread_names, unit};
use super::columns::{Columns, check, damaged};
use super::layout::{self, Field};
use crate::error::Result;
use crate::limits::TOTAL_WEIGHT;
use crate::profile::*;
use foldhash::HashMap;
use std::rc::Rc;

/// A span whose children are being read.
#[derive(Clone, Copy)]
struct Open {
    node: NodeId,
    key: KeyId,
    /// The position of the last child that was read, among those of the node.
    child: u64,
    /// What is left of it before that child.
    start: u64,
    end: u64,
    /// Among the thread's spans.
    position: usize,
}

struct SpanReader<'a> {
    stacks: &'a Stacks,
    children: Children,
    step: u64,
    has_keys: bool,
    keys: Vec<Rc<str>>,
    is_pooled: Vec<bool>,
}

/// What a layer may still add up to.
struct Room {
    duration: u64,
    calls: u64,
}

impl SpanReader<'_> {
    fn duration(&self, columns: &mut Columns, field: Field, most: u64) -> Result<u64> {
        let duration = columns.number(field)?.checked_mul(self.step);
        duration.filter(|&it| it <= most).ok_or_else(|| damaged(field))
    }

    fn key(&mut self, columns: &mut Columns, field: Field, callers: KeyId) -> Result<KeyId> {
        Ok(match columns.number(field)? {
            layout::NO_KEY => KeyId::NONE,
            layout::CALLERS_KEY => callers,
            layout::NEW_KEY => {
                self.keys.push(columns.text(Field::KeyText)?);
                self.is_pooled.push(columns.flag(Field::KeyIsPooled)?);
                KeyId::at(self.keys.len() - 1)
            }
            back => {
                let position = (self.keys.len() as u64).checked_sub(back - layout::NEW_KEY);
                KeyId(position.ok_or_else(|| damaged(field))? as u32)
            }
        })
    }

    /// The next span without its times. Its caller is then the last that is open.
    fn place(
        &mut self,
        columns: &mut Columns,
        open: &mut Vec<Open>,
        is_summed: bool,
    ) -> Result<Span> {
        let [up, child, key] = layout::place_fields(is_summed);
        open.truncate(open.len() - columns.below(up, open.len())?);
        let last = open.len() - 1;
        let caller = &mut open[last];
        caller.child = columns.moved(child, caller.child)?;
        let node =
            usize::try_from(caller.child).ok().and_then(|at| self.children.of(caller.node).get(at));
        let &node = node
            .filter(|it| self.stacks.frame(**it).kind != FrameKind::Gap)
            .ok_or_else(|| damaged(child))?;
        let key = if self.has_keys { self.key(columns, key, caller.key)? } else { KeyId::NONE };
        Ok(Span { start: 0, end: 0, node, key })
    }

    fn thread(
        &mut self,
        columns: &mut Columns,
        thread: &mut Thread,
        is_summed: bool,
        room: &mut Room,
    ) -> Result<()> {
        let (start, end) = (thread.start, thread.end);
        let mut open = vec![Open {
            node: NodeId::ROOT,
            key: KeyId::NONE,
            child: 0,
            start,
            end,
            position: usize::MAX,
        }];
        // With the position of each one's caller.
        let mut spans: Vec<(Span, usize)> = Vec::new();
        for _ in 0..columns.number(Field::ThreadSpans)? {
            let mut span = self.place(columns, &mut open, is_summed)?;
            let last = open.len() - 1;
            let caller = &mut open[last];
            if is_summed {
                span.end = self.duration(columns, Field::SumSelf, end - start)?;
            } else {
                span.end = caller.end
                    - self.duration(columns, Field::SpanGap, caller.end - caller.start)?;
                span.start = span.end
                    - self.duration(columns, Field::SpanDuration, span.end - caller.start)?;
                caller.end = span.start;
            }
            let (Span { start, end, node, key }, position) = (span, spans.len());
            let key = if key.is_none() { caller.key } else { key };
            spans.push((span, caller.position));
            open.push(Open { node, key, child: 0, start, end, position });
        }
        thread.unfinished = columns.below(Field::ThreadUnfinished, spans.len() + 1)?;
        let mut outside = end - start;
        while let Some((span, caller)) = spans.pop() {
            check(span.duration() <= outside.min(room.duration), Field::SumSelf)?;
            room.duration -= span.duration();
            match spans.get_mut(caller) {
                Some((caller, _)) if is_summed => caller.end = caller.end.saturating_add(span.end),
                Some(_) => {}
                None => outside -= span.duration(),
            }
            thread.spans.push(span);
            if is_summed {
                thread.calls.push(self.calls(columns, span.end, room)?);
            }
        }
        Ok(())
    }

    fn calls(&self, columns: &mut Columns, duration: u64, room: &mut Room) -> Result<CallSum> {
        let count = columns.up_to(Field::SumCalls, room.calls)?;
        let sum = columns.moved(Field::SumExcess, duration)?;
        check(sum <= room.duration + duration && (count > 0 || sum == 0), Field::SumExcess)?;
        (room.calls, room.duration) =
            (room.calls - count, room.duration - sum.saturating_sub(duration));
        let longest = if count > 1 { self.duration(columns, Field::SumLongest, sum)? } else { sum };
        Ok(CallSum { count: count as u32, sum, longest })
    }

    fn layer(
        &mut self,
        columns: &mut Columns,
        threads: &[Thread],
        is_summed: bool,
    ) -> Result<Vec<Thread>> {
        let mut room = Room { duration: TOTAL_WEIGHT, calls: u32::MAX.into() };
        let mut layer = Vec::from_iter(threads.iter().map(Thread::emptied));
        layer
            .iter_mut()
            .try_for_each(|thread| self.thread(columns, thread, is_summed, &mut room))?;
        Ok(layer)
    }
}

/// The profiles of a report mostly list the same keys, and share one list.
#[derive(Default)]
pub struct TraceReader(HashMap<*const u8, Rc<[u64]>>);

impl TraceReader {
    fn listed_keys(&mut self, columns: &mut Columns) -> Result<Rc<[u64]>> {
        let text = columns.shared_text(Field::ListedKeys)?;
        if let Some(known) = self.0.get(&text.as_ptr()) {
            return Ok(known.clone());
        }
        let digest = |digits| u64::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
        let digests: Option<Rc<[u64]>> =
            text.as_bytes().chunks(layout::DIGEST_DIGITS).map(digest).collect();
        let digests =
            digests.filter(|it| it.is_sorted()).ok_or_else(|| damaged(Field::ListedKeys))?;
        self.0.insert(text.as_ptr(), digests.clone());
        Ok(digests)
    }

    pub fn read(&mut self, columns: &mut Columns, stacks: &mut Stacks) -> Result<Trace> {
        let mut trace = Trace::new(unit(columns)?, Vec::new())?;
        let mut room = TOTAL_WEIGHT;
        for _ in 0..columns.number(Field::CacheHits)? {
            let name = stacks.frames.names.intern(&columns.text(Field::HitName)?);
            trace.cache_hits.push((name, columns.up_to(Field::HitCount, i64::MAX as u64)? as i64));
        }
        let (mut threads, mut start) = (Vec::new(), 0);
        for name in thread_names(columns)? {
            start += columns.up_to(Field::ThreadStart, u64::MAX - start)?;
            let length = columns.up_to(Field::ThreadLength, room.min(u64::MAX - start))?;
            (room, trace.end) = (room - length, trace.end.max(start + length));
            let mut thread = Thread::new(name);
            (thread.start, thread.end) = (start, start + length);
            threads.push(thread);
        }
        trace.start = threads.first().map_or(0, |thread| thread.start);
        (trace.events, trace.is_async) =
            (columns.number(Field::TraceEvents)?, columns.flag(Field::IsAsync)?);
        let gap = stacks.gap().filter(|&gap| stacks.tree.parent(gap) == NodeId::ROOT);
        check(gap.is_some(), Field::NodeFrame)?;

        let (step, has_keys) = (columns.number(Field::TimeStep)?, columns.flag(Field::HasKeys)?);
        let (children, keys, is_pooled) = (stacks.tree.children(), Vec::new(), Vec::new());
        let mut reader = SpanReader { stacks, children, step, has_keys, keys, is_pooled };
        let is_condensed = columns.flag(Field::IsCondensed)?;
        trace.threads = reader.layer(columns, &threads, is_condensed)?;
        if is_condensed {
            let (long_spans, has_range) =
                (reader.layer(columns, &threads, false)?, columns.flag(Field::HasRange)?);
            let mut range = None;
            if has_range {
                let ends = (columns.number(Field::RangeFrom)?, columns.number(Field::RangeTo)?);
                range = Some((ends, reader.layer(columns, &threads, true)?));
            }
            let keys = KeptKeys {
                are_whole: columns.flag(Field::AreKeysWhole)?,
                listed: self.listed_keys(columns)?,
                is_pooled: reader.is_pooled,
                most_pooled: columns.weight(Field::MostPooled)?,
                local_crate: columns.string(Field::LocalCrate)?,
            };
            let least_duration = columns.number(Field::LeastDuration)?;
            trace.condensed = Some(Box::new(Condensed { range, long_spans, least_duration, keys }));
        }
        trace.keys = has_keys.then(|| Box::new(reader.keys) as _);
        Ok(trace)
    }
}

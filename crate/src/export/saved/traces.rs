//! Writes a thread's spans from its last to its first, each relative to its caller.

use super::bodies::{write_thread_names, write_unit};
use super::columns::Columns;
use crate::error::Result;
use crate::import::layout::{self, Field};
use crate::profile::*;
use foldhash::HashMap;

/// A span whose children are being written.
#[derive(Clone, Copy)]
struct Open {
    /// Its own, or else its caller's.
    key: KeyId,
    /// The position of the last child that was written, among those of its node.
    child: u64,
    /// Where that child starts.
    end: u64,
}

struct SpanWriter<'a> {
    out: &'a mut Columns,
    /// By node: its depth, and its position among its parent's children.
    places: Vec<(usize, u64)>,
    step: u64,
    has_keys: bool,
    /// The keys in the order of their first use, and the position of each.
    keys: Vec<KeyId>,
    positions: HashMap<KeyId, u64>,
}

/// Most Chrome traces are in whole microseconds.
fn time_step(trace: &Trace) -> u64 {
    let is_round = |thread: &Thread| {
        let origin = if thread.calls.is_empty() { thread.start } else { 0 };
        (thread.end - thread.start).is_multiple_of(1000)
            && thread.calls.iter().all(|calls| calls.longest.is_multiple_of(1000))
            && thread.spans.iter().all(|it| {
                (it.start - origin).is_multiple_of(1000) && it.duration().is_multiple_of(1000)
            })
    };
    let layers = [Layer::Whole, Layer::SavedRange, Layer::LongSpans];
    if layers.into_iter().flat_map(|layer| trace.threads_of(layer)).all(is_round) {
        1000
    } else {
        1
    }
}

impl SpanWriter<'_> {
    fn key(&mut self, key: KeyId, callers: KeyId) -> u64 {
        if key.is_none() || key == callers {
            return if key.is_none() { layout::NO_KEY } else { layout::CALLERS_KEY };
        }
        let count = self.keys.len() as u64;
        let position = *self.positions.entry(key).or_insert(count);
        self.keys.extend((position == count).then_some(key));
        layout::NEW_KEY + count - position
    }

    /// Writes what is known of sums once their children are. Returns their self times.
    fn calls(&mut self, thread: &Thread) -> Vec<u64> {
        // By depth: the time of the spans whose caller is yet to come.
        let (mut below, mut self_times) = (Vec::new(), Vec::new());
        for (calls, span) in thread.calls.iter().zip(thread.spans.iter()) {
            let depth = self.places[span.node.index()].0;
            below.resize(below.len().max(depth + 2), 0);
            self_times.push(span.duration() - std::mem::take(&mut below[depth + 1]));
            below[depth] += span.duration();
            self.out.number(Field::SumCalls, calls.count.into());
            self.out.moved(Field::SumExcess, span.duration(), calls.sum);
            if calls.count > 1 {
                self.out.number(Field::SumLongest, calls.longest / self.step);
            }
        }
        self_times
    }

    fn thread(&mut self, thread: &Thread) {
        self.out.count(Field::ThreadSpans, thread.spans.len());
        self.out.count(Field::ThreadUnfinished, thread.unfinished);
        let mut self_times = self.calls(thread);
        let [up, child, key] = layout::place_fields(!self_times.is_empty());
        let mut open = vec![Open { key: KeyId::NONE, child: 0, end: thread.end }];
        for span in thread.spans.iter().rev() {
            let (depth, position) = self.places[span.node.index()];
            self.out.count(up, open.len() - depth);
            open.truncate(depth);
            let caller = std::mem::replace(&mut open[depth - 1].child, position);
            self.out.moved(child, caller, position);
            let Open { key: callers, end, .. } = open[depth - 1];
            if self.has_keys {
                let code = self.key(span.key, callers);
                self.out.number(key, code);
            }
            if let Some(self_time) = self_times.pop() {
                self.out.number(Field::SumSelf, self_time / self.step);
            } else {
                self.out.number(Field::SpanGap, (end - span.end) / self.step);
                self.out.number(Field::SpanDuration, span.duration() / self.step);
            }
            open[depth - 1].end = span.start;
            open.push(Open {
                key: if span.key.is_none() { callers } else { span.key },
                child: 0,
                end: span.end,
            });
        }
    }
}

fn write_keys(out: &mut Columns, trace: &Trace, keys: &[KeyId]) -> Result<()> {
    let Some(texts) = &trace.keys else { return Ok(()) };
    // In the order of the file, which is then read once.
    let mut order: Vec<u64> =
        (0..).zip(keys).map(|(at, key)| u64::from(key.0) << 32 | at).collect();
    order.sort_unstable();
    let mut spelled = vec![String::new(); keys.len()];
    for position in order.into_iter().map(|both| both as u32 as usize) {
        spelled[position] = texts.text(keys[position])?;
    }
    texts.end_pass();
    for (&key, text) in keys.iter().zip(spelled) {
        out.text(Field::KeyText, &text);
        out.flag(Field::KeyIsPooled, trace.condensed.as_ref().is_some_and(|it| it.keys.pools(key)));
    }
    Ok(())
}

fn write_condensed(out: &mut Columns, Condensed { range, least_duration, keys, .. }: &Condensed) {
    out.flag(Field::HasRange, range.is_some());
    if let Some(((from, to), _)) = range {
        out.number(Field::RangeFrom, *from);
        out.number(Field::RangeTo, *to);
    }
    out.number(Field::LeastDuration, *least_duration);
    out.flag(Field::AreKeysWhole, keys.are_whole);
    out.number(Field::MostPooled, keys.most_pooled);
    out.text(Field::LocalCrate, &keys.local_crate);
    // As a text, it is stored once for all profiles.
    let digests = keys
        .listed
        .iter()
        .map(|digest| format!("{digest:0width$x}", width = layout::DIGEST_DIGITS));
    out.text(Field::ListedKeys, &digests.collect::<String>());
}

pub fn write(out: &mut Columns, trace: &Trace, Stacks { frames, tree }: &Stacks) -> Result<()> {
    out.text(Field::Body, layout::TRACE);
    write_unit(out, &trace.unit);
    out.count(Field::CacheHits, trace.cache_hits.len());
    for &(name, count) in &trace.cache_hits {
        out.text(Field::HitName, &frames.names[name]);
        out.number(Field::HitCount, count as u64);
    }
    write_thread_names(out, &Vec::from_iter(trace.threads.iter().map(|thread| &thread.name)));
    let mut previous = 0;
    for thread in &trace.threads {
        out.number(
            Field::ThreadStart,
            thread.start - std::mem::replace(&mut previous, thread.start),
        );
        out.number(Field::ThreadLength, thread.end - thread.start);
    }
    let (step, has_keys) = (time_step(trace), trace.keys.is_some());
    out.number(Field::TraceEvents, trace.events);
    out.flag(Field::IsAsync, trace.is_async);
    out.number(Field::TimeStep, step);
    out.flag(Field::HasKeys, has_keys);
    out.flag(Field::IsCondensed, trace.condensed.is_some());

    let (mut places, mut children) = (vec![(0, 0)], vec![0; tree.size()]);
    for (_, parent, _) in tree.iter() {
        places.push((places[parent.index()].0 + 1, children[parent.index()]));
        children[parent.index()] += 1;
    }
    let mut writer =
        SpanWriter { out, places, step, has_keys, keys: Vec::new(), positions: HashMap::default() };
    trace.threads.iter().for_each(|thread| writer.thread(thread));
    if let Some(condensed) = &trace.condensed {
        let layers = [Layer::LongSpans, Layer::SavedRange].map(|layer| trace.threads_of(layer));
        layers.into_iter().flatten().for_each(|thread| writer.thread(thread));
        write_condensed(writer.out, condensed);
    }
    write_keys(writer.out, trace, &writer.keys)
}

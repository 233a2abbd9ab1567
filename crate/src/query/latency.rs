//! The durations of calls. A call counts if it starts in the range, returned, and is shown.

use super::aggregate::{Figure, Sums, Unknown};
use super::calls::{Call, CallPosition, Calls, LONGEST};
use super::filtered_profile::FilteredProfile;
use crate::error::{Result, fail};
use crate::inputs::Latency;
use crate::profile::*;
use foldhash::HashMap;

const NO_RECURSIONS: &str = "This saved report cannot tell which calls were recursive under these \
    rules and this filter. Save it again with them, and with only the recursive calls counted.";

/// The calls of one row.
#[derive(Default)]
pub(super) struct Latencies<'a> {
    pub calls_id: u64,
    pub durations: Vec<u64>,
    /// Only recursions count, and there are stacks with one.
    pub may_recurse: bool,
    /// In place of the durations.
    summed: CallSum,
    saved: Option<&'a Percentiles>,
    is_partial: bool,
}

impl Latencies<'_> {
    /// Their sum and the longest say all about so many calls.
    pub const FEW: usize = 2;

    fn spell_out_few(&mut self) {
        let CallSum { count, sum, longest } = self.summed;
        if count as usize <= Self::FEW {
            self.durations = [longest, sum.saturating_sub(longest)][..count as usize].to_vec();
            self.summed = CallSum::default();
        }
    }
}

struct Selector<'a> {
    filtered: &'a FilteredProfile,
    /// By node: the class of its calls, or `NONE` if they do not count.
    classes: Vec<NameId>,
    /// By node, if only recursive calls count: whether a caller is of its class.
    recursive: Option<Vec<bool>>,
    /// By class: the outermost open call has called itself.
    has_recursed: Vec<bool>,
}

impl<'a> Selector<'a> {
    /// `class` is asked about frames of the filtered tree.
    fn new(
        filtered: &'a FilteredProfile,
        options: Latency,
        count: usize,
        class: impl Fn(FrameId) -> NameId,
    ) -> Self {
        let Stacks { frames, tree } = &*filtered.ruled.stacks;
        let class = |frame: FrameId| {
            Some(class(frame)).filter(|class| !class.is_none() && frames[frame].kind.is_call())
        };
        let shown = || {
            (0..filtered.source.tree.size()).map(|node| {
                Some(filtered.ruled.frame_of(NodeId::at(node)))
                    .filter(|it| !it.is_none() && node > 0)
            })
        };
        let classes = shown()
            .map(|node| node.and_then(|node| class(tree.label(node))).unwrap_or(NameId::NONE))
            .collect();
        let recursive = options.recursive_only.then(|| {
            let recursive =
                tree.recursive(count, |node| class(tree.label(node)).map(NameId::index));
            shown().map(|node| node.is_some_and(|node| recursive[node.index()])).collect()
        });
        Self { filtered, classes, recursive, has_recursed: vec![false; count] }
    }

    /// By class, the id of its calls. It is the same for a recording and for what is saved of it,
    /// under any rules that leave a row these calls.
    fn calls_ids(&self) -> Vec<u64> {
        let filtered = self.filtered;
        let trace = filtered.profile.trace().map(|it| (it, it.is_within(filtered.range)));
        let selection = stable_hash((
            trace.map(|(it, is_whole)| {
                (it.start, it.end, it.events, (!is_whole).then_some(filtered.range))
            }),
            filtered.threads().fold(0, |sum: u64, it| sum.wrapping_add(stable_hash(it.0))),
        ));
        let mut ids = vec![0u64; self.has_recursed.len()];
        for (node, class) in self.classes.iter().enumerate().filter(|it| !it.1.is_none()) {
            let is_inner = self.recursive.as_ref().map(|recursive| recursive[node]);
            let hash = stable_hash((selection, filtered.recorded_node(NodeId::at(node)), is_inner));
            // It is linear in the calls, so that splitting a node changes nothing.
            let by_count = hash.wrapping_mul(filtered.counts[node] as u64);
            let by_weight = stable_hash(hash).wrapping_mul(filtered.self_weights[node] as u64);
            ids[class.index()] = ids[class.index()].wrapping_add(by_count).wrapping_add(by_weight);
        }
        ids.into_iter().map(short_hash).collect()
    }

    /// By class, the calls that count.
    fn latencies(mut self) -> Result<Vec<Latencies<'a>>> {
        let (filtered, ids) = (self.filtered, self.calls_ids());
        let mut all: Vec<Latencies> = ids
            .into_iter()
            .map(|calls_id| Latencies { calls_id, ..Latencies::default() })
            .collect();
        for (class, _) in
            self.classes.iter().zip(self.recursive.iter().flatten()).filter(|it| *it.1)
        {
            all.get_mut(class.index()).into_iter().for_each(|it| it.may_recurse = it.calls_id != 0);
        }
        if filtered.profile.condensed().is_none() || filtered.layer == Layer::LongSpans {
            let mut counts = vec![0; all.len()];
            for (class, &count) in self.classes.iter().zip(&filtered.counts) {
                counts.get_mut(class.index()).into_iter().for_each(|sum| *sum += count as usize);
            }
            all.iter_mut().zip(counts).for_each(|(it, count)| it.durations.reserve_exact(count));
            self.each(|class, _, _, span| all[class.index()].durations.push(span.duration()));
            // Those of the short calls are missing.
            all.iter_mut().for_each(|it| it.is_partial = filtered.layer == Layer::LongSpans);
            return Ok(all);
        }
        let saved: HashMap<u64, &Percentiles> =
            filtered.profile.percentiles.iter().map(|it| (it.calls_id, it)).collect();
        all.iter_mut().for_each(|it| it.saved = saved.get(&it.calls_id).copied());
        if self.recursive.is_some() {
            for latencies in all.iter_mut().filter(|it| it.may_recurse) {
                let Some([count, sum, longest]) = latencies.saved.and_then(|it| it.of_recursions)
                else {
                    fail!(Unavailable, "{NO_RECURSIONS}");
                };
                latencies.summed = CallSum { count: count as u32, sum, longest };
            }
        } else {
            let threads = filtered.all_threads();
            self.each(|class, thread, index, _| {
                all[class.index()].summed.add(threads[thread].calls[index])
            });
        }
        all.iter_mut().for_each(Latencies::spell_out_few);
        Ok(all)
    }

    /// Calls `found` with the class, thread, position and span of each call that counts.
    fn each(&mut self, mut found: impl FnMut(NameId, usize, usize, Span)) {
        for (position, thread) in self.filtered.threads() {
            let finished = thread.spans.len() - thread.unfinished;
            for chunk in thread.spans.chunks() {
                self.each_in(position, chunk, finished, &mut found);
            }
            if self.recursive.is_some() {
                self.has_recursed.fill(false);
            }
        }
    }

    #[inline(never)]
    fn each_in(
        &mut self,
        thread: usize,
        chunk: &Chunk,
        finished: usize,
        found: &mut impl FnMut(NameId, usize, usize, Span),
    ) {
        let range = self.filtered.span_range.0..self.filtered.span_range.1;
        for (index, span) in (chunk.first..finished).zip(self.filtered.spans_in(thread, chunk)) {
            let class = self.classes[span.node.index()];
            if class.is_none() {
                continue;
            }
            // As in LLVM, the outermost call of a recursion counts too. It ends last.
            let counts = self.recursive.as_ref().is_none_or(|recursive| {
                let is_inner = recursive[span.node.index()];
                std::mem::replace(&mut self.has_recursed[class.index()], is_inner) || is_inner
            });
            if counts && range.contains(&span.start) {
                found(class, thread, index, span);
            }
        }
    }
}

/// By name of the filtered tree.
pub(super) fn by_name(filtered: &FilteredProfile, options: Latency) -> Result<Vec<Latencies<'_>>> {
    let frames = &filtered.ruled.stacks.frames;
    Selector::new(filtered, options, frames.names.len(), |frame| frames[frame].name).latencies()
}

/// `row_of` is by frame of the filtered tree.
pub fn add_to_rows(
    filtered: &FilteredProfile,
    options: Latency,
    row_of: &[NameId],
    sums: &mut Sums,
) -> Result<()> {
    let selector = Selector::new(filtered, options, sums.rows.len(), |frame| row_of[frame.index()]);
    for (row, latencies) in sums.rows.iter_mut().zip(selector.latencies()?) {
        let Latencies { calls_id, durations, summed, is_partial, .. } = latencies;
        row[Figure::TimedCalls] = durations.len() as i64 + i64::from(summed.count);
        row[Figure::Sum] = (durations.iter().sum::<u64>() + summed.sum) as i64;
        row[Figure::Max] = summed.longest as i64;
        if summed.count > 0 || is_partial {
            row.unknown = Unknown::Percentiles;
        }
        row.calls_id = if row[Figure::TimedCalls] > 0 { calls_id } else { 0 };
        row.durations = durations;
        if !options.pooled {
            row.take_percentiles();
        }
    }
    let saved = filtered.profile.percentiles.iter().filter(|_| filtered.layer != Layer::LongSpans);
    sums.saved_percentiles = saved.map(|it| (it.calls_id, it.ranks.map(|it| it as i64))).collect();
    Ok(())
}

/// The calls of one name are those of class 0.
fn selector_of<'a>(filtered: &'a FilteredProfile, name: &str, options: Latency) -> Selector<'a> {
    let frames = &filtered.ruled.stacks.frames;
    let wanted = frames.names.find(name);
    let class = |frame| if Some(frames[frame].name) == wanted { NameId(0) } else { NameId::NONE };
    Selector::new(filtered, options, 1, class)
}

/// Nothing if a saved report cannot tell.
pub fn histogram_of(
    filtered: &FilteredProfile,
    name: &str,
    options: Latency,
) -> Result<Option<Vec<u64>>> {
    let latencies = selector_of(filtered, name, options).latencies()?.swap_remove(0);
    Ok(match latencies {
        Latencies { is_partial: true, .. } => None,
        Latencies { summed: CallSum { count: 1.., .. }, saved, .. } => {
            saved.map(|it| [&vec![0; it.histogram.0][..], &it.histogram.1].concat())
        }
        _ => Some(Calls::bucket(&latencies.durations, &filtered.unit)),
    })
}

/// `filtered` has real spans.
pub fn longest_calls(
    filtered: &FilteredProfile,
    name: &str,
    options: Latency,
) -> Result<Vec<Call>> {
    // A short call within a long one may have made that recursive.
    if options.recursive_only && filtered.layer == Layer::LongSpans {
        return Ok(Vec::new());
    }
    let (tree, mut longest) = (&filtered.ruled.stacks.tree, Vec::<(u64, usize, usize)>::new());
    selector_of(filtered, name, options).each(|_, thread, index, span| {
        if longest.get(LONGEST - 1).is_none_or(|shortest| span.duration() > shortest.0) {
            longest.insert(
                longest.partition_point(|call| call.0 >= span.duration()),
                (span.duration(), thread, index),
            );
            longest.truncate(LONGEST);
        }
    });
    let timeline_unit =
        if filtered.unit.is_time() { Unit::nanoseconds() } else { filtered.unit.clone() };
    let describe = |(duration, thread_position, index): (u64, usize, usize)| -> Result<Call> {
        let (thread, span) =
            (&filtered.all_threads()[thread_position], filtered.span(thread_position, index));
        let callers = tree.ancestry(filtered.ruled.frame_of(span.node)).skip(1).take(40);
        let node = filtered.ruled.frame_of(span.node);
        let position = CallPosition::of(filtered, thread_position, node, span.start, span.end);
        Ok(Call {
            file: 0,
            duration: filtered.unit.format_named(duration as i64),
            thread: thread.name.title(),
            start: timeline_unit.format_named(position.from.round() as i64),
            callers: callers.map(|caller| filtered.ruled.stacks.name(caller).to_owned()).collect(),
            key: filtered.spelled_key(span.key, false)?,
            position,
        })
    };
    longest.into_iter().map(describe).collect()
}

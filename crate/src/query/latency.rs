//! The durations of calls. A call counts if it starts in the range, returned, and is shown.

use super::aggregate::{Figure, Row};
use super::calls::{Call, CallPosition, Calls, LONGEST};
use super::filtered_profile::FilteredProfile;
use crate::error::Result;
use crate::inputs::Latency;
use crate::profile::*;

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
        let range = self.filtered.range.0..self.filtered.range.1;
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

/// `row_of` is by frame of the filtered tree.
pub fn add_to_rows(
    filtered: &FilteredProfile,
    options: Latency,
    row_of: &[NameId],
    rows: &mut [Row],
) {
    let mut durations: Vec<Vec<u64>> =
        rows.iter().map(|row| Vec::with_capacity(row[Figure::Count] as usize)).collect();
    Selector::new(filtered, options, rows.len(), |frame| row_of[frame.index()])
        .each(|row, _, _, span| durations[row.index()].push(span.duration()));
    for (row, durations) in rows.iter_mut().zip(durations) {
        (row[Figure::TimedCalls], row[Figure::Sum]) =
            (durations.len() as i64, durations.iter().sum::<u64>() as i64);
        row.durations = durations;
        if !options.pooled {
            row.take_percentiles();
        }
    }
}

pub fn calls_of(filtered: &FilteredProfile, name: &str, options: Latency) -> Result<Calls> {
    let Stacks { frames, tree } = &*filtered.ruled.stacks;
    let (Some(trace), Some(wanted)) = (filtered.profile.trace(), frames.names.find(name)) else {
        return Ok(Calls { is_timed: filtered.unit.is_time(), ..Calls::default() });
    };
    let (mut durations, mut longest) = (Vec::new(), Vec::<(u64, usize, usize)>::new());
    let class =
        |frame: FrameId| if frames[frame].name == wanted { NameId(0) } else { NameId::NONE };
    Selector::new(filtered, options, 1, class).each(|_, thread, index, span| {
        durations.push(span.duration());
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
            (&trace.threads[thread_position], filtered.span(thread_position, index));
        let callers = tree.ancestry(filtered.ruled.frame_of(span.node)).skip(1).take(40);
        let node = filtered.ruled.frame_of(span.node);
        let position = CallPosition::of(filtered, thread_position, node, span.start, span.end);
        Ok(Call {
            file: 0,
            duration: filtered.unit.format_named(duration as i64),
            thread: thread.name.title(),
            start: timeline_unit.format_named(position.from.round() as i64),
            callers: callers.map(|caller| filtered.ruled.stacks.name(caller).to_owned()).collect(),
            key: filtered.compiler().short_key(&filtered.key_text(span.key)?),
            position,
        })
    };
    let factor = 1.0 / filtered.unit.per_timeline_unit();
    Ok(Calls {
        is_timed: filtered.unit.is_time(),
        buckets: Calls::bucket(durations.into_iter().map(|duration| duration as f64 * factor)),
        longest: longest.into_iter().map(describe).collect::<Result<_>>()?,
    })
}

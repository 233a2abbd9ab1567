//! Puts the functions of LLVM's time trace into the self-profile of the same compilation.
//!
//! ```text
//! [ LLVM_module_codegen_emit_obj ──────────────── ]     from the self-profile
//!     [ OptFunction(f) ] [ OptFunction(g) ─── ]         from the trace
//! ```
//!
//! Each takes its time out of the self time of one span, so nothing counts twice, and totals stay.

use crate::compilers::{EMISSION_LABEL, FunctionSpan, FunctionTimes, Phase, compiler_of};
use crate::error::Result;
use crate::profile::*;
use crate::sort::SharedSort;
use std::rc::Rc;

/// Above the keys of any self-profile.
const FIRST_KEY: u32 = 0xF000_0000;
/// The two files round their clocks differently.
const SLACK_NS: u64 = 100_000;

struct JoinedKeys {
    recorded: Rc<Profile>,
    symbols: Names,
}

impl JoinedKeys {
    fn recorded(&self) -> &dyn KeyText {
        self.recorded.keys().unwrap_or(&self.symbols)
    }
}

impl KeyText for JoinedKeys {
    fn text(&self, key: KeyId) -> Result<String> {
        match key.0.checked_sub(FIRST_KEY) {
            Some(symbol) => self.symbols.text(KeyId(symbol)),
            None => self.recorded().text(key),
        }
    }

    fn first_argument(&self, key: KeyId) -> KeyId {
        if key.0 < FIRST_KEY { self.recorded().first_argument(key) } else { key }
    }

    fn end_pass(&self) {
        self.recorded().end_pass();
    }
}

/// The files number their threads differently. So each of the trace's goes with the one of `workers`
/// that holds it most tightly. Returns the positions of both.
fn pair_threads(workers: &[(usize, &Thread)], traced: &[Vec<FunctionSpan>]) -> Vec<(usize, usize)> {
    let mut fits = Vec::new();
    for (own, spans) in traced.iter().enumerate() {
        let Some((first, last)) = spans.first().zip(spans.last()) else { continue };
        for &(worker, thread) in workers {
            if thread.start <= first.start + SLACK_NS && last.end <= thread.end + SLACK_NS {
                let spare = thread.start.abs_diff(first.start) + thread.end.abs_diff(last.end);
                fits.push((spare, worker, own));
            }
        }
    }
    fits.order_by(|fit| fit.0);
    let mut pairs: Vec<(usize, usize)> = Vec::new();
    for (_, worker, own) in fits {
        if pairs.iter().all(|pair| pair.0 != worker && pair.1 != own) {
            pairs.push((worker, own));
        }
    }
    pairs
}

/// The thread with each function inside the self time that its middle falls into. `node` gives a
/// function's node under that of its caller.
fn with_functions(
    thread: &Thread,
    functions: &[FunctionSpan],
    mut node: impl FnMut(NodeId, NameId) -> NodeId,
) -> Thread {
    let (mut spans, mut functions) = (Vec::new(), functions.iter().rev().peekable());
    // Backwards in time, with the spans that have not begun yet, and where their self time ends.
    let mut open: Vec<Span> = Vec::new();
    let mut until = u64::MAX;
    let mut fill = |caller: Option<&Span>, from: u64, spans: &mut Vec<Span>| {
        while let Some(it) = functions.next_if(|it| it.start.midpoint(it.end) >= from) {
            let (start, end) = (it.start.max(from), it.end.min(until));
            if let Some(caller) = caller.filter(|_| start < end) {
                let key = KeyId(FIRST_KEY + it.symbol.0);
                spans.push(Span { start, end, node: node(caller.node, it.label), key });
            }
        }
        until = until.min(from);
    };
    for span in thread.spans.iter().rev() {
        while let Some(later) = open.pop_if(|it| span.start < it.start) {
            fill(Some(&later), later.start, &mut spans);
        }
        fill(open.last(), span.end, &mut spans);
        spans.push(span);
        open.push(span);
    }
    while let Some(first) = open.pop() {
        fill(Some(&first), first.start, &mut spans);
    }
    let mut joined = Thread::new(thread.name.clone());
    spans.into_iter().rev().for_each(|span| joined.push(span));
    joined
}

/// Nothing unless the profile has keys and a clock.
pub fn join(recorded: &Rc<Profile>, times: &FunctionTimes) -> Option<Profile> {
    let (trace, stacks) = (recorded.trace().filter(|it| it.keys.is_some())?, &recorded.stacks);
    let offset = times.started_us.checked_sub(recorded.origin.started_us?)?;
    let offset = offset.checked_mul(1000)?.checked_add(trace.start)?;
    // With `llvm` among its events, the self-profile has the passes already.
    let has_passes = stacks.frames.all().iter().any(|frame| frame.kind == FrameKind::LlvmPass);
    let on_own_clock = |spans: &Vec<FunctionSpan>| -> Vec<FunctionSpan> {
        let wanted =
            spans.iter().filter(|it| !has_passes || &times.names[it.label] == EMISSION_LABEL);
        let moved = |it: &FunctionSpan| {
            let end = it.end.checked_add(offset).filter(|&end| end <= trace.end + SLACK_NS)?;
            Some(FunctionSpan { start: it.start + offset, end, ..*it })
        };
        wanted.filter_map(moved).collect()
    };
    let traced: Vec<Vec<FunctionSpan>> = times.threads.iter().map(on_own_clock).collect();
    let phases = compiler_of(recorded.origin.producer).phases(stacks, trace)?.phases;
    let is_llvm = |span: Span| phases[span.node.index()] == Phase::Llvm;
    let workers = trace.threads.iter().enumerate().filter(|it| it.1.spans.iter().any(is_llvm));

    let (mut frames, mut tree) = (stacks.frames.clone(), TreeBuilder::default());
    stacks.tree.iter().for_each(|(_, parent, frame)| _ = tree.child(parent, frame));
    let mut threads = trace.threads.clone();
    for (worker, own) in pair_threads(&Vec::from_iter(workers), &traced) {
        threads[worker] = with_functions(&threads[worker], &traced[own], |caller, label| {
            tree.child(caller, frames.named(&times.names[label], FrameKind::LlvmPass))
        });
    }
    let keys = JoinedKeys { recorded: recorded.clone(), symbols: times.names.clone() };
    let joined = Trace {
        unit: trace.unit.clone(),
        threads,
        keys: Some(Box::new(keys)),
        cache_hits: trace.cache_hits.clone(),
        condensed: None,
        ..*trace
    };
    let (stacks, notices) = (Stacks { frames, tree: tree.finish() }, recorded.notices.clone());
    let profile = Profile::new(recorded.origin.clone(), stacks, Body::Traced(joined), notices);
    Some(Profile { artifacts: recorded.artifacts.clone(), ..profile })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn thread(spans: &[(u64, u64)]) -> Thread {
        let mut thread = Thread::new(ThreadName::default());
        for (&(start, end), node) in spans.iter().zip(1..) {
            thread.push(Span { start, end, node: NodeId(node), key: KeyId::NONE });
        }
        thread
    }

    fn functions(spans: &[(u64, u64)]) -> Vec<FunctionSpan> {
        let (label, symbol) = (NameId(0), NameId(0));
        spans.iter().map(|&(start, end)| FunctionSpan { start, end, label, symbol }).collect()
    }

    #[test]
    fn a_function_is_cut_to_the_self_time_around_its_middle() {
        let recorded = thread(&[(20, 40), (60, 70), (10, 100)]);
        let traced = functions(&[(0, 8), (11, 15), (19, 30), (38, 62), (90, 104)]);
        let joined = with_functions(&recorded, &traced, |caller, _| NodeId(10 + caller.0));
        let spans = Vec::from_iter(joined.spans.iter().map(|it| (it.start, it.end, it.node.0)));
        let expected = [
            (11, 15, 13),
            (20, 30, 11),
            (20, 40, 1),
            (40, 60, 13),
            (60, 70, 2),
            (90, 100, 13),
            (10, 100, 3),
        ];
        assert_eq!(spans, expected);
    }

    #[test]
    fn threads_pair_by_the_tightest_fit() {
        let [long, short] = [(0, 9_000_000), (2_000_000, 5_000_000)].map(|it| thread(&[it]));
        let traced = [(2_100_000, 4_900_000), (3_000_000, 4_000_000), (8_000_000, 12_000_000)];
        let pairs = pair_threads(&[(4, &long), (7, &short)], &traced.map(|it| functions(&[it])));
        assert_eq!(pairs, [(7, 0), (4, 1)]);
    }
}

//! Puts a thread's spans in the model's order, and makes them nest.

use super::pairs::Pair;
use crate::profile::{Chunk, Span, Thread};
use std::cmp::Reverse;

/// Writers round to microseconds, so an overlap this small is no news.
const ROUNDING_NS: u64 = 1000;

/// Whether a writer lists spans as they start, or as they end. It decides which of two equal spans is the caller.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    CallersFirst,
    CallersLast,
}

/// All spans as the file lists them, but with callers first. A pair stands where its begin does, or its end.
fn as_listed(complete: Vec<Span>, mut pairs: Vec<Pair>, order: Order) -> Vec<Span> {
    let mut spans = complete;
    if !pairs.is_empty() {
        let place = |pair: &Pair| pair.places[usize::from(order == Order::CallersLast)];
        pairs.sort_by_cached_key(place);
        let (complete, mut taken) = (std::mem::take(&mut spans), 0);
        for pair in pairs {
            let position = place(&pair).0.min(complete.len());
            spans.extend(
                complete[std::mem::replace(&mut taken, position)..position]
                    .iter()
                    .chain([&pair.span]),
            );
        }
        spans.extend(&complete[taken..]);
    }
    if order == Order::CallersLast {
        spans.reverse();
    }
    spans
}

/// Whether children come before their parents and no two spans cross, as compilers write them.
fn is_in_order(thread: &Thread) -> bool {
    let mut open: Vec<Span> = Vec::new();
    thread.spans.chunks().rev().all(|chunk| is_chunk_in_order(chunk, &mut open))
}

#[inline(never)]
fn is_chunk_in_order(spans: &Chunk, open: &mut Vec<Span>) -> bool {
    for span in spans.iter().rev() {
        while let Some(later) = open.pop_if(|top| span.start < top.start || span.end > top.end) {
            if span.end > later.start {
                return false;
            }
        }
        open.push(span);
    }
    true
}

/// Where two spans cross, the one that loses less is shortened:
///
/// ```text
/// [ a ─────── ]          [ a ── ]
///       [ b ─── ]          [ b ──────── ]
/// b ends with a          a ends where b starts
/// ```
pub fn untangle(complete: Thread, pairs: Vec<Pair>, order: Order, shortened: &mut usize) -> Thread {
    if pairs.is_empty() && order == Order::CallersLast && is_in_order(&complete) {
        return complete;
    }
    let mut ordered = Thread::new(complete.name);
    let mut spans = as_listed(complete.spans.into_vec(), pairs, order);
    spans.sort_by_key(|span| (span.start, Reverse(span.end)));
    let mut open = Vec::new();
    for chunk in spans.chunks(4096) {
        *shortened += untangle_chunk(chunk, &mut open, &mut ordered);
    }
    open.into_iter().rev().for_each(|span| ordered.push(span));
    ordered
}

#[inline(never)]
fn untangle_chunk(spans: &[Span], open: &mut Vec<Span>, ordered: &mut Thread) -> usize {
    let mut shortened = 0;
    for mut span in spans.iter().copied() {
        while let Some(mut top) = open.pop_if(|top| top.end < span.end || top.end <= span.start) {
            let (inside, outside) =
                (top.end.saturating_sub(span.start), span.end - top.end.min(span.end));
            shortened += usize::from(inside.min(outside) > ROUNDING_NS);
            if outside < inside {
                span.end = top.end;
                open.push(top);
                break;
            }
            top.end -= inside;
            ordered.push(top);
        }
        open.push(span);
    }
    shortened
}

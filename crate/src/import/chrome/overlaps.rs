//! Puts a thread's spans in the model's order, and makes them nest.

use super::pairs::Order;
use crate::profile::{Chunk, Span, Thread};
use std::cmp::Reverse;

/// Writers round to microseconds, so an overlap this small is no news.
const ROUNDING_NS: u64 = 1000;

/// All spans as the file lists them, but with callers first. `positions` say where the paired ones go.
fn as_listed(
    complete: Vec<Span>,
    (paired, positions): (Vec<Span>, Vec<u32>),
    order: Order,
) -> Vec<Span> {
    let mut spans = Vec::new();
    if complete.is_empty() || paired.is_empty() {
        spans = if paired.is_empty() { complete } else { paired };
    } else {
        let mut taken = 0;
        for (span, position) in paired.iter().zip(positions) {
            let position = complete.len().min(position as usize);
            spans.extend(
                complete[std::mem::replace(&mut taken, position)..position].iter().chain([span]),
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
///
/// A span that `is_exact` never gives way to one that is not.
pub fn untangle(
    complete: Thread,
    pairs: (Vec<Span>, Vec<u32>),
    order: Order,
    is_exact: &dyn Fn(&Span) -> bool,
    shortened: &mut usize,
) -> Thread {
    if pairs.0.is_empty() && order == Order::CallersLast && is_in_order(&complete) {
        return complete;
    }
    let mut ordered = Thread::new(complete.name);
    let mut spans = as_listed(complete.spans.into_vec(), pairs, order);
    spans.sort_by_key(|span| (span.start, Reverse(span.end)));
    let mut open = Vec::new();
    for chunk in spans.chunks(4096) {
        *shortened += untangle_chunk(chunk, is_exact, &mut open, &mut ordered);
    }
    open.into_iter().rev().for_each(|span| ordered.push(span));
    ordered
}

#[inline(never)]
fn untangle_chunk(
    spans: &[Span],
    is_exact: &dyn Fn(&Span) -> bool,
    open: &mut Vec<Span>,
    ordered: &mut Thread,
) -> usize {
    let mut shortened = 0;
    for mut span in spans.iter().copied() {
        while let Some(mut top) = open.pop_if(|top| top.end < span.end || top.end <= span.start) {
            let (inside, outside) =
                (top.end.saturating_sub(span.start), span.end - top.end.min(span.end));
            let has_priority = inside > 0 && is_exact(&top) != is_exact(&span);
            shortened += usize::from(inside.min(outside) > ROUNDING_NS && !has_priority);
            let keeps_top = if has_priority { is_exact(&top) } else { outside < inside };
            if keeps_top {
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

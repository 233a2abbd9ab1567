//! One pass over the selected spans, callers first, for the groupings that depend on keys.

use super::filtered_profile::{FilteredProfile, clipped};
use crate::error::Result;
use crate::profile::{CallSum, Id, KeyId, NodeId, Span};

/// One span that is at least partly in the range.
pub struct Visit<Node> {
    /// What the walker wanted to know of its node.
    pub node: Node,
    pub key: KeyId,
    /// Among the spans of all threads.
    pub position: usize,
    /// The part of its duration that is in the range.
    pub weight: i64,
    pub calls: CallSum,
}

/// `visit` is given what it returned for the span's caller, or else `outside`.
pub fn walk<Node: Copy, State: Copy>(
    filtered: &FilteredProfile,
    describe: impl Fn(NodeId) -> Node,
    outside: State,
    mut visit: impl FnMut(Visit<Node>, State) -> Result<State>,
) -> Result<()> {
    // By node, less the root: one lookup then tells all about a span.
    let depths = filtered.source.tree.depths();
    let nodes: Vec<(u32, Node)> = filtered
        .source
        .tree
        .iter()
        .map(|(node, ..)| (depths[node.index()], describe(node)))
        .collect();
    let mut open = vec![outside; depths.into_iter().max().unwrap_or(0) as usize + 1];
    let mut first = 0;
    for (index, thread) in filtered.all_threads().iter().enumerate() {
        for chunk in thread.spans.chunks().rev().take_while(|_| filtered.selected[index]) {
            let spans = filtered.spans_in(index, chunk).enumerate().rev();
            let spans = spans.map(|(at, span)| (chunk.first + at, span));
            let range = filtered.span_range;
            walk_chunk(spans, (first, &thread.calls), range, &nodes, &mut open, &mut visit)?;
        }
        first += thread.spans.len();
    }
    Ok(())
}

#[inline(never)]
fn walk_chunk<Node: Copy, State: Copy>(
    spans: impl Iterator<Item = (usize, Span)>,
    (first, summed): (usize, &[CallSum]),
    range: (u64, u64),
    nodes: &[(u32, Node)],
    open: &mut [State],
    visit: &mut impl FnMut(Visit<Node>, State) -> Result<State>,
) -> Result<()> {
    for (index, span) in spans {
        let (depth, node) = nodes[span.node.index() - 1];
        open[depth as usize] = if span.start < range.1 && span.end >= range.0 {
            let weight = clipped(span.start, span.end, range);
            let calls = summed.get(index).copied();
            let calls = calls.unwrap_or(CallSum::of(&span, span.start >= range.0));
            let (key, position) = (span.key, first + index);
            visit(Visit { node, key, position, weight, calls }, open[depth as usize - 1])?
        } else {
            open[0]
        };
    }
    Ok(())
}

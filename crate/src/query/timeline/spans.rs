use super::busy::Busy;
use super::piece::{Piece, Region, Track};
use crate::profile::*;
use crate::query::filtered_profile::FilteredProfile;
use crate::query::interruptions::Interruptions;

/// For each depth, the positions of a thread's spans. They do not overlap, so they are in order of time.
pub struct SpanTrack {
    rows: Vec<Vec<u32>>,
    /// If the rules interrupt calls, the positions are in this list of what is left of them.
    stretches: Option<Vec<Span>>,
}

struct Indexer<'a> {
    filtered: &'a FilteredProfile,
    /// By node: its row or `u32::MAX`, and by how much it changes the number of busy threads.
    nodes: Vec<(u32, i8)>,
    origin: u64,
    busy: &'a mut Busy,
    interruptions: Option<Interruptions>,
}

impl Indexer<'_> {
    #[inline(never)]
    fn add(&mut self, thread: usize, chunk: &Chunk, SpanTrack { rows, stretches }: &mut SpanTrack) {
        for (index, span) in (chunk.first..).zip(self.filtered.spans_in(thread, chunk)) {
            let (row, change) = self.nodes[span.node.index()];
            if row != u32::MAX {
                if rows.len() <= row as usize {
                    rows.resize_with(row as usize + 1, Vec::new);
                }
                match self.interruptions.as_mut().zip(stretches.as_mut()) {
                    Some((interruptions, all)) => {
                        let first = all.len() as u32;
                        all.extend(interruptions.stretches(span));
                        rows[row as usize].extend(first..all.len() as u32);
                    }
                    None => rows[row as usize].push(index as u32),
                }
            }
            if change != 0 {
                self.busy.add(
                    (span.start - self.origin) as f64,
                    (span.end - self.origin) as f64,
                    change.into(),
                );
            }
        }
    }
}

pub fn tracks(
    filtered: &FilteredProfile,
    depths: &[u32],
    origin: u64,
    busy: &mut Busy,
) -> Vec<Track<SpanTrack>> {
    let is_busy = |node: NodeId| {
        i8::from(node != NodeId::ROOT && filtered.is_kept(node) && !filtered.is_waiting(node))
    };
    let describe = |(node, parent, _): (NodeId, NodeId, _)| {
        (
            depths.get(filtered.ruled.frame_of(node).index()).map_or(u32::MAX, |depth| depth - 1),
            is_busy(node) - is_busy(parent),
        )
    };
    let nodes =
        [(u32::MAX, 0)].into_iter().chain(filtered.source.tree.iter().map(describe)).collect();
    let mut indexer =
        Indexer { filtered, nodes, origin, busy, interruptions: Interruptions::new(filtered) };
    let track = |(position, thread): (usize, &Thread)| {
        let stretches =
            indexer.interruptions.as_mut().map(Interruptions::start_thread).map(|()| Vec::new());
        let mut content = SpanTrack { rows: Vec::new(), stretches };
        thread.spans.chunks().for_each(|chunk| indexer.add(position, chunk, &mut content));
        if let SpanTrack { rows, stretches: Some(all) } = &mut content {
            rows.iter_mut().for_each(|row| row.sort_by_cached_key(|&at| all[at as usize].start));
        }
        Track {
            thread: position,
            start: thread.start,
            end: thread.end,
            depth: content.rows.len(),
            content,
        }
    };
    filtered.threads().map(track).collect()
}

fn piece(filtered: &FilteredProfile, Span { start, end, node, key }: Span, row: usize) -> Piece {
    let (node, is_waiting) = (filtered.ruled.frame_of(node), filtered.is_waiting(node));
    Piece { row, start, end, node, is_waiting, key, is_merged: false }
}

/// As `partition_point`, but quick if the answer is near the start.
fn gallop(items: &[u32], is_before: impl Fn(&u32) -> bool) -> usize {
    let mut end = 1;
    while end < items.len() && is_before(&items[end - 1]) {
        end *= 4;
    }
    end / 4 + items[(end / 4).min(items.len())..end.min(items.len())].partition_point(is_before)
}

impl SpanTrack {
    pub fn pieces(
        &self,
        filtered: &FilteredProfile,
        thread: usize,
        region: &Region,
        found: &mut dyn FnMut(Piece),
    ) {
        let span = |at: u32| match &self.stretches {
            Some(stretches) => stretches[at as usize],
            None => filtered.span(thread, at as usize),
        };
        let least = region.narrowest as u64;
        for (row, positions) in
            self.rows.iter().enumerate().take(region.rows.end).skip(region.rows.start)
        {
            let mut rest =
                &positions[positions.partition_point(|&at| span(at).end < region.from)..];
            while let Some((&first, later)) = rest.split_first()
                && span(first).start <= region.to
            {
                let mut piece = piece(filtered, span(first), row);
                // A narrow span takes with it all that end within the same pixels.
                let limit = piece.start.saturating_add(least);
                let merged = if piece.end < limit {
                    gallop(later, |&at| span(at).end < limit.saturating_add(least / 2))
                } else {
                    0
                };
                if merged > 0 {
                    (piece.end, piece.is_merged) =
                        (span(later[merged - 1]).end.max(piece.end), true);
                }
                found(piece);
                rest = &later[merged..];
            }
        }
    }
}

pub fn matching(
    filtered: &FilteredProfile,
    thread: usize,
    outermost: &[NodeId],
    found: &mut dyn FnMut(Piece),
) {
    let is_match = |span: &Span| {
        let node = filtered.ruled.frame_of(span.node);
        outermost.get(node.index()) == Some(&node)
    };
    filtered.spans(thread).filter(is_match).for_each(|span| found(piece(filtered, span, 0)));
}

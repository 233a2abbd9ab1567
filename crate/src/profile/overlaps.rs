//! Mends a thread whose spans overlap without nesting, so that no time counts twice.

use super::ids::Id;
use super::spans::{Span, Spans};
use super::thread::Thread;

impl Thread {
    /// Shortens spans until each lies within its caller, and after the one before it. They keep
    /// their stacks, whose `depths` are by node. Returns how many have changed.
    ///
    /// ```text
    /// [ a ────── ]               [ a ────── ]
    ///       [ b ─────── ]   ─▶               [ b ── ]
    /// ```
    pub fn shorten_overlaps(&mut self, depths: &[u32]) -> usize {
        let recorded = std::mem::take(&mut self.spans).into_vec();
        let (mut spans, depth) =
            (recorded.clone(), |span: &Span| depths[span.node.index()] as usize);
        // Backwards, by depth: the last span that was met there, which is this one's next sibling.
        let mut next: Vec<usize> = Vec::new();
        for (at, span) in recorded.iter().enumerate().rev() {
            if let Some(sibling) = next.get(depth(span) - 1).map(|&it| &mut spans[it]) {
                sibling.start = span.end.clamp(sibling.start, sibling.end);
            }
            next.truncate(depth(span) - 1);
            next.push(at);
        }
        // By depth: the part of the caller that no later sibling has taken.
        let mut free = vec![(0, u64::MAX)];
        for span in spans.iter_mut().rev() {
            free.truncate(depth(span));
            let (from, to) = &mut free[depth(span) - 1];
            (span.start, span.end) = (span.start.clamp(*from, *to), span.end.clamp(*from, *to));
            *to = span.start;
            free.push((span.start, span.end));
        }
        (self.spans, self.start, self.end) = (Spans::default(), u64::MAX, 0);
        spans.iter().for_each(|&span| self.push(span));
        spans.iter().zip(&recorded).filter(|(new, old)| new != old).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::{KeyId, NodeId};

    /// Spans are depth, start and end, in the order in which they ended.
    fn shortened(spans: &[(u32, u64, u64)]) -> Vec<(u64, u64)> {
        let mut thread = Thread::new(Default::default());
        for &(depth, start, end) in spans {
            thread.push(Span { start, end, node: NodeId(depth), key: KeyId::NONE });
        }
        thread.shorten_overlaps(&[0, 1, 2]);
        thread.spans.iter().map(|span| (span.start, span.end)).collect()
    }

    #[test]
    fn the_later_of_two_gives_way_and_a_callee_stays_in_its_caller() {
        assert_eq!(shortened(&[(2, 6, 9), (1, 0, 10), (1, 5, 20)]), [(6, 9), (0, 10), (10, 20)]);
        assert_eq!(shortened(&[(2, 2, 30), (1, 0, 10)]), [(2, 10), (0, 10)]);
    }
}

//! A thread's spans, in 16 bytes each. First touches of memory are much of what loading costs.

use super::column::CHUNK;
use super::ids::{KeyId, NodeId};
use std::rc::Rc;

/// One call. Times are in the trace's unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u64,
    pub end: u64,
    pub node: NodeId,
    pub key: KeyId,
}

impl Span {
    #[inline]
    pub fn duration(&self) -> u64 {
        self.end - self.start
    }
}

#[derive(Clone, Copy)]
pub(super) struct Packed {
    /// From the chunk's origin; or, if the duration is [`APART`], a position in its list.
    start: u32,
    duration: u32,
    pub node: NodeId,
    pub key: KeyId,
}

const APART: u32 = u32::MAX;

/// Neighbours end at about the same time, so nearly all their times fit 32 bits.
#[derive(Clone, Default)]
pub struct Chunk {
    /// The position of its first span in the thread.
    pub first: usize,
    pub(super) packed: Vec<Packed>,
    pub(super) times: Times,
}

#[derive(Clone, Default)]
pub(super) struct Times {
    origin: u64,
    /// The starts and ends that do not fit.
    apart: Vec<(u64, u64)>,
}

impl Times {
    #[inline(always)]
    pub fn unpack(&self, &Packed { start, duration, node, key }: &Packed) -> Span {
        let (start, end) = match (self.origin.wrapping_add(start.into()), duration) {
            (_, APART) => self.apart[start as usize],
            (start, duration) => (start, start + u64::from(duration)),
        };
        Span { start, end, node, key }
    }

    #[cold]
    fn set_apart(&mut self, start: u64, end: u64) -> (u32, u32) {
        self.apart.push((start, end));
        (self.apart.len() as u32 - 1, APART)
    }
}

impl Chunk {
    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Span> + ExactSizeIterator {
        self.packed.iter().map(|packed| self.times.unpack(packed))
    }
}

#[derive(Clone, Default)]
pub struct Spans {
    /// A copy shares them.
    full: Vec<Rc<Chunk>>,
    open: Chunk,
}

impl Spans {
    #[inline(always)]
    pub fn push(&mut self, Span { start, end, node, key }: Span) {
        if self.open.packed.len().is_multiple_of(CHUNK) {
            self.start_chunk(end);
        }
        let (offset, duration) = (start.wrapping_sub(self.open.times.origin), end - start);
        let (start, duration) = match offset | duration < APART.into() {
            true => (offset as u32, duration as u32),
            false => self.open.times.set_apart(start, end),
        };
        self.open.packed.push(Packed { start, duration, node, key });
    }

    #[cold]
    fn start_chunk(&mut self, time: u64) {
        // The first chunk grows as needed, since many threads have only a few spans.
        if !self.is_empty() {
            let (first, packed) = (self.len(), Vec::with_capacity(CHUNK));
            let next = Chunk { first, packed, times: Times::default() };
            self.full.push(Rc::new(std::mem::replace(&mut self.open, next)));
        }
        self.open.times.origin = time.wrapping_sub(1 << 30);
    }

    pub fn len(&self) -> usize {
        self.open.first + self.open.packed.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(&self, index: usize) -> Span {
        let chunk = self.full.get(index / CHUNK).map_or(&self.open, |it| it);
        chunk.times.unpack(&chunk.packed[index % CHUNK])
    }

    /// Hot loops call a function per chunk: browsers optimise a wasm function only between calls.
    pub fn chunks(&self) -> impl DoubleEndedIterator<Item = &Chunk> {
        self.full.iter().map(|it| &**it).chain([&self.open])
    }

    pub(super) fn chunks_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut Chunk> {
        self.full.iter_mut().map(Rc::make_mut).chain([&mut self.open])
    }

    /// `nodes` has the new node of each old one.
    pub fn move_to(&mut self, nodes: &[NodeId]) {
        let spans = self.chunks_mut().flat_map(|chunk| &mut chunk.packed);
        spans.for_each(|span| span.node = nodes[span.node.0 as usize]);
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Span> {
        self.chunks().flat_map(Chunk::iter)
    }

    /// Each chunk is freed as soon as it has been read.
    pub fn into_vec(self) -> Vec<Span> {
        let mut spans = Vec::with_capacity(self.len());
        self.full
            .into_iter()
            .chain([Rc::new(self.open)])
            .for_each(|chunk| spans.extend(chunk.iter()));
        spans
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::seeded;
    use proptest::prelude::*;

    /// Around what 32 bits hold.
    fn edgy() -> impl Strategy<Value = u64> {
        prop_oneof![0..9u64, (1 << 30) - 2..(1u64 << 30) + 2, (1 << 32) - 3..(1u64 << 32) + 2]
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn spans_come_back_as_they_went_in(steps in prop::collection::vec((edgy(), edgy(), 1..3000usize), 1..8)) {
            let (mut spans, mut expected, mut end) = (Spans::default(), Vec::new(), u64::MAX / 2);
            for (gap, duration, count) in steps {
                for _ in 0..count {
                    end += gap;
                    let id = expected.len() as u32;
                    expected.push(Span { start: end - duration, end, node: NodeId(id), key: KeyId(!id) });
                    spans.push(expected[id as usize]);
                }
            }
            prop_assert!((0..spans.len()).all(|at| spans.get(at) == expected[at]));
            prop_assert_eq!(spans.into_vec(), expected);
        }
    }
}

//! Makes spans of begin and end events.

use crate::profile::{FrameId, Id, KeyId, NameId, NodeId, Span};
use foldhash::HashMap;

/// Whether a writer lists spans as they start, or as they end. It decides which of two equal spans is the caller.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    CallersFirst,
    CallersLast,
}

pub struct Edge {
    pub time: u64,
    /// Absent for an end.
    pub frame: FrameId,
    pub key: KeyId,
    /// An end need have none.
    pub name: NameId,
    /// How many complete events of its thread come before it in the file.
    pub position: u32,
}

/// What did not pair up.
#[derive(Default)]
pub struct Unpaired {
    pub begins: usize,
    pub ends: u64,
}

const OPEN: u32 = u32::MAX;

struct Pairing<'a> {
    edges: &'a [Edge],
    /// The position of each begin, and of its end.
    pairs: Vec<[u32; 2]>,
    /// Positions in `pairs`, the innermost last. Some have ended since.
    open: Vec<u32>,
    /// The same by name, for the first `indexed` pairs. It is needed only where ends are out of turn.
    by_name: HashMap<NameId, Vec<u32>>,
    indexed: usize,
}

impl Pairing<'_> {
    fn name(&self, pair: usize) -> NameId {
        self.edges[self.pairs[pair][0] as usize].name
    }

    fn innermost(&mut self, name: NameId) -> Option<usize> {
        while self.open.pop_if(|pair| self.pairs[*pair as usize][1] != OPEN).is_some() {}
        let top = *self.open.last()? as usize;
        if name.is_none() || name == self.name(top) {
            return Some(top);
        }
        for pair in std::mem::replace(&mut self.indexed, self.pairs.len())..self.pairs.len() {
            if self.pairs[pair][1] == OPEN {
                self.by_name.entry(self.name(pair)).or_default().push(pair as u32);
            }
        }
        let named = self.by_name.get_mut(&name)?;
        std::iter::from_fn(|| Some(named.pop()? as usize)).find(|&pair| self.pairs[pair][1] == OPEN)
    }

    /// Returns whether the edge was of use.
    #[inline]
    fn add(&mut self, at: u32) -> bool {
        let edge = &self.edges[at as usize];
        if edge.frame.is_none() {
            return self.innermost(edge.name).map(|pair| self.pairs[pair][1] = at).is_some();
        }
        self.open.push(self.pairs.len() as u32);
        self.pairs.push([at, OPEN]);
        true
    }
}

/// An end closes the innermost span of its name, or the innermost of all if it has none. A span that never
/// ends lasts as long as the one that it began in, or else until `last`.
///
/// Returns the spans in the order of the file, each with the [`Edge::position`] of its begin or its end.
pub fn pair(
    edges: Vec<Edge>,
    last: u64,
    order: Order,
    unpaired: &mut Unpaired,
) -> (Vec<Span>, Vec<u32>) {
    let (time, mut by_time) =
        (|at: u32| edges[at as usize].time, Vec::from_iter(0..edges.len() as u32));
    if !edges.is_sorted_by_key(|edge| edge.time) {
        by_time.sort_by_cached_key(|&at| time(at));
    }
    let last = by_time.last().map_or(last, |&at| time(at).max(last));
    let mut pairing = Pairing {
        edges: &edges,
        pairs: Vec::new(),
        open: Vec::new(),
        by_name: HashMap::default(),
        indexed: 0,
    };
    let mut early = Vec::new();
    for tied in by_time.chunk_by(|&a, &b| time(a) == time(b)) {
        // An end may be listed before its own begin, if the span takes no time.
        early.extend(tied.iter().copied().filter(|&at| !pairing.add(at)));
        unpaired.ends += early.drain(..).filter(|&at| !pairing.add(at)).count() as u64;
    }
    let (mut ends, mut spans) = (Vec::<u64>::new(), Vec::with_capacity(pairing.pairs.len()));
    for &[begin, end] in &pairing.pairs {
        let Edge { time: start, frame, key, .. } = edges[begin as usize];
        while ends.pop_if(|end| *end <= start).is_some() {}
        unpaired.begins += usize::from(end == OPEN);
        let end = if end == OPEN { ends.last().copied().unwrap_or(last) } else { time(end) };
        ends.push(end);
        spans.push(Span { start, end, node: NodeId(frame.0), key });
    }
    let place = |pair: usize| match (order, pairing.pairs[pair]) {
        (Order::CallersFirst, [begin, _]) => begin,
        (Order::CallersLast, [begin, OPEN]) => !begin,
        (Order::CallersLast, [_, end]) => end,
    };
    let mut listed: Vec<usize> = (0..spans.len()).collect();
    if !listed.is_sorted_by_key(|&pair| place(pair)) {
        listed.sort_by_cached_key(|&pair| u64::from(place(pair)));
        spans = listed.iter().map(|&pair| spans[pair]).collect();
    }
    let position =
        |&pair: &usize| edges.get(place(pair) as usize).map_or(u32::MAX, |it| it.position);
    (spans, listed.iter().map(position).collect())
}

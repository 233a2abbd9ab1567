//! Makes spans of begin and end events.

use crate::profile::{Id, NameId, Span};
use foldhash::HashMap;

pub struct Edge {
    /// For a begin, the span that it starts. For an end, only the time counts.
    pub span: Span,
    pub is_begin: bool,
    /// An end need have none.
    pub name: NameId,
    /// How many complete events of its thread come before it in the file.
    pub position: usize,
}

pub struct Pair {
    pub span: Span,
    /// Where its begin and its end are in the file: as [`Edge::position`], and among the edges.
    pub places: [(usize, usize); 2],
    is_open: bool,
}

/// What did not pair up.
#[derive(Default)]
pub struct Unpaired {
    pub begins: usize,
    pub ends: u64,
}

#[derive(Default)]
struct Pairing {
    pairs: Vec<Pair>,
    /// Positions in `pairs`, the innermost last: of all names, and of each. Some have ended since.
    open: HashMap<NameId, Vec<usize>>,
}

impl Pairing {
    /// Returns whether the edge was of use.
    fn add(&mut self, at: usize, edge: &Edge) -> bool {
        let place = (edge.position, at);
        if edge.is_begin {
            for name in [NameId::NONE, edge.name] {
                self.open.entry(name).or_default().push(self.pairs.len());
            }
            self.pairs.push(Pair {
                span: edge.span,
                places: [place, (usize::MAX, !at)],
                is_open: true,
            });
            return true;
        }
        let open = self.open.entry(edge.name).or_default();
        let Some(at) = std::iter::from_fn(|| open.pop()).find(|&at| self.pairs[at].is_open) else {
            return false;
        };
        let pair = &mut self.pairs[at];
        (pair.span.end, pair.places[1], pair.is_open) = (edge.span.end, place, false);
        true
    }
}

/// An end closes the innermost span of its name, or the innermost of all if it has none. A span that never
/// ends lasts as long as the one that it began in, or else until `last`.
pub fn pair(edges: &[Edge], last: u64, unpaired: &mut Unpaired) -> Vec<Pair> {
    let mut order: Vec<usize> = (0..edges.len()).collect();
    if !edges.is_sorted_by_key(|edge| edge.span.start) {
        order.sort_by_cached_key(|&at| edges[at].span.start);
    }
    let last = order.last().map_or(last, |&at| edges[at].span.start.max(last));
    let mut pairing = Pairing::default();
    for tied in order.chunk_by(|&a, &b| edges[a].span.start == edges[b].span.start) {
        // An end may be listed before its own begin, if the span takes no time.
        let early: Vec<usize> =
            tied.iter().copied().filter(|&at| !pairing.add(at, &edges[at])).collect();
        unpaired.ends +=
            early.into_iter().filter(|&at| !pairing.add(at, &edges[at])).count() as u64;
    }
    let mut ends: Vec<u64> = Vec::new();
    for pair in &mut pairing.pairs {
        while ends.pop_if(|end| *end <= pair.span.start).is_some() {}
        if pair.is_open {
            pair.span.end = ends.last().copied().unwrap_or(last);
            unpaired.begins += 1;
        }
        ends.push(pair.span.end);
    }
    pairing.pairs
}

//! `start-at` takes calls out of their callers, which are then drawn around them:
//!
//! ```text
//! [ a ─────────── ]   ─▶   [ a ][ b ── ][ a ]
//!      [ b ── ]
//! ```

use super::filtered_profile::FilteredProfile;
use crate::profile::{Id, NodeId, Span};

/// Follows one thread's spans, in the order in which they ended.
pub struct Interruptions {
    /// By node: whether its depth starts again from the root.
    is_taken_out: Vec<bool>,
    /// The outermost calls that were taken out of spans that are yet to come.
    taken: Vec<Span>,
}

impl Interruptions {
    /// Nothing if the rules take no call out of its caller.
    pub fn new(filtered: &FilteredProfile) -> Option<Self> {
        let (tree, ruled) = (&filtered.source.tree, &filtered.ruled);
        // By node: the innermost frame of its stack that is shown.
        let (mut innermost, mut is_taken_out) = (vec![NodeId::ROOT], vec![false]);
        for (node, parent, _) in tree.iter() {
            let (own, caller) = (ruled.frame_of(node), innermost[parent.index()]);
            innermost.push(if own.is_none() { caller } else { own });
            is_taken_out.push(!own.is_none() && ruled.stacks.tree.parent(own) != caller);
        }
        is_taken_out.contains(&true).then_some(Self { is_taken_out, taken: Vec::new() })
    }

    pub fn start_thread(&mut self) {
        self.taken.clear();
    }

    /// The stretches of the next span that is shown.
    pub fn stretches(&mut self, span: Span) -> Vec<Span> {
        let first = self.taken.partition_point(|taken| taken.start < span.start);
        let (mut stretches, mut start) = (Vec::new(), span.start);
        for taken in self.taken[first..].iter().filter(|taken| taken.start < taken.end) {
            stretches.extend((start < taken.start).then_some(Span {
                start,
                end: taken.start,
                ..span
            }));
            start = taken.end;
        }
        stretches
            .extend((start < span.end || start == span.start).then_some(Span { start, ..span }));
        if self.is_taken_out[span.node.index()] {
            self.taken.truncate(first);
            self.taken.push(span);
        }
        stretches
    }
}

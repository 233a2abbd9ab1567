//! Finds a call: under the pointer, or by a search.

use super::{Content, Piece, Query, Spot, Timeline, spans};
use crate::error::Result;
use crate::profile::{Id, NodeId, Unit, shorten};
use crate::rustc::keys;
use crate::views::charts::{Layout, Tip};

impl Timeline {
    pub fn lane_of(&self, thread: usize) -> Option<usize> {
        self.lanes.iter().position(|tracks| tracks.iter().any(|track| track.thread == thread))
    }

    /// What is at a time, or failing that within `slack` of it.
    pub fn hit(
        &self,
        lane: usize,
        row: usize,
        time: f64,
        slack: f64,
    ) -> Result<Option<(Spot, Tip)>> {
        let (at, mut best) = (self.tick(time), None);
        let distance =
            |piece: &Piece| piece.start.saturating_sub(at).max(at.saturating_sub(piece.end));
        for slack in [0.0, slack] {
            let query = Query {
                from: self.tick(time - slack),
                to: self.tick(time + slack),
                per_px: 0.0,
                rows: row..row + 1,
            };
            self.pieces(lane, &query, |track, piece| {
                if best.is_none_or(|(_, best)| distance(&piece) < distance(&best)) {
                    best = Some((track.thread, piece));
                }
            });
            if best.is_some() {
                break;
            }
        }
        best.filter(|_| time + slack >= self.clock.1)
            .map(|(thread, piece)| self.describe(thread, piece))
            .transpose()
    }

    fn describe(&self, thread: usize, piece: Piece) -> Result<(Spot, Tip)> {
        let (lens, spot) =
            (&self.lens, Spot::of(&self.lens, thread, piece.node, piece.start, piece.end));
        let node = lens.filtered.frame_of(piece.node);
        let unit = lens.profile.trace().map_or(Unit::nanoseconds(), |trace| trace.unit.clone());
        let facts = [
            ("Key", shorten(&keys::point(&lens.key_text(piece.key)?), 400).into_owned()),
            (
                if lens.profile.trace().is_some() { "Duration" } else { "Sampled for" },
                unit.format_named((piece.end - piece.start) as i64),
            ),
            ("Start", Layout::time_text(spot.from, (spot.to - spot.from) / 100.0, unit.is_time())),
            ("Thread", lens.profile.threads()[thread].title()),
            (
                "Note",
                if spans::is_waiting(lens, piece.node) { "Its own time is waiting." } else { "" }
                    .to_owned(),
            ),
        ];
        Ok((
            spot,
            Tip::new(lens.filtered.stacks.name(node), lens.filtered.stacks.frame(node).kind, facts),
        ))
    }

    /// The first match that starts after `time`, or the last that starts before it.
    pub fn next_match(
        &mut self,
        search: &str,
        time: f64,
        forwards: bool,
    ) -> Result<Option<(Spot, Tip)>> {
        let lens = self.lens.clone();
        self.matches.update(search, &lens.filtered.stacks.frames.names)?;
        let is_match = |node| lens.shown(node).is_some_and(|frame| self.matches.has(frame.name));
        // By node: the outermost match on its stack.
        let mut outermost = vec![NodeId::NONE; lens.source.tree.size()];
        for (node, parent, _) in lens.source.tree.iter() {
            let above = outermost[parent.index()];
            outermost[node.index()] = if above.is_none() && is_match(node) { node } else { above };
        }
        let (scale, mut best) = (lens.timeline_scale(), None::<(usize, Piece)>);
        for track in self.lanes.iter().flatten() {
            let mut consider = |piece: Piece| {
                let is_beyond =
                    if forwards { scale(piece.start) > time } else { scale(piece.start) < time };
                if is_beyond && best.is_none_or(|(_, best)| (piece.start < best.start) == forwards)
                {
                    best = Some((track.thread, piece));
                }
            };
            match &track.content {
                Content::Spans(_) => {
                    spans::matching(&lens, track.thread, &outermost, &mut consider)
                }
                Content::Samples(run) => run.matching(&outermost, &mut consider),
            }
        }
        best.map(|(thread, piece)| self.describe(thread, piece)).transpose()
    }
}

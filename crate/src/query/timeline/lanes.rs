use super::busy::Busy;
use super::packing::{AnyTrack, TrackContent};
use super::piece::{Piece, Region};
use super::{packing, samples, spans};
use crate::error::{Result, fail};
use crate::profile::{Id, NameId, NodeId, Stacks, grouped};
use crate::query::filtered_profile::FilteredProfile;
use serde::{Deserialize, Serialize};
use std::{ops::Range, rc::Rc};

/// What one profile has to show.
#[derive(Serialize, Deserialize)]
pub struct TimelineShape {
    pub from: f64,
    pub to: f64,
    /// The mean number of busy threads, over equal parts of that time.
    pub busy: Vec<f64>,
    /// Each lane's title and depth. The main one comes first.
    pub lanes: Vec<(String, usize)>,
}

/// Times here are those of the timeline: from the start of the profile, or of its build.
pub struct Timeline {
    pub filtered: Rc<FilteredProfile>,
    /// Each lane's tracks, which do not overlap, in order of time.
    lanes: Vec<Vec<AnyTrack>>,
    /// By node of the tree after the rules.
    depths: Vec<u32>,
    busy: Vec<f64>,
    /// The profile's first and last timestamps.
    extent: (u64, u64),
    /// Where the first is on the timeline.
    start: f64,
    ticks_per_unit: f64,
}

impl Timeline {
    pub(crate) fn new(filtered: Rc<FilteredProfile>) -> Result<Self> {
        let Some((unit, start, end)) = filtered.profile.clock() else {
            fail!(Unavailable, "This profile has no times, so it has no timeline.")
        };
        let depths = filtered.ruled.stacks.tree.depths();
        let mut busy = Busy::new((end - start) as f64);
        let tracks = match filtered.event() {
            Some(event) => (samples::tracks(&filtered, event, &depths, start, &mut busy)
                .into_iter())
            .map(|track| track.map(TrackContent::Samples))
            .collect(),
            None => (spans::tracks(&filtered, &depths, start, &mut busy).into_iter())
                .map(|track| track.map(TrackContent::Spans))
                .collect(),
        };
        Ok(Self {
            lanes: packing::pack(&filtered, tracks),
            depths,
            busy: busy.finish(),
            extent: (start, end),
            start: filtered.timeline_scale()(start),
            ticks_per_unit: unit.per_timeline_unit(),
            filtered,
        })
    }

    fn tick(&self, time: f64) -> u64 {
        self.extent.0.saturating_add(((time - self.start) * self.ticks_per_unit) as u64)
    }

    pub fn shape(&self) -> TimelineShape {
        let threads = self.filtered.profile.threads();
        let lane = |tracks: &Vec<AnyTrack>| {
            let first = threads[tracks[0].thread].title();
            let title = match tracks.len() - 1 {
                0 => first,
                more => format!("{first} and {} more", grouped(more)),
            };
            (title, tracks.iter().map(|track| track.depth).max().unwrap_or(0))
        };
        TimelineShape {
            from: self.start,
            to: self.start + (self.extent.1 - self.extent.0) as f64 / self.ticks_per_unit,
            busy: self.busy.clone(),
            lanes: self.lanes.iter().map(lane).collect(),
        }
    }

    pub fn lane_of(&self, thread: usize) -> Option<usize> {
        self.lanes.iter().position(|tracks| tracks.iter().any(|track| track.thread == thread))
    }

    /// Calls `found` with the thread and each piece in some rows of a lane, between two times.
    /// Pieces that are shorter than `narrowest` are merged.
    pub fn pieces(
        &self,
        lane: usize,
        rows: Range<usize>,
        times: Range<f64>,
        narrowest: f64,
        mut found: impl FnMut(usize, Piece),
    ) {
        let (from, to, narrowest) =
            (self.tick(times.start), self.tick(times.end), narrowest * self.ticks_per_unit);
        let region = Region { from, to, narrowest, rows };
        let tracks =
            self.lanes.get(lane).filter(|_| times.end >= self.start).map_or(&[][..], Vec::as_slice);
        let later = &tracks[tracks.partition_point(|track| track.end < from)..];
        for track in later.iter().take_while(|track| track.start <= to) {
            let found = &mut |piece| found(track.thread, piece);
            match &track.content {
                TrackContent::Spans(spans) => {
                    spans.pieces(&self.filtered, track.thread, &region, found)
                }
                TrackContent::Samples(run) => {
                    run.pieces(&self.filtered, &self.depths, &region, found)
                }
            }
        }
    }

    /// The thread and the piece at a time, or failing that within `slack` of it.
    pub fn hit(&self, lane: usize, row: usize, time: f64, slack: f64) -> Option<(usize, Piece)> {
        let at = self.tick(time);
        let distance =
            |piece: &Piece| piece.start.saturating_sub(at).max(at.saturating_sub(piece.end));
        [0.0, slack].into_iter().find_map(|slack| {
            let mut best = None;
            self.pieces(lane, row..row + 1, time - slack..time + slack, 0.0, |thread, piece| {
                if best.is_none_or(|(_, best)| distance(&piece) < distance(&best)) {
                    best = Some((thread, piece));
                }
            });
            best
        })
    }

    /// The first match that starts after `time`, or the last that starts before it.
    pub fn next_match(
        &self,
        is_match: impl Fn(NameId) -> bool,
        time: f64,
        forwards: bool,
    ) -> Option<(usize, Piece)> {
        let filtered = &self.filtered;
        // By node: the outermost match on its stack.
        let Stacks { frames, tree } = &*filtered.ruled.stacks;
        let mut outermost = vec![NodeId::NONE; tree.size()];
        for (node, parent, frame) in tree.iter() {
            let above = outermost[parent.index()];
            let is_first = above.is_none() && is_match(frames[frame].name);
            outermost[node.index()] = if is_first { node } else { above };
        }
        let (scale, mut best) = (filtered.timeline_scale(), None::<(usize, Piece)>);
        for track in self.lanes.iter().flatten() {
            let consider = &mut |piece: Piece| {
                let is_beyond =
                    if forwards { scale(piece.start) > time } else { scale(piece.start) < time };
                if is_beyond && best.is_none_or(|(_, best)| (piece.start < best.start) == forwards)
                {
                    best = Some((track.thread, piece));
                }
            };
            match &track.content {
                TrackContent::Spans(_) => {
                    spans::matching(filtered, track.thread, &outermost, consider)
                }
                TrackContent::Samples(run) => run.matching(&outermost, consider),
            }
        }
        best
    }
}

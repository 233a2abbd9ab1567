//! One file's spans or samples over time. Drawing costs by the pixel, not by the span.

mod samples;
mod spans;

use super::boxes::label;
use super::busy::Busy;
use super::{Boxes, Lane, Layout, Painted, TimelineShape, Tip, Viewport, colour};
use crate::error::{Result, fail};
use crate::profile::*;
use crate::rustc::keys;
use crate::views::file::Lens;
use crate::views::{Outline, search::Matches};
use serde::{Deserialize, Serialize};
use std::{ops::Range, rc::Rc};

/// Where a call is.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Spot {
    pub thread: usize,
    /// Within its lane.
    pub row: usize,
    pub from: f64,
    pub to: f64,
}

impl Spot {
    pub fn of(lens: &Lens, thread: usize, node: NodeId, start: u64, end: u64) -> Self {
        let row = lens
            .source
            .tree
            .ancestry(node)
            .skip(1)
            .filter(|&caller| lens.shown(caller).is_some())
            .count();
        let scale = lens.timeline_scale();
        Self { thread, row, from: scale(start), to: scale(end) }
    }
}

/// A stretch of one row: a span, a run of samples, or several that are too narrow to draw.
#[derive(Clone, Copy)]
struct Piece {
    row: usize,
    start: u64,
    end: u64,
    node: NodeId,
    key: KeyId,
    is_merged: bool,
}

/// The window on one thread, in its timestamps.
struct Query {
    from: u64,
    to: u64,
    per_px: f64,
    rows: Range<usize>,
}

enum Content {
    Spans(spans::Rows),
    Samples(samples::Run),
}

struct Track {
    /// Its position in [`Profile::threads`].
    thread: usize,
    start: u64,
    end: u64,
    depth: usize,
    content: Content,
}

pub struct Timeline {
    pub lens: Rc<Lens>,
    /// Each lane's tracks, which do not overlap, in order of time.
    lanes: Vec<Vec<Track>>,
    /// By node: the shown frames on its stack.
    depths: Vec<u32>,
    busy: Vec<f64>,
    /// The first timestamp, where it is on the timeline, and timestamps per timeline unit.
    clock: (u64, f64, f64),
    matches: Matches,
    /// By frame of the filtered tree, for light and dark.
    colours: Vec<[Option<colour::Colour>; 2]>,
}

impl Timeline {
    pub fn new(lens: Rc<Lens>) -> Result<Self> {
        let Some((unit, start, end)) = lens.profile.clock() else {
            fail!("This profile has no times, so it has no timeline.")
        };
        let mut depths = vec![0u32; lens.source.tree.size()];
        for (node, parent, _) in lens.source.tree.iter() {
            depths[node.index()] = depths[parent.index()] + u32::from(lens.shown(node).is_some());
        }
        let mut busy = Busy::new((end - start) as f64);
        let tracks = match &lens.profile.body {
            Body::Sampled(all) => samples::tracks(
                &lens,
                all.event(lens.filter.event.as_deref())?,
                &depths,
                start,
                &mut busy,
            ),
            _ => spans::tracks(&lens, &depths, start, &mut busy),
        };
        let clock = (start, lens.timeline_scale()(start), unit.per_timeline_unit());
        let colours = vec![[None; 2]; lens.filtered.stacks.frames.all().len()];
        Ok(Self {
            lanes: pack(&lens, tracks),
            lens,
            depths,
            busy: busy.finish(),
            clock,
            matches: Matches::default(),
            colours,
        })
    }

    fn tick(&self, time: f64) -> u64 {
        self.clock.0.saturating_add(((time - self.clock.1) * self.clock.2) as u64)
    }

    pub fn shape(&self, outline: &Outline) -> TimelineShape {
        let threads = self.lens.profile.threads();
        let lane = |tracks: &Vec<Track>| {
            let title = match &tracks[..] {
                [only] => threads[only.thread].title(),
                _ => format!(
                    "{} and {} more",
                    threads[tracks[0].thread].title(),
                    grouped(tracks.len() - 1)
                ),
            };
            (title, tracks.iter().map(|track| track.depth).max().unwrap_or(0))
        };
        let (from, lanes) = (self.clock.1, self.lanes.iter().map(lane).collect());
        TimelineShape {
            outline: outline.clone(),
            from,
            to: from + outline.wall.unwrap_or(0.0),
            busy: self.busy.clone(),
            lanes,
        }
    }

    fn pieces(&self, lane: usize, query: &Query, mut found: impl FnMut(&Track, Piece)) {
        let tracks = self.lanes.get(lane).map_or(&[][..], Vec::as_slice);
        let later = &tracks[tracks.partition_point(|track| track.end < query.from)..];
        for track in later.iter().take_while(|track| track.start <= query.to) {
            match &track.content {
                Content::Spans(rows) => {
                    rows.pieces(&self.lens, track.thread, query, &mut |piece| found(track, piece))
                }
                Content::Samples(run) => {
                    run.pieces(&self.lens, &self.depths, query, &mut |piece| found(track, piece))
                }
            }
        }
    }

    /// Adds the boxes of this file's `lanes`.
    pub fn boxes(&mut self, viewport: &Viewport, lanes: &[Lane]) -> Result<Boxes> {
        let lens = self.lens.clone();
        let Stacks { frames, tree } = &*lens.filtered.stacks;
        self.matches.update(&viewport.search, &frames.names)?;
        let selected = viewport.selected.as_ref().and_then(|name| frames.names.find(name));
        let (scale, mut boxes, mut colours) =
            (lens.timeline_scale(), Boxes::default(), std::mem::take(&mut self.colours));
        for lane in lanes.iter().filter(|_| viewport.to >= self.clock.1) {
            let last =
                (viewport.first_row + viewport.rows).saturating_sub(lane.top + 1).min(lane.rows);
            let rows = viewport.first_row.saturating_sub(lane.top + 1)..last;
            let query = Query {
                from: self.tick(viewport.from),
                to: self.tick(viewport.to),
                per_px: viewport.per_px() * self.clock.2,
                rows,
            };
            self.pieces(lane.lane, &query, |_, piece| {
                let id = tree.label(lens.filtered.frame_of(piece.node));
                let (frame, name) = (&frames[id], frames.name(id));
                let mut flags = Painted::flags(
                    &self.matches.by_name,
                    frame.name.index(),
                    Some(frame.name) == selected && !piece.is_merged,
                );
                let named = || {
                    colour::of_name(name, &frames.names[frame.module], frame.kind, viewport.dark)
                };
                let mut colour =
                    *colours[id.index()][usize::from(viewport.dark)].get_or_insert_with(named);
                if spans::is_waiting(&lens, piece.node) {
                    (colour, flags) = (colour::neutral(viewport.dark), flags | Painted::WAITING);
                }
                flags |= u8::from(piece.is_merged) * Painted::MERGED;
                let (left_px, right_px) =
                    (viewport.x_px(scale(piece.start)), viewport.x_px(scale(piece.end)));
                let painted = Painted {
                    left_px,
                    right_px: right_px.max(left_px + 1.0),
                    row: lane.top + 1 + piece.row,
                    colour,
                    flags,
                };
                boxes.add(viewport, painted, |room| {
                    if piece.is_merged { String::new() } else { label(name, frame.kind, "", room) }
                });
            });
        }
        self.colours = colours;
        Ok(boxes)
    }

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
        let is_match = |node| {
            lens.shown(node)
                .is_some_and(|frame| self.matches.by_name.get(frame.name.index()) == Some(&true))
        };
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

/// rustc starts a thread for each piece of LLVM work. Threads with no name share lanes, and a
/// profile with many threads shares them all.
fn pack(lens: &Lens, mut tracks: Vec<Track>) -> Vec<Vec<Track>> {
    let threads = lens.profile.threads();
    tracks.retain(|track| track.depth > 0);
    tracks.sort_by_key(|track| track.start);
    let shares = |track: &Track| {
        tracks.len() > 24
            || lens.profile.format == Format::SelfProfile && threads[track.thread].name.is_empty()
    };
    let sharing: Vec<bool> = tracks.iter().map(shares).collect();
    let mut lanes: Vec<Vec<Track>> = Vec::new();
    let mut free = std::collections::BinaryHeap::new();
    for (track, shares) in tracks.into_iter().zip(sharing) {
        let is_free = free.peek().is_some_and(|&std::cmp::Reverse((end, _))| end < track.start);
        let lane = if shares && is_free { free.pop().map(|it| it.0.1) } else { None }
            .unwrap_or(lanes.len());
        if shares {
            free.push(std::cmp::Reverse((track.end, lane)));
        }
        lanes.resize_with(lanes.len().max(lane + 1), Vec::new);
        lanes[lane].push(track);
    }
    // Among a build's or a server's hundreds of sampled threads, most hardly run.
    let samples = |track: &Track| match &track.content {
        Content::Samples(run) => run.count(),
        Content::Spans(_) => 0,
    };
    if lens.profile.trace().is_none() {
        lanes.sort_by_cached_key(|lane| std::cmp::Reverse(lane.iter().map(samples).sum::<usize>()));
        return lanes;
    }
    // rustc's first thread only starts the one that compiles.
    let length = |lane: &Vec<Track>| {
        lane.iter()
            .map(|track| (track.end - track.start).saturating_mul(track.depth.min(4) as u64))
            .max()
    };
    if let Some(main) = (0..lanes.len()).rev().max_by_key(|&lane| length(&lanes[lane])) {
        lanes[..=main].rotate_right(1);
    }
    lanes
}

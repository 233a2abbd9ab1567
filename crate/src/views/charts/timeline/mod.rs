//! One file's spans or samples over time. Drawing costs by the pixel, not by the span.

mod finding;
mod packing;
mod samples;
mod spans;

use super::boxes::label;
use super::busy::Busy;
use super::{Boxes, Lane, Painted, TimelineShape, Viewport, colour};
use crate::error::{Result, fail};
use crate::profile::*;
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
            lanes: packing::pack(&lens, tracks),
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
        let is_function = lens.filter.has_function_names(lens.profile.format);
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
                    self.matches.dims(frame.name),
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
                    if piece.is_merged {
                        String::new()
                    } else {
                        label(name, is_function, frame.kind, "", room)
                    }
                });
            });
        }
        self.colours = colours;
        Ok(boxes)
    }
}

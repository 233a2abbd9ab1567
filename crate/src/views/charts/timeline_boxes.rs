//! How one profile's timeline looks, and what is said about its boxes.

use super::boxes::{Boxes, LEAST_WIDTH_PX, Painted, Tip, Viewport};
use super::colour;
use super::colour::Colour;
use super::label::label;
use super::timeline_layout::{Lane, Layout};
use crate::compilers::Phase;
use crate::error::Result;
use crate::profile::{Id, Stacks, Unit, shorten};
use crate::query::{CallPosition, Piece, Timeline};
use crate::views::search::Matches;

/// A line has callees painted over their callers to this depth, since the outermost spans hold several phases.
const LINE_DEPTH: usize = 2;

pub struct TimelineChart {
    pub timeline: Timeline,
    matches: Matches,
    /// By frame after the rules, for light and dark.
    colours: Vec<[Option<Colour>; 2]>,
    /// By node after the rules, if the compiler has phases.
    phases: Vec<Phase>,
}

impl TimelineChart {
    pub fn new(timeline: Timeline) -> Self {
        let colours = vec![[None; 2]; timeline.filtered.ruled.stacks.frames.all().len()];
        let phases = timeline.filtered.shown_phases();
        Self { timeline, matches: Matches::default(), colours, phases }
    }

    /// The boxes of this profile's `lanes`.
    pub fn boxes(&mut self, viewport: &Viewport, lanes: &[Lane]) -> Result<Boxes> {
        let Self { timeline, matches, colours, phases } = self;
        let phase_colours: Vec<Colour> =
            Phase::ALL.iter().map(|&phase| colour::of_phase(Some(phase), viewport.dark)).collect();
        let filtered = &timeline.filtered;
        let Stacks { frames, tree } = &*filtered.ruled.stacks;
        matches.update(&viewport.search, &frames.names)?;
        let selected = viewport.selected.as_ref().and_then(|name| frames.names.find(name));
        let (scale, mut boxes) = (filtered.timeline_scale(), Boxes::default());
        let is_function = filtered.filter.has_function_names(filtered.compiler().traits());
        for lane in lanes {
            let row_at = |row: usize| (row as f64 - lane.spans_top) / lane.row_height;
            let end = row_at(viewport.first_row + viewport.rows).ceil() as usize;
            let rows = row_at(viewport.first_row) as usize..end.min(lane.rows);
            let rows = if lane.is_line { 0..LINE_DEPTH } else { rows };
            let narrowest = LEAST_WIDTH_PX * viewport.per_px();
            timeline.pieces(lane.lane, rows, viewport.from..viewport.to, narrowest, |_, piece| {
                if lane.is_line && piece.row > 0 && piece.is_merged {
                    return;
                }
                let id = tree.label(piece.node);
                let (frame, name) = (&frames[id], frames.name(id));
                let is_selected = Some(frame.name) == selected && !piece.is_merged;
                let mut flags = Painted::flags(matches.dims(frame.name), is_selected);
                let named = || {
                    colour::of_name(name, &frames.names[frame.module], frame.kind, viewport.dark)
                };
                let mut colour = match phases.get(piece.node.index()) {
                    Some(&phase) => phase_colours[phase as usize],
                    None => {
                        *colours[id.index()][usize::from(viewport.dark)].get_or_insert_with(named)
                    }
                };
                if piece.is_waiting {
                    (colour, flags) = (colour::neutral(viewport.dark), flags | Painted::HATCHED);
                }
                flags |= u8::from(piece.is_merged) * Painted::MERGED;
                let left_px = viewport.x_px(scale(piece.start));
                let right_px = viewport.x_px(scale(piece.end)).max(left_px + 1.0);
                let row = if lane.is_line { 0.0 } else { piece.row as f64 };
                let (top, height) = (lane.spans_top + row, lane.row_height);
                let painted = Painted { left_px, right_px, top, height, colour, flags };
                boxes.add(viewport, painted, |room| match piece.is_merged || lane.is_line {
                    true => String::new(),
                    false => label(name, is_function, frame.kind, "", room),
                });
            });
        }
        Ok(boxes)
    }

    /// What is at a time, or failing that within `slack` of it.
    pub fn hit(
        &self,
        lane: usize,
        row: usize,
        time: f64,
        slack: f64,
    ) -> Result<Option<(CallPosition, Tip)>> {
        self.timeline.hit(lane, row, time, slack).map(|found| self.describe(found)).transpose()
    }

    /// The first match that starts after `time`, or the last that starts before it.
    pub fn next_match(
        &mut self,
        search: &str,
        time: f64,
        forwards: bool,
    ) -> Result<Option<(CallPosition, Tip)>> {
        self.matches.update(search, &self.timeline.filtered.ruled.stacks.frames.names)?;
        let found = self.timeline.next_match(|name| self.matches.has(name), time, forwards);
        found.map(|found| self.describe(found)).transpose()
    }

    fn describe(&self, (thread, piece): (usize, Piece)) -> Result<(CallPosition, Tip)> {
        let filtered = &self.timeline.filtered;
        let position = CallPosition::of(filtered, thread, piece.node, piece.start, piece.end);
        let trace = filtered.profile.trace();
        let unit = trace.map_or(Unit::nanoseconds(), |trace| trace.unit.clone());
        let key = filtered.spelled_key(piece.key, false)?;
        let step = (position.to - position.from) / 100.0;
        let facts = [
            ("Key", shorten(&key, 400).into_owned()),
            (
                if trace.is_some() { "Duration" } else { "Sampled for" },
                unit.format_named((piece.end - piece.start) as i64),
            ),
            ("Start", Layout::time_text(position.from, step, unit.is_time())),
            ("Phase", self.phases.get(piece.node.index()).map_or("", |it| it.title()).to_owned()),
            ("Thread", filtered.profile.threads()[thread].title()),
            ("Note", if piece.is_waiting { "Its own time is waiting." } else { "" }.to_owned()),
        ];
        let (stacks, node) = (&filtered.ruled.stacks, piece.node);
        Ok((position, Tip::new(stacks.name(node), stacks.frame(node).kind, facts)))
    }
}

//! Stacks the lanes of one or many files on one clock.

use super::boxes::ROW_PX;
use crate::inputs::Sides;
use crate::profile::Unit;
use crate::query::{BINS, Busy, TimelineShape};
use crate::sort::SharedSort;
use serde::{Deserialize, Serialize};

/// A thinner line could not be pointed at.
const THINNEST_LINE_PX: f64 = 3.0;
const TITLE_PX: f64 = 13.0;

/// Heights are in rows.
#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Lane {
    pub file: usize,
    /// Its position among its file's lanes.
    pub lane: usize,
    pub title: String,
    /// It is one thin row, with its title beside its spans and not above them.
    pub is_line: bool,
    /// Lines can be too thin for each to have a title. The longest get theirs first.
    pub has_title: bool,
    pub top: f64,
    pub spans_top: f64,
    pub row_height: f64,
    /// How many rows of spans are shown, and how many there are.
    pub rows: usize,
    pub depth: usize,
    /// When its file starts and ends.
    pub from: f64,
    pub to: f64,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Layout {
    pub lanes: Vec<Lane>,
    pub rows: f64,
    pub duration: f64,
    pub is_timed: bool,
    /// The mean number of busy threads, over equal parts of the duration.
    pub busy: Vec<f64>,
    pub most_busy: f64,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Tick {
    pub at: f64,
    pub text: String,
}

/// The lanes of all files, in order of their start. In a build, a crate has its main thread's until
/// it is expanded.
fn lanes(sides: &Sides, shapes: &[TimelineShape], expanded: &[String]) -> Vec<Lane> {
    let mut files: Vec<(usize, String)> =
        sides.change.titles().take(shapes.len()).enumerate().collect();
    files.order_by(|(file, _)| shapes[*file].from as u64);
    let mut lanes = Vec::new();
    for (file, file_title) in files {
        let TimelineShape { from, to, lanes: threads, .. } = &shapes[file];
        let is_whole = shapes.len() == 1 || expanded.contains(&file_title);
        for (lane, (title, depth)) in threads.iter().enumerate().filter(|it| is_whole || it.0 == 0)
        {
            let title = match (shapes.len(), lane) {
                (1, _) => title.clone(),
                (_, 0) => file_title.clone(),
                _ => format!("{file_title}: {title}"),
            };
            let (is_line, from, to, depth) = (!is_whole, *from, *to, *depth);
            lanes.push(Lane { file, lane, title, is_line, depth, from, to, ..Lane::default() });
        }
    }
    lanes
}

/// Gives the lanes their heights and places. Returns the height of all.
fn stack(lanes: &mut [Lane], files: usize, screen_rows: usize, expanded: &[String]) -> f64 {
    let has_lines = 2 * files > screen_rows;
    let line_px =
        (screen_rows as f64 * ROW_PX / files as f64).floor().clamp(THINNEST_LINE_PX, ROW_PX);
    let height = |most: usize| lanes.iter().map(|lane| 1 + lane.depth.min(most)).sum::<usize>();
    let least = if files == 1 { 5 } else { 1 };
    let fitting = (least..screen_rows).take_while(|&most| height(most) <= screen_rows);
    let (most, mut top) = (fitting.last().unwrap_or(least), 0.0);
    for lane in lanes {
        lane.is_line &= has_lines;
        (lane.top, lane.has_title) = (top, !lane.is_line);
        (lane.spans_top, lane.row_height, lane.rows) = match lane.is_line {
            true => (top, line_px / ROW_PX, 1),
            false if expanded.contains(&lane.title) => (top + 1.0, 1.0, lane.depth),
            false => (top + 1.0, 1.0, lane.depth.min(most)),
        };
        top = lane.spans_top + lane.rows as f64 * lane.row_height;
    }
    top
}

fn choose_titled_lines(lanes: &mut [Lane]) {
    let mut longest: Vec<usize> = (0..lanes.len()).filter(|&at| lanes[at].is_line).collect();
    longest.order_by(|&at| !((lanes[at].to - lanes[at].from) as u64));
    for at in longest {
        let reach = (TITLE_PX / (lanes[at].row_height * ROW_PX)).ceil() as usize - 1;
        let near = &lanes[at.saturating_sub(reach)..lanes.len().min(at + reach + 1)];
        lanes[at].has_title = !near.iter().any(|lane| lane.is_line && lane.has_title);
    }
}

impl Layout {
    /// `shapes` are those of the change's members. Lanes are cut to share `screen_rows`, but for those whose titles are `expanded`.
    pub fn new(
        sides: &Sides,
        shapes: &[TimelineShape],
        screen_rows: usize,
        expanded: &[String],
    ) -> Self {
        let duration = shapes.iter().map(|shape| shape.to).fold(1.0, f64::max);
        let mut busy = Busy::new(duration);
        for shape in shapes {
            let edge = |bin: usize| shape.from + (shape.to - shape.from) * bin as f64 / BINS as f64;
            shape
                .busy
                .iter()
                .enumerate()
                .for_each(|(bin, &threads)| busy.add(edge(bin), edge(bin + 1), threads));
        }
        let mut lanes = lanes(sides, shapes, expanded);
        let rows = stack(&mut lanes, shapes.len(), screen_rows, expanded);
        choose_titled_lines(&mut lanes);
        let busy = busy.finish();
        let is_timed = sides.change.is_timed;
        Self {
            lanes,
            rows,
            duration,
            is_timed,
            most_busy: busy.iter().copied().fold(0.0, f64::max),
            busy,
        }
    }

    /// A time, with the digits that it takes to tell times `step` apart.
    pub fn time_text(at: f64, step: f64, is_timed: bool) -> String {
        if !is_timed {
            return Unit::count("ticks").format(at.round() as i64);
        }
        let (scale, unit) = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")]
            .into_iter()
            .find(|(scale, _)| at >= *scale)
            .unwrap_or((1.0, "ns"));
        let digits = ((scale / step.max(1.0)).log10() - 1e-9).ceil().max(0.0) as usize;
        if at == 0.0 { "0".to_owned() } else { format!("{:.digits$} {unit}", at / scale) }
    }

    /// Round times for an axis.
    pub fn ticks(from: f64, to: f64, width_px: f64, is_timed: bool) -> Vec<Tick> {
        let least = ((to - from) * 110.0 / width_px.max(110.0)).max(1.0);
        let power = 10f64.powf(least.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .map(|factor| factor * power)
            .into_iter()
            .find(|&step| step >= least)
            .unwrap_or(10.0 * power);
        let times = ((from / step).ceil() as i64..)
            .map(|index| index as f64 * step)
            .take_while(|&at| at <= to);
        times.take(200).map(|at| Tick { at, text: Self::time_text(at, step, is_timed) }).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hundred_crates_fit_one_screen_and_their_titles_do_not_collide() {
        let lane =
            |at: usize| Lane { is_line: true, depth: 9, to: (at % 50) as f64, ..Lane::default() };
        let mut lanes: Vec<Lane> = (0..100).map(lane).collect();
        assert!(stack(&mut lanes, 100, 20, &[]) <= 20.0);
        choose_titled_lines(&mut lanes);
        let titled: Vec<&Lane> = lanes.iter().filter(|lane| lane.has_title).collect();
        assert!(titled.windows(2).all(|pair| (pair[1].top - pair[0].top) * ROW_PX >= TITLE_PX));
        assert!(lanes[49].has_title && lanes[99].has_title);
    }
}

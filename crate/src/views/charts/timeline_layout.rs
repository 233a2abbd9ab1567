//! Stacks the lanes of one or many files on one clock.

use crate::inputs::Sides;
use crate::profile::Unit;
use crate::query::{BINS, Busy, TimelineShape};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Lane {
    pub file: usize,
    /// Its position among its file's lanes.
    pub lane: usize,
    pub title: String,
    /// The row of its title. Its spans are in the `rows` below that.
    pub top: usize,
    pub rows: usize,
    pub depth: usize,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Layout {
    pub lanes: Vec<Lane>,
    pub rows: usize,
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
        let titles: Vec<&String> = sides.change.titles().collect();
        let mut files: Vec<usize> = (0..shapes.len()).collect();
        files.sort_by(|&a, &b| shapes[a].from.total_cmp(&shapes[b].from));
        let mut lanes = Vec::new();
        for file in files {
            // In a build, a crate shows its main thread until it is expanded.
            let is_whole = shapes.len() == 1 || expanded.contains(titles[file]);
            for (lane, (title, depth)) in
                shapes[file].lanes.iter().enumerate().take(if is_whole { usize::MAX } else { 1 })
            {
                let title = match (shapes.len(), lane) {
                    (1, _) => title.clone(),
                    (_, 0) => titles[file].clone(),
                    _ => format!("{}: {title}", titles[file]),
                };
                lanes.push(Lane { file, lane, title, top: 0, rows: 0, depth: *depth });
            }
        }
        let height =
            |most: usize| lanes.iter().map(|lane: &Lane| 1 + lane.depth.min(most)).sum::<usize>();
        let least = if shapes.len() == 1 { 5 } else { 1 };
        let most = (least..screen_rows)
            .take_while(|&most| height(most) <= screen_rows)
            .last()
            .unwrap_or(least);
        let mut rows = 0;
        for lane in &mut lanes {
            (lane.top, lane.rows) = (
                rows,
                if expanded.contains(&lane.title) { lane.depth } else { lane.depth.min(most) },
            );
            rows += 1 + lane.rows;
        }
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

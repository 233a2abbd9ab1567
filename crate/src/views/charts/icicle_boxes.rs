//! How the icicle's bars look, and what is said about them.

use super::boxes::{Boxes, LEAST_WIDTH_PX, Painted, Tip, Viewport};
use super::chart_stacks::Pair;
use super::colour::{self, Colour};
use super::icicle::{ChartKind, Icicle};
use super::label::label;
use crate::compilers::Phase;
use crate::error::Result;
use crate::inputs::Grouping;
use crate::profile::{FrameKind, Id};
use crate::views::tables::{Cell, percent_change, share};
use serde::Serialize;

/// A change that may be chance gets only a hint of its colour.
const NOISE_STRENGTH: f64 = 0.04;

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct BarInfo {
    pub bar: usize,
    /// From the chart's first bar, which is not in it.
    pub path: Vec<String>,
    pub from: f64,
    pub to: f64,
    pub row: usize,
    pub tip: Tip,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Swatch {
    pub title: &'static str,
    /// As CSS has it.
    pub colour: String,
    /// Those of [`Painted`].
    pub flags: u8,
}

/// What a chart's colours and widths mean.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Legend {
    pub swatches: Vec<Swatch>,
    pub note: &'static str,
}

impl Icicle {
    /// Calls `paint` with each box in the viewport and its bar, unless it stands for several.
    pub fn layout(
        &mut self,
        viewport: &Viewport,
        by_self: bool,
        mut paint: impl FnMut(&Self, Painted, Option<usize>),
    ) -> Result<()> {
        self.set_search(&viewport.search)?;
        let selected = viewport.selected.as_ref().and_then(|name| self.report().names.find(name));
        let rows = viewport.first_row..viewport.first_row.saturating_add(viewport.rows);
        let deepest = self.row(rows.start).max(self.row(rows.end.saturating_sub(1)));
        let mut pending = Vec::from_iter((self.rows > 0).then_some(0));
        while let Some(index) = pending.pop() {
            let (bar, (from, to)) = (&self.bars[index], self.extent(index));
            let (depth, row) = (bar.depth, self.row(bar.depth));
            let painted = |from, to, row: usize, colour, flags| {
                let (left_px, right_px) = (viewport.x_px(from), viewport.x_px(to));
                Painted { left_px, right_px, top: row as f64, height: 1.0, colour, flags }
            };
            if rows.contains(&row) {
                let is_dimmed = index > 0 && self.matches.dims(bar.name);
                let flags =
                    Painted::flags(is_dimmed, Some(bar.name) == selected) | self.one_sided(index).1;
                let colour = self.colour(index, by_self, viewport.dark);
                paint(self, painted(from, to, row, colour, flags), Some(index));
            }
            if depth >= deepest {
                continue;
            }
            let (children, row) = (self.children(index), self.row(depth + 1));
            for child in self.first_after(children.clone(), viewport.from)..children.end {
                let (from, to) = self.extent(child);
                if from >= viewport.to {
                    break;
                }
                if to - from >= LEAST_WIDTH_PX * viewport.per_px() {
                    pending.push(child);
                    continue;
                }
                // The heaviest come first, so all that follow are narrow too.
                let to = self.extent(children.end - 1).1;
                if rows.contains(&row) && to - from >= 0.5 * viewport.per_px() {
                    let narrow = &self.bars[child..children.end];
                    let is_dimmed = narrow.iter().all(|bar| self.matches.dims(bar.name));
                    let flags = Painted::MERGED | Painted::flags(is_dimmed, false);
                    paint(
                        self,
                        painted(from, to, row, colour::neutral(viewport.dark), flags),
                        None,
                    );
                }
                break;
            }
        }
        Ok(())
    }

    /// How many rows have a box of at least a hundredth of the whole width.
    pub fn rows_with_wide_boxes(&mut self) -> usize {
        let (mut level, mut rows) = (Vec::from_iter((self.rows > 0).then_some(0)), 0);
        let least = self.bars[0].width / 100;
        while !level.is_empty() {
            let children: Vec<usize> = level.iter().flat_map(|&bar| self.children(bar)).collect();
            level = children.into_iter().filter(|&bar| self.bars[bar].width > least).collect();
            rows += 1;
        }
        rows
    }

    pub fn boxes(&mut self, viewport: &Viewport, by_self: bool) -> Result<Boxes> {
        let mut boxes = Boxes::default();
        self.layout(viewport, by_self, |icicle, painted, bar| {
            boxes.add(viewport, painted, |room| {
                bar.map_or(String::new(), |bar| icicle.label(bar, by_self, room))
            });
        })?;
        Ok(boxes)
    }

    fn compared(&self, bar: usize, by_self: bool) -> Pair {
        if by_self { self.bars[bar].self_weight } else { self.bars[bar].total }
    }

    /// The word and the pattern for a bar that only one side of a diff has.
    fn one_sided(&self, bar: usize) -> (&'static str, u8) {
        match self.bars[bar].total {
            _ if self.report().base.is_none() => ("", 0),
            [0, (1..)] => ("new ", Painted::DOTTED),
            [(1..), 0] => ("gone ", Painted::HATCHED),
            _ => ("", 0),
        }
    }

    fn phase(&self, bar: usize) -> Option<Phase> {
        match self.report().query.grouping {
            Grouping::Phase => Phase::with_title_or_cause(self.name(bar)),
            _ => {
                self.bars[bar].traits.phase.filter(|_| self.bars[bar].traits.kind != FrameKind::Gap)
            }
        }
    }

    fn colour(&self, index: usize, by_self: bool, dark: bool) -> Colour {
        let (bar, report, [base, change]) =
            (&self.bars[index], self.report(), self.compared(index, by_self));
        if report.base.is_some() {
            let strength =
                if report.is_sampling_noise([base, change]) { NOISE_STRENGTH } else { 1.0 };
            let growth = (change as f64 - base as f64) / bar.width.max(1) as f64;
            return colour::of_change(strength * growth, dark);
        }
        match self.phase(index) {
            _ if bar.name.is_none() => colour::neutral(dark),
            None if report.query.grouping != Grouping::Phase => {
                let module =
                    if report.traits().has_modules { &report.row(bar.name).place } else { "" };
                colour::of_name(self.name(index), module, bar.traits.kind, dark)
            }
            phase => colour::of_phase(phase, dark),
        }
    }

    pub fn legend(&self, dark: bool) -> Legend {
        let swatch = |title, colour: Colour, flags| Swatch { title, colour: colour.css(), flags };
        if self.report().base.is_some() {
            let changes = [
                ("more", 0.5, 0),
                ("less", -0.5, 0),
                ("new", 1.0, Painted::DOTTED),
                ("gone", -1.0, Painted::HATCHED),
            ];
            let swatches = changes.map(|(title, change, flags)| {
                swatch(title, colour::of_change(change, dark), flags)
            });
            return Legend { swatches: swatches.into(), note: "As wide as the larger side" };
        }
        // A phase is listed if it has a wide box, or many narrow ones.
        let (mut sums, mut widest) = ([0; Phase::ALL.len()], [0; Phase::ALL.len()]);
        for (node, traits) in self.stacks.nodes().zip(&self.report().stacks.traits) {
            if let Some(at) = traits.phase.map(|phase| phase as usize) {
                sums[at] += self.stacks.self_weights(node)[1];
                widest[at] = self.stacks.totals(node)[1].max(widest[at]);
            }
        }
        let is_listed = |phase: &Phase| {
            let weight = sums[*phase as usize].max(widest[*phase as usize]);
            share(weight, self.report().change.sums.total) >= 3.0
        };
        let phase_swatch = |phase: Phase| {
            let colour = colour::of_phase(Some(phase), dark);
            let is_grey = colour == colour::neutral(dark);
            swatch(if is_grey { "Waiting or other" } else { phase.title() }, colour, 0)
        };
        let mut swatches: Vec<Swatch> =
            Phase::ALL.iter().copied().filter(is_listed).map(phase_swatch).collect();
        swatches.dedup_by_key(|swatch| swatch.title);
        let is_by_name = swatches.is_empty() && self.report().query.grouping != Grouping::Phase;
        let note = if is_by_name { "Coloured by crate, namespace or library" } else { "" };
        Legend { swatches, note }
    }

    pub fn label(&self, bar: usize, by_self: bool, room: usize) -> String {
        let ([base, change], report) = (self.compared(bar, by_self), self.report());
        let (name, unit) = (self.name(bar), &report.unit);
        let amount = match report.base {
            Some(_) if base == change => String::new(),
            Some(_) => Cell::Weight(change.saturating_sub(base)).text(unit, true),
            None if name.len() + 14 < room => unit.format(self.bars[bar].total[1]),
            None => String::new(),
        };
        let suffix = format!("{}{amount}", self.one_sided(bar).0);
        label(
            name,
            report.has_function_names(),
            self.bars[bar].traits.kind,
            suffix.trim_end(),
            room,
        )
    }

    pub(super) fn amount(&self, [base, change]: Pair) -> String {
        let unit = &self.report().unit;
        if self.report().base.is_none() {
            return format!(
                "{} ({:.2}% of the total)",
                unit.format_named(change),
                share(change, self.report().change.sums.total)
            );
        }
        let percent = match (base, change) {
            (0, 0) => return "0".to_owned(),
            (0, _) => Cell::New,
            (_, 0) => Cell::Gone,
            _ => percent_change(base, change),
        };
        let difference = Cell::Weight(change.saturating_sub(base)).text(unit, true);
        let is_noise = base != change && self.report().is_sampling_noise([base, change]);
        let noise = if is_noise { ", within the noise" } else { "" };
        format!(
            "{} → {} ({difference}, {}{noise})",
            unit.format(base),
            unit.format_named(change),
            percent.text(unit, true)
        )
    }

    pub fn tip(&self, index: usize) -> Tip {
        let (bar, report, name) = (&self.bars[index], self.report(), self.name(index));
        let is_frame = !bar.name.is_none();
        let total_title = match self.kind {
            ChartKind::Inverted if is_frame => "Self, by this path",
            ChartKind::Callers(_) if index > 0 => "By this path",
            _ => "Total",
        };
        let has_self = is_frame && total_title == "Total";
        // Elsewhere a bar stands for calls in several phases.
        let phase =
            bar.traits.phase.and(self.phase(index)).filter(|_| self.kind == ChartKind::Upright);
        let facts = [
            (total_title, self.amount(bar.total)),
            ("Self", if has_self { self.amount(bar.self_weight) } else { String::new() }),
            ("In", if is_frame { report.row(bar.name).place.clone() } else { String::new() }),
            ("Phase", phase.map_or("", Phase::title).to_owned()),
            ("About", report.compiler().describe(name).to_owned()),
        ];
        Tip::new(name, bar.traits.kind, facts)
    }

    pub fn info(&self, bar: usize) -> BarInfo {
        let ancestry = std::iter::successors(Some(bar), |&bar| Some(self.bars[bar].parent))
            .take_while(|&bar| bar != 0);
        let mut path: Vec<String> = ancestry.map(|bar| self.name(bar).to_owned()).collect();
        path.reverse();
        let (from, to) = if bar == 0 { (0.0, 1.0) } else { self.extent(bar) };
        BarInfo { bar, row: self.row(path.len()), path, from, to, tip: self.tip(bar) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        export::svg::whole_chart,
        report::Report,
        testing::*,
        views::charts::{ChartStacks, Step},
    };
    use std::rc::Rc;

    /// Each box as `row name left-right`, on 100 pixels.
    fn boxes(report: Report, kind: ChartKind, viewport: Viewport) -> Vec<String> {
        let mut found = Vec::new();
        let mut describe = |icicle: &Icicle, painted: Painted, bar: Option<usize>| {
            let name = bar.map_or("(merged)".to_owned(), |bar| icicle.tip(bar).name);
            found.push(format!(
                "{} {name} {:.0}-{:.0}",
                painted.top, painted.left_px, painted.right_px
            ));
        };
        Icicle::new(ChartStacks::new(Rc::new(report)), kind)
            .layout(&viewport, false, &mut describe)
            .unwrap();
        found.sort();
        found
    }

    const STACKS: &str = "main;a;x 20\nmain;b;x 30\nmain;b 47\nmain;c 1\nmain;d 1\nmain;e 1\n";

    fn plain() -> Report {
        report(&mut load(STACKS), &with_stacks(""))
    }

    #[test]
    fn heaviest_first_and_narrow_boxes_merge() {
        let expected = [
            "0 all 0-100",
            "1 main 0-100",
            "2 (merged) 97-100",
            "2 a 77-97",
            "2 b 0-77",
            "3 x 0-30",
            "3 x 77-97",
        ];
        assert_eq!(boxes(plain(), ChartKind::Upright, whole_chart(100.0)), expected);
        let zoomed = Viewport { from: 0.98, first_row: 2, rows: 1, ..whole_chart(100.0) };
        assert_eq!(boxes(plain(), ChartKind::Upright, zoomed), ["2 d 0-50", "2 e 50-100"]);
    }

    #[test]
    fn inverted_has_the_callers_below_the_leaves() {
        let expected = [
            "0 all 0-100",
            "1 (merged) 97-100",
            "1 b 50-97",
            "1 x 0-50",
            "2 a 30-50",
            "2 b 0-30",
            "2 main 50-97",
            "3 main 0-30",
            "3 main 30-50",
        ];
        assert_eq!(boxes(plain(), ChartKind::Inverted, whole_chart(100.0)), expected);
    }

    #[test]
    fn a_diff_keeps_what_vanished() {
        let report = diff(["gone 25\nkept 10\n", "kept 60\nnew 15\n"].map(load), &with_stacks(""));
        assert_eq!(
            boxes(report, ChartKind::Upright, whole_chart(100.0)),
            ["0 all 0-100", "1 gone 60-85", "1 kept 0-60", "1 new 85-100"]
        );
    }

    #[test]
    fn hits_and_steps() {
        let mut icicle = Icicle::of(Rc::new(plain()), false);
        let bar = icicle.hit(0.8, 3).unwrap();
        assert_eq!(icicle.info(bar).path, ["main", "a", "x"]);
        assert_eq!(icicle.hit(0.5, 3), None);
        let bar = [Step::Up, Step::Left, Step::Down]
            .into_iter()
            .fold(bar, |bar, step| icicle.step(bar, step));
        assert_eq!(icicle.info(bar).path, ["main", "b", "x"]);
    }

    #[test]
    fn a_sandwich_merges_all_calls_of_a_name_and_counts_a_recursion_once() {
        let stacks = "main;a;f;x 20\nmain;b;f;x;y 30\nmain;b;f;f;x 40\nmain;b;f 10\nmain;x 99\n";
        let half =
            |kind| boxes(report(&mut load(stacks), &with_stacks("")), kind, whole_chart(100.0));
        assert_eq!(
            half(ChartKind::Callers("f".into())),
            ["0 main 0-80", "0 main 80-100", "1 a 80-100", "1 b 0-80", "2 f 0-100"]
        );
        assert_eq!(
            half(ChartKind::Callees("f".into())),
            ["0 f 0-100", "1 f 50-90", "1 x 0-50", "2 x 50-90", "2 y 0-30"]
        );
        assert_eq!(half(ChartKind::Callers("absent".into())), [""; 0]);
    }

    #[test]
    fn new_and_gone_bars_have_a_pattern_and_a_word() {
        let report = diff(["old 25\nkept 10\n", "kept 60\nyoung 15\n"].map(load), &with_stacks(""));
        let mut found = Vec::new();
        let describe = |icicle: &Icicle, painted: Painted, bar: Option<usize>| {
            found.push((icicle.label(bar.unwrap(), false, 40), painted.flags));
        };
        Icicle::of(Rc::new(report), false).layout(&whole_chart(100.0), false, describe).unwrap();
        found.sort();
        let expected = [
            ("kept  +50", 0),
            ("old  gone -25", Painted::HATCHED),
            ("young  new +15", Painted::DOTTED),
        ];
        assert_eq!(found[1..], expected.map(|(label, flags)| (label.to_owned(), flags)));
    }
}

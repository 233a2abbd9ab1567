//! How the icicle's bars look, and what is said about them.

use super::boxes::{Boxes, LEAST_WIDTH_PX, Painted, Tip, Viewport, label};
use super::colour;
use super::icicle::{Icicle, Pair, scaled};
use crate::error::Result;
use crate::views::tables::{Cell, percent_change, share};
use serde::{Deserialize, Serialize};

/// A change that may be chance gets only a hint of its colour.
const NOISE_STRENGTH: f64 = 0.04;

#[derive(Clone, Copy, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct IcicleStyle {
    pub inverted: bool,
    /// A diff is coloured by the change in self weight, not in total.
    pub by_self: bool,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct BarInfo {
    pub bar: usize,
    /// Root first.
    pub path: Vec<String>,
    pub from: f64,
    pub to: f64,
    pub tip: Tip,
}

impl Icicle {
    /// Calls `paint` with each box in the viewport and its bar, unless it stands for several.
    pub fn layout(
        &mut self,
        viewport: &Viewport,
        by_self: bool,
        mut paint: impl FnMut(&Self, Painted, Option<usize>),
    ) -> Result<()> {
        self.matches.update(&viewport.search, &self.report.names)?;
        let selected = viewport.selected.as_ref().and_then(|name| self.report.names.find(name));
        let rows = viewport.first_row..viewport.first_row.saturating_add(viewport.rows);
        let mut pending = vec![0];
        while let Some(index) = pending.pop() {
            let (bar, (from, to)) = (&self.bars[index], self.extent(index));
            let (row, right_px) = (bar.depth, viewport.x_px(to));
            if rows.contains(&row) {
                let is_dimmed = index > 0 && self.matches.dims(bar.name);
                let flags = Painted::flags(is_dimmed, Some(bar.name) == selected);
                let colour = self.colour(index, by_self, viewport.dark);
                paint(
                    self,
                    Painted { left_px: viewport.x_px(from), right_px, row, colour, flags },
                    Some(index),
                );
            }
            if row + 1 >= rows.end {
                continue;
            }
            let children = self.children(index);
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
                let (left_px, right_px) =
                    (viewport.x_px(from), viewport.x_px(self.extent(children.end - 1).1));
                if rows.contains(&(row + 1)) && right_px - left_px >= 0.5 {
                    let narrow = &self.bars[child..children.end];
                    let is_dimmed = narrow.iter().all(|bar| self.matches.dims(bar.name));
                    let flags = Painted::MERGED | Painted::flags(is_dimmed, false);
                    paint(
                        self,
                        Painted {
                            left_px,
                            right_px,
                            row: row + 1,
                            colour: colour::neutral(viewport.dark),
                            flags,
                        },
                        None,
                    );
                }
                break;
            }
        }
        Ok(())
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

    fn colour(&self, index: usize, by_self: bool, dark: bool) -> colour::Colour {
        let (bar, report, [base, change]) =
            (&self.bars[index], &self.report, self.compared(index, by_self));
        match report.base {
            Some(_) => {
                let strength =
                    if report.is_sampling_noise([base, change]) { NOISE_STRENGTH } else { 1.0 };
                colour::of_change(
                    strength * (change as f64 - base as f64) / bar.width.max(1) as f64,
                    dark,
                )
            }
            None if index == 0 => colour::neutral(dark),
            None => {
                let module =
                    if report.traits().has_modules { &report.row(bar.name).place } else { "" };
                colour::of_name(self.name(index), module, bar.kind, dark)
            }
        }
    }

    pub fn label(&self, bar: usize, by_self: bool, room: usize) -> String {
        let ([base, change], unit) = (self.compared(bar, by_self), &self.report.unit);
        let amount = match self.report.base {
            Some(_) if base == change => String::new(),
            Some(_) => Cell::Weight(change.saturating_sub(base)).text(unit, true),
            None if self.name(bar).len() + 14 < room => unit.format(self.bars[bar].total[1]),
            None => String::new(),
        };
        label(self.name(bar), self.report.has_function_names(), self.bars[bar].kind, &amount, room)
    }

    fn amount(&self, [base, change]: Pair) -> String {
        let unit = &self.report.unit;
        if self.report.base.is_none() {
            return format!(
                "{} ({:.2}% of the total)",
                unit.format_named(change),
                share(change, self.bars[0].total[1])
            );
        }
        let percent = match (base, change) {
            (0, 0) => return "0".to_owned(),
            (0, _) => Cell::New,
            (_, 0) => Cell::Gone,
            _ => percent_change(base, change),
        };
        let difference = Cell::Weight(change.saturating_sub(base)).text(unit, true);
        let is_noise = base != change && self.report.is_sampling_noise([base, change]);
        let noise = if is_noise { ", within the noise" } else { "" };
        format!(
            "{} → {} ({difference}, {}{noise})",
            unit.format(base),
            unit.format_named(change),
            percent.text(unit, true)
        )
    }

    pub fn tip(&self, index: usize) -> Tip {
        let (bar, report) = (&self.bars[index], &self.report);
        let is_plain = index > 0 && !self.inverted;
        let about = report.compiler().describe(self.name(index));
        let facts = [
            (
                if is_plain || index == 0 { "Total" } else { "Self, by this path" },
                self.amount(bar.total),
            ),
            ("Self", if is_plain { self.amount(bar.self_weight) } else { String::new() }),
            ("In", if index > 0 { report.row(bar.name).place.clone() } else { String::new() }),
            ("About", about.to_owned()),
        ];
        Tip::new(self.name(index), bar.kind, facts)
    }

    pub fn info(&self, bar: usize) -> BarInfo {
        let ancestry = std::iter::successors(Some(bar), |&bar| Some(self.bars[bar].parent))
            .take_while(|&bar| bar != 0);
        let mut path: Vec<String> = ancestry.map(|bar| self.name(bar).to_owned()).collect();
        path.reverse();
        let (from, to) = if bar == 0 { (0.0, 1.0) } else { self.extent(bar) };
        BarInfo { bar, path, from, to, tip: self.tip(bar) }
    }

    /// How much of the profile is in or under a match.
    pub fn matched(&mut self, search: &str) -> Result<String> {
        self.matches.update(search, &self.report.names)?;
        let nodes = self.matched_nodes();
        let sum = |side: usize| nodes.iter().map(|(_, weights)| weights[side]).sum();
        Ok(if nodes.is_empty() {
            "No match".to_owned()
        } else {
            format!("Matched: {}", self.amount(scaled(&self.report, [0, 1, 2].map(sum))))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{export::svg::whole_chart, report::Report, testing::*, views::charts::Step};
    use std::rc::Rc;

    /// Each box as `row name left-right`, on 100 pixels.
    fn boxes(report: Report, inverted: bool, viewport: Viewport) -> Vec<String> {
        let mut found = Vec::new();
        let mut describe = |icicle: &Icicle, painted: Painted, bar: Option<usize>| {
            let name = bar.map_or("(merged)".to_owned(), |bar| icicle.tip(bar).name);
            found.push(format!(
                "{} {name} {:.0}-{:.0}",
                painted.row, painted.left_px, painted.right_px
            ));
        };
        Icicle::new(Rc::new(report), inverted).layout(&viewport, false, &mut describe).unwrap();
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
        assert_eq!(boxes(plain(), false, whole_chart(100.0)), expected);
        let zoomed = Viewport { from: 0.98, first_row: 2, rows: 1, ..whole_chart(100.0) };
        assert_eq!(boxes(plain(), false, zoomed), ["2 d 0-50", "2 e 50-100"]);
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
        assert_eq!(boxes(plain(), true, whole_chart(100.0)), expected);
    }

    #[test]
    fn a_diff_keeps_what_vanished() {
        let report = diff(["gone 25\nkept 10\n", "kept 60\nnew 15\n"].map(load), &with_stacks(""));
        assert_eq!(
            boxes(report, false, whole_chart(100.0)),
            ["0 all 0-100", "1 gone 60-85", "1 kept 0-60", "1 new 85-100"]
        );
    }

    #[test]
    fn hits_steps_and_searches() {
        let mut icicle = Icicle::new(Rc::new(plain()), false);
        let bar = icicle.hit(0.8, 3).unwrap();
        assert_eq!(icicle.info(bar).path, ["main", "a", "x"]);
        assert_eq!(icicle.hit(0.5, 3), None);
        let bar = [Step::Up, Step::Left, Step::Down]
            .into_iter()
            .fold(bar, |bar, step| icicle.step(bar, step));
        assert_eq!(icicle.info(bar).path, ["main", "b", "x"]);
        assert_eq!(
            icicle.matched("/^[bx]$/").unwrap(),
            "Matched: 97 samples (97.00% of the total)"
        );
    }
}

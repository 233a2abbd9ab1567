//! How the icicle's bars look, and what is said about them.

use super::boxes::{LEAST_WIDTH_PX, label};
use super::icicle::{Icicle, Pair};
use super::{Boxes, Painted, Tip, Viewport, colour};
use crate::error::Result;
use crate::profile::Format;
use crate::rustc::labels;
use crate::views::tables::{Cell, percent_change, share};
use serde::{Deserialize, Serialize};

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
        if by_self { self.bars[bar].own } else { self.bars[bar].total }
    }

    fn colour(&self, index: usize, by_self: bool, dark: bool) -> colour::Colour {
        let (bar, report, [base, change]) =
            (&self.bars[index], &self.report, self.compared(index, by_self));
        match report.base {
            Some(_) => {
                colour::of_change((change as f64 - base as f64) / bar.width.max(1) as f64, dark)
            }
            None if index == 0 => colour::neutral(dark),
            None => {
                let module =
                    if report.format() == Format::Perf { &report.row(bar.name).place } else { "" };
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
                "{} ({:.2}% of all)",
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
        format!(
            "{} → {} ({difference}, {})",
            unit.format(base),
            unit.format_named(change),
            percent.text(unit, true)
        )
    }

    pub fn tip(&self, index: usize) -> Tip {
        let (bar, report) = (&self.bars[index], &self.report);
        let is_plain = index > 0 && !self.inverted;
        let about =
            if report.format().is_rustc() { labels::find(self.name(index)).help } else { "" };
        let facts = [
            (
                if is_plain || index == 0 { "Total" } else { "Self, by this path" },
                self.amount(bar.total),
            ),
            ("Self", if is_plain { self.amount(bar.own) } else { String::new() }),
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
            format!("Matched: {}", self.amount([sum(0), sum(1)]))
        })
    }
}

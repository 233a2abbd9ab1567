//! One source file, with the cost of each row that is at one of its lines.

use super::tables::{Cell, share};
use crate::profile::{NameId, leading};
use crate::query::Figure;
use crate::report::Report;
use crate::sort::SharedSort;
use serde::Serialize;

/// A generated file may be far longer than a page can lay out.
const LINES_AROUND: usize = 1500;
const MOST_COLUMNS: usize = 400;

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Cost {
    pub line: u32,
    /// Of a line with several rows, the costliest.
    pub name: String,
    /// The self weight, or its change.
    pub amount: String,
    /// The same with all that it calls, where the costs are those of lines.
    pub total: Option<String>,
    /// As a fraction of the largest in the file, from -1 to 1.
    pub bar: f64,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SourceView {
    pub file: String,
    /// That of the selected row.
    pub line: u32,
    /// The file's rows, in order.
    pub items: Vec<Cost>,
    /// The cost of each line that was running, or else the same, added up by line.
    pub margin: Vec<Cost>,
    pub first_line: u32,
    /// Empty without the file's text.
    pub lines: Vec<String>,
}

/// Of a row that is in several files, the first.
fn place_of(report: &Report, name: NameId) -> Option<(&str, u32)> {
    let (file, line) = report.row(name).place.split(", ").next()?.rsplit_once(':')?;
    Some((file, line.parse().ok().filter(|&line| line > 0)?))
}

/// The `file:line` of a row, if it has one.
pub fn source_place(report: &Report, name: &str) -> Option<String> {
    place_of(report, report.names.find(name)?).map(|(file, line)| format!("{file}:{line}"))
}

/// `lines` has a row for each `file:line`. A click on one selects the row of `items` that is there, or else `selected`.
fn line_costs(lines: &Report, file: &str, items: &[Cost], selected: &str) -> Vec<Cost> {
    let line = |name: NameId| {
        Some((lines.names[name].strip_prefix(file)?.strip_prefix(':')?.parse().ok()?, name))
    };
    let rows: Vec<(u32, NameId)> = lines.listed().filter_map(line).collect();
    let weight = |name, figure| lines.difference(name, figure);
    let text =
        |name, figure| Cell::Weight(weight(name, figure)).text(&lines.unit, lines.base.is_some());
    let largest =
        rows.iter().map(|it| weight(it.1, Figure::SelfWeight).saturating_abs()).max().unwrap_or(0);
    let cost = |(line, name): (u32, NameId)| {
        let item =
            items.get(items.partition_point(|it| it.line < line)).filter(|it| it.line == line);
        Cost {
            line,
            name: item.map_or(selected, |it| &it.name).to_owned(),
            amount: if weight(name, Figure::SelfWeight) == 0 {
                String::new()
            } else {
                text(name, Figure::SelfWeight)
            },
            total: Some(text(name, Figure::Total)),
            bar: share(weight(name, Figure::SelfWeight), largest) / 100.0,
        }
    };
    rows.into_iter().map(cost).collect()
}

/// `text` is that of the file at the row's place.
pub fn source_view(
    report: &Report,
    lines: Option<&Report>,
    name: &str,
    text: &str,
) -> Option<SourceView> {
    let (file, line) = place_of(report, report.names.find(name)?)?;
    // A row that is gone has a line of the base.
    let is_there = |&name: &NameId| report.change.row(name).is_listed;
    let row = |name: NameId| {
        let (_, line) = place_of(report, name).filter(|it| it.0 == file)?;
        Some((line, name, report.difference(name, Figure::SelfWeight)))
    };
    let mut rows = Vec::from_iter(report.listed().filter(is_there).filter_map(row));
    rows.order_by(|&(line, name, weight)| (line, !weight.unsigned_abs(), &report.names[name]));
    let sum = |rows: &[(u32, NameId, i64)]| {
        (rows[0].0, rows[0].1, rows.iter().fold(0, |sum: i64, it| sum.saturating_add(it.2)))
    };
    let by_line = Vec::from_iter(rows.chunk_by(|a, b| a.0 == b.0).map(sum));
    let costs = |rows: &[(u32, NameId, i64)]| {
        let largest = rows.iter().map(|it| it.2.saturating_abs()).max().unwrap_or(0);
        let cost = |&(line, name, weight): &(u32, NameId, i64)| Cost {
            line,
            name: report.names[name].to_owned(),
            amount: Cell::Weight(weight).text(&report.unit, report.base.is_some()),
            total: None,
            bar: share(weight, largest) / 100.0,
        };
        rows.iter().map(cost).collect()
    };
    let items: Vec<Cost> = costs(&rows);
    let margin = lines.map(|it| line_costs(it, file, &items, name)).filter(|it| !it.is_empty());
    let skipped = (line as usize).saturating_sub(LINES_AROUND);
    let lines = text
        .lines()
        .skip(skipped)
        .take(2 * LINES_AROUND)
        .map(|it| leading(it, MOST_COLUMNS).to_owned());
    Some(SourceView {
        file: file.to_owned(),
        line,
        items,
        margin: margin.unwrap_or_else(|| costs(&by_line)),
        first_line: skipped as u32 + 1,
        lines: lines.collect(),
    })
}

use super::cell::Cell;
use crate::error::{Result, fail};
use crate::profile::path::is_path;
use crate::profile::{Unit, function_name};
use crate::sort::SharedSort;
use crate::views::search::Search;
use serde::{Deserialize, Serialize};

pub struct Column {
    /// What programs, and links, call it.
    pub id: String,
    pub title: String,
    pub help: &'static str,
    pub cells: Vec<Cell>,
    /// It holds changes.
    pub is_signed: bool,
    /// A full bar is 100% for a share, and else the column's largest figure.
    pub has_bar: bool,
    /// By row, if that is known: the change may well be chance, and gets no colour or bar.
    pub is_noise: Vec<bool>,
    /// People do not see it if it is all zero. Programs always get it.
    pub is_optional: bool,
    pub is_for_programs: bool,
}

impl Column {
    pub fn is_text(&self) -> bool {
        self.id == "name" || matches!(self.cells.first(), Some(Cell::Text(_)))
    }
}

/// The first column holds the names.
pub struct Table {
    pub unit: Unit,
    pub columns: Vec<Column>,
    pub(super) has_function_names: bool,
    /// By row: an explanation, or the whole of a shortened name.
    details: Vec<String>,
    aside: Vec<bool>,
    /// The rows that are shown, in their order.
    pub order: Vec<usize>,
    arrangement: (Option<Sort>, String),
}

#[derive(Clone, PartialEq, Eq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Sort {
    pub column: String,
    pub descending: bool,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Heading {
    id: String,
    title: String,
    help: &'static str,
    is_text: bool,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ShownCell {
    text: String,
    /// From 0 to 1.
    bar: f64,
    /// Of a change: 1 for more, -1 for less.
    sign: i8,
    /// It is to be shortened at the front.
    is_path: bool,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ShownRow {
    cells: Vec<ShownCell>,
    /// The name, for where the whole has no room.
    brief: Option<String>,
    detail: String,
    is_aside: bool,
}

/// The rows that are on screen.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Window {
    headings: Vec<Heading>,
    first: usize,
    rows: Vec<ShownRow>,
    /// How many rows the search leaves, and how many there are.
    count: usize,
    all: usize,
}

impl Table {
    /// A row is a name, its detail, and whether it is aside.
    pub fn new(
        unit: &Unit,
        title: &str,
        rows: impl Iterator<Item = (String, String, bool)>,
    ) -> Self {
        let (names, details, aside): (Vec<_>, Vec<_>, Vec<_>) = rows.collect();
        let order = (0..names.len()).collect();
        let mut table = Self {
            unit: unit.clone(),
            columns: Vec::new(),
            has_function_names: false,
            details,
            aside,
            order,
            arrangement: (None, String::new()),
        };
        table.add(
            "name",
            title,
            "What the row is about. Select one for more; right-click it for rules.",
            names.into_iter().map(Cell::Text),
        );
        table
    }

    pub fn add(
        &mut self,
        id: &str,
        title: &str,
        help: &'static str,
        cells: impl Iterator<Item = Cell>,
    ) -> &mut Column {
        let (id, title, cells) = (id.to_owned(), title.to_owned(), cells.collect());
        let position = self.columns.len();
        self.columns.push(Column {
            id,
            title,
            help,
            cells,
            is_signed: false,
            has_bar: false,
            is_noise: Vec::new(),
            is_optional: false,
            is_for_programs: false,
        });
        &mut self.columns[position]
    }

    pub fn name(&self, row: usize) -> &str {
        self.columns[0].cells[row].as_text()
    }

    /// A shorter form of a name, if the table's names have one.
    pub fn brief(&self, name: &str) -> Option<String> {
        self.has_function_names.then(|| function_name::brief(name))
    }

    pub fn cell(&self, column: &str, row: usize) -> Option<&Cell> {
        self.columns.iter().find(|it| it.id == column).map(|column| &column.cells[row])
    }

    pub fn columns_for_people(&self) -> Vec<&Column> {
        let is_idle =
            |column: &Column| column.is_optional && column.cells.iter().all(Cell::is_nothing);
        self.columns.iter().filter(|column| !column.is_for_programs && !is_idle(column)).collect()
    }

    /// Sets [`Self::order`]. Without a sort, or with one by a column that is not there, rows keep
    /// the order that they were made in.
    pub fn arrange(&mut self, sort: Option<Sort>, search: &str) -> Result<()> {
        if (&sort, search) == (&self.arrangement.0, &self.arrangement.1) {
            return Ok(());
        }
        let pattern = Search::parse(search)?;
        let is_match =
            |row: &usize| pattern.as_ref().is_none_or(|pattern| pattern.matches(self.name(*row)));
        self.order = (0..self.details.len()).filter(is_match).collect();
        if let Some(sort) = &sort
            && let Some(column) = self.columns.iter().find(|column| column.id == sort.column)
        {
            let order = |a: usize, b: usize| column.cells[a].order(&column.cells[b]);
            self.order.order_with(|&a, &b| if sort.descending { order(b, a) } else { order(a, b) });
        }
        self.arrangement = (sort, search.to_owned());
        Ok(())
    }

    /// Puts the largest figures or changes first, and text in its order. What is aside stays last.
    pub fn rank_by(&mut self, id: &str) -> Result<()> {
        let Some(column) = self.columns.iter().find(|column| column.id == id) else {
            let ids = Vec::from_iter(self.columns.iter().map(|column| &*column.id));
            fail!(Usage, "There is no column “{id}” to sort by. There are: {}.", ids.join(", "));
        };
        let rank = |row: usize| {
            let cell = &column.cells[row];
            (self.aside[row], !cell.number().abs().to_bits(), cell.is_nothing(), cell.as_text())
        };
        self.order.order_by(|&row| rank(row));
        Ok(())
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.order.iter().position(|&row| self.name(row) == name)
    }

    pub fn window(&self, first: usize, count: usize) -> Window {
        let columns = self.columns_for_people();
        // What is left over is often most of the time, and would leave the findings no bar.
        let findings = || (0..self.aside.len()).filter(|&row| !self.aside[row]);
        let full_bar = |column: &&Column| match column.cells.first() {
            _ if !column.has_bar => 0.0,
            Some(Cell::Percent(_)) => 100.0,
            _ => findings().map(|row| column.cells[row].number().abs()).fold(0.0, f64::max),
        };
        let full_bars: Vec<f64> = columns.iter().map(full_bar).collect();
        let show = |&row: &usize| {
            let cell = |(column, &full_bar): (&&Column, &f64)| {
                let cell = &column.cells[row];
                let is_noise = column.is_noise.get(row) == Some(&true);
                let is_change = column.is_signed && !is_noise;
                let sign = if is_change && cell.number() != 0.0 {
                    cell.number().signum() as i8
                } else {
                    0
                };
                let has_bar = full_bar > 0.0 && !self.aside[row] && !is_noise;
                let bar = if has_bar { cell.number().abs() / full_bar } else { 0.0 };
                ShownCell {
                    text: cell.text(&self.unit, column.is_signed),
                    bar,
                    sign,
                    is_path: is_path(cell.as_text()),
                }
            };
            ShownRow {
                cells: columns.iter().zip(&full_bars).map(cell).collect(),
                brief: self.brief(self.name(row)),
                detail: self.details[row].clone(),
                is_aside: self.aside[row],
            }
        };
        let heading = |column: &&Column| Heading {
            id: column.id.clone(),
            title: column.title.clone(),
            help: column.help,
            is_text: column.is_text(),
        };
        Window {
            headings: columns.iter().map(heading).collect(),
            first,
            rows: self.order.iter().skip(first).take(count).map(show).collect(),
            count: self.order.len(),
            all: self.details.len(),
        }
    }
}

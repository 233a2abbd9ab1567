//! Makes the columns of a report's rows: one for a figure, or in a diff several.

use super::{Cell, Column, Table, percent_change, share};
use crate::profile::NameId;
use crate::views::{Figure, Report, Row, Side, noise};

pub const PERCENT_HELP: &str =
    "The change as a share of the base. A row on one side only is new or gone.";

/// How much a diff says about a figure.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Change,
    Percent,
    /// Also the figure on each side.
    Full,
}

pub struct Sheet<'a> {
    pub report: &'a Report,
    pub names: Vec<NameId>,
    pub table: Table,
}

impl Report {
    /// `New` or `Gone`, if the row is.
    pub fn one_sided(&self, name: NameId) -> Option<Cell> {
        // A key that is not listed may be in the pool.
        let lacks = |side: &Side| !side.row(name).is_listed && side.tally.pooled_below.is_none();
        if lacks(self.base.as_ref()?) {
            Some(Cell::New)
        } else {
            lacks(&self.change).then_some(Cell::Gone)
        }
    }
}

impl Sheet<'_> {
    /// Returns the first column that it added.
    pub fn figure(
        &mut self,
        id: &str,
        title: &str,
        help: &'static str,
        figure: Figure,
        detail: Detail,
    ) -> &mut Column {
        let (report, names, first) = (self.report, &self.names, self.table.columns.len());
        let cell =
            |value| if figure.is_weight() { Cell::Weight(value) } else { Cell::Count(value) };
        let values = |side: &Side| {
            names.iter().map(|&name| cell(side.row(name)[figure])).collect::<Vec<_>>().into_iter()
        };
        let Some(base) = &report.base else {
            self.table.add(id, title, help, values(&report.change)).is_optional = true;
            self.table.columns[first].has_bar = figure == Figure::Sum;
            return &mut self.table.columns[first];
        };
        let changes = names.iter().map(|&name| cell(report.difference(name, figure)));
        let column = self.table.add(id, &format!("Δ {title}"), help, changes);
        (column.is_signed, column.has_bar) = (true, matches!(figure, Figure::Own | Figure::Sum));
        if detail != Detail::Change {
            let percent = |&name: &NameId| {
                report.one_sided(name).unwrap_or_else(|| {
                    percent_change(base.row(name)[figure], report.change.row(name)[figure])
                })
            };
            self.table
                .add(
                    &format!("{id}_change_percent"),
                    "Δ %",
                    PERCENT_HELP,
                    names.iter().map(percent),
                )
                .is_signed = true;
        }
        if detail == Detail::Full {
            self.table.add(
                &format!("{id}_base"),
                "Base",
                "The figure to the left, in the base.",
                values(base),
            );
            self.table.add(
                &format!("{id}_change"),
                "Change",
                "The figure to the left, in the change.",
                values(&report.change),
            );
        }
        // A figure's columns are shown or hidden together.
        let is_idle =
            report.sides().all(|side| names.iter().all(|&name| side.row(name)[figure] == 0));
        self.table.columns[first..].iter_mut().for_each(|column| column.is_optional = is_idle);
        &mut self.table.columns[first]
    }

    /// A diff has the change in percent instead.
    pub fn share(&mut self, id: &str, title: &str, help: &'static str, figure: Figure) {
        let side = &self.report.change;
        if self.report.base.is_none() {
            let shares = self
                .names
                .iter()
                .map(|&name| Cell::Percent(share(side.row(name)[figure], side.tally.total)));
            self.table.add(id, title, help, shares).has_bar = true;
        }
    }

    pub fn text(
        &mut self,
        id: &str,
        title: &str,
        help: &'static str,
        text: impl Fn(&Row) -> String,
    ) {
        let cells =
            self.names.iter().map(|&name| Cell::Text(text(self.report.explaining_row(name))));
        self.table.add(id, title, help, cells).is_optional = true;
    }

    /// Whether each row of a diff is on one side only, and whether its change is above the noise.
    pub fn verdicts(&mut self) {
        let report = self.report;
        if report.base.is_none() {
            return;
        }
        let status = |&name: &NameId| {
            Cell::Text(
                report.one_sided(name).map_or(String::new(), |it| it.text(&report.unit, false)),
            )
        };
        self.table
            .add("status", "Status", PERCENT_HELP, self.names.iter().map(status))
            .is_for_programs = true;
        if report.sides().all(|side| !side.runs.is_empty()) {
            let verdict = |&name: &NameId| {
                Cell::Text(
                    if report.is_above_noise(name) == Some(true) { "yes" } else { "" }.to_owned(),
                )
            };
            self.table.add(
                "above_noise",
                "Above noise",
                noise::METHOD,
                self.names.iter().map(verdict),
            );
            // It belongs beside the self figure's change and percentage.
            self.table.columns[3..].rotate_right(1);
        }
    }
}

//! Makes the columns of a report's rows: one for a figure, or in a diff several.

use super::cell::{Cell, percent_change, share};
use super::table::{Column, Table};
use crate::compilers::Phase;
use crate::inputs::{Grouping, Role};
use crate::profile::{NameId, capitalised, counted};
use crate::query::{Chain, Figure, Row};
use crate::report::{Report, SideSums};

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

pub struct TableBuilder<'a> {
    pub report: &'a Report,
    pub names: Vec<NameId>,
    pub table: Table,
}

/// `trait solving 99%, type check 1%`
pub fn causes(row: &Row) -> String {
    largest(&row.causes, row)
}

/// `shop::Order 31%, shop::User 12%`
pub fn made_for(row: &Row) -> String {
    largest(&row.made_for, row)
}

/// `cart.cpp and 2 more → shop.h (75%); stock.cpp (25%)`
pub fn chains(row: &Row) -> String {
    let title = |it: &Chain| match share(it.weight, row[Figure::Total]) {
        99.5.. => it.title(),
        percent => format!("{} ({percent:.0}%)", it.title()),
    };
    Vec::from_iter(row.chains.iter().take(3).map(title)).join("; ")
}

/// `Parsed 4 times, from cart.cpp and 3 more → shop.h`
pub fn occurrences(grouping: Grouping, row: &Row) -> String {
    let (verb, link) =
        if grouping == Grouping::Header { ("Parsed", "from") } else { ("Instantiated", "for") };
    let times = match row[Figure::Count] {
        1 => "once".to_owned(),
        count => counted(count, "time"),
    };
    format!("{verb} {times}, {link} {}", chains(row))
}

/// A line for each chain, with its time.
fn about_chains(report: &Report, row: &Row) -> String {
    const SHOWN: usize = 10;
    let line = |it: &Chain| format!("{}: {}", report.unit.format(it.weight), it.title());
    let more = row
        .chains
        .len()
        .checked_sub(SHOWN + 1)
        .map(|it| format!("and {}", counted(it + 1, "more chain")));
    Vec::from_iter(row.chains.iter().take(SHOWN).map(line).chain(more)).join("\n")
}

fn largest(weights: &[(String, i64)], row: &Row) -> String {
    let shares =
        weights.iter().map(|(name, weight)| (name, share(*weight, row[Figure::SelfWeight])));
    let large = shares.take(3).filter(|(_, share)| *share >= 0.5);
    large.map(|(name, share)| format!("{name} {share:.0}%")).collect::<Vec<_>>().join(", ")
}

/// What the columns of a row of code leave out.
pub fn about_code(report: &Report, row: &Row) -> String {
    let (functions, induced) = (row[Figure::Instances], row[Figure::Induced]);
    let sentences = [
        (functions > 1 && report.query.grouping == Grouping::Item)
            .then(|| format!("It is compiled as {}.", counted(functions, "function"))),
        (induced > row[Figure::SelfWeight] / 10).then(|| {
            format!(
                "Other crates’ generics take another {} for it.",
                report.unit.format_named(induced)
            )
        }),
        Some(made_for(row))
            .filter(|it| !it.is_empty())
            .map(|it| format!("Its instances are for {it}.")),
        Some(row.detail.clone()).filter(|it| !it.is_empty()),
    ];
    Vec::from_iter(sentences.into_iter().flatten()).join(" ")
}

/// What stands in place of a percentage, if the sides have no two figures to compare.
fn status(report: &Report, name: NameId, figure: Figure) -> Option<Cell> {
    match report.only_side(name) {
        Some(Role::Base) => Some(Cell::Gone),
        Some(Role::Change) => Some(Cell::New),
        None => report.is_unknown(name, figure).then_some(Cell::Unknown),
    }
}

/// A table with the names of these rows, and no figures yet.
pub fn table_builder(report: &Report, names: Vec<NameId>) -> TableBuilder<'_> {
    let compiler = report.compiler();
    let title = match report.query.grouping {
        Grouping::Name if compiler.traits().has_queries => "Item".to_owned(),
        Grouping::Item => "Source item".to_owned(),
        Grouping::Crate => capitalised(compiler.traits().part),
        grouping => capitalised(&grouping.word()),
    };
    let explain = |name: NameId| match (report.query.grouping, &report.names[name]) {
        (Grouping::Phase, title) => {
            Phase::with_title_or_cause(title).map_or("", Phase::help).to_owned()
        }
        (Grouping::Name, label) => compiler.describe(label).to_owned(),
        (Grouping::Item | Grouping::Macro | Grouping::Generic, _) => {
            about_code(report, report.row(name))
        }
        (grouping, _) if grouping.is_nested() => about_chains(report, report.row(name)),
        _ => report.row(name).detail.clone(),
    };
    let rows = names
        .iter()
        .map(|&name| (report.names[name].to_owned(), explain(name), report.row(name).is_aside));
    TableBuilder { table: Table::new(&report.unit, &title, rows), report, names }
}

impl TableBuilder<'_> {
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
        let values = |side: &SideSums| {
            let rows = names.iter().map(|&name| side.row(name));
            let cells = rows
                .map(|row| if row.is_unknown(figure) { Cell::Unknown } else { cell(row[figure]) });
            cells.collect::<Vec<_>>().into_iter()
        };
        let Some(base) = &report.base else {
            self.table.add(id, title, help, values(&report.change)).is_optional = true;
            self.table.columns[first].has_bar = figure == Figure::Sum;
            return &mut self.table.columns[first];
        };
        let changes = names.iter().map(|&name| match report.is_unknown(name, figure) {
            true => Cell::Unknown,
            false => cell(report.difference(name, figure)),
        });
        // The columns that follow say which figure they belong to, without its unit.
        let unit = if report.unit.is_time() { "time" } else { &report.unit.name };
        let subject = title.strip_suffix(unit).unwrap_or(title).trim_end();
        let column = self.table.add(id, &format!("Δ {title}"), help, changes);
        (column.is_signed, column.has_bar) =
            (true, figure == report.ranking() || figure == Figure::Sum);
        if detail != Detail::Change {
            let percent = |&name: &NameId| {
                status(report, name, figure).unwrap_or_else(|| {
                    percent_change(base.row(name)[figure], report.change.row(name)[figure])
                })
            };
            self.table
                .add(
                    &format!("{id}_change_percent"),
                    &format!("Δ {subject} %"),
                    PERCENT_HELP,
                    names.iter().map(percent),
                )
                .is_signed = true;
        }
        if detail == Detail::Full {
            self.table.add(
                &format!("{id}_base"),
                &format!("{subject}, base"),
                "The figure in the base.",
                values(base),
            );
            self.table.add(
                &format!("{id}_change"),
                &format!("{subject}, change"),
                "The figure in the change.",
                values(&report.change),
            );
        }
        let is_noise = |&name: &NameId| match figure {
            _ if figure == report.ranking() => report.is_above_noise(name) == Some(false),
            // Samples are counted where their self weight is.
            Figure::Count => {
                report.sampling.is_some() && report.is_above_noise(name) == Some(false)
            }
            _ => {
                report.is_sampling_noise([base, &report.change].map(|side| side.row(name)[figure]))
            }
        };
        for column in self.table.columns[first..].iter_mut().filter(|column| column.is_signed) {
            column.is_noise = names.iter().map(is_noise).collect();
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
                .map(|&name| Cell::Percent(share(side.row(name)[figure], side.sums.total)));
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
        let word = |&name: &NameId| {
            Cell::Text(
                status(report, name, Figure::SelfWeight)
                    .map_or(String::new(), |it| it.text(&report.unit, false)),
            )
        };
        self.table
            .add("status", "Status", PERCENT_HELP, self.names.iter().map(word))
            .is_for_programs = true;
        if report.has_runs_on_both_sides() || report.sampling.is_some() {
            let verdict = |&name: &NameId| {
                Cell::Text(
                    if report.is_above_noise(name) == Some(true) { "yes" } else { "" }.to_owned(),
                )
            };
            self.table.add(
                "above_noise",
                "Above noise",
                "The change in the first figure is more than chance would give. The method is below the table.",
                self.names.iter().map(verdict),
            );
            // It belongs beside the first figure's change and percentage.
            self.table.columns[3..].rotate_right(1);
        }
    }
}

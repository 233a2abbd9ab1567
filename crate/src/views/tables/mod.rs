//! One table type stands behind every table, so one component and one set of exporters serve all.

mod artifacts;
mod cell;
mod comparison;
mod figures;
mod neighbours;
mod runs;
mod table;

pub use cell::{Cell, percent_change, share};
pub use table::{Column, Sort, Table, Window};

use super::{Figure, Grouping, Report, Row};
use crate::error::Result;
use crate::profile::NameId;
use crate::rustc::{labels, phases::Phase};
use comparison::Sheet;
use serde::Deserialize;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum TableKind {
    Summary,
    Latency,
    Runs,
    Artifacts,
    /// The costliest rows, in few columns.
    Brief,
    Callers(String),
    Callees(String),
}

/// `trait solving 99%, type check 1%`
pub fn causes(row: &Row) -> String {
    let whole = if row[Figure::Work] > 0 { row[Figure::Work] } else { row[Figure::Own] };
    let shares = row.causes.iter().map(|(cause, weight)| (cause, share(*weight, whole)));
    let large = shares.take(3).filter(|(_, share)| *share >= 0.5);
    large.map(|(cause, share)| format!("{cause} {share:.0}%")).collect::<Vec<_>>().join(", ")
}

impl Report {
    pub fn table(&self, kind: &TableKind) -> Result<Table> {
        let mut table = match kind {
            TableKind::Summary => self.summary(),
            TableKind::Latency => self.latency(),
            TableKind::Runs => self.runs()?,
            TableKind::Artifacts => self.artifacts(),
            TableKind::Brief => self.brief(),
            TableKind::Callers(name) => neighbours::table(self, name, true),
            TableKind::Callees(name) => neighbours::table(self, name, false),
        };
        table.has_function_names = self.has_function_names();
        Ok(table)
    }

    fn sheet(&self, names: Vec<NameId>) -> Sheet<'_> {
        let title = match self.query.grouping {
            Grouping::Name if self.format().is_rustc() => "Item".to_owned(),
            Grouping::Item => "Source item".to_owned(),
            Grouping::Crate if !self.format().is_rustc() => "File".to_owned(),
            grouping => format!("{grouping:?}"),
        };
        let explain = |name: NameId| match (self.query.grouping, &self.names[name]) {
            (Grouping::Phase, title) => {
                Phase::with_title_or_cause(title).map_or("", Phase::help).to_owned()
            }
            (Grouping::Name, label) if self.format().is_rustc() => {
                labels::find(label).help.to_owned()
            }
            _ => self.row(name).detail.clone(),
        };
        let rows = names
            .iter()
            .map(|&name| (self.names[name].to_owned(), explain(name), self.row(name).is_aside));
        Sheet { table: Table::new(&self.unit, &title, rows), report: self, names }
    }
}

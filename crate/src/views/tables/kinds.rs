//! The tables that a report can be shown as.

use super::table::Table;
use super::{artifacts, figures, neighbours, runs};
use crate::error::Result;
use crate::report::Report;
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

pub fn table_of(report: &Report, kind: &TableKind) -> Result<Table> {
    let mut table = match kind {
        TableKind::Summary => figures::summary(report),
        TableKind::Latency => figures::latency(report),
        TableKind::Runs => runs::table(report)?,
        TableKind::Artifacts => artifacts::table(report),
        TableKind::Brief => figures::brief(report),
        TableKind::Callers(name) => neighbours::table(report, name, true),
        TableKind::Callees(name) => neighbours::table(report, name, false),
    };
    table.has_function_names = report.has_function_names();
    Ok(table)
}

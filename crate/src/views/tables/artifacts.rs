//! The sizes of what rustc wrote.

use super::builder::PERCENT_HELP;
use super::cell::{Cell, percent_change};
use super::table::Table;
use crate::report::{Report, SideSums};

pub fn table(report: &Report) -> Table {
    let labels: std::collections::BTreeSet<&String> =
        report.sides().flat_map(|side| side.sums.artifacts.keys()).collect();
    let mut table = Table::new(
        &report.unit,
        "Artifact",
        labels.iter().map(|&label| (label.clone(), String::new(), false)),
    );
    let size = |side: &SideSums, label: &str| side.sums.artifacts.get(label).copied().unwrap_or(0);
    // summarize calls these two bytes as well.
    let cell = |label: &str, size| {
        if matches!(label, "cgu_instructions" | "codegen_unit_size_estimate") {
            Cell::Count(size)
        } else {
            Cell::Bytes(size)
        }
    };
    let sizes = |side| labels.iter().map(move |label| cell(label, size(side, label)));
    let help = "Bytes written; for instructions and the size estimate, a count.";
    let Some(base) = &report.base else {
        table.add("size", "Size", help, sizes(&report.change));
        return table;
    };
    let pairs =
        || labels.iter().map(|label| (label, size(base, label), size(&report.change, label)));
    table
        .add(
            "size",
            "Δ Size",
            help,
            pairs().map(|(label, before, after)| cell(label, after - before)),
        )
        .is_signed = true;
    table
        .add(
            "size_change_percent",
            "Δ %",
            PERCENT_HELP,
            pairs().map(|(_, before, after)| percent_change(before, after)),
        )
        .is_signed = true;
    table.add("size_base", "Base", help, sizes(base));
    table.add("size_change", "Change", help, sizes(&report.change));
    table
}

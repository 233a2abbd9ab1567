//! Writes a report as a table.

use super::notes::tell_remarks;
use super::options::Rows;
use crate::error::Result;
use crate::export::table::TableFormat;
use crate::export::{measureme, table};
use crate::inputs::Grouping;
use crate::profile::POOLED_KEYS;
use crate::report::Report;
use crate::report::gate::Verdict;
use crate::views::tables::{Table, TableKind, table_of};
use crate::views::{POOLED_REMARK, headline};
use std::io::Write;

pub fn write_table(
    report: &Report,
    mut table: Table,
    verdict: Option<&Verdict>,
    (top, format): (Option<usize>, TableFormat),
    out: &mut dyn Write,
) -> Result<()> {
    let mut headline = headline(report);
    // Keys are pooled only where `--top` cuts them off anyway.
    if report.sides().any(|side| side.sums.has_pooled_keys) {
        let pool = format!("({POOLED_KEYS})");
        table.order =
            table.order.iter().copied().filter(|&row| !table.name(row).ends_with(&pool)).collect();
        headline.remarks.retain(|remark| remark != POOLED_REMARK);
    }
    table.order.truncate(top.unwrap_or(usize::MAX));
    if top.is_none() && format == TableFormat::Markdown {
        headline.remarks.extend(table::keep_rows_to_paste(&mut table));
    }
    if !format.is_for_people() {
        tell_remarks(&headline);
    }
    Ok(table::write_report(&table, &headline, verdict, format, out)?)
}

pub fn write_summary(
    report: &Report,
    verdict: Option<&Verdict>,
    rows: &Rows,
    json: bool,
    is_shown: impl Fn(&str) -> bool,
    out: &mut dyn Write,
) -> Result<()> {
    if json {
        return Ok(out.write_all(measureme::render(report)?.as_bytes())?);
    }
    let mut summary = table_of(report, &TableKind::Summary)?;
    rows.sort.iter().try_for_each(|column| summary.rank_by(column))?;
    summary.order =
        summary.order.iter().copied().filter(|&row| is_shown(summary.name(row))).collect();
    write_table(report, summary, verdict, (rows.top, rows.format), out)?;
    let artifacts = table_of(report, &TableKind::Artifacts)?;
    if rows.by == Grouping::Name && !artifacts.order.is_empty() && rows.format.is_for_people() {
        writeln!(out)?;
        table::write(&artifacts, rows.format, out)?;
    }
    Ok(())
}

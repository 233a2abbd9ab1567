//! Writes a report as a table.

use super::notes::tell_remarks;
use super::options::Rows;
use crate::error::Result;
use crate::export::table::TableFormat;
use crate::export::{measureme, table};
use crate::inputs::Grouping;
use crate::report::Report;
use crate::views::headline;
use crate::views::tables::{Table, TableKind, table_of};
use std::io::Write;

pub fn write_table(
    report: &Report,
    mut table: Table,
    top: Option<usize>,
    format: TableFormat,
    out: &mut dyn Write,
) -> Result<()> {
    table.order.truncate(top.unwrap_or(usize::MAX));
    let headline = headline(report);
    if matches!(format, TableFormat::Csv | TableFormat::Json) {
        tell_remarks(&headline);
    }
    table::write(&table, Some(&headline), format, out)?;
    Ok(out.flush()?)
}

pub fn write_summary(
    report: &Report,
    rows: &Rows,
    json: bool,
    is_shown: impl Fn(&str) -> bool,
    out: &mut dyn Write,
) -> Result<()> {
    if json {
        out.write_all(measureme::render(report)?.as_bytes())?;
        return Ok(out.flush()?);
    }
    let mut summary = table_of(report, &TableKind::Summary)?;
    summary.order =
        summary.order.iter().copied().filter(|&row| is_shown(summary.name(row))).collect();
    write_table(report, summary, rows.top, rows.format, out)?;
    let artifacts = table_of(report, &TableKind::Artifacts)?;
    if rows.by == Grouping::Name
        && !artifacts.order.is_empty()
        && matches!(rows.format, TableFormat::Text | TableFormat::Markdown)
    {
        writeln!(out)?;
        table::write(&artifacts, None, rows.format, out)?;
    }
    Ok(out.flush()?)
}

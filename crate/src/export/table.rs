use super::escape::{inert, printable};
use crate::profile::{counted, shorten, without_home};
use crate::report::gate::Verdict;
use crate::views::Headline;
use crate::views::tables::{Cell, Column, Table};
use serde::Deserialize;
use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum TableFormat {
    #[default]
    Text,
    Csv,
    Json,
    Markdown,
}

/// One long name must not push every other row's figures off the screen.
const TEXT_WIDTH: usize = 100;

/// About what a reader of a pull request takes in.
const MARKDOWN_ROWS: usize = 20;

/// Cuts a table to the rows worth pasting: the first few, and in a diff none that stayed the same.
/// Returns a remark that says so, if any were cut.
pub fn keep_rows_to_paste(table: &mut Table) -> Option<String> {
    let changes: Vec<&Column> = table.columns.iter().filter(|column| column.is_signed).collect();
    let is_news = |row: &usize| {
        changes.is_empty() || changes.iter().any(|column| column.cells[*row].number() != 0.0)
    };
    let kept: Vec<usize> =
        table.order.iter().copied().filter(is_news).take(MARKDOWN_ROWS).collect();
    let (shown, all) = (kept.len(), std::mem::replace(&mut table.order, kept).len());
    let rest =
        if shown < MARKDOWN_ROWS { "The others did not change." } else { "CSV has them all." };
    (shown < all).then(|| format!("Showing {shown} of {}. {rest}", counted(all, "row")))
}

/// Writes the table's rows in their current order.
pub fn write(table: &Table, format: TableFormat, out: &mut dyn Write) -> io::Result<()> {
    match format {
        TableFormat::Text => text(table, out),
        TableFormat::Markdown => markdown(table, out),
        TableFormat::Csv => csv(table, out),
        TableFormat::Json => json(table, out),
    }
}

impl TableFormat {
    /// Whether it has a place for totals and remarks.
    pub fn is_for_people(self) -> bool {
        matches!(self, Self::Text | Self::Markdown)
    }
}

pub(super) fn write_lines(
    lines: impl IntoIterator<Item = String>,
    format: TableFormat,
    out: &mut dyn Write,
) -> io::Result<()> {
    lines.into_iter().try_for_each(|line| match format {
        TableFormat::Markdown => writeln!(out, "- {}", markdown_prose(&without_home(&line))),
        _ => writeln!(out, "{}", printable(&without_home(&line))),
    })
}

/// The same, and for people the headline: below the table, or with a gate's verdict above it.
pub fn write_report(
    table: &Table,
    headline: &Headline,
    verdict: Option<&Verdict>,
    format: TableFormat,
    out: &mut dyn Write,
) -> io::Result<()> {
    if !format.is_for_people() {
        return write(table, format, out);
    }
    let facts = headline.facts.iter().map(|fact| format!("{}: {}", fact.title, fact.text));
    let decision = headline.decision.iter().map(|decision| format!("{decision}."));
    let kept = headline.kept.iter().map(|kept| format!("The rules keep {kept} of the total."));
    let totals = facts.chain(decision).chain(kept).chain(headline.cautions.iter().cloned());
    let mut below = headline.remarks.clone();
    match verdict {
        Some(verdict) => {
            let sentence = without_home(&verdict.sentence);
            match format {
                TableFormat::Markdown => writeln!(out, "**{}**\n", escape_markdown(&sentence))?,
                _ => writeln!(out, "{}", printable(&sentence))?,
            }
            write_lines(verdict.causes.iter().cloned().chain(totals), format, out)?;
            writeln!(out)?;
        }
        None => drop(below.splice(..0, totals)),
    }
    write(table, format, out)?;
    if !below.is_empty() {
        writeln!(out)?;
    }
    write_lines(below, format, out)
}

/// The last columns for programs, the same in every row: what the weights count, and how many of that
/// make a second.
fn unit_columns(table: &Table) -> [(&'static str, Cell); 2] {
    let per_second = Some(table.unit.per_second as i64).filter(|&it| it > 0);
    [
        ("unit", Cell::Text(table.unit.symbol().to_owned())),
        ("per_second", per_second.map_or(Cell::Empty, Cell::Count)),
    ]
}

fn text(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let pad = |column: &Column| {
        let cells =
            table.order.iter().map(|&row| column.cells[row].text(&table.unit, column.is_signed));
        let texts: Vec<String> = [column.title.clone()]
            .into_iter()
            .chain(cells)
            .map(|text| match column.id == "name" && text.len() > TEXT_WIDTH {
                true => table.brief(&text).unwrap_or(text),
                false => text,
            })
            .map(|text| shorten(&printable(&text), TEXT_WIDTH).into_owned())
            .collect();
        (texts.iter().map(|text| text.width()).max().unwrap_or(0), column.is_text(), texts)
    };
    let columns: Vec<_> = table.columns_for_people().into_iter().map(pad).collect();
    for row in 0..=table.order.len() {
        let cell = |(width, is_text, texts): &(usize, bool, Vec<String>)| {
            let (text, gap) = (&texts[row], " ".repeat(width - texts[row].width()));
            if *is_text { format!("{text}{gap}") } else { format!("{gap}{text}") }
        };
        writeln!(out, "{}", columns.iter().map(cell).collect::<Vec<_>>().join("  ").trim_end())?;
    }
    Ok(())
}

pub(super) fn escape_markdown(text: &str) -> String {
    let escape = |c: char| "\\`*_[]<>|&~$#@!".contains(c).then_some('\\').into_iter().chain([c]);
    printable(text).chars().flat_map(escape).collect()
}

/// The same, but what stands between backticks is code.
pub(super) fn markdown_prose(text: &str) -> String {
    if text.matches('`').count() % 2 == 1 || text.contains("``") {
        return escape_markdown(text);
    }
    let spell = |(at, part)| if at % 2 == 1 { code_span(part) } else { escape_markdown(part) };
    text.split('`').enumerate().map(spell).collect()
}

/// A code span, in which nothing is markup, a link or a mention.
fn code_span(text: &str) -> String {
    // In a table, a pipe ends the cell even inside a span, and so does one after an escaped backslash.
    let text = printable(text).replace("\\|", "\\ |").replace('|', "\\|");
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, space) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    if text.is_empty() { text } else { format!("{fence}{space}{text}{space}{fence}") }
}

fn markdown(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let columns = table.columns_for_people();
    let mut line = |cell: &dyn Fn(&Column) -> String| {
        writeln!(
            out,
            "| {} |",
            columns.iter().map(|column| cell(column)).collect::<Vec<_>>().join(" | ")
        )
    };
    line(&|column| escape_markdown(&column.title))?;
    line(&|column| if column.is_text() { "---" } else { "---:" }.to_owned())?;
    table.order.iter().try_for_each(|&row| {
        line(&|column| match &column.cells[row] {
            Cell::Text(text) => code_span(text),
            cell => cell.text(&table.unit, column.is_signed),
        })
    })
}

fn csv(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let unit = unit_columns(table);
    writer.write_record(
        table.columns.iter().map(|column| &*column.id).chain(unit.iter().map(|it| it.0)),
    )?;
    for &row in &table.order {
        let field = |cell: &Cell| {
            cell.plain(&table.unit).unwrap_or_else(|| inert(cell.as_text()).into_owned())
        };
        let cells = table.columns.iter().map(|column| &column.cells[row]);
        writer.write_record(cells.chain(unit.iter().map(|it| &it.1)).map(field))?;
    }
    // Written apart, because the library hides the kind of an error, such as a closed pipe.
    out.write_all(&writer.into_inner().map_err(|error| error.into_error())?)
}

/// An array of objects, one a line, with their keys in the order of the columns.
fn json(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let unit = unit_columns(table);
    write!(out, "[")?;
    for (position, &row) in table.order.iter().enumerate() {
        let member = |(id, cell): (&str, &Cell)| {
            let value = match cell {
                Cell::Text(text) => serde_json::Value::from(text.as_str()).to_string(),
                cell => cell.plain(&table.unit).unwrap_or_else(|| "null".to_owned()),
            };
            format!("\"{id}\":{value}")
        };
        let cells = table.columns.iter().map(|column| (&*column.id, &column.cells[row]));
        let members: Vec<String> =
            cells.chain(unit.iter().map(|it| (it.0, &it.1))).map(member).collect();
        write!(out, "{}\n{{{}}}", if position == 0 { "" } else { "," }, members.join(","))?;
    }
    writeln!(out, "\n]")
}

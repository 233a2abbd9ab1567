use super::escape::{inert, printable};
use crate::profile::shorten;
use crate::views::Headline;
use crate::views::tables::{Cell, Column, Table};
use serde::Deserialize;
use std::io::{self, Write};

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

/// Writes the table's rows in their current order. People get the totals too.
pub fn write(
    table: &Table,
    headline: Option<&Headline>,
    format: TableFormat,
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        TableFormat::Text => text(table, out)?,
        TableFormat::Markdown => markdown(table, out)?,
        TableFormat::Csv => return csv(table, out),
        TableFormat::Json => return json(table, out),
    }
    let Some(headline) = headline else { return Ok(()) };
    let facts = headline.facts.iter().map(|fact| format!("{}: {}", fact.title, fact.text));
    let decision = headline.decision.iter().map(|decision| format!("{decision}."));
    let kept = headline.kept.iter().map(|kept| format!("The rules keep {kept} of the total."));
    writeln!(out)?;
    facts.chain(decision).chain(kept).chain(headline.remarks.iter().cloned()).try_for_each(|line| {
        match format {
            TableFormat::Markdown => writeln!(out, "- {}", escape_markdown(&line)),
            _ => writeln!(out, "{}", printable(&line)),
        }
    })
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
        (texts.iter().map(|text| text.chars().count()).max().unwrap_or(0), column.is_text(), texts)
    };
    let columns: Vec<_> = table.columns_for_people().into_iter().map(pad).collect();
    for row in 0..=table.order.len() {
        let cell = |(width, is_text, texts): &(usize, bool, Vec<String>)| match is_text {
            true => format!("{:<width$}", texts[row]),
            false => format!("{:>width$}", texts[row]),
        };
        writeln!(out, "{}", columns.iter().map(cell).collect::<Vec<_>>().join("  ").trim_end())?;
    }
    Ok(())
}

fn escape_markdown(text: &str) -> String {
    let escape = |c: char| "\\`*_[]<>|&~$#@!".contains(c).then_some('\\').into_iter().chain([c]);
    printable(text).chars().flat_map(escape).collect()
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
    writer.write_record(table.columns.iter().map(|column| &column.id))?;
    for &row in &table.order {
        let field = |cell: &Cell| {
            cell.plain(&table.unit).unwrap_or_else(|| inert(cell.as_text()).into_owned())
        };
        writer.write_record(table.columns.iter().map(|column| field(&column.cells[row])))?;
    }
    // Written apart, because the library hides the kind of an error, such as a closed pipe.
    out.write_all(&writer.into_inner().map_err(|error| error.into_error())?)
}

/// An array of objects, one a line, with their keys in the order of the columns.
fn json(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "[")?;
    for (position, &row) in table.order.iter().enumerate() {
        let member = |column: &Column| {
            let value = match &column.cells[row] {
                Cell::Text(text) => serde_json::Value::from(text.as_str()).to_string(),
                cell => cell.plain(&table.unit).unwrap_or_else(|| "null".to_owned()),
            };
            format!("\"{}\":{value}", column.id)
        };
        let members: Vec<String> = table.columns.iter().map(member).collect();
        write!(out, "{}\n{{{}}}", if position == 0 { "" } else { "," }, members.join(","))?;
    }
    writeln!(out, "\n]")
}

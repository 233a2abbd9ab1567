//! Writes what to do about a build: as a list for people, and as a table for programs.

use super::escape::printable;
use super::table::{self, TableFormat, markdown_prose, write_lines};
use crate::profile::without_home;
use crate::views::{BuildOverview, Fact, Finding, Headline};
use std::io::{self, Write};

fn line(fact: &Fact) -> String {
    format!("{}: {}", fact.title, fact.text)
}

fn write_finding(
    number: usize,
    finding: &Finding,
    format: TableFormat,
    out: &mut dyn Write,
) -> io::Result<()> {
    let spell = |text: &str| match format {
        TableFormat::Markdown => markdown_prose(&without_home(text)),
        _ => printable(&without_home(text)).into_owned(),
    };
    let bold = if format == TableFormat::Markdown { "**" } else { "" };
    let place = if finding.place.is_empty() {
        String::new()
    } else {
        format!(" ({})", spell(&finding.place))
    };
    writeln!(out, "{number}. {bold}{}{bold}{place}", spell(&finding.name))?;
    writeln!(out, "    {}\n    {}\n", spell(&finding.saves), spell(&finding.advice))?;
    // In Markdown, so deep an indent makes a block of code.
    finding.change.lines().try_for_each(|line| writeln!(out, "        {}", printable(line)))?;
    if finding.change.is_empty() { Ok(()) } else { writeln!(out) }
}

/// `headline` is that of the report by crate.
pub fn write(
    overview: &BuildOverview,
    headline: &Headline,
    format: TableFormat,
    out: &mut dyn Write,
) -> io::Result<()> {
    if !format.is_for_people() {
        return table::write(&overview.table(), format, out);
    }
    for (number, finding) in (1..).zip(&overview.findings) {
        write_finding(number, finding, format, out)?;
    }
    write_lines(overview.remarks.iter().chain(&headline.cautions).cloned(), format, out)?;
    let steps = overview.critical_path.iter().map(|it| format!("{} ({})", it.title, it.text));
    let path = format!("On the critical path: {}", steps.collect::<Vec<_>>().join(" → "));
    let changes = headline.facts.iter().filter(|fact| fact.text.contains(" → "));
    let figures =
        overview.facts.iter().map(line).chain((overview.critical_path.len() > 1).then_some(path));
    let decision = headline.decision.iter().map(|decision| format!("{decision}."));
    let sections = [
        overview.rebuilt.iter().map(|fact| format!("Rebuilt {}", line(fact))).collect(),
        figures.chain(decision).collect(),
        changes.map(line).collect::<Vec<_>>(),
    ];
    for lines in sections.into_iter().filter(|lines| !lines.is_empty()) {
        writeln!(out)?;
        write_lines(lines, format, out)?;
    }
    Ok(())
}

//! One table type stands behind every table, so one component and one set of exporters serve all.

mod cell;
mod comparison;
mod neighbours;
mod table;

pub use cell::{Cell, percent_change, share};
pub use table::{Column, Sort, Table, Window};

use super::{Figure, Grouping, Report, Row, Side};
use crate::error::{Result, fail};
use crate::profile::{Format, NameId};
use crate::rustc::{labels, phases::Phase};
use comparison::{Detail, Sheet};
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

const SELF_HELP: &str = "Spent in this itself, without what it called. These add up to the total.";
const TOTAL_HELP: &str =
    "Spent in this and all that it called. Where it is nested in itself, that counts once.";
const MAX_HELP: &str = "The longest call, with all that it called.";

impl Report {
    pub fn table(&self, kind: &TableKind) -> Result<Table> {
        Ok(match kind {
            TableKind::Summary => self.summary(),
            TableKind::Latency => self.latency(),
            TableKind::Runs => self.runs()?,
            TableKind::Artifacts => self.artifacts(),
            TableKind::Brief => self.brief(),
            TableKind::Callers(name) => neighbours::table(self, name, true),
            TableKind::Callees(name) => neighbours::table(self, name, false),
        })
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

    /// `Self time`, or `Self cycles`.
    fn weight_title(&self, prefix: &str) -> String {
        format!("{prefix} {}", if self.unit.is_time() { "time" } else { &self.unit.name })
    }

    fn summary(&self) -> Table {
        let mut sheet = self.sheet(self.ranked(Figure::Own));
        let (grouping, format, is_time) = (self.query.grouping, self.format(), self.unit.is_time());
        let is_traced = self.change.files[0].has_calls || format == Format::Summary;
        let of_total = if is_time { "% of total time" } else { "% of total" };
        sheet
            .figure("self", &self.weight_title("Self"), SELF_HELP, Figure::Own, Detail::Full)
            .is_optional = false;
        sheet.share(
            "self_percent",
            if is_traced { of_total } else { "Self %" },
            "The self figure as a share of the total above the table.",
            Figure::Own,
        );
        if grouping == Grouping::Name || grouping == Grouping::Module && !format.is_rustc() {
            let title =
                if is_traced && is_time { "Time".to_owned() } else { self.weight_title("Total") };
            sheet.figure("total", &title, TOTAL_HELP, Figure::Total, Detail::Full).is_optional =
                false;
            if !format.is_rustc() {
                sheet.share(
                    "total_percent",
                    "Total %",
                    "The total figure as a share of the total above the table.",
                    Figure::Total,
                );
            }
        }
        let count = match grouping {
            Grouping::Macro => Some(("Uses", "How often the macro was expanded.")),
            Grouping::Key => Some(("Count", "How often it ran with this key.")),
            Grouping::Name if format.is_rustc() => Some((
                "Item count",
                "How often the query or activity ran. Cache hits are not in this.",
            )),
            Grouping::Name if is_traced => Some(("Calls", "How often it was called.")),
            Grouping::Name | Grouping::Module if format == Format::Perf => {
                Some(("Samples", "The samples that were taken in this itself."))
            }
            _ => None,
        };
        if let Some((title, help)) = count {
            sheet.figure("count", title, help, Figure::Count, Detail::Change);
        }
        match grouping {
            Grouping::Name if format.is_rustc() => {
                sheet.figure("cache_hits", "Cache hits", "How often an earlier result was reused. Hits have no thread or time, so those filters hide them.", Figure::CacheHits, Detail::Change);
                sheet.figure(
                    "blocked",
                    &self.weight_title("Blocked"),
                    "Waiting for another thread to finish the same query.",
                    Figure::Blocked,
                    Detail::Full,
                );
                sheet.figure(
                    "incremental_load",
                    &self.weight_title("Incremental load"),
                    "Loading results from the incremental cache.",
                    Figure::IncrementalLoad,
                    Detail::Full,
                );
                sheet.figure(
                    "incremental_hashing",
                    &self.weight_title("Incremental hashing"),
                    "Hashing results, to tell in the next build whether they changed.",
                    Figure::IncrementalHashing,
                    Detail::Full,
                );
            }
            Grouping::Key => {
                sheet.figure("max", "Max", MAX_HELP, Figure::Max, Detail::Change);
            }
            Grouping::Generic => {
                let help = "How many copies of the generic function were compiled.";
                sheet.figure("instances", "Instances", help, Figure::Instances, Detail::Change);
            }
            Grouping::Crate => {
                let help = "The self figure without waiting and the profiler’s overhead.";
                sheet.figure("work", "Work", help, Figure::Work, Detail::Change);
                let help = "From its first event to its last.";
                sheet.figure(
                    "wall",
                    &self.weight_title("Wall"),
                    help,
                    Figure::Wall,
                    Detail::Change,
                );
            }
            _ => {}
        }
        if self.query.latency.is_some() {
            sheet.percentiles(&[Figure::Median, Figure::P99, Figure::Max], Detail::Change);
        }
        sheet.verdicts();
        if matches!(grouping, Grouping::Item | Grouping::Phase | Grouping::Crate)
            || grouping == Grouping::Module && format.is_rustc()
        {
            sheet.text("causes", "Mostly", "What the self time consists of.", causes);
        }
        sheet.place();
        sheet.table
    }

    fn brief(&self) -> Table {
        let mut sheet = self.sheet(self.ranked(Figure::Own));
        sheet.figure("self", "Self", SELF_HELP, Figure::Own, Detail::Change);
        sheet.figure("count", "Count", "How often it ran.", Figure::Count, Detail::Change);
        sheet.figure("max", "Max", MAX_HELP, Figure::Max, Detail::Change);
        sheet.table
    }

    fn latency(&self) -> Table {
        let mut names = self.ranked(Figure::Sum);
        names.retain(|&name| self.sides().any(|side| side.row(name)[Figure::TimedCalls] > 0));
        let mut sheet = self.sheet(names);
        sheet
            .figure(
                "count",
                "Count",
                "The calls that started in the selection and returned.",
                Figure::TimedCalls,
                Detail::Change,
            )
            .is_optional = false;
        match self.base {
            None => sheet.percentiles(
                &[Figure::Min, Figure::Median, Figure::P90, Figure::P99, Figure::Max],
                Detail::Change,
            ),
            Some(_) => {
                sheet.percentiles(&[Figure::Median, Figure::P99, Figure::Max], Detail::Percent)
            }
        }
        sheet.figure("sum", "Sum", "All these calls’ durations. Each level of a recursion counts, so it can pass the total.", Figure::Sum, Detail::Percent).is_optional = false;
        sheet.place();
        sheet.table
    }

    fn runs(&self) -> Result<Table> {
        let spreads: Option<Vec<_>> =
            self.listed().map(|name| Some((name, self.change.spread(name)?))).collect();
        let Some(mut spreads) = spreads.filter(|_| !self.change.runs.is_empty()) else {
            fail!(
                "This needs two or more runs of the same thing. In a build, every crate has to be there at least twice."
            );
        };
        spreads.sort_by_key(|(name, spread)| {
            (self.row(*name).is_aside, spread.min - spread.max, &self.names[*name])
        });
        let mut table = self.sheet(spreads.iter().map(|it| it.0).collect()).table;
        let cells =
            |cell: fn(&super::noise::Spread) -> Cell| spreads.iter().map(move |it| cell(&it.1));
        table.add(
            "median",
            "Median",
            "The self figure of the middle run.",
            cells(|it| Cell::Weight(it.median)),
        );
        table.add(
            "min",
            "Min",
            "The least self figure of any run.",
            cells(|it| Cell::Weight(it.min)),
        );
        table.add(
            "max",
            "Max",
            "The greatest self figure of any run.",
            cells(|it| Cell::Weight(it.max)),
        );
        table
            .add(
                "range",
                "Range",
                "Max less min. The rows that vary most come first.",
                cells(|it| Cell::Weight(it.max - it.min)),
            )
            .has_bar = true;
        table.add("spread_percent", "Spread", "The standard deviation as a share of the mean. Sort by it for the rows that vary least.", cells(|it| Cell::Percent(it.percent())));
        Ok(table)
    }

    fn artifacts(&self) -> Table {
        let labels: std::collections::BTreeSet<&String> =
            self.sides().flat_map(|side| side.tally.artifacts.keys()).collect();
        let mut table = Table::new(
            &self.unit,
            "Artifact",
            labels.iter().map(|&label| (label.clone(), String::new(), false)),
        );
        let size = |side: &Side, label: &str| side.tally.artifacts.get(label).copied().unwrap_or(0);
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
        let Some(base) = &self.base else {
            table.add("size", "Size", help, sizes(&self.change));
            return table;
        };
        let pairs =
            || labels.iter().map(|label| (label, size(base, label), size(&self.change, label)));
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
                comparison::PERCENT_HELP,
                pairs().map(|(_, before, after)| percent_change(before, after)),
            )
            .is_signed = true;
        table.add("size_base", "Base", help, sizes(base));
        table.add("size_change", "Change", help, sizes(&self.change));
        table
    }
}

impl Sheet<'_> {
    fn percentiles(&mut self, figures: &[Figure], detail: Detail) {
        for &figure in figures {
            let (id, title, help) = match figure {
                Figure::Min => ("min", "Min", "The shortest call."),
                Figure::Median => {
                    ("median", "Median", "Half of the calls were no longer than this one.")
                }
                Figure::P90 => ("p90", "90p", "Nine calls in ten were no longer than this one."),
                Figure::P99 => ("p99", "99p", "99 calls in 100 were no longer than this one."),
                _ => ("max", "Max", MAX_HELP),
            };
            self.figure(id, title, help, figure, detail).is_optional = false;
        }
    }

    fn place(&mut self) {
        let (title, help) = match (self.report.query.grouping, self.report.format()) {
            (Grouping::Name, Format::Perf) => {
                ("Module", "The program or library that holds the code.")
            }
            (Grouping::Name, Format::Xray) => ("Source", "Where the function is defined."),
            (Grouping::Item | Grouping::Macro, _) => {
                ("Where", "A macro’s costliest use, or which impl a method is probably in.")
            }
            _ => return,
        };
        self.text("place", title, help, |row| row.place.clone());
    }
}

//! Which figures the summary and latency tables show, for each grouping and format.

use super::comparison::{Detail, Sheet};
use super::{Table, causes};
use crate::profile::Format;
use crate::views::{Figure, Grouping, Report};

const SELF_HELP: &str = "Spent in this itself, without what it called. These add up to the total.";
const TOTAL_HELP: &str =
    "Spent in this and all that it called. Where it is nested in itself, that counts once.";
const MAX_HELP: &str = "The longest call, with all that it called.";

impl Report {
    /// `Self time`, or `Self cycles`.
    fn weight_title(&self, prefix: &str) -> String {
        format!("{prefix} {}", if self.unit.is_time() { "time" } else { &self.unit.name })
    }

    pub(super) fn summary(&self) -> Table {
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

    pub(super) fn brief(&self) -> Table {
        let mut sheet = self.sheet(self.ranked(Figure::Own));
        sheet.figure("self", "Self", SELF_HELP, Figure::Own, Detail::Change);
        sheet.figure("count", "Count", "How often it ran.", Figure::Count, Detail::Change);
        sheet.figure("max", "Max", MAX_HELP, Figure::Max, Detail::Change);
        sheet.table
    }

    pub(super) fn latency(&self) -> Table {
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

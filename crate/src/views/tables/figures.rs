//! Which figures the summary and latency tables show, for each grouping and kind of profile.

use super::builder::{Detail, TableBuilder, causes, chains, made_for, table_builder};
use super::table::Table;
use crate::inputs::Grouping;
use crate::query::Figure;
use crate::report::Report;

const SELF_HELP: &str = "Spent in this itself, without what it called. These add up to the total.";
const TOTAL_HELP: &str =
    "Spent in this and all that it called. Where it is nested in itself, that counts once.";
const WORK_HELP: &str = "The crate’s thread time without waiting and the profiler’s overhead.";
const MAX_HELP: &str = "The longest call, with all that it called.";

/// `Self time`, or `Self cycles`.
fn weight_title(report: &Report, prefix: &str) -> String {
    format!("{prefix} {}", if report.unit.is_time() { "time" } else { &report.unit.name })
}

/// Headers and templates are ranked with all that they hold.
fn nested(report: &Report) -> Table {
    let mut builder = table_builder(report, report.ranked(Figure::Total));
    let (count, counts, way, ways) = match report.query.grouping {
        Grouping::Header => (
            "Parsed",
            "How often it was parsed.",
            "Included by",
            "The costliest chains that include it, from the source file down.",
        ),
        _ => (
            "Instantiated",
            "How often it was instantiated.",
            "Needed by",
            "The source files, and the outermost template that needs it.",
        ),
    };
    let help = "With all that it includes or instantiates. Where it is nested in itself, that counts once.";
    builder.figure("total", "Time", help, Figure::Total, Detail::Full).is_optional = false;
    builder.share(
        "total_percent",
        "% of total time",
        "The time as a share of the total above the table.",
        Figure::Total,
    );
    builder.figure("count", count, counts, Figure::Count, Detail::Change);
    let help = "Without the other rows that it holds. These add up to the total.";
    builder.figure("self", "Self time", help, Figure::SelfWeight, Detail::Change);
    builder.verdicts();
    builder.text("chains", way, ways, chains);
    builder.table
}

pub fn summary(report: &Report) -> Table {
    if report.query.grouping.is_nested() {
        return nested(report);
    }
    let mut builder = table_builder(report, report.ranked(Figure::SelfWeight));
    let (grouping, traits, is_time) =
        (report.query.grouping, report.traits(), report.unit.is_time());
    let has_queries = traits.compiler().has_queries;
    let is_of_frames = grouping.is_of_frames(traits.compiler());
    let is_traced = traits.has_calls || has_queries;
    let of_total = if is_time { "% of total time" } else { "% of total" };
    let (title, help) = match grouping {
        _ if grouping.is_of_parts() && traits.compiler().has_phases => {
            ("Work".to_owned(), WORK_HELP)
        }
        _ => (weight_title(report, "Self"), SELF_HELP),
    };
    builder.figure("self", &title, help, Figure::SelfWeight, Detail::Full).is_optional = false;
    builder.share(
        "self_percent",
        if is_traced { of_total } else { "Self %" },
        "The self figure as a share of the total above the table.",
        Figure::SelfWeight,
    );
    if is_of_frames {
        let title =
            if is_traced && is_time { "Time".to_owned() } else { weight_title(report, "Total") };
        builder.figure("total", &title, TOTAL_HELP, Figure::Total, Detail::Full).is_optional =
            false;
        if !has_queries {
            builder.share(
                "total_percent",
                "Total %",
                "The total figure as a share of the total above the table.",
                Figure::Total,
            );
        }
    }
    let count = match grouping {
        Grouping::Macro => Some(("Uses", "How often the macro is used.")),
        Grouping::Key => Some(("Count", "How often it ran with this key.")),
        Grouping::Name if has_queries => {
            Some(("Item count", "How often the query or activity ran. Cache hits are not in this."))
        }
        Grouping::Name if is_traced => Some(("Calls", "How often it was called.")),
        _ if is_of_frames && traits.has_samples => {
            Some(("Samples", "The samples that were taken in this itself."))
        }
        _ => None,
    };
    if let Some((title, help)) = count {
        let mut rows = report.sides().flat_map(|side| &side.sums.rows);
        builder.figure("count", title, help, Figure::Count, Detail::Change).is_for_programs =
            title == "Samples" && rows.all(|row| row[Figure::Count] == row[Figure::SelfWeight]);
    }
    match grouping {
        Grouping::Name if has_queries => {
            builder.figure("cache_hits", "Cache hits", "How often an earlier result was reused. Hits have no thread or time, so those filters hide them.", Figure::CacheHits, Detail::Change);
            builder.figure(
                "blocked",
                &weight_title(report, "Blocked"),
                "Waiting for another thread to finish the same query.",
                Figure::Blocked,
                Detail::Full,
            );
            builder.figure(
                "incremental_load",
                &weight_title(report, "Incremental load"),
                "Loading results from the incremental cache.",
                Figure::IncrementalLoad,
                Detail::Full,
            );
            builder.figure(
                "incremental_hashing",
                &weight_title(report, "Incremental hashing"),
                "Hashing results, to tell in the next build whether they changed.",
                Figure::IncrementalHashing,
                Detail::Full,
            );
        }
        Grouping::Key => {
            builder.figure("max", "Max", MAX_HELP, Figure::Max, Detail::Change);
        }
        Grouping::Generic => {
            let help = "How many copies of the generic function were compiled.";
            builder.figure("instances", "Instances", help, Figure::Instances, Detail::Change);
        }
        Grouping::Crate => {
            builder
                .figure("work", "Work", WORK_HELP, Figure::Work, Detail::Change)
                .is_for_programs = true;
            let (title, help) =
                (weight_title(report, "Thread"), "With waiting and the profiler’s overhead.");
            builder.figure("total", &title, help, Figure::Total, Detail::Change).is_for_programs =
                !traits.compiler().has_phases;
            let help = "From its first event to its last.";
            builder.figure(
                "wall",
                &weight_title(report, "Wall"),
                help,
                Figure::Wall,
                Detail::Change,
            );
        }
        _ => {}
    }
    let is_of_code = traits.compiler().keys_name_items
        && grouping.needs_keys(traits.compiler())
        && grouping != Grouping::Key;
    if is_of_code {
        builder.code_figures();
    }
    if traits.compiler().keys_name_headers
        && matches!(grouping, Grouping::Function | Grouping::Generic)
    {
        let help = "The part of the self time for optimizing it and emitting its machine code.";
        builder.figure("back_end", "Back end", help, Figure::BackEnd, Detail::Change);
    }
    if report.query.latency.is_some() {
        builder.percentiles(&[Figure::Median, Figure::P99, Figure::Max], Detail::Change);
    }
    builder.verdicts();
    if matches!(
        grouping,
        Grouping::Item | Grouping::Macro | Grouping::Phase | Grouping::Crate | Grouping::Dependency
    ) || grouping == Grouping::Module && !is_of_frames
    {
        builder.text("causes", "Mostly", "What the self time consists of.", causes);
    }
    builder.place();
    if is_of_code && matches!(grouping, Grouping::Item | Grouping::Generic) {
        let help = "For another crate’s generic: your types and functions that its costliest instances are for.";
        builder.text("for", "For", help, made_for);
    }
    if grouping.is_of_parts() && report.inputs.change.has_graph() {
        let help = "Why it is in the build, with what, and with which features.";
        builder.text("about", "About", help, |row| row.detail.clone());
        builder
            .table
            .columns
            .last_mut()
            .into_iter()
            .for_each(|it| it.is_for_programs = grouping == Grouping::Crate);
    }
    builder.table
}

pub fn brief(report: &Report) -> Table {
    let mut builder = table_builder(report, report.ranked(Figure::SelfWeight));
    builder.figure("self", "Self", SELF_HELP, Figure::SelfWeight, Detail::Change);
    builder.figure("count", "Count", "How often it ran.", Figure::Count, Detail::Change);
    builder.figure("max", "Max", MAX_HELP, Figure::Max, Detail::Change);
    builder.table
}

pub fn latency(report: &Report) -> Table {
    let mut names = report.ranked(Figure::Sum);
    names.retain(|&name| report.sides().any(|side| side.row(name)[Figure::TimedCalls] > 0));
    let mut builder = table_builder(report, names);
    // Sides may have different numbers of runs.
    let is_mean = report.base.is_some() && report.inputs.iter().any(|side| side.most_runs() > 1);
    let per_run = if is_mean { " per run" } else { "" };
    builder
        .figure(
            "count",
            &format!("Count{per_run}"),
            "The calls that started in the selection and returned.",
            Figure::TimedCalls,
            Detail::Change,
        )
        .is_optional = false;
    match report.base {
        None => builder.percentiles(
            &[Figure::Min, Figure::Median, Figure::P90, Figure::P99, Figure::Max],
            Detail::Change,
        ),
        Some(_) => {
            builder.percentiles(&[Figure::Median, Figure::P99, Figure::Max], Detail::Percent)
        }
    }
    builder.figure("sum", &format!("Sum{per_run}"), "All these calls’ durations. Each level of a recursion counts, so it can pass the total.", Figure::Sum, Detail::Percent).is_optional = false;
    builder.place();
    builder.table
}

impl TableBuilder<'_> {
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

    fn code_figures(&mut self) {
        let grouping = self.report.query.grouping;
        let help = "The part of the self figure that is its share of a codegen unit, or of expanding macros.";
        self.figure("estimated", "Estimated", help, Figure::Estimated, Detail::Change);
        if matches!(grouping, Grouping::Item | Grouping::Macro) {
            let help = "Other crates’ generics that were instantiated for it. That time is in their own rows.";
            self.figure("induced", "In generics", help, Figure::Induced, Detail::Change)
                .is_for_programs = true;
        }
        if grouping == Grouping::Item {
            let help = "How many functions LLVM emitted for it, with all instances and closures.";
            self.figure("functions", "Functions", help, Figure::Instances, Detail::Change)
                .is_for_programs = true;
        }
    }

    fn place(&mut self) {
        let (grouping, rows) = (self.report.query.grouping, &self.report.change.sums.rows);
        if matches!(grouping, Grouping::Name | Grouping::Line)
            && rows.iter().any(|it| it.inlining[1])
        {
            let help = "Whether the compiler has put its code into its callers. The preset no-inlined counts it there.";
            self.text("inlined", "Inlined", help, |row| match row.inlining {
                [false, true] => "yes".to_owned(),
                [true, true] => "partly".to_owned(),
                _ => String::new(),
            });
        }
        let (title, help) = match (self.report.query.grouping, self.report.traits()) {
            (Grouping::Name, traits) if traits.has_lines => {
                ("Source", "Where the function is defined, or else the library that holds it.")
            }
            (Grouping::Name, traits) if traits.has_modules => {
                ("Module", "The programs or libraries that hold code of this name.")
            }
            (Grouping::Line, _) => ("Source", "The line, with the whole path of its file."),
            (Grouping::Item, _) => {
                ("Where", "Where it is written, or the macro that made it is used.")
            }
            (Grouping::Macro, _) => ("Where", "The macro’s costliest use."),
            (Grouping::Function | Grouping::Generic, traits)
                if traits.compiler().keys_name_items =>
            {
                ("Where", "Where its source item is written.")
            }
            (Grouping::Dependency, _) => ("Where", "Where your workspace declares it."),
            _ => return,
        };
        self.text("place", title, help, |row| row.place.clone());
    }
}

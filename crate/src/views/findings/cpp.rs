//! Findings about a C or C++ build: its headers, its templates, and its slowest functions.

use super::finding::{Finding, LEAST_SHARE, time};
use crate::compilers::Phase;
use crate::inputs::{Grouping, Within};
use crate::profile::path::file_name;
use crate::profile::{NameId, some_names};
use crate::query::{Chain, Figure, Row};
use crate::report::{Report, Saving};
use crate::sort::SharedSort;
use crate::views::fact::Fact;
use crate::views::tables::{occurrences, share};

/// Nested rows may all be large, and each is compared with the others.
const MOST_ROWS: usize = 500;

/// Whether more than half of a row's time is on chains that pass a test.
fn is_mostly(row: &Row, test: impl Fn(&Chain) -> bool) -> bool {
    row.chains.iter().filter(|it| test(it)).map(|it| it.weight).sum::<i64>()
        > row[Figure::Total] / 2
}

/// For a function, parsing counts too: it hides the instances of variables, and constant expressions.
fn cost(grouping: Grouping, row: &Row) -> i64 {
    let parsing =
        row.causes.iter().filter(|it| it.0 == Phase::ParseSource.cause()).map(|it| it.1).sum();
    if grouping == Grouping::Function {
        row[Figure::BackEnd].max(parsing)
    } else {
        row[Figure::Total]
    }
}

const TEMPLATE_ADVICE: &str =
    "Use it with fewer distinct arguments, or in one source file alone, as with `extern template`.";

fn function_advice(name: &str, row: &Row) -> String {
    match name.contains('<') {
        _ if cost(Grouping::Function, row) > row[Figure::BackEnd] => {
            "It is slow to parse and check. Look for constants that the compiler has to work out in it.".to_owned()
        }
        true => format!("It is slow to optimize. {TEMPLATE_ADVICE}"),
        false => "It is slow to optimize. Split it, or keep what it calls from being inlined into it.".to_owned(),
    }
}

/// What chains call a row.
fn step(report: &Report, name: NameId) -> &str {
    let name = &report.names[name];
    if report.query.grouping == Grouping::Header { file_name(name) } else { name }
}

/// `costly` are the rows that are large enough to be findings.
fn advice(report: &Report, name: NameId, costly: &[NameId]) -> String {
    let (grouping, row) = (report.query.grouping, report.change.row(name));
    let is_inside = |other: &&NameId| {
        **other != name
            && is_mostly(report.change.row(**other), |it| {
                it.steps().last() == Some(step(report, name))
            })
    };
    let inside = Vec::from_iter(costly.iter().filter(is_inside).map(|&it| step(report, it)));
    let holds = match inside.len() {
        0 => String::new(),
        _ => format!(" It brings in {}.", some_names(inside.into_iter())),
    };
    let help = match grouping {
        Grouping::Function => return function_advice(&report.names[name], row),
        Grouping::Header if row[Figure::Count] > 1 => {
            "Include it only where it is needed, declare what it defines instead, or precompile it."
        }
        Grouping::Header => "Include a smaller header in its place, or precompile it.",
        _ => TEMPLATE_ADVICE,
    };
    format!("{}.{holds} {help}", occurrences(grouping, row))
}

/// `report` is by header, template or function. A row that mostly lies within a costlier one is left to that.
pub fn findings(report: &Report) -> Vec<Finding> {
    let (grouping, side) = (report.query.grouping, &report.change);
    let cost = |name: NameId| cost(grouping, side.row(name));
    let is_costly = |&name: &NameId| {
        !side.row(name).is_aside && cost(name) as f64 >= (LEAST_SHARE * side.work() as f64).max(1.0)
    };
    let mut costly = Vec::from_iter(report.listed().filter(is_costly));
    costly.order_by(|&name| (!(cost(name) as u64), &report.names[name]));
    costly.truncate(MOST_ROWS);
    let mut outermost: Vec<NameId> = Vec::new();
    for &name in &costly {
        let is_listed = |it: &str| outermost.iter().any(|&outer| step(report, outer) == it);
        if !is_mostly(side.row(name), |chain| chain.steps().any(is_listed)) {
            outermost.push(name);
        }
    }
    let finding = |name: NameId| Finding {
        name: report.names[name].to_owned(),
        saving: Saving { cpu: cost(name) as f64 / report.unit.per_timeline_unit(), wall: 0.0 },
        advice: advice(report, name, &costly),
        row: Some(Within { grouping, name: report.names[name].to_owned() }),
        ..Finding::default()
    };
    outermost.into_iter().map(finding).collect()
}

/// `files` is the report by source file, whose causes are phases.
pub fn facts(files: &Report) -> Vec<Fact> {
    let (work, per_ns) = (files.change.work(), files.unit.per_timeline_unit());
    let part = |is_in: fn(Phase) -> bool| {
        let causes = files.change.sums.rows.iter().flat_map(|row| &row.causes);
        let weights = causes.filter(|it| Phase::with_title_or_cause(&it.0).is_some_and(is_in));
        let weight = weights.fold(0, |sum: i64, it| sum.saturating_add(it.1));
        format!("{} ({:.0}%)", time(weight as f64 / per_ns), share(weight, work))
    };
    let facts = [
        ("Work", time(work as f64 / per_ns)),
        ("Front end", part(Phase::is_front_end)),
        ("Back end", part(Phase::is_back_end)),
    ];
    facts.map(|(title, text)| Fact { title: title.to_owned(), text }).into()
}

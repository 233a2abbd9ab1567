//! The few rows of a report that the overview shows.

use super::charts::colour;
use super::code_remarks::{coverage_remark, estimate_remark};
use super::fact::{Fact, both_sides};
use super::headline::keyless_remark;
use super::tables::{Cell, causes, made_for, occurrences, share};
use crate::compilers::Phase;
use crate::inputs::Grouping;
use crate::profile::path::is_path;
use crate::profile::{BETWEEN_EVENTS, NameId, grouped};
use crate::query::Figure;
use crate::report::{Report, SideSums};
use crate::sort::SharedSort;
use serde::Serialize;

const MOST_ROWS: usize = 8;

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RankedRow {
    pub name: String,
    pub is_path: bool,
    /// `375.07 ms`, or in a diff `375.07 ms → 0.31 ms`.
    pub amount: String,
    /// The share of the total, or in a diff the signed change.
    pub share: String,
    /// That as a fraction of the total, from -1 to 1. 0 for a change that may well be chance.
    pub bar: f64,
    pub cause: String,
    pub place: String,
    /// The user's items that another crate's generic was instantiated for.
    pub made_for: String,
    pub advice: String,
    /// Waiting or overhead.
    pub is_aside: bool,
    pub colour: String,
    /// Its weight on each side, for the bar of phases.
    pub weights: Vec<f64>,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Ranking {
    pub rows: Vec<RankedRow>,
    /// What the rows leave out.
    pub remark: Option<String>,
    /// Of an incremental build, by name: what was recomputed and what was loaded.
    pub incremental: Vec<Fact>,
}

/// Functions are in the overview for what it takes to optimize them.
fn figure(report: &Report) -> Figure {
    if report.query.grouping == Grouping::Function { Figure::BackEnd } else { report.ranking() }
}

/// A step that mostly waits for LLVM is no costlier for that.
fn is_work(report: &Report, name: NameId) -> bool {
    let row = report.explaining_row(name);
    let waits =
        report.query.grouping == Grouping::Name && row[Figure::Work] < row[Figure::SelfWeight] / 2;
    !row.is_aside && !waits
}

/// Without repeated runs to tell, a change has to be a tenth of its row and 1% of all work.
fn is_notable(report: &Report, name: NameId, work: i64) -> bool {
    let change = report.difference(name, figure(report)).saturating_abs();
    let before = report.base.as_ref().map(|base| base.row(name)[figure(report)]);
    let is_large = before.is_none_or(|before| change > before / 10 && change > work / 100);
    change > 0 && report.is_above_noise(name).unwrap_or(is_large)
}

/// The rows that the overview shows of a report.
fn shown_names(report: &Report) -> Vec<NameId> {
    let work = report.sides().map(SideSums::work).max().unwrap_or(0);
    let mut names = report.ranked(figure(report));
    if report.query.grouping == Grouping::Phase {
        names.order_by(|&name| {
            Phase::with_title_or_cause(&report.names[name]).map_or(u32::MAX, |phase| phase as u32)
        });
    } else {
        names.retain(|&name| is_work(report, name) && is_notable(report, name, work));
        names.truncate(MOST_ROWS);
    }
    names
}

pub fn ranking(report: &Report) -> Ranking {
    let rows = shown_names(report).into_iter().map(|name| ranked_row(report, name)).collect();
    let remarks = [coverage_remark(report), estimate_remark(report), keyless_remark(report)];
    let remark = remarks.into_iter().flatten().reduce(|all, more| format!("{all} {more}"));
    Ranking { rows, remark, incremental: incremental(report) }
}

fn ranked_row(report: &Report, name: NameId) -> RankedRow {
    let (text, self_weight, is_aside) =
        (&report.names[name], report.difference(name, figure(report)), !is_work(report, name));
    let percent = share(self_weight, report.sides().map(|side| side.sums.total).max().unwrap_or(0));
    let row = report.explaining_row(name);
    let phase = match report.query.grouping {
        Grouping::Phase => Phase::with_title_or_cause(text),
        _ => row.causes.first().and_then(|cause| Phase::with_title_or_cause(&cause.0)),
    };
    let advice = match report.query.grouping {
        _ if text == BETWEEN_EVENTS => "A thread’s time outside any event: mostly idle.",
        Grouping::Name => report.compiler().describe(text),
        Grouping::Crate | Grouping::Dependency | Grouping::Function => "",
        // Advice on how to write it is for the user's own code.
        _ => report
            .compiler()
            .advise(text)
            .or(phase.map(Phase::help).filter(|_| row.made_for.is_empty()))
            .unwrap_or_default(),
    };
    RankedRow {
        name: text.to_owned(),
        amount: both_sides(report, |side| Some(report.unit.format(side.row(name)[figure(report)])))
            .unwrap_or_default(),
        share: match report.base {
            Some(_) => Cell::Weight(self_weight).text(&report.unit, true),
            None => Cell::Percent(percent).text(&report.unit, false),
        },
        bar: if is_aside || report.is_above_noise(name) == Some(false) {
            0.0
        } else {
            percent / 100.0
        },
        is_path: is_path(text),
        cause: match report.query.grouping {
            Grouping::Function => String::new(),
            grouping if grouping.is_nested() => occurrences(grouping, row),
            _ => causes(row),
        },
        place: if report.query.grouping == Grouping::Item {
            report.row(name).place.clone()
        } else {
            String::new()
        },
        made_for: made_for(row),
        advice: advice.to_owned(),
        is_aside,
        colour: colour::in_both_themes(|dark| colour::of_phase(phase, dark)),
        weights: report.sides().map(|side| side.row(name)[figure(report)] as f64).collect(),
    }
}

fn incremental(report: &Report) -> Vec<Fact> {
    let sum = |side: &SideSums, figure| side.sums.rows.iter().map(|row| row[figure]).sum::<i64>();
    if !report
        .sides()
        .any(|side| sum(side, Figure::IncrementalHashing) + sum(side, Figure::Loads) > 0)
    {
        return Vec::new();
    }
    let time = |side: &SideSums, figure| report.unit.format_named(sum(side, figure));
    let facts = [
        (
            "Queries recomputed",
            both_sides(report, |side| Some(grouped(sum(side, Figure::Queries)))),
        ),
        (
            "Results loaded from the cache",
            both_sides(report, |side| Some(grouped(sum(side, Figure::Loads)))),
        ),
        ("Loading", both_sides(report, |side| Some(time(side, Figure::IncrementalLoad)))),
        ("Hashing", both_sides(report, |side| Some(time(side, Figure::IncrementalHashing)))),
    ];
    facts
        .map(|(title, text)| Fact { title: title.to_owned(), text: text.unwrap_or_default() })
        .into()
}

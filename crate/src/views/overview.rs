//! The answer to "why is my build slow?" in a few lines.

use super::charts::colour;
use super::fact::{Fact, both_sides};
use super::headline::keyless_remark;
use super::tables::{Cell, causes, share};
use crate::compilers::Phase;
use crate::inputs::Grouping;
use crate::profile::{BETWEEN_EVENTS, NameId, grouped};
use crate::query::Figure;
use crate::report::{Report, SideSums};
use serde::Serialize;

const FINDINGS: usize = 8;

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    pub name: String,
    /// `375.07 ms`, or in a diff `375.07 ms → 0.31 ms`.
    pub amount: String,
    /// The share of all work, or in a diff the signed change.
    pub share: String,
    /// The length of its bar, from -1 to 1.
    pub bar: f64,
    pub cause: String,
    pub advice: String,
    /// Waiting or overhead.
    pub is_aside: bool,
    pub colour: String,
    /// Its weight on each side, for the bar of phases.
    pub weights: Vec<f64>,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Overview {
    pub findings: Vec<Finding>,
    /// What the findings leave out.
    pub remark: Option<String>,
    /// Of an incremental build, by name: what was recomputed and what was loaded.
    pub incremental: Vec<Fact>,
}

/// A crate or a step that mostly waits for LLVM is no costlier for that.
fn weighed(report: &Report) -> Figure {
    match report.query.grouping {
        Grouping::Crate | Grouping::Name => Figure::Work,
        _ => Figure::SelfWeight,
    }
}

fn is_work(report: &Report, name: NameId) -> bool {
    !report.row(name).is_aside
}

/// Without repeated runs to tell, a change has to be a tenth of its row and 1% of all work.
fn is_notable(report: &Report, name: NameId, work: i64) -> bool {
    let change = report.difference(name, weighed(report)).saturating_abs();
    let before = report.base.as_ref().map(|base| base.row(name)[weighed(report)]);
    let is_large = before.is_none_or(|before| change > before / 10 && change > work / 100);
    change > 0 && report.is_above_noise(name).unwrap_or(is_large)
}

pub fn overview(report: &Report) -> Overview {
    let work = report.sides().map(SideSums::work).max().unwrap_or(0);
    let mut names = report.ranked(weighed(report));
    if report.query.grouping == Grouping::Phase {
        names.sort_by_cached_key(|&name| {
            Phase::with_title_or_cause(&report.names[name])
                .map_or(usize::MAX, |phase| phase as usize)
        });
    } else {
        names.retain(|&name| is_work(report, name) && is_notable(report, name, work));
        names.truncate(FINDINGS);
    }
    let sizes = names
        .iter()
        .filter(|&&name| is_work(report, name))
        .map(|&name| report.difference(name, weighed(report)).saturating_abs());
    let largest = sizes.max().unwrap_or(0);
    let findings = names.into_iter().map(|name| finding(report, name, work, largest)).collect();
    Overview { findings, remark: keyless_remark(report), incremental: incremental(report) }
}

fn finding(report: &Report, name: NameId, work: i64, largest: i64) -> Finding {
    let (text, self_weight, is_aside) =
        (&report.names[name], report.difference(name, weighed(report)), !is_work(report, name));
    let row = report.explaining_row(name);
    let phase = match report.query.grouping {
        Grouping::Phase => Phase::with_title_or_cause(text),
        _ => row.causes.first().and_then(|cause| Phase::with_title_or_cause(&cause.0)),
    };
    let advice = match report.query.grouping {
        _ if text == BETWEEN_EVENTS => "A thread’s time outside any event: mostly idle.",
        Grouping::Name => report.compiler().describe(text),
        Grouping::Crate => "",
        _ => report.compiler().advise(text).or(phase.map(Phase::help)).unwrap_or_default(),
    };
    Finding {
        name: text.to_owned(),
        amount: both_sides(report, |side| {
            Some(report.unit.format(side.row(name)[weighed(report)]))
        })
        .unwrap_or_default(),
        share: match report.base {
            Some(_) => Cell::Weight(self_weight).text(&report.unit, true),
            None if is_aside => String::new(),
            None => format!("{:.1}%", share(self_weight, work)),
        },
        bar: if is_aside { 0.0 } else { share(self_weight, largest) / 100.0 },
        cause: causes(row),
        advice: advice.to_owned(),
        is_aside,
        colour: colour::of_phase(phase).css(),
        weights: report.sides().map(|side| side.row(name)[weighed(report)] as f64).collect(),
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

//! The answer to "why is my build slow?" in a few lines.

use super::charts::colour;
use super::tables::{Cell, causes, share};
use super::{Fact, Figure, Grouping, Report, Side};
use crate::profile::{BETWEEN_EVENTS, NameId, grouped};
use crate::rustc::{labels, phases::Phase};
use serde::Serialize;

const FINDINGS: usize = 8;
const DROP_ADVICE: &str = "The code that drops values, made anew for each type. Group by compiled \
    function to see which types; large recursive enums cost most.";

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
    /// Of an incremental build, by name: what was recomputed and what was loaded.
    pub incremental: Vec<Fact>,
}

impl Report {
    /// A crate or a step that mostly waits for LLVM is no costlier for that.
    fn weighed(&self) -> Figure {
        match self.query.grouping {
            Grouping::Crate | Grouping::Name => Figure::Work,
            _ => Figure::Own,
        }
    }

    fn is_work(&self, name: NameId) -> bool {
        !self.row(name).is_aside
    }

    /// Without repeated runs to tell, a change has to be a tenth of its row and 1% of all work.
    fn is_notable(&self, name: NameId, work: i64) -> bool {
        let change = self.difference(name, self.weighed()).saturating_abs();
        let before = self.base.as_ref().map(|base| base.row(name)[self.weighed()]);
        let is_large = before.is_none_or(|before| change > before / 10 && change > work / 100);
        change > 0 && self.is_above_noise(name).unwrap_or(is_large)
    }

    pub fn overview(&self) -> Overview {
        let work = self.sides().map(|side| side.tally.total - side.tally.idle).max().unwrap_or(0);
        let mut names = self.ranked(self.weighed());
        if self.query.grouping == Grouping::Phase {
            names.sort_by_key(|&name| {
                Phase::with_title_or_cause(&self.names[name])
                    .map_or(usize::MAX, |phase| phase as usize)
            });
        } else {
            names.retain(|&name| self.is_work(name) && self.is_notable(name, work));
            names.truncate(FINDINGS);
        }
        let sizes = names
            .iter()
            .filter(|&&name| self.is_work(name))
            .map(|&name| self.difference(name, self.weighed()).saturating_abs());
        let largest = sizes.max().unwrap_or(0);
        let findings = names.into_iter().map(|name| self.finding(name, work, largest)).collect();
        Overview { findings, incremental: self.incremental() }
    }

    fn finding(&self, name: NameId, work: i64, largest: i64) -> Finding {
        let (text, own, is_aside) =
            (&self.names[name], self.difference(name, self.weighed()), !self.is_work(name));
        let row = self.explaining_row(name);
        let phase = match self.query.grouping {
            Grouping::Phase => Phase::with_title_or_cause(text),
            _ => row.causes.first().and_then(|cause| Phase::with_title_or_cause(&cause.0)),
        };
        let advice = match self.query.grouping {
            _ if text == BETWEEN_EVENTS => "A thread’s time outside any event: mostly idle.",
            Grouping::Name => labels::find(text).help,
            Grouping::Crate => "",
            _ if text.starts_with("core::ptr::drop_") => DROP_ADVICE,
            _ => phase.map_or("", Phase::help),
        };
        Finding {
            name: text.to_owned(),
            amount: self
                .both(|side| Some(self.unit.format(side.row(name)[self.weighed()])))
                .unwrap_or_default(),
            share: match self.base {
                Some(_) => Cell::Weight(own).text(&self.unit, true),
                None if is_aside => String::new(),
                None => format!("{:.1}%", share(own, work)),
            },
            bar: if is_aside { 0.0 } else { share(own, largest) / 100.0 },
            cause: causes(row),
            advice: advice.to_owned(),
            is_aside,
            colour: colour::of_phase(phase).css(),
            weights: self.sides().map(|side| side.row(name)[self.weighed()] as f64).collect(),
        }
    }

    fn incremental(&self) -> Vec<Fact> {
        let sum = |side: &Side, figure| side.tally.rows.iter().map(|row| row[figure]).sum::<i64>();
        if !self
            .sides()
            .any(|side| sum(side, Figure::IncrementalHashing) + sum(side, Figure::Loads) > 0)
        {
            return Vec::new();
        }
        let time = |side: &Side, figure| self.unit.format_named(sum(side, figure));
        let facts = [
            ("Queries recomputed", self.both(|side| Some(grouped(sum(side, Figure::Queries))))),
            (
                "Results loaded from the cache",
                self.both(|side| Some(grouped(sum(side, Figure::Loads)))),
            ),
            ("Loading", self.both(|side| Some(time(side, Figure::IncrementalLoad)))),
            ("Hashing", self.both(|side| Some(time(side, Figure::IncrementalHashing)))),
        ];
        facts
            .map(|(title, text)| Fact { title: title.to_owned(), text: text.unwrap_or_default() })
            .into()
    }
}

//! What stands above or below a table: totals, and anything that changes how to read it.

use super::tables::{Cell, percent_change, share};
use super::{Grouping, Report, Side, noise};
use crate::profile::{Format, counted, grouped};
use crate::rules::{Effect, Verb, list_rules};
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Fact {
    pub title: String,
    pub text: String,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RuleOutcome {
    pub line: usize,
    pub rule: String,
    pub outcome: String,
    pub matched: bool,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Headline {
    pub facts: Vec<Fact>,
    pub command: Option<String>,
    pub remarks: Vec<String>,
    pub rules: Vec<RuleOutcome>,
    /// The share of the total that the rules leave, if there are any.
    pub kept: Option<String>,
}

impl Side {
    /// From the first start to the last end. Of repeated runs, the mean.
    fn wall(&self) -> Option<f64> {
        let walls = self.files.iter().map(|file| file.wall).collect::<Option<Vec<f64>>>()?;
        if self.parts == 1 {
            return Some(walls.iter().sum::<f64>() / walls.len() as f64);
        }
        let starts = self
            .files
            .iter()
            .map(|file| file.started_us.filter(|_| self.runs.is_empty()))
            .collect::<Option<Vec<u64>>>()?;
        let first = *starts.iter().min()?;
        starts
            .iter()
            .zip(walls)
            .map(|(start, wall)| (start - first) as f64 * 1e3 + wall)
            .reduce(f64::max)
    }

    fn samples(&self) -> Option<String> {
        let samples: i64 = self.tally.rows.iter().map(|row| row[super::Figure::Count]).sum();
        (samples > 0).then(|| grouped(samples))
    }

    fn per_run(&self, count: impl Fn(&super::Outline) -> u64) -> u64 {
        self.files.iter().map(count).sum::<u64>() * self.parts as u64 / self.files.len() as u64
    }
}

fn outcome(verb: Verb, effect: Effect, total: i64) -> String {
    let percent = |weight: i64| format!("{:.1}%", share(weight, total));
    match verb {
        _ if !effect.matched && effect.removed != 0 => {
            "matched nothing, so nothing is left".to_owned()
        }
        _ if !effect.matched => "matched nothing".to_owned(),
        Verb::Keep | Verb::Drop | Verb::Only => format!("removed {}", percent(effect.removed)),
        _ if effect.removed != 0 => {
            format!("changed {}, removed {}", percent(effect.touched), percent(effect.removed))
        }
        _ => format!("changed {}", percent(effect.touched)),
    }
}

impl Report {
    /// `before → after` in a diff.
    pub(super) fn both(&self, text: impl Fn(&Side) -> Option<String>) -> Option<String> {
        Some(self.sides().map(text).collect::<Option<Vec<_>>>()?.join(" → "))
    }

    fn facts(&self) -> Vec<Fact> {
        let (first, unit) = (&self.change.files[0], &self.unit);
        let total_title =
            match (first.has_calls || first.format == Format::Summary) && unit.is_time() {
                true => "Total thread time".to_owned(),
                false => format!("Total {}", unit.name),
            };
        let change = self.base.as_ref().map(|base| {
            let (before, after) = (base.tally.total, self.change.tally.total);
            let amount = Cell::Weight(after - before).text(unit, true);
            match percent_change(before, after) {
                Cell::Empty => amount,
                percent => format!("{amount} ({})", percent.text(unit, true)),
            }
        });
        let count = |count: fn(&super::Outline) -> u64| {
            self.both(|side| Some(side.per_run(count)).filter(|&it| it > 0).map(grouped))
        };
        let is_build = self.sides().any(|side| side.parts > 1);
        let facts = [
            (total_title.as_str(), self.both(|side| Some(unit.format(side.tally.total)))),
            ("Change", change),
            (
                "Wall time",
                self.both(|side| {
                    Some(first.clock().format(side.wall().filter(|_| first.is_timed)? as i64))
                }),
            ),
            (
                if first.format.is_rustc() { "Crates" } else { "Files" },
                self.both(|side| Some(grouped(side.parts))).filter(|_| is_build),
            ),
            ("Threads", count(|file| file.thread_count as u64)),
            match first.format {
                // Those of the chosen event and selection, as the total is.
                Format::Perf => ("Samples", self.both(Side::samples)),
                _ => ("Events", count(|file| file.event_count)),
            },
        ];
        facts
            .into_iter()
            .filter_map(|(title, text)| Some(Fact { title: title.to_owned(), text: text? }))
            .collect()
    }

    fn remarks(&self) -> Vec<String> {
        let repeated = self.sides().any(|side| side.files.len() > side.parts);
        let runs = self.both(|side| Some(counted(side.files.len() / side.parts, "run")));
        let pooled = self.sides().filter_map(|side| side.tally.pooled_below).max();
        let lacks_llvm = matches!(self.query.grouping, Grouping::Function | Grouping::Generic)
            && self.listed().all(|name| self.row(name).is_aside);
        let remarks = [
            runs.filter(|_| repeated && !self.query.as_runs).map(|runs| format!("Files with the same command line are repeated runs, and sums are their mean ({runs}).")),
            (self.base.is_some() && self.sides().all(|side| !side.runs.is_empty())).then(|| noise::METHOD.to_owned()),
            self.base_factor.map(|factor| format!("The base is scaled by {factor:.4}, to the change’s total.")),
            pooled.map(|weight| format!("Keys with a self time up to {} each are pooled as “other keys”. `selftime summarize --by key` lists all.", self.unit.format_named(weight))),
            self.has_summary().then(|| "A summarize JSON file counts a label nested in itself twice, so Time does so here.".to_owned()),
            (lacks_llvm && self.format().is_rustc()).then(|| "No LLVM pass names a function. Record an optimized build with `-Zself-profile-events=default,args,llvm`.".to_owned()),
        ];
        remarks.into_iter().flatten().collect()
    }

    pub fn headline(&self) -> Headline {
        let kept = self.both(|side| {
            Some(format!("{:.1}%", share(side.tally.total, side.tally.total_before_rules)))
        });
        let rules = list_rules(&self.query.filter.rules).enumerate();
        let outcomes = rules.map(|(index, (line, text, verb))| {
            // A rule may match only in the base, in code that is gone.
            let sides = || {
                self.sides().filter_map(|side| {
                    Some((*side.tally.effects.get(index)?, side.tally.total_before_rules))
                })
            };
            let (effect, total) =
                sides().filter(|it| it.0.matched).last().or(sides().last()).unwrap_or_default();
            RuleOutcome {
                line,
                rule: text.to_owned(),
                outcome: outcome(verb, effect, total),
                matched: effect.matched,
            }
        });
        let rules: Vec<RuleOutcome> = outcomes.collect();
        Headline {
            facts: self.facts(),
            command: self.change.files[0].command.clone().filter(|_| self.change.parts == 1),
            remarks: self.remarks(),
            kept: kept.filter(|_| !rules.is_empty()),
            rules,
        }
    }
}

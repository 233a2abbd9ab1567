//! What stands above or below a table: totals, and anything that changes how to read it.

use super::code_remarks::{coverage_remark, estimate_remark};
use super::fact::{Fact, both_sides};
use super::tables::share;
use super::totals::totals;
use crate::inputs::{Grouping, Side};
use crate::profile::{counted, some_names};
use crate::query::{Figure, Unknown};
use crate::report::{NO_KEYS, Report, SideSums, drift, noise};
use crate::rules::{Effect, Verb, list_rules};
use serde::Serialize;
use std::collections::BTreeSet;

pub const POOLED_REMARK: &str =
    "The cheapest keys are pooled as “other keys”. A search reaches them, and CSV has them.";

const SAVED_POOL_REMARK: &str = "A saved report lists its costliest keys, and pools the rest as \
    “other keys”. Rules, a search and CSV reach only those that it lists.";
const UNKNOWN_PERCENTILES_REMARK: &str = "A saved report has the percentiles of the rules, filter \
    and files that it was saved with. Those of other sets of calls are unknown.";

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
    /// How several files were put together.
    pub decision: Option<String>,
    pub command: Option<String>,
    /// Why the change may not be what it seems.
    pub cautions: Vec<String>,
    pub remarks: Vec<String>,
    pub rules: Vec<RuleOutcome>,
    /// The share of the total that the rules leave, if there are any.
    pub kept: Option<String>,
}

/// Says which parts of a build have no keys, if some have none and the grouping needs them.
pub fn keyless_remark(report: &Report) -> Option<String> {
    let (compiler, name) = (report.traits().compiler(), report.names.find(NO_KEYS)?);
    let parts = report.inputs.iter().flat_map(|side| &side.parts).filter(|part| part.lacks_keys);
    let titles: BTreeSet<&str> = parts.map(|part| part.title.as_str()).collect();
    let weight = |side: &SideSums| {
        Some(format!("{:.1}%", share(side.row(name)[Figure::SelfWeight], side.sums.total)))
    };
    let remark = format!(
        "Keys are missing for {} ({}), with {} of the total. That is the row {NO_KEYS}. {}",
        counted(titles.len(), compiler.part),
        some_names(titles.iter().copied()),
        both_sides(report, weight)?,
        if report.inputs.change.build().is_some() {
            "`cargo selftime --deep CRATE` records those of a dependency."
        } else {
            compiler.key_advice
        }
    );
    (!titles.is_empty()).then(|| remark.trim_end().to_owned())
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

/// One range can hold all of the shorter side, and cut off the end of the longer.
fn uneven_range(report: &Report) -> Option<String> {
    report.query.filter.from.or(report.query.filter.to)?;
    let [base, change] = [report.base.as_ref()?, &report.change].map(|side| {
        let recorded = side.per_run(|run| run.coverage.recorded_total as f64);
        100.0 * side.sums.total_before_rules as f64 / side.scale.approximate() / recorded
    });
    ((base - change).abs() >= 2.0).then(|| {
        format!(
            "The selection holds {base:.0}% of the base and {change:.0}% of the change, so the two \
             may not be the same work."
        )
    })
}

fn cut_short(report: &Report) -> Option<String> {
    let text = "The build failed or was interrupted, so this is only a part of it.";
    report.inputs.iter().any(Side::is_cut_short).then(|| text.to_owned())
}

fn remarks(report: &Report) -> Vec<String> {
    let inlined = "Inlined code counts in its caller’s module.";
    let has_inlined =
        report.query.grouping == Grouping::Module && report.traits().has_inlined_frames;
    let runs = report.inputs.iter().map(Side::most_runs).max().unwrap_or(0);
    let latency = "Latencies are of the calls of all runs together.";
    let summary = "A summary counts a label nested in itself twice, so Time does so here.";
    let has_unknown_percentiles = report.query.latency.is_some()
        && report
            .sides()
            .flat_map(|side| &side.sums.rows)
            .any(|row| row.unknown == Unknown::Percentiles);
    let remarks = [
        keyless_remark(report),
        report.has_runs_on_both_sides().then(|| noise::BY_RUNS.to_owned()),
        report.sampling.map(|_| noise::BY_SAMPLES.to_owned()),
        (runs > 1 && report.query.latency.is_some()).then(|| latency.to_owned()),
        has_inlined.then(|| inlined.to_owned()),
        report
            .base_factor
            .map(|factor| format!("The base is scaled by {factor:.4}, to the change’s total.")),
        match report.sides().any(|side| !side.sums.saved_pools.is_empty()) {
            true => Some(SAVED_POOL_REMARK.to_owned()),
            false => {
                report.sides().any(|it| it.sums.has_pooled_keys).then(|| POOLED_REMARK.to_owned())
            }
        },
        has_unknown_percentiles.then(|| UNKNOWN_PERCENTILES_REMARK.to_owned()),
        (!report.traits().has_stacks).then(|| summary.to_owned()),
        coverage_remark(report),
        estimate_remark(report),
    ];
    report.inputs.remarks.iter().cloned().chain(remarks.into_iter().flatten()).collect()
}

pub fn headline(report: &Report) -> Headline {
    let kept = both_sides(report, |side| {
        Some(format!("{:.1}%", share(side.sums.total, side.sums.total_before_rules)))
    });
    let mut index = 0;
    let outcomes = list_rules(&report.query.filter.rules).map(|(line, text, verb)| {
        let rule = text.to_owned();
        if verb == Verb::SplitByKey {
            let matched = !report.query.filter.split.is_empty();
            let outcome = if matched { "applied first" } else { "there are no keys" }.to_owned();
            return RuleOutcome { line, rule, outcome, matched };
        }
        // A rule may match only in the base, in code that is gone.
        let sides = || {
            report.sides().filter_map(|side| {
                Some((*side.sums.effects.get(index)?, side.sums.total_before_rules))
            })
        };
        let (effect, total) =
            sides().filter(|it| it.0.matched).last().or(sides().last()).unwrap_or_default();
        index += 1;
        RuleOutcome { line, rule, outcome: outcome(verb, effect, total), matched: effect.matched }
    });
    let rules: Vec<RuleOutcome> = outcomes.collect();
    Headline {
        facts: totals(report),
        cautions: [cut_short(report), report.estimate(), drift(report), uneven_range(report)]
            .into_iter()
            .flatten()
            .collect(),
        decision: report.inputs.decision(),
        command: report.inputs.change.command.clone(),
        remarks: remarks(report),
        kept: kept.filter(|_| index > 0),
        rules,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn each_rule_says_what_it_did() {
        let headline = headline(&report(
            &mut load("a;b 1\na;c 3\n"),
            &with_stacks("drop b\nhide nothing\nhide c"),
        ));
        let outcomes: Vec<&str> = headline.rules.iter().map(|rule| rule.outcome.as_str()).collect();
        assert_eq!(outcomes, ["removed 25.0%", "matched nothing", "changed 75.0%"]);
        assert_eq!(headline.kept.unwrap(), "75.0%");
    }
}

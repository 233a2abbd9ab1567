//! What stands above or below a table: totals, and anything that changes how to read it.

use super::fact::{Fact, before_and_after, both_sides};
use super::tables::{Cell, percent_change, share};
use crate::inputs::{Grouping, Member, Side};
use crate::profile::{Unit, counted, grouped, some_names};
use crate::query::Figure;
use crate::report::{NO_KEYS, Report, SideSums, noise};
use crate::rules::{Effect, Verb, list_rules};
use serde::Serialize;
use std::collections::BTreeSet;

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
    pub remarks: Vec<String>,
    pub rules: Vec<RuleOutcome>,
    /// The share of the total that the rules leave, if there are any.
    pub kept: Option<String>,
}

/// From the first start to the last end. Of repeated runs, the mean.
fn wall(side: &Side) -> Option<f64> {
    let walls = side.members().map(|member| member.wall).collect::<Option<Vec<f64>>>()?;
    if side.parts.len() == 1 {
        return Some(walls.iter().sum::<f64>() / walls.len() as f64);
    }
    let start = |member: &Member| member.started_us?.checked_sub(side.build_started_us?);
    let starts = side.members().map(start).collect::<Option<Vec<u64>>>()?;
    starts.iter().zip(walls).map(|(&start, wall)| start as f64 * 1e3 + wall).reduce(f64::max)
}

/// A count for one run of all parts.
fn per_run(side: &Side, count: fn(&Member) -> u64) -> u64 {
    side.parts
        .iter()
        .map(|part| part.runs.iter().map(count).sum::<u64>() / part.runs.len() as u64)
        .sum()
}

/// Those of the chosen event and selection, as the total is.
fn samples(side: &SideSums) -> Option<String> {
    let samples: i64 = side.sums.rows.iter().map(|row| row[Figure::Count]).sum();
    (samples > 0).then(|| grouped(samples))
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
        compiler.key_advice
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

fn facts(report: &Report) -> Vec<Fact> {
    let (traits, unit) = (report.traits(), &report.unit);
    let total_title = match (traits.has_calls || traits.compiler().has_queries) && unit.is_time() {
        true => "Total thread time".to_owned(),
        false => format!("Total {}", unit.name),
    };
    let change = report.base.as_ref().map(|base| {
        let (before, after) = (base.sums.total, report.change.sums.total);
        let amount = Cell::Weight(after - before).text(unit, true);
        match percent_change(before, after) {
            Cell::Empty => amount,
            percent => format!("{amount} ({})", percent.text(unit, true)),
        }
    });
    let of_files =
        |text: &dyn Fn(&Side) -> Option<String>| before_and_after(report.inputs.iter().map(text));
    let count =
        |count| of_files(&|side| Some(per_run(side, count)).filter(|&it| it > 0).map(grouped));
    let wall_time = |side: &Side| {
        Some(Unit::nanoseconds().format(wall(side).filter(|_| side.is_timed)? as i64))
    };
    let facts = [
        (total_title.as_str(), both_sides(report, |side| Some(unit.format(side.sums.total)))),
        ("Change", change),
        ("Wall time", of_files(&wall_time)),
        ("Threads", count(|member| member.threads)),
        match traits.has_samples {
            true => ("Samples", both_sides(report, samples)),
            false => ("Events", count(|member| member.records)),
        },
    ];
    facts
        .into_iter()
        .filter_map(|(title, text)| Some(Fact { title: title.to_owned(), text: text? }))
        .collect()
}

fn remarks(report: &Report) -> Vec<String> {
    let compiler = report.traits().compiler();
    let pooled = report.sides().filter_map(|side| side.sums.pooled_below).max().map(|weight| {
        format!(
            "Keys with a self time up to {} each are pooled as “other keys”. \
             `selftime summarize --by key` lists all.",
            report.unit.format_named(weight)
        )
    });
    let lacks_llvm = matches!(report.query.grouping, Grouping::Function | Grouping::Generic)
        && compiler.keys_name_items
        && report.listed().all(|name| report.row(name).is_aside);
    let has_noise = report.base.is_some() && report.sides().all(|side| !side.runs.is_empty());
    let summary = "A summary counts a label nested in itself twice, so Time does so here.";
    let remarks = [
        keyless_remark(report),
        has_noise.then(|| noise::METHOD.to_owned()),
        report
            .base_factor
            .map(|factor| format!("The base is scaled by {factor:.4}, to the change’s total.")),
        pooled,
        (!report.traits().has_stacks).then(|| summary.to_owned()),
        lacks_llvm.then(|| {
            format!(
                "No LLVM pass names a function, as in a build that is not optimized. {}",
                compiler.key_advice
            )
        }),
    ];
    report.inputs.remarks.iter().cloned().chain(remarks.into_iter().flatten()).collect()
}

pub fn headline(report: &Report) -> Headline {
    let kept = both_sides(report, |side| {
        Some(format!("{:.1}%", share(side.sums.total, side.sums.total_before_rules)))
    });
    let rules = list_rules(&report.query.filter.rules).enumerate();
    let outcomes = rules.map(|(index, (line, text, verb))| {
        // A rule may match only in the base, in code that is gone.
        let sides = || {
            report.sides().filter_map(|side| {
                Some((*side.sums.effects.get(index)?, side.sums.total_before_rules))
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
        facts: facts(report),
        decision: report.inputs.decision(),
        command: report.inputs.change.command.clone(),
        remarks: remarks(report),
        kept: kept.filter(|_| !rules.is_empty()),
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

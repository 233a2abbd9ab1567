//! Says what a report holds, before it leaves the machine.

use crate::inputs::SavePlan;
use crate::profile::{Profile, Trace, capitalised, counted};
use crate::rules::list_rules;
use crate::views::Fact;
use serde::{Deserialize, Serialize};

/// What some profiles bring into a report.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Kept {
    has_commands: bool,
    has_steps: bool,
    has_paths: bool,
    has_keys: bool,
    pub has_items: bool,
    has_pooled_keys: bool,
    has_range: bool,
    /// Of a condensed trace, with its unit.
    least_span: Option<String>,
}

impl Kept {
    pub fn add(&mut self, profile: &Profile, trace: Option<&Trace>) {
        let condensed = trace.and_then(|trace| trace.condensed.as_ref());
        self.join(Self {
            has_commands: profile.origin.command.is_some(),
            has_steps: profile.origin.step.is_some(),
            has_paths: profile.origin.has_lines || profile.origin.has_modules,
            has_keys: profile.keys().is_some(),
            has_items: false,
            has_pooled_keys: condensed.is_some() && profile.keys().is_some(),
            has_range: condensed.is_some_and(|it| it.range.is_some()),
            least_span: trace.and_then(Trace::least_span),
        });
    }

    pub fn join(&mut self, other: Self) {
        self.has_commands |= other.has_commands;
        self.has_steps |= other.has_steps;
        self.has_paths |= other.has_paths;
        self.has_keys |= other.has_keys;
        self.has_items |= other.has_items;
        self.has_pooled_keys |= other.has_pooled_keys;
        self.has_range |= other.has_range;
        self.least_span = self.least_span.take().or(other.least_span);
    }
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Contents {
    pub facts: Vec<Fact>,
}

impl Contents {
    pub(super) fn new(plan: &SavePlan, kept: &Kept) -> Self {
        let is_diff = plan.sides.base.is_some();
        let titles = if is_diff { &["Base", "Change"][..] } else { &["Recording"] };
        let sides = titles.iter().zip(&plan.side_titles).zip(plan.sides.iter());
        let mut facts: Vec<(&str, String)> = sides
            .map(|((role, title), side)| {
                (*role, format!("{title} ({})", counted(side.members().count(), "profile")))
            })
            .collect();
        let rules = list_rules(plan.view.get("rules")).count();
        let rules =
            if rules > 0 { format!(", with {}", counted(rules, "rule")) } else { String::new() };
        facts.push((
            "View",
            format!("It opens on the {} tab{rules}.", capitalised(plan.view.get("tab"))),
        ));
        let names = [
            (true, "Frames, threads and the profiles’ files."),
            (kept.has_paths, "Libraries and source files."),
            (kept.has_keys, "Keys and arguments, such as items, types and paths."),
            (
                kept.has_items,
                "The files and lines of your items, and the first words that you give to macros.",
            ),
            (kept.has_commands, "Command lines."),
            (kept.has_steps, "Packages, their features, and the places where yours use them."),
            (true, "What rules or filters hide is saved too."),
        ];
        let names: Vec<&str> = names.into_iter().filter(|it| it.0).map(|it| it.1).collect();
        facts.push(("Names", names.join(" ")));
        facts.push(("Figures", match &kept.least_span {
            None => "All of them, exactly.".to_owned(),
            Some(least) => format!(
                "Exact sums for the whole time{}, and the percentiles of this view. The timeline has the spans of {least} or more.{}",
                if kept.has_range { " and for the selected range" } else { "" },
                if kept.has_pooled_keys { " Rare keys are pooled." } else { "" },
            ),
        }));
        let source = format!("The whole text of {}.", counted(plan.sources.len(), "file"));
        facts.extend((!plan.sources.is_empty()).then_some(("Source", source)));
        let left_out = if plan.sources.is_empty() { "Source text and the" } else { "The" };
        facts.push(("Left out", format!("{left_out} environment. Home folders are spelled ~.")));
        Self {
            facts: facts
                .into_iter()
                .map(|(title, text)| Fact { title: title.to_owned(), text })
                .collect(),
        }
    }
}

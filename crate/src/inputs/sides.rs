//! The sides of a plan: what a report needs to know to put its profiles' answers together.

use super::companions::{CompanionFinder, CompanionIds};
use super::files::OpenProfile;
use super::outline::Traits;
use super::query::Filter;
use super::roles::EntryId;
use crate::compilers::{CargoUnit, UnitKind};
use crate::profile::{Build, BuildStep, command_without_home, counted};
use foldhash::HashSet;
use serde::{Deserialize, Serialize};

/// A profile that counts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Member {
    pub id: EntryId,
    pub name: String,
    pub companions: CompanionIds,
    pub started_us: Option<u64>,
    /// In the whole profile.
    pub records: u64,
    pub step: Option<Box<BuildStep>>,
}

/// One crate or file of a recording.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    /// The same on both sides.
    pub title: String,
    /// These are averaged.
    pub runs: Vec<Member>,
    /// Some run of it, on either side, has no keys. Using the others' would make rows new or gone.
    pub lacks_keys: bool,
    /// If cargo ran it.
    pub unit: Option<CargoUnit>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Side {
    /// These are added.
    pub parts: Vec<Part>,
    /// When the build started, if the parts share one clock. Repeated runs each have their own.
    pub build_started_us: Option<u64>,
    /// Its timestamps are of a clock, not of a counter.
    pub is_timed: bool,
    /// The command line, if there is one part.
    pub command: Option<String>,
    /// If a saved report lacks short spans: how long those that it has are at least.
    pub least_span: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sides {
    pub base: Option<Side>,
    pub change: Side,
    pub traits: Traits,
    /// For each side, by run: how long the machine took for the same work, if a diff tells.
    pub slowness: Option<[Vec<f64>; 2]>,
    /// What was decided that the figures do not show.
    pub remarks: Vec<String>,
}

impl Side {
    pub(super) fn new(
        parts: &[(String, Vec<OpenProfile>)],
        keyless: &HashSet<String>,
        (finder, libraries): (&CompanionFinder, &[OpenProfile]),
    ) -> Self {
        let member = |profile: &OpenProfile| Member {
            id: profile.id,
            name: profile.name.to_owned(),
            companions: finder.of(profile, libraries),
            // JavaScript's numbers end there.
            started_us: profile.outline.origin.started_us.filter(|&us| us < 1 << 53),
            records: profile.outline.records,
            step: profile.outline.origin.step.clone(),
        };
        let part = |(title, runs): &(String, Vec<OpenProfile>)| Part {
            title: title.clone(),
            runs: runs.iter().map(member).collect(),
            lacks_keys: keyless.contains(title),
            unit: runs[0].outline.compilation.as_ref().and_then(|it| it.unit.clone()),
        };
        let command = match parts {
            [(_, runs)] => runs[0].outline.origin.command.as_deref().map(command_without_home),
            _ => None,
        };
        let is_timed = parts.iter().flat_map(|it| &it.1).all(|it| it.outline.traits.is_timed);
        let mut side = Self {
            parts: parts.iter().map(part).collect(),
            build_started_us: None,
            is_timed,
            command,
            least_span: parts
                .iter()
                .flat_map(|it| &it.1)
                .find_map(|it| it.outline.least_span.clone()),
        };
        if parts.len() > 1 && side.most_runs() == 1 {
            side.build_started_us = side.members().filter_map(|member| member.started_us).min();
        }
        side
    }

    /// Part by part, and run by run.
    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.parts.iter().flat_map(|part| &part.runs)
    }

    /// Whether cargo ran some of its parts.
    pub fn has_graph(&self) -> bool {
        self.parts.iter().any(|part| part.unit.is_some())
    }

    /// If `cargo selftime` has recorded all of it.
    pub fn build(&self) -> Option<&Build> {
        let mut steps = self.members().map(|member| member.step.as_ref());
        let first = steps.next()??;
        steps.all(|step| step.is_some()).then_some(&first.build)
    }

    /// Whether any run of it failed or was interrupted.
    pub fn is_cut_short(&self) -> bool {
        BuildStep::any_cut_short(self.members().map(|it| &it.step))
    }

    /// The title of each member. No two are alike.
    pub fn titles(&self) -> impl Iterator<Item = String> {
        self.parts.iter().flat_map(|Part { title, runs, .. }| {
            (1..=runs.len()).map(move |run| match runs.len() {
                1 => title.clone(),
                _ => format!("{title}, run {run}"),
            })
        })
    }

    /// How often every part was run.
    pub fn runs(&self) -> usize {
        self.parts.iter().map(|part| part.runs.len()).min().unwrap_or(0)
    }

    pub fn most_runs(&self) -> usize {
        self.parts.iter().map(|part| part.runs.len()).max().unwrap_or(0)
    }

    /// The filter for this side's profiles.
    pub fn filter(&self, filter: &Filter) -> Filter {
        Filter { build_started_us: self.build_started_us, ..filter.clone() }
    }

    fn decision(&self, noun: &str) -> String {
        let is_run = |it: &&Part| it.unit.as_ref().is_some_and(|it| it.kind == UnitKind::ScriptRun);
        let parts = match self.parts.iter().filter(is_run).count() {
            0 => counted(self.parts.len(), noun),
            scripts => format!(
                "{} and {}",
                counted(self.parts.len() - scripts, noun),
                counted(scripts, "build script run")
            ),
        };
        let runs = match (self.runs(), self.most_runs()) {
            (fewest, most) if fewest == most => counted(most, "run"),
            (fewest, most) => format!("{fewest} to {most} runs"),
        };
        match (self.parts.len(), self.most_runs()) {
            (1, 1) => parts,
            (1, _) => format!("{runs}, averaged"),
            (_, 1) => format!("{parts}, added"),
            _ => format!("{parts}, added, with {runs} of each, averaged"),
        }
    }
}

impl Sides {
    pub fn iter(&self) -> impl Iterator<Item = &Side> {
        self.base.iter().chain([&self.change])
    }

    /// Whether any side has more than one profile.
    pub fn has_several(&self) -> bool {
        self.iter().any(|side| side.members().nth(1).is_some())
    }

    /// How the files were put together, such as `3 runs, averaged`. Nothing for one file a side.
    pub fn decision(&self) -> Option<String> {
        let decision = |side: &Side| side.decision(self.traits.compiler().part);
        let (base, change) = (self.base.as_ref().map(decision), decision(&self.change));
        self.has_several().then(|| match base {
            None => change,
            Some(base) if base == change => format!("Each side: {change}"),
            Some(base) => format!("Base: {base}. Change: {change}"),
        })
    }
}

use super::Grouping;
use crate::profile::{Body, Format, FrameKind, Notice, Profile, Unit, counted};
use crate::rustc::command::Command;
use serde::{Deserialize, Serialize};

/// A menu of more threads than this is of no use.
const MOST_CHOICES: usize = 500;

/// What is known of a profile without analysing it.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Outline {
    pub name: String,
    pub format: Format,
    pub format_title: String,
    pub notices: Vec<Notice>,
    /// The crate; empty if unknown.
    pub program: String,
    pub command: Option<String>,
    /// Profiles with the same identity are runs of the same command.
    pub identity: Option<String>,
    pub is_probe: bool,
    pub started_us: Option<u64>,
    /// In nanoseconds, or in the profile's unit if `is_timed` is false.
    pub wall: Option<f64>,
    pub is_timed: bool,
    pub thread_count: usize,
    pub event_count: u64,
    pub threads: Vec<Choice>,
    pub processes: Vec<Choice>,
    pub events: Vec<Choice>,
    pub groupings: Vec<Grouping>,
    pub has_calls: bool,
    /// A compiler run that had nothing to compile. It has no keys, but does not spoil a build that has.
    pub is_blank: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Choice {
    pub value: String,
    pub title: String,
}

fn choices(all: impl Iterator<Item = (String, String)>) -> Vec<Choice> {
    let mut seen = foldhash::HashSet::default();
    let distinct = all.filter(|(value, _)| !value.is_empty() && seen.insert(value.clone()));
    distinct.take(MOST_CHOICES).map(|(value, title)| Choice { value, title }).collect()
}

impl Outline {
    pub fn of(name: &str, profile: &Profile) -> Self {
        let (threads, clock) = (profile.threads(), profile.clock());
        let command = profile.command.as_deref().map(Command::parse);
        let (event_count, events) = match &profile.body {
            Body::Traced(trace) => (trace.events, Vec::new()),
            Body::Sampled(samples) => {
                let events = samples.events.iter();
                let titled = events.clone().map(|it| {
                    (
                        it.name.clone(),
                        format!("{} ({})", it.name, counted(it.samples.len(), "sample")),
                    )
                });
                (events.map(|event| event.samples.len() as u64).sum(), choices(titled))
            }
            _ => (0, Vec::new()),
        };
        let by_name = threads
            .iter()
            .map(|thread| (thread.name.clone(), format!("all named {}", thread.name)));
        let shared_names = by_name.filter(|_| threads.len() > 1 && profile.format == Format::Perf);
        let by_id = threads.iter().map(|thread| (thread.id.clone(), thread.title()));
        let processes = threads.iter().map(|it| {
            (it.process.clone(), format!("{} {}", it.process_name, it.process).trim().to_owned())
        });
        Self {
            name: name.to_owned(),
            format: profile.format,
            format_title: profile.format.title().to_owned(),
            notices: profile.notices.clone(),
            program: command.as_ref().and_then(Command::crate_name).unwrap_or_default(),
            command: profile.command.clone(),
            identity: command.as_ref().map(Command::identity),
            is_probe: command.as_ref().is_some_and(Command::is_probe),
            started_us: profile.started_us.filter(|&us| us < 1 << 53),
            wall: clock
                .as_ref()
                .map(|(unit, start, end)| (end - start) as f64 / unit.per_timeline_unit()),
            is_timed: clock.is_some_and(|(unit, ..)| unit.is_time()),
            thread_count: threads
                .iter()
                .map(|it| (&it.process, &it.id))
                .collect::<foldhash::HashSet<_>>()
                .len(),
            event_count,
            threads: choices(shared_names.chain(by_id)),
            processes: choices(processes),
            events,
            groupings: groupings(profile),
            has_calls: profile.trace().is_some(),
            is_blank: profile.format == Format::SelfProfile
                && profile.notices.is_empty()
                && profile.trace().is_some_and(|trace| trace.keys.is_none())
                && profile.stacks.frames.all().iter().all(|frame| frame.kind != FrameKind::Query),
        }
    }

    /// The unit of [`Self::wall`], of ranges and of the timeline.
    pub fn clock(&self) -> Unit {
        if self.is_timed { Unit::nanoseconds() } else { Unit::count("ticks") }
    }

    /// How long after the start of its build this profile starts.
    pub fn offset_ns(started_us: Option<u64>, build_started_us: Option<u64>) -> f64 {
        started_us
            .zip(build_started_us)
            .map_or(0.0, |(own, build)| own.saturating_sub(build) as f64 * 1e3)
    }
}

pub fn groupings(profile: &Profile) -> Vec<Grouping> {
    use Grouping::*;
    let has_keys = profile.trace().is_some_and(|trace| trace.keys.is_some());
    match (profile.format, has_keys) {
        (Format::SelfProfile, true) => {
            vec![Name, Key, Item, Module, Macro, Function, Generic, Phase, Crate]
        }
        (Format::SelfProfile, false) => vec![Name, Phase, Crate],
        (Format::Chrome, true) => vec![Name, Key, Function, Generic, Crate],
        (Format::Chrome | Format::Summary, _) => vec![Name, Crate],
        (Format::Xray, true) => vec![Name, Key, Module, Crate],
        (Format::Xray | Format::Perf | Format::Folded, _) => vec![Name, Module, Crate],
    }
}

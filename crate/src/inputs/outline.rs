//! What is known of a profile without analysing it.

use super::changed_sources::SourceMarks;
use super::roles::Role;
use crate::compilers::{Compilation, CompilerTraits, FunctionTimes, compiler_of};
use crate::profile::{
    Body, EventTotal, FrameKind, NodeId, Notice, NoticeKind, Origin, Producer, Profile, Symbols,
    ThreadName, fingerprint,
};
use serde::{Deserialize, Serialize};

/// What a profile holds, or what all the profiles of a plan do. Views go by this, not by a format.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Traits {
    pub producer: Option<Producer>,
    pub has_stacks: bool,
    /// Calls have durations.
    pub has_calls: bool,
    /// There are timestamps, and so a timeline and ranges.
    pub has_times: bool,
    /// The timestamps are of a clock, not of a counter.
    pub is_timed: bool,
    /// Samples are counted one by one.
    pub has_samples: bool,
    pub has_modules: bool,
    /// Some frames are inlined, and have their callers' modules.
    pub has_inlined_frames: bool,
    pub has_lines: bool,
    /// Frames say which line was running.
    pub has_current_lines: bool,
    pub has_addresses: bool,
    /// Frames are function ids, until symbols name them.
    pub needs_symbols: bool,
}

impl Traits {
    pub fn of(profile: &Profile) -> Self {
        let (origin, clock) = (&profile.origin, profile.clock());
        Self {
            producer: origin.producer,
            has_stacks: !matches!(profile.body, Body::Summarized(_)),
            has_calls: profile.trace().is_some(),
            has_times: clock.is_some(),
            is_timed: clock.is_some_and(|(unit, ..)| unit.is_time()),
            has_samples: profile.events().iter().any(|event| event.samples > 0),
            has_modules: origin.has_modules,
            has_inlined_frames: origin.has_modules
                && profile.stacks.frames.all().iter().any(|it| it.kind == FrameKind::Inlined),
            has_lines: origin.has_lines,
            has_current_lines: origin.has_lines && profile.stacks.frames.has_current_lines(),
            has_addresses: origin.has_addresses,
            needs_symbols: origin.needs_symbols,
        }
    }

    /// What both have.
    pub fn and(self, other: Self) -> Self {
        Self {
            producer: self
                .producer
                .zip(other.producer)
                .and_then(|(own, other)| own.shared_with(other)),
            has_stacks: self.has_stacks && other.has_stacks,
            has_calls: self.has_calls && other.has_calls,
            has_times: self.has_times && other.has_times,
            is_timed: self.is_timed && other.is_timed,
            has_samples: self.has_samples && other.has_samples,
            has_modules: self.has_modules && other.has_modules,
            has_inlined_frames: self.has_inlined_frames || other.has_inlined_frames,
            has_lines: self.has_lines && other.has_lines,
            has_current_lines: self.has_current_lines && other.has_current_lines,
            has_addresses: self.has_addresses && other.has_addresses,
            needs_symbols: self.needs_symbols && other.needs_symbols,
        }
    }

    pub fn compiler(&self) -> &'static CompilerTraits {
        compiler_of(self.producer).traits()
    }
}

/// How sure it is that a file was meant as a profile. Any line that ends in a number is a stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Evidence {
    /// No stack has a caller, and there are spaces in names or lines that are no stacks.
    Prose,
    /// No stack has a caller.
    Flat,
    Certain,
}

impl Evidence {
    fn of(profile: &Profile, traits: Traits) -> Self {
        let stacks = &profile.stacks;
        let is_call = |(_, parent, _)| parent != NodeId::ROOT && !profile.origin.may_be_prose;
        if traits.has_calls
            || profile.origin.saved.is_some()
            || traits.has_samples
            || traits.has_lines
            || traits.has_modules
            || !traits.has_stacks
            || stacks.tree.iter().any(is_call)
        {
            Self::Certain
        } else if profile.notices.iter().all(|notice| notice.kind == NoticeKind::Routine)
            && !stacks.frames.names.iter().any(|name| name.contains(' '))
        {
            Self::Flat
        } else {
            Self::Prose
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outline {
    pub origin: Origin,
    pub traits: Traits,
    pub has_keys: bool,
    /// If a saved report has condensed it: how long the spans on its timeline are at least.
    pub least_span: Option<String>,
    /// If it has pooled keys too: whether it lists whole ones.
    pub has_whole_keys: Option<bool>,
    /// The name of the saved report that holds it.
    pub report: Option<String>,
    pub compilation: Option<Compilation>,
    /// If it is a trace of rustc's LLVM.
    pub function_times: Option<Box<FunctionTimes>>,
    /// The side that its file gives it, if that holds a diff.
    pub column: Option<Role>,
    pub evidence: Evidence,
    /// Equal for copies of one recording.
    pub fingerprint: u64,
    pub notices: Vec<Notice>,
    pub events: Vec<EventTotal>,
    pub threads: Vec<ThreadName>,
    pub source_marks: SourceMarks,
    /// The ids that its symbols have to name.
    pub function_ids: Vec<u32>,
    /// From its first timestamp to its last: nanoseconds, or its own unit if that is not a time.
    pub wall: Option<f64>,
    /// The spans and other records of a trace, or the samples of all events.
    pub records: u64,
    /// The same for each of the profile's others. Every one of them lists the events of all.
    pub others: Vec<(Vec<String>, Outline)>,
}

impl Outline {
    pub fn of(profile: &Profile) -> Self {
        let mut outline = Self::of_one(profile);
        outline.events.extend(profile.others.iter().flat_map(|other| other.events()));
        for other in &profile.others {
            let names = other.events().into_iter().map(|event| event.name).collect();
            outline
                .others
                .push((names, Self { events: outline.events.clone(), ..Self::of_one(other) }));
        }
        outline
    }

    /// What is known of the part of the file that has an event.
    pub fn of_event(&self, name: &str) -> &Self {
        self.others.iter().find(|it| it.0.iter().any(|it| it == name)).map_or(self, |it| &it.1)
    }

    fn of_one(profile: &Profile) -> Self {
        let (traits, events) = (Traits::of(profile), profile.events());
        let names = profile.stacks.frames.names.iter().take_while(|_| traits.needs_symbols);
        // The tasks of one thread all have its name.
        let mut seen = foldhash::HashSet::default();
        let threads = profile.threads().into_iter().filter(|thread| seen.insert(*thread));
        let samples = events.iter().map(|event| event.samples).sum();
        Self {
            origin: profile.origin.clone(),
            traits,
            has_keys: profile.keys().is_some(),
            least_span: profile.trace().and_then(|trace| trace.least_span()),
            has_whole_keys: profile.keys().and(profile.condensed()).map(|it| it.keys.are_whole),
            report: None,
            compilation: compiler_of(traits.producer).compilation(profile),
            function_times: FunctionTimes::of(profile).map(Box::new),
            column: None,
            evidence: Evidence::of(profile, traits),
            fingerprint: fingerprint(profile),
            notices: profile.notices.clone(),
            events,
            threads: threads.cloned().collect(),
            source_marks: SourceMarks::of(profile),
            function_ids: names.filter_map(Symbols::id_of_placeholder).collect(),
            wall: (profile.clock())
                .map(|(unit, start, end)| (end - start) as f64 / unit.per_timeline_unit()),
            records: profile.trace().map_or(samples, |trace| trace.events),
            others: Vec::new(),
        }
    }

    /// Whether it is of a compilation that passes a test.
    pub fn compiles(&self, test: impl Fn(&Compilation) -> bool) -> bool {
        self.compilation.as_ref().is_some_and(test)
    }

    /// Whether its keys name items that the user has written.
    pub fn names_own_items(&self) -> bool {
        self.has_keys
            && self.traits.compiler().keys_name_items
            && self.compiles(Compilation::is_own)
    }

    /// Whether other files may add spans to it, or names.
    pub fn may_change(&self) -> bool {
        self.compiles(|it| it.has_llvm_trace) || self.names_own_items()
    }

    pub fn has_event(&self, name: &str) -> bool {
        self.events.iter().any(|event| event.name == name)
    }
}

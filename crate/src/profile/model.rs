use super::condensed::{Condensed, Percentiles};
use super::notice::Notice;
use super::origin::Origin;
use super::samples::{SampleKeys, Samples};
use super::source::ItemName;
use super::stacks::Stacks;
use super::summary::Summary;
use super::thread_name::ThreadName;
use super::trace::{KeyText, Trace};
use super::unit::Unit;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, rc::Rc};

pub const TIME_EVENT: &str = "time";
pub const ASYNC_EVENT: &str = "async";
pub const SCRIPT_EVENT: &str = "javascript";

pub struct Profile {
    pub origin: Origin,
    pub stacks: Rc<Stacks>,
    pub body: Body,
    pub notices: Vec<Notice>,
    /// The sizes of what the profiled program wrote, by label.
    pub artifacts: BTreeMap<String, i64>,
    /// What the file has recorded in other ways, such as samples beside spans. Each has events of its own.
    pub others: Vec<Rc<Profile>>,
    /// From a saved report: those of its own rows, and of the rows of its whole side.
    pub percentiles: Vec<Percentiles>,
    /// From a saved report, by their spelling in keys: the items that those alone would name otherwise.
    pub item_names: BTreeMap<String, ItemName>,
}

pub enum Body {
    Traced(Trace),
    Sampled(Samples),
    Summarized(Summary),
}

/// One of a profile's events, and how much of it there is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EventTotal {
    pub name: String,
    pub unit: Unit,
    pub weight: i64,
    /// 0 unless it was recorded sample by sample.
    pub samples: u64,
}

impl Profile {
    pub fn new(origin: Origin, stacks: Stacks, body: Body, notices: Vec<Notice>) -> Self {
        let (stacks, artifacts) = (Rc::new(stacks), BTreeMap::new());
        Self {
            origin,
            stacks,
            body,
            notices,
            artifacts,
            others: Vec::new(),
            percentiles: Vec::new(),
            item_names: BTreeMap::new(),
        }
    }

    pub fn trace(&self) -> Option<&Trace> {
        match &self.body {
            Body::Traced(trace) => Some(trace),
            _ => None,
        }
    }

    pub fn condensed(&self) -> Option<&Condensed> {
        self.trace()?.condensed.as_deref()
    }

    pub fn keys(&self) -> Option<&dyn KeyText> {
        match &self.body {
            Body::Traced(trace) => trace.keys.as_deref(),
            _ => Some(&self.sample_keys()?.texts),
        }
    }

    pub fn sample_keys(&self) -> Option<&SampleKeys> {
        match &self.body {
            Body::Sampled(samples) => samples.keys.as_ref(),
            _ => None,
        }
    }

    /// There is at least one. The first is the default.
    pub fn events(&self) -> Vec<EventTotal> {
        let only = |unit: Unit, weight| {
            let name = match self.trace() {
                Some(trace) if trace.is_async => ASYNC_EVENT,
                _ if unit.is_time() => TIME_EVENT,
                _ => &unit.name,
            };
            let name = name.to_owned();
            vec![EventTotal { name, unit, weight, samples: 0 }]
        };
        match &self.body {
            Body::Traced(trace) => {
                let lengths = trace.threads.iter().map(|thread| (thread.end - thread.start) as i64);
                only(trace.unit.clone(), lengths.sum())
            }
            Body::Summarized(summary) => only(Unit::nanoseconds(), summary.total),
            Body::Sampled(samples) => (samples.events.iter())
                .map(|event| EventTotal {
                    name: event.name.clone(),
                    unit: event.unit.clone(),
                    weight: event.total,
                    samples: event.samples().map_or(0, |samples| samples.len() as u64),
                })
                .collect(),
        }
    }

    pub fn threads(&self) -> Vec<&ThreadName> {
        match &self.body {
            Body::Traced(trace) => trace.threads.iter().map(|thread| &thread.name).collect(),
            Body::Sampled(samples) => samples.threads.iter().collect(),
            Body::Summarized(_) => Vec::new(),
        }
    }

    /// The unit of the profile's timestamps, with the first and the last of them.
    pub fn clock(&self) -> Option<(Unit, u64, u64)> {
        match &self.body {
            Body::Traced(trace) => Some((trace.unit.clone(), trace.start, trace.end)),
            Body::Sampled(samples) => {
                samples.extent.map(|(start, end)| (Unit::nanoseconds(), start, end))
            }
            Body::Summarized(_) => None,
        }
    }
}

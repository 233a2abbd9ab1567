//! The model that every format is read into. It is immutable and columnar.

mod column;
pub mod demangle;
mod ids;
mod names;
mod nester;
pub mod recent;
mod samples;
mod spans;
mod stacks;
mod symbols;
mod trace;
mod tree;
mod unit;

pub use column::Column;
pub use ids::{FrameId, Id, KeyId, NameId, NodeId, pair};
pub use names::{Names, shorten, spread};
pub use nester::Nester;
pub use samples::{Event, Sample, Samples};
pub use spans::{Chunk, Span, Spans};
pub use stacks::{BETWEEN_EVENTS, Frame, FrameKind, Frames, Stacks};
pub use symbols::{Symbol, Symbols};
pub use trace::{KeyText, Thread, Trace};
pub use tree::{Children, Tree, TreeBuilder};
pub use unit::{Unit, counted, grouped};

use crate::{error::Result, error::fail, limits};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, rc::Rc};

pub struct Profile {
    pub format: Format,
    pub stacks: Rc<Stacks>,
    pub body: Body,
    pub notices: Vec<Notice>,
    /// The profiled program's command line.
    pub command: Option<String>,
    /// When the first span began, in microseconds since 1970. It puts a build's files on one clock.
    pub started_us: Option<u64>,
    /// What rustc produced, by label.
    pub artifacts: BTreeMap<String, i64>,
}

pub enum Body {
    Traced(Trace),
    Sampled(Samples),
    /// Self weight by node, with no threads or times.
    Weighted {
        unit: Unit,
        weights: Vec<i64>,
    },
    /// Rows with no stacks.
    Summarized(analyzeme::AnalysisResults),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    SelfProfile,
    Summary,
    Perf,
    Folded,
    Xray,
    Chrome,
}

impl Format {
    pub fn title(self) -> &'static str {
        match self {
            Self::SelfProfile => "rustc self-profile",
            Self::Summary => "summarize JSON",
            Self::Perf => "perf script",
            Self::Folded => "folded stacks",
            Self::Xray => "XRay log",
            Self::Chrome => "Chrome trace",
        }
    }

    pub fn is_rustc(self) -> bool {
        matches!(self, Self::SelfProfile | Self::Summary)
    }
}

/// Who a thread is. A file may give any part, or none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ThreadName {
    pub id: String,
    pub name: String,
    pub process: String,
    pub process_name: String,
}

impl ThreadName {
    pub fn title(&self) -> String {
        match (self.name.as_str(), self.id.as_str()) {
            ("", "") => "all threads".to_owned(),
            ("", id) => format!("thread {id}"),
            (name, "") => name.to_owned(),
            (name, id) => format!("{name} ({id})"),
        }
    }
}

/// Something that the user should know about a result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Notice {
    pub text: String,
    /// Part of the recording is missing, so the figures are too low.
    pub incomplete: bool,
}

impl Notice {
    pub fn remark(text: impl Into<String>) -> Self {
        Self { text: text.into(), incomplete: false }
    }

    pub fn incomplete(text: impl Into<String>) -> Self {
        Self { text: text.into(), incomplete: true }
    }
}

impl Profile {
    pub fn new(format: Format, stacks: Stacks, body: Body, notices: Vec<Notice>) -> Self {
        let stacks = Rc::new(stacks);
        Self {
            format,
            stacks,
            body,
            notices,
            command: None,
            started_us: None,
            artifacts: BTreeMap::new(),
        }
    }

    pub fn trace(&self) -> Option<&Trace> {
        match &self.body {
            Body::Traced(trace) => Some(trace),
            _ => None,
        }
    }

    pub fn threads(&self) -> Vec<&ThreadName> {
        match &self.body {
            Body::Traced(trace) => trace.threads.iter().map(|thread| &thread.name).collect(),
            Body::Sampled(samples) => samples.threads.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// The unit of the profile's timestamps, with the first and the last of them.
    pub fn clock(&self) -> Option<(Unit, u64, u64)> {
        match &self.body {
            Body::Traced(trace) => Some((trace.unit.clone(), trace.start, trace.end)),
            Body::Sampled(samples) => {
                samples.extent.map(|(start, end)| (Unit::nanoseconds(), start, end))
            }
            _ => None,
        }
    }
}

pub fn check_total(total: u64) -> Result<()> {
    if total > limits::TOTAL_WEIGHT {
        fail!("The weights add up to more than 2^62, which is the limit. The file may be damaged.");
    }
    Ok(())
}

pub fn check_depth(depth: usize) -> Result<()> {
    if depth > limits::STACK_DEPTH {
        let limit = grouped(limits::STACK_DEPTH);
        fail!("A stack is more than {limit} frames deep, which is the limit.");
    }
    Ok(())
}

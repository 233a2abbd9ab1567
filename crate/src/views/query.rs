use crate::profile::Format;
use serde::{Deserialize, Serialize};

/// What a row stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Grouping {
    /// A query, activity or function
    #[default]
    Name,
    /// A name with one key or argument
    Key,
    /// A function, constant or macro in the source
    Item,
    /// A module of the source, or a program or library
    Module,
    /// A procedural macro
    Macro,
    /// A function that the compiler worked on
    Function,
    /// The same, with all instances of a generic in one row
    Generic,
    /// A phase of compilation
    Phase,
    /// A crate or file of a build
    Crate,
}

/// Which part of a profile counts.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct Filter {
    /// An id or a name.
    pub thread: Option<String>,
    pub process: Option<String>,
    pub event: Option<String>,
    /// Nanoseconds from the start, or the profile's own unit if that is not a time.
    pub from: Option<f64>,
    pub to: Option<f64>,
    /// The start that `from` and `to` count from, if the profile is one of a build.
    pub build_started_us: Option<u64>,
    /// Frames of these names get their keys appended, before the rules apply.
    pub split: Vec<String>,
    pub rules: String,
}

impl Filter {
    /// Whether frames are named as functions, and so still say something without their arguments.
    pub fn has_function_names(&self, format: Format) -> bool {
        matches!(format, Format::Perf | Format::Folded | Format::Xray) && self.split.is_empty()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Latency {
    pub recursive_only: bool,
    /// Several files make one side, so each has to hand over its durations.
    pub pooled: bool,
}

/// One row of a grouping.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Within {
    pub grouping: Grouping,
    pub name: String,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct Query {
    pub filter: Filter,
    pub grouping: Grouping,
    /// Whether the call tree is wanted as well as the rows.
    pub stacks: bool,
    pub latency: Option<Latency>,
    /// By key: only the time of this row.
    pub within: Option<Within>,
    /// By key: keys are not shortened to their point.
    pub whole_keys: bool,
    /// By key: only this many of the costliest are read from the file; the rest are pooled.
    pub key_limit: Option<usize>,
    /// In a diff, the base is scaled to the change's total.
    pub normalize: bool,
    /// Every file is a run of the same thing, unless command lines tell a build's parts apart.
    pub as_runs: bool,
}

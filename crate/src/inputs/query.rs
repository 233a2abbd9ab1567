//! What a plan asks of each profile.

use crate::compilers::CompilerTraits;
use crate::profile::ThreadName;
use crate::profile::{Frame, without_home};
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
    /// A line of a function
    Line,
    /// A name with one key or argument, or the labels of samples
    Key,
    /// A function, constant or macro in the source
    Item,
    /// A module of the source, or a program or library
    Module,
    /// A macro, with the code that it generated
    Macro,
    /// A function that the compiler worked on
    Function,
    /// The same, with all instances of a generic in one row
    Generic,
    /// A C or C++ header, with all that it includes
    Header,
    /// A C++ template, with all that its instances need
    Template,
    /// The same, with a row for each set of arguments
    Instance,
    /// A phase of compilation
    Phase,
    /// A crate or file of a build
    Crate,
    /// A direct dependency, with all that only it pulls in
    Dependency,
}

impl Grouping {
    pub fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Whether its rows are made of whole profiles.
    pub fn is_of_parts(self) -> bool {
        matches!(self, Self::Crate | Self::Dependency)
    }

    /// Whether its rows hold each other, and are ranked with what they hold.
    pub fn is_nested(self) -> bool {
        matches!(self, Self::Header | Self::Template | Self::Instance)
    }

    /// Whether each frame of a stack belongs to one of its rows, in a profile of that compiler.
    pub fn is_of_frames(self, compiler: &CompilerTraits) -> bool {
        matches!(self, Self::Name | Self::Line)
            || self == Self::Module && compiler.frames_are_functions
    }

    /// Whether its rows come from keys, in a profile of that compiler.
    pub fn needs_keys(self, compiler: &CompilerTraits) -> bool {
        match self {
            Self::Name | Self::Line | Self::Phase | Self::Crate | Self::Dependency => false,
            Self::Module => !compiler.frames_are_functions,
            _ => true,
        }
    }
}

/// Which part of a profile counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
    pub fn has_function_names(&self, compiler: &CompilerTraits) -> bool {
        compiler.frames_are_functions && self.split.is_empty()
    }

    /// Whether it selects some threads, or a range.
    pub fn is_narrowed(&self) -> bool {
        self.from.or(self.to).is_some() || self.thread.is_some() || self.process.is_some()
    }

    pub fn without_range(&self) -> Self {
        Self { from: None, to: None, ..self.clone() }
    }

    pub fn selects(&self, thread: &ThreadName) -> bool {
        let is_any = |wanted: &Option<String>, id: &str, name: &str| {
            wanted.as_ref().is_none_or(|wanted| wanted == id || wanted == name)
        };
        is_any(&self.thread, &thread.id, &thread.name)
            && is_any(&self.process, thread.process_id(), &thread.process_name)
    }

    /// How long after the start of its build a profile starts.
    pub fn offset_ns(&self, started_us: Option<u64>) -> f64 {
        (started_us.zip(self.build_started_us))
            .map_or(0.0, |(own, build)| own.saturating_sub(build) as f64 * 1e3)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Latency {
    pub recursive_only: bool,
    /// Several files make one side, so each has to hand over its durations.
    pub pooled: bool,
}

/// One row of a grouping.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Within {
    pub grouping: Grouping,
    pub name: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
    /// By key: about this many of the costliest are listed, and the rest are pooled.
    pub key_limit: Option<usize>,
    /// By key: the costliest that this search matches are listed too.
    pub key_search: String,
    /// By line: these files differ between the sides, so their functions stay whole.
    pub changed_files: Vec<String>,
    /// By line: a row is a `file:line`, whatever functions are there.
    pub merges_functions: bool,
    /// Source items and functions of other crates than the user's are pooled.
    pub own_only: bool,
    /// In a diff, the base is scaled to the change's total.
    pub normalize: bool,
}

impl Query {
    /// The line by which a frame in that file is listed. 0 if it has none.
    pub fn current_line(&self, frame: &Frame, file: &str) -> u32 {
        let is_changed =
            || self.changed_files.binary_search(&without_home(file).into_owned()).is_ok();
        if self.grouping != Grouping::Line || is_changed() { 0 } else { frame.current_line }
    }
}

use crate::profile::Package;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum UnitKind {
    /// Other libraries can start once it has written its metadata.
    #[default]
    Library,
    /// A program, a test, a procedural macro or a library for other languages.
    Linked,
    Script,
    ScriptRun,
}

/// What cargo calls a unit: one compilation, or one run of a build script.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CargoUnit {
    pub id: String,
    pub kind: UnitKind,
    pub package: Package,
    /// The ids of the units that it needs, and whether their metadata is enough.
    pub needs: Vec<(String, bool)>,
    pub features: Vec<String>,
    /// The folder of its root file.
    pub source_folder: String,
    /// As in `[profile.dev]`.
    pub profile: String,
    pub has_full_debuginfo: bool,
    /// A flag chooses its linker.
    pub has_chosen_linker: bool,
}

/// What a compilation's own events say of its place in a build. Times are in nanoseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Milestones {
    /// From its first event until its metadata was written.
    pub metadata: Option<f64>,
    /// The time of the profiler itself, and of the system's linker.
    pub profiler: f64,
    pub linker: f64,
    /// Codegen units.
    pub compiled: u32,
    pub reused: u32,
}

use super::cargo_unit::CargoUnit;
use super::workspace::CrateRoot;
use serde::{Deserialize, Serialize};

/// One run of a compiler on one crate or source file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Compilation {
    /// The crate or the source file. A profile may not say.
    pub name: Option<String>,
    /// What is made of it: a library, a program, a test. Empty if unknown.
    pub kind: String,
    /// Compilations with the same identity are runs of one thing.
    pub identity: Option<String>,
    /// Ever finer ways to tell it from others of its name. A fix changes none of them.
    pub qualifiers: Vec<String>,
    /// People know it by the name of its profile's file, not by [`Self::name`].
    pub goes_by_file_name: bool,
    /// The build tool asked the compiler a question, and compiled nothing.
    pub is_probe: bool,
    /// The compilations whose results it was given, by name.
    pub dependencies: Vec<String>,
    /// It is a build script, or was run by one, and so is no result of the build.
    pub is_helper: bool,
    /// It had nothing to compile, so it has no keys even if they were recorded.
    pub is_blank: bool,
    /// It reused the results of an earlier build.
    pub is_incremental: bool,
    /// LLVM was told to write a time trace of its own.
    pub has_llvm_trace: bool,
    /// If cargo ran it.
    pub unit: Option<CargoUnit>,
    pub root: Option<CrateRoot>,
}

impl Compilation {
    /// Whether it is the user's to edit. What cargo did not run is their own doing.
    pub fn is_own(&self) -> bool {
        self.unit.as_ref().is_none_or(|unit| unit.package.is_own)
    }
}

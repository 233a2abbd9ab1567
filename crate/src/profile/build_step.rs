//! What `cargo selftime` knows of a build beyond its profiles. Each profile carries the part that is
//! about itself, so the manifest follows it into any side, run or saved report.

use serde::{Deserialize, Serialize};

/// One compilation, or one run of a build script.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BuildStep {
    pub build: Build,
    pub package: Package,
    /// cargo's hash for it.
    pub id: String,
    pub is_script_run: bool,
    /// The ids of the steps that it needs, besides those that its command line names.
    pub waits_for: Vec<String>,
    /// In microseconds since 1970. A step that was interrupted has no end.
    pub started_us: u64,
    pub ended_us: Option<u64>,
    /// With the programs that it ran, such as the linker. Not every system tells.
    pub cpu_us: Option<u64>,
    pub peak_bytes: Option<u64>,
    /// Why cargo did it again, in a warm build.
    pub reason: String,
    /// How long the recorder then held up the build.
    pub collecting_us: u64,
    /// If expansion took long: how much each macro produced. An empty name stands for the rest.
    pub macro_bytes: Vec<(String, u64)>,
}

impl BuildStep {
    /// Whether any of these is of a build that failed or was interrupted.
    pub fn any_cut_short<'a>(steps: impl IntoIterator<Item = &'a Option<Box<Self>>>) -> bool {
        steps.into_iter().flatten().any(|step| step.build.is_cut_short)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Build {
    /// Such as `cargo build --release`.
    pub command: String,
    /// Such as `rustc 1.95.0 (59807616e 2026-04-14)`.
    pub compiler: String,
    /// The compiler's own target.
    pub host: String,
    pub cores: u32,
    /// It went on from an earlier build.
    pub is_warm: bool,
    /// A step failed, or it was interrupted.
    pub is_cut_short: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Package {
    pub name: String,
    pub version: String,
    /// It is a member of the workspace, and so the user's to edit.
    pub is_own: bool,
    /// It links a native library, so the build scripts of its dependents wait for its own.
    pub links: bool,
    /// Known only of the user's own packages.
    pub dependencies: Vec<DirectDependency>,
}

impl Package {
    /// It tells a package from all others of a build.
    pub fn title_of(name: &str, version: impl std::fmt::Display) -> String {
        format!("{name} {version}")
    }

    pub fn title(&self) -> String {
        Self::title_of(&self.name, &self.version)
    }
}

/// How much one of the user's packages needs another package.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DirectDependency {
    pub package: String,
    /// Where it is declared, as `file:line`.
    pub place: String,
    /// How many lines name it, or something that is imported from it, and the first of those.
    pub uses: u32,
    pub first_use: String,
    /// Features that nobody asked for by name, and that bring in other packages.
    pub spare_features: Vec<String>,
    /// The titles of those packages.
    pub spared_packages: Vec<String>,
    /// A declaration without those features, and the place of the one that it would replace.
    pub trimmed: String,
    pub trimmed_place: String,
}

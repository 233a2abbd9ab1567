//! What cargo says of the workspace before the build.

use super::cargo::{CargoCommand, cargo};
use super::step::cannot_start;
use crate::error::{Result, fail};
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

#[derive(Deserialize)]
pub struct Member {
    pub manifest_path: PathBuf,
}

#[derive(Deserialize)]
pub struct Workspace {
    pub workspace_root: PathBuf,
    pub target_directory: PathBuf,
    #[serde(rename = "packages")]
    pub members: Vec<Member>,
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.output().map_err(|error| cannot_start(command, error))?;
    if !output.status.success() {
        let message = String::from_utf8_lossy(&output.stderr);
        fail!(Unavailable, "{}", message.trim().trim_start_matches("error: "));
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

impl Workspace {
    pub fn find(command: &CargoCommand) -> Result<Self> {
        let place = command.passed_on(&["--manifest-path", "--config"]);
        let json =
            output(cargo().args(["metadata", "--no-deps", "--format-version=1"]).args(place))?;
        Ok(serde_json::from_str(&json).map_err(io::Error::from)?)
    }
}

/// With the dependencies that the command has for its target.
pub fn resolved(
    command: &CargoCommand,
    host: &str,
    target: &Path,
) -> Result<cargo_metadata::Metadata> {
    let mut metadata = cargo();
    // It writes a cache there.
    metadata.env("CARGO_TARGET_DIR", target).env("CARGO_BUILD_BUILD_DIR", target);
    metadata.args(["metadata", "--format-version=1", "--filter-platform", host]);
    metadata.args(command.passed_on(&["--manifest-path", "--config", "--features", "-F"]));
    for flag in ["--all-features", "--no-default-features", "--locked", "--offline", "--frozen"] {
        metadata.args(command.has_any(&[flag]).then_some(flag));
    }
    for target in command.values("--target") {
        metadata.arg("--filter-platform").arg(target);
    }
    Ok(serde_json::from_str(&output(&mut metadata)?).map_err(io::Error::from)?)
}

/// A value of cargo's configuration. Its own variable comes before that.
fn configured(command: &CargoCommand, key: &str, variable: &str) -> Option<String> {
    let from_files = || {
        let mut get = cargo();
        get.env("RUSTC_BOOTSTRAP", "1").args(command.passed_on(&["--config"]));
        get.args(["-Zunstable-options", "config", "get", "--format=json-value", key]);
        serde_json::from_str(&output(&mut get).ok()?).ok()
    };
    env::var(variable).ok().or_else(from_files).filter(|value| !value.is_empty())
}

/// Such as sccache.
pub fn own_wrapper(command: &CargoCommand) -> Option<String> {
    configured(command, "build.rustc-wrapper", "RUSTC_WRAPPER")
}

/// Its version, and its own target.
pub fn compiler(command: &CargoCommand) -> (String, String) {
    let rustc = configured(command, "build.rustc", "RUSTC").unwrap_or("rustc".to_owned());
    let about = output(Command::new(rustc).arg("-vV")).unwrap_or_default();
    let host = about.lines().find_map(|line| line.strip_prefix("host: "));
    (about.lines().next().unwrap_or_default().to_owned(), host.unwrap_or_default().to_owned())
}

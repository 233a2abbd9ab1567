//! Runs one step of a build, and notes what it took.

use super::settings::Settings;
use crate::error::{Error, ErrorKind, Result};
use crate::profile::{BuildStep, Package};
use measureme::file_header::FILE_HEADER_SIZE;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::time::UNIX_EPOCH;
use std::{env, fs, io};

const FILE: &str = "step.json";

/// It lies beside the step's profile.
#[derive(Serialize, Deserialize)]
pub struct Note {
    pub step: BuildStep,
    /// A profile that is cut short may have lost its own.
    pub command: String,
    pub has_succeeded: bool,
}

/// The id of the run of a build script that has the output folder which cargo names.
pub fn script_run_id() -> Option<String> {
    let folder = PathBuf::from(env::var_os("OUT_DIR")?);
    Some(folder.parent()?.file_name()?.to_str()?.rsplit('-').next()?.to_owned())
}

/// The one that cargo names.
pub fn package(settings: &Settings) -> Package {
    let [name, version] =
        ["CARGO_PKG_NAME", "CARGO_PKG_VERSION"].map(|name| env::var(name).unwrap_or_default());
    let folder = env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default();
    let is_own = settings.members.iter().any(|it| it == Path::new(&folder));
    let links = env::var_os("CARGO_MANIFEST_LINKS").is_some();
    Package { name, version, is_own, links, dependencies: Vec::new() }
}

fn now_us() -> u64 {
    UNIX_EPOCH.elapsed().map_or(0, |since| since.as_micros() as u64)
}

/// The processor time and the peak memory of the programs that this one has waited for.
#[cfg(unix)]
fn usage_of_children() -> Option<(u64, u64)> {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).ok()?;
    let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    let cpu = usage.user_time() + usage.system_time();
    Some((cpu.num_microseconds() as u64, usage.max_rss() as u64 * unit))
}

#[cfg(not(unix))]
fn usage_of_children() -> Option<(u64, u64)> {
    None
}

/// As a shell gives it.
pub fn exit_code(status: ExitStatus) -> u8 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal as u8;
    }
    status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1)
}

pub fn cannot_start(command: &Command, error: io::Error) -> Error {
    let program = command.get_program().display();
    Error::new(ErrorKind::Io, format!("{program} cannot be started: {error}."))
}

pub fn run(command: &mut Command) -> Result<u8> {
    command.status().map(exit_code).map_err(|error| cannot_start(command, error))
}

/// In the folder of a step. An interrupted compiler may have written no event yet.
pub fn profile_in(folder: &Path) -> Option<PathBuf> {
    let is_profile = |path: &PathBuf| {
        path.extension().is_some_and(|it| it == "mm_profdata")
            && path.metadata().is_ok_and(|it| it.len() > FILE_HEADER_SIZE as u64)
    };
    fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path()).find(is_profile)
}

impl Note {
    /// Where its profile goes.
    pub fn folder(&self, recording: &Path) -> PathBuf {
        recording.join(format!("{}-{}", self.step.package.name, self.step.id))
    }

    fn write(&self, folder: &Path) -> Result<()> {
        // The recorder may be reading the earlier one.
        let draft = folder.join("step.part");
        fs::write(&draft, serde_json::to_vec(self).map_err(io::Error::from)?)?;
        Ok(fs::rename(draft, folder.join(FILE))?)
    }

    pub fn read(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(folder.join(FILE)).ok()?).ok()
    }

    /// The note is written before `work` too, in case this program is killed.
    pub fn measure(&mut self, recording: &Path, work: impl FnOnce() -> Result<u8>) -> Result<u8> {
        let folder = self.folder(recording);
        fs::create_dir_all(&folder)?;
        self.step.started_us = now_us();
        self.write(&folder)?;
        // Ctrl+C ends the work, and leaves this program to note how far it came.
        signal_hook::flag::register(signal_hook::consts::SIGINT, Arc::default())?;
        let code = work()?;
        (self.step.ended_us, self.has_succeeded) = (Some(now_us()), code == 0);
        (self.step.cpu_us, self.step.peak_bytes) = usage_of_children().unzip();
        self.write(&folder)?;
        Ok(code)
    }

    /// For what follows a step, and is no part of it.
    pub fn collect(
        &mut self,
        recording: &Path,
        work: impl FnOnce(&Path, &mut BuildStep) -> Result<()>,
    ) -> Result<()> {
        let (folder, start) = (self.folder(recording), now_us());
        work(&folder, &mut self.step)?;
        self.step.collecting_us = now_us().saturating_sub(start);
        self.write(&folder)
    }
}

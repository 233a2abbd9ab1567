//! Runs cargo in a target folder of its own, and collects what the wrappers leave.

use super::cargo::{CargoCommand, cargo};
use super::dependencies::direct_dependencies;
use super::llvm_trace;
use super::progress::{Reason, pass_on};
use super::script::PROGRAM_VARIABLE;
use super::settings::{FOLDER_VARIABLE, Settings, as_crate};
use super::step::{Note, cannot_start, exit_code, profile_in};
use super::usage::rust_files;
use super::workspace::{Workspace, compiler, own_wrapper};
use crate::error::{Result, fail};
use crate::profile::{Build, BuildStep};
use std::fs::{self, File, TryLockError};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A profile's file, with what is known of its step.
pub struct RecordedStep {
    pub path: PathBuf,
    pub llvm_trace: Option<PathBuf>,
    pub step: BuildStep,
    pub command: String,
}

impl RecordedStep {
    /// Whether it was recorded with keys.
    pub fn is_deep(&self) -> bool {
        self.command.ends_with(llvm_trace::FLAG)
    }

    pub fn is_of(&self, package: &str) -> bool {
        as_crate(&self.step.package.name) == as_crate(package)
    }
}

pub struct Recording {
    pub steps: Vec<RecordedStep>,
    /// cargo's exit status.
    pub status: u8,
}

/// Raw profiles last only as long as this does.
pub struct Recorder {
    command: CargoCommand,
    workspace: Workspace,
    /// Its version, and its own target.
    compiler: (String, String),
    /// `selftime` in the user's target folder. Nothing outside it is written or deleted.
    pub home: PathBuf,
    is_interrupted: Arc<AtomicBool>,
    _lock: File,
}

fn remove(folder: &Path) -> io::Result<()> {
    if folder.exists() { fs::remove_dir_all(folder) } else { Ok(()) }
}

fn paths_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    paths.sort();
    Ok(paths)
}

/// Each with its folder. After Ctrl+C, cargo ends before its steps do, so they get a moment to finish.
fn notes_in(folder: &Path) -> Result<Vec<(Note, PathBuf)>> {
    let deadline = Instant::now() + Duration::from_secs(2);
    loop {
        let noted = |folder: PathBuf| Some((Note::read(&folder)?, folder));
        let notes: Vec<(Note, PathBuf)> = paths_in(folder)?.into_iter().filter_map(noted).collect();
        if notes.iter().all(|it| it.0.step.ended_us.is_some()) || Instant::now() > deadline {
            return Ok(notes);
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

impl Recorder {
    pub fn new(command: CargoCommand) -> Result<Self> {
        let workspace = Workspace::find(&command)?;
        let target = command.target_dir.as_ref().unwrap_or(&workspace.target_directory);
        let home = std::path::absolute(target.join("selftime"))?;
        fs::create_dir_all(&home)?;
        let lock = File::create(home.join("lock"))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            fail!(
                Unavailable,
                "Another recording is using {}. Wait for it to end.",
                home.display()
            );
        }
        // The first Ctrl+C ends cargo, and leaves this program to save what there is.
        let is_interrupted = Arc::new(AtomicBool::new(false));
        let signal = signal_hook::consts::SIGINT;
        signal_hook::flag::register_conditional_default(signal, is_interrupted.clone())?;
        signal_hook::flag::register(signal, is_interrupted.clone())?;
        let compiler = compiler(&command);
        let recorder = Self { command, workspace, compiler, home, is_interrupted, _lock: lock };
        remove(&recorder.home.join("profiles"))?;
        Ok(recorder)
    }

    /// The user's own `rustc-wrapper`, which a recording does without.
    pub fn bypassed_wrapper(&self) -> Option<String> {
        own_wrapper(&self.command)
    }

    /// It is named after the workspace, since a report is titled by it.
    pub fn profile_folder(&self) -> PathBuf {
        let name = self.workspace.workspace_root.file_name().unwrap_or("build".as_ref());
        self.home.join("profiles").join(name)
    }

    fn target_folder(&self) -> PathBuf {
        self.home.join("build")
    }

    pub fn has_earlier_build(&self) -> bool {
        self.target_folder().exists()
    }

    fn cargo(&self, folder: &Path) -> Result<Command> {
        let (program, mut command) = (std::env::current_exe()?, cargo());
        // As a variable, the wrapper would reach any cargo that a test runs.
        let quoted = serde_json::to_string(&program).map_err(io::Error::from)?;
        command.arg(&self.command.subcommand).env_remove("RUSTC_WRAPPER");
        command.arg("--target-dir").arg(self.target_folder());
        command.env("CARGO_BUILD_BUILD_DIR", self.target_folder());
        command.env(FOLDER_VARIABLE, folder).env(PROGRAM_VARIABLE, program);
        // The last of these wins, so it follows the user's own.
        let mut parts = self.command.arguments.splitn(2, |word| word == "--");
        command.args(parts.next().unwrap_or_default());
        command.arg("--config").arg(format!("build.rustc-wrapper={quoted}"));
        if let Some(rest) = parts.next() {
            command.arg("--").args(rest);
        }
        Ok(command)
    }

    fn run(&self, folder: &Path, is_warm: bool) -> Result<(u8, Vec<Reason>)> {
        let mut command = self.cargo(folder)?;
        if is_warm {
            command.env("CARGO_TERM_VERBOSE", "true").stderr(Stdio::piped());
        }
        if is_warm && io::stderr().is_terminal() {
            let width = console::Term::stderr().size().1.to_string();
            command
                .env("CARGO_TERM_PROGRESS_WHEN", "always")
                .env("CARGO_TERM_PROGRESS_WIDTH", width);
            command
                .envs(console::colors_enabled_stderr().then_some(("CARGO_TERM_COLOR", "always")));
        }
        let mut child = command.spawn().map_err(|error| cannot_start(&command, error))?;
        let is_verbose = self.command.has_any(&["-v", "-vv", "--verbose"]);
        let reasons = child.stderr.take().map(|it| pass_on(it, is_verbose, &mut io::stderr()));
        Ok((exit_code(child.wait()?), reasons.transpose()?.unwrap_or_default()))
    }

    /// Builds once, and puts the profiles into `folder`. Unless it `is_warm`, it starts clean.
    pub fn record(&self, folder: &Path, deep: &[String], is_warm: bool) -> Result<Recording> {
        if !is_warm {
            remove(&self.target_folder())?;
        }
        fs::create_dir_all(folder)?;
        let deep = deep.iter().map(|name| as_crate(name)).collect();
        Settings { members: self.members().map(Path::to_owned).collect(), deep }.write(folder)?;
        let (compiler, host) = self.compiler.clone();
        let (status, reasons) = self.run(folder, is_warm)?;

        let notes = notes_in(folder)?;
        let build = Build {
            command: self.command.title(),
            compiler,
            host,
            cores: std::thread::available_parallelism().map_or(1, |it| it.get() as u32),
            is_warm,
            is_cut_short: self.is_interrupted.load(Relaxed)
                || notes.iter().any(|it| !it.0.has_succeeded),
        };
        let is_quiet = is_warm && self.command.has_any(&["-q", "--quiet"]);
        let unnamed = if is_quiet { "of a change that a quiet cargo does not name" } else { "" };
        let mut steps = Vec::new();
        for (Note { step, command, .. }, folder) in notes {
            let package = (&step.package.name, &step.package.version);
            let reason = reasons.iter().find(|it| (&it.package, &it.version) == package);
            let reason = reason.map_or(unnamed, |it| &it.text).to_owned();
            let step = BuildStep { build: build.clone(), reason, ..step };
            let path = profile_in(&folder);
            let llvm_trace = Some(folder.join(llvm_trace::FILE)).filter(|it| it.exists());
            steps.extend(path.map(|path| RecordedStep { path, llvm_trace, step, command }));
        }
        Ok(Recording { steps, status })
    }

    fn members(&self) -> impl Iterator<Item = &Path> {
        self.workspace.members.iter().filter_map(|it| it.manifest_path.parent())
    }

    pub fn source_files(&self) -> Vec<PathBuf> {
        self.members().flat_map(rust_files).collect()
    }

    /// Tells the workspace's packages among these steps of their dependencies.
    pub fn add_dependencies(&self, recorded: &mut [RecordedStep]) -> Result<()> {
        let steps = Vec::from_iter(recorded.iter().map(|it| &it.step));
        let all = direct_dependencies(&self.command, &steps, &self.target_folder())?;
        for package in recorded.iter_mut().map(|it| &mut it.step.package).filter(|it| it.is_own) {
            package.dependencies = all.get(&package.name).cloned().unwrap_or_default();
        }
        Ok(())
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        // What is left is removed by the next recording.
        let _ = remove(&self.home.join("profiles"));
    }
}

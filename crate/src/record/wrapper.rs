//! Stands between cargo and rustc. Flags that are added here leave cargo's hashes and `RUSTFLAGS` alone.

use super::settings::{FOLDER_VARIABLE, Settings, as_crate};
use super::step::{self, Note};
use super::{llvm_trace, macro_stats, script};
use crate::error::Result;
use crate::profile::BuildStep;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// With keys, profiles are ten times as large, and a crate can take five times as long.
const DEEP_EVENTS: &str = "default,args";
const CHEAP_EVENTS: &str = "generic-activity,artifact-sizes";

/// cargo puts a command line that is too long for the system into a file.
fn spelled_out(arguments: &[OsString]) -> Result<Vec<String>> {
    let mut all = Vec::new();
    for argument in arguments.iter().map(|it| it.to_string_lossy()) {
        match argument.strip_prefix('@') {
            Some(path) => all.extend(fs::read_to_string(path)?.lines().map(str::to_owned)),
            None => all.push(argument.into_owned()),
        }
    }
    Ok(all)
}

fn compile(recording: &Path, rustc: &OsString, arguments: &[OsString]) -> Result<u8> {
    let (mut command, words) = (Command::new(rustc), spelled_out(arguments)?);
    command.args(arguments);
    let value = |flag: &str| words.windows(2).find(|it| it[0] == flag).map(|it| it[1].as_str());
    let code_option = |name: &str| words.iter().find_map(|it| it.strip_prefix(name));
    // Without these, cargo is only asking about the compiler.
    let (Some(name), Some(out)) = (value("--crate-name"), value("--out-dir")) else {
        return step::run(&mut command);
    };
    // A library for other languages keeps its plain name.
    let suffix = code_option("extra-filename=").unwrap_or_default();
    let id = suffix.strip_prefix('-').or(code_option("metadata=")).unwrap_or(name).to_owned();

    let settings = Settings::read(recording)?;
    let (package, is_script) = (step::package(&settings), name.starts_with("build_script_"));
    let is_asked = settings.deep.iter().any(|it| *it == as_crate(&package.name));
    let is_deep = (package.is_own || is_asked) && !is_script;
    let events = if is_deep { DEEP_EVENTS } else { CHEAP_EVENTS };
    let trace_flag = is_deep.then_some(llvm_trace::FLAG);
    let waits_for = Vec::from_iter(step::script_run_id().filter(|_| !is_script));
    let mut note = Note {
        step: BuildStep { package, id: id.clone(), waits_for, ..BuildStep::default() },
        command: format!(
            "rustc {}",
            words.iter().map(String::as_str).chain(trace_flag).collect::<Vec<_>>().join(" ")
        ),
        has_succeeded: false,
    };
    let mut profile = OsString::from("-Zself-profile=");
    profile.push(note.folder(recording));
    // A stable compiler then takes the flags too.
    command.env("RUSTC_BOOTSTRAP", "1").arg(profile).arg(format!("-Zself-profile-events={events}"));
    command.args(trace_flag);
    if is_deep && !words.iter().any(|it| it.contains("symbol-mangling-version")) {
        // Only these symbols say which impl a method is in.
        command.arg("-Csymbol-mangling-version=v0");
    }
    let code = note.measure(recording, || step::run(&mut command))?;
    if is_deep {
        note.collect(recording, |folder, step| {
            llvm_trace::collect(
                &Path::new(out).join(format!("{name}{suffix}.llvm_timings.json")),
                folder,
            )?;
            if code == 0 && macro_stats::is_expansion_slow(folder) {
                step.macro_bytes = macro_stats::measure(rustc, &words, folder);
            }
            Ok(())
        })?;
    }
    if is_script && code == 0 {
        script::stand_in_for(&Path::new(out).join(format!("{name}{suffix}")), &id)?;
    }
    Ok(code)
}

/// Nothing unless cargo has started this program for a step of a recording. Else its exit status.
pub fn run_as_wrapper(arguments: &[OsString]) -> Option<Result<u8>> {
    let recording = PathBuf::from(env::var_os(FOLDER_VARIABLE)?);
    match arguments {
        // A recorded test may record a build of its own.
        [first, ..] if first == "selftime" => None,
        [first, id, program] if first == script::FLAG => Some(script::run(&recording, id, program)),
        [rustc, arguments @ ..] => Some(compile(&recording, rustc, arguments)),
        [] => None,
    }
}

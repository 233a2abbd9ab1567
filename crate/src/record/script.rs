//! cargo has no wrapper for build scripts. So each is moved aside once it is compiled, and a line of
//! shell takes its place that has it run here.

use super::settings::{FOLDER_VARIABLE, Settings};
use super::step::{self, Note};
use crate::compilers::SCRIPT_RUN_LABEL;
use crate::error::Result;
use crate::profile::BuildStep;
use measureme::{EventId, Profiler};
use std::ffi::OsStr;
use std::io;
use std::path::Path;
use std::process::Command;

pub const FLAG: &str = "--run-build-script";
/// It names this program.
pub const PROGRAM_VARIABLE: &str = "SELFTIME_PROGRAM";

#[cfg(unix)]
pub fn stand_in_for(program: &Path, id: &str) -> Result<()> {
    use std::io::Write;
    use std::os::unix::fs::OpenOptionsExt;

    std::fs::rename(program, program.with_file_name("real-build-script"))?;
    let line = format!(r#"exec "${PROGRAM_VARIABLE}" {FLAG} {id} "${{0%/*}}/real-build-script""#);
    let mut file =
        std::fs::File::options().write(true).create_new(true).mode(0o755).open(program)?;
    Ok(writeln!(file, "#!/bin/sh\n{line}")?)
}

/// Without a shell, runs of build scripts are gaps in the recording.
#[cfg(not(unix))]
pub fn stand_in_for(_program: &Path, _id: &str) -> Result<()> {
    Ok(())
}

/// The run gets a self-profile of one event, so that every view has it. `compiled_as` is the id of
/// the script's compilation.
pub fn run(recording: &Path, compiled_as: &OsStr, program: &OsStr) -> Result<u8> {
    let mut command = Command::new(program);
    // Scripts try out the compiler, and must find it as it is.
    command.env_remove("RUSTC_WRAPPER").env_remove(FOLDER_VARIABLE).env_remove(PROGRAM_VARIABLE);
    let step = BuildStep {
        package: step::package(&Settings::read(recording)?),
        id: step::script_run_id().unwrap_or_default(),
        is_script_run: true,
        waits_for: vec![compiled_as.to_string_lossy().into_owned()],
        ..BuildStep::default()
    };
    let mut note = Note { step, command: "build-script-build".to_owned(), has_succeeded: false };
    let path = note.folder(recording).join("run");
    note.measure(recording, || {
        let profiler = Profiler::new(path).map_err(io::Error::other)?;
        let [kind, label] =
            ["GenericActivity", SCRIPT_RUN_LABEL].map(|it| profiler.alloc_string(it));
        let _event = profiler.start_recording_interval_event(kind, EventId::from_label(label), 0);
        step::run(&mut command)
    })
}

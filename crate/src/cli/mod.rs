//! The `selftime` command: arguments in, an export out.

mod account;
mod answer;
mod arguments;
mod cargo;
mod commands;
mod diff;
mod files;
mod load;
mod machine;
mod notes;
mod options;
mod output;
mod overview;
mod overwrite;
mod planning;
mod report_file;
mod request;
mod save;
mod selection;
mod tables;
mod threads;

use crate::error::{ErrorKind, Result};
use crate::export::printable;
use crate::record::run_as_wrapper;
use crate::report::Budget;
use arguments::{Arguments, with_double_dashes};
use cargo::CargoArguments;
use clap::{CommandFactory, Parser};
use output::tell;
use std::ffi::OsString;
use std::process::ExitCode;

fn exit(result: Result<u8>, mut command: clap::Command) -> ExitCode {
    match result {
        Ok(status) => status.into(),
        Err(error) if error.kind == ErrorKind::Usage => command
            .error(clap::error::ErrorKind::ArgumentConflict, printable(&error.message))
            .exit(),
        Err(error) => {
            tell("error", &error.message);
            ExitCode::FAILURE
        }
    }
}

pub fn main() -> ExitCode {
    let arguments = Arguments::parse_from(with_double_dashes(std::env::args_os().collect()));
    exit(commands::run(arguments.command).map(|status| status as u8), Arguments::command())
}

pub fn cargo_main(budget: Budget) -> ExitCode {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    let result = run_as_wrapper(&words[1..]).unwrap_or_else(|| {
        // cargo passes the name of its subcommand on.
        if words.get(1).is_some_and(|word| word == "selftime") {
            words.remove(1);
        }
        cargo::run(&CargoArguments::parse_from(words), budget)
    });
    exit(result, CargoArguments::command())
}

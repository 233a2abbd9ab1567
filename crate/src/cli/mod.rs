//! The `selftime` command: arguments in, an export out.

mod account;
mod answer;
mod arguments;
mod commands;
mod diff;
mod files;
mod load;
mod notes;
mod options;
mod output;
mod overwrite;
mod planning;
mod request;
mod save;
mod selection;
mod tables;
mod threads;

use crate::error::ErrorKind;
use crate::export::printable;
use arguments::{Arguments, with_double_dashes};
use clap::{CommandFactory, Parser};
use output::tell;
use std::process::ExitCode;

pub fn main() -> ExitCode {
    let arguments = Arguments::parse_from(with_double_dashes(std::env::args_os().collect()));
    match commands::run(arguments.command) {
        Ok(status) => (status as u8).into(),
        Err(error) if error.kind == ErrorKind::Usage => {
            let message = printable(&error.message);
            Arguments::command().error(clap::error::ErrorKind::ArgumentConflict, message).exit()
        }
        Err(error) => {
            tell("error", &error.message);
            ExitCode::FAILURE
        }
    }
}

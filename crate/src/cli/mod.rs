//! The `selftime` command: arguments in, an export out.

mod account;
mod arguments;
mod commands;
mod files;
mod filter;
mod load;
mod output;

use crate::error::Error;
use arguments::Arguments;
use clap::{CommandFactory, Parser};
use std::process::ExitCode;

/// Why a command gave no result.
enum Failure {
    Input(Error),
    Usage(String),
}

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Input(error.into())
    }
}

type Outcome<T = ()> = Result<T, Failure>;

/// The exit status of `diff --fail-above`.
const GREW: u8 = 3;

pub fn main() -> ExitCode {
    let arguments =
        Arguments::parse_from(account::with_double_dashes(std::env::args_os().collect()));
    match commands::run(arguments.command) {
        Ok(status) => status.into(),
        Err(Failure::Input(error)) => {
            output::tell("error", &error.0);
            ExitCode::FAILURE
        }
        Err(Failure::Usage(message)) => {
            let message = crate::export::printable(&message);
            Arguments::command().error(clap::error::ErrorKind::ArgumentConflict, message).exit()
        }
    }
}

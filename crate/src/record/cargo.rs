//! The user's arguments for cargo.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

/// The same cargo that has started this program, of the same toolchain.
pub fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
}

#[derive(Debug, PartialEq)]
pub struct CargoCommand {
    pub subcommand: OsString,
    /// Those for cargo itself, and then any from `--` on.
    pub arguments: Vec<OsString>,
    pub target_dir: Option<PathBuf>,
}

impl CargoCommand {
    /// `build`, unless the first word is another subcommand.
    pub fn new(words: &[OsString]) -> Self {
        let (subcommand, arguments) = match words.split_first() {
            Some((first, rest)) if !first.as_encoded_bytes().starts_with(b"-") => {
                (first.clone(), rest)
            }
            _ => ("build".into(), words),
        };
        let mut command = Self { subcommand, arguments: arguments.to_vec(), target_dir: None };
        if let Some((words, folder)) = command.options("--target-dir").pop() {
            command.arguments.drain(words);
            command.target_dir = Some(folder.into());
        }
        command
    }

    fn own_arguments(&self) -> impl Iterator<Item = &OsString> {
        self.arguments.iter().take_while(|it| *it != "--")
    }

    /// The words and the value of each `--flag value` and `--flag=value`.
    fn options(&self, flag: &str) -> Vec<(std::ops::Range<usize>, OsString)> {
        let option = |(at, word): (usize, &OsString)| match word.to_str()?.strip_prefix(flag)? {
            "" => Some((at..at + 2, self.arguments.get(at + 1)?.clone())),
            rest => Some((at..at + 1, rest.strip_prefix('=')?.into())),
        };
        self.own_arguments().enumerate().filter_map(option).collect()
    }

    pub fn values(&self, flag: &str) -> Vec<OsString> {
        self.options(flag).into_iter().map(|option| option.1).collect()
    }

    /// The uses of these options, for another subcommand.
    pub fn passed_on(&self, flags: &[&str]) -> Vec<OsString> {
        let uses = |flag: &&str| {
            self.options(flag)
                .into_iter()
                .flat_map(|it| self.arguments[it.0].to_vec())
                .collect::<Vec<_>>()
        };
        flags.iter().flat_map(uses).collect()
    }

    pub fn has_any(&self, flags: &[&str]) -> bool {
        self.own_arguments().any(|word| flags.iter().any(|flag| word == flag))
    }

    /// For a report. `--config` and a program's own arguments may hold secrets.
    pub fn title(&self) -> String {
        let secrets = self.options("--config");
        let is_shown = |at: &usize| !secrets.iter().any(|it| it.0.contains(at));
        let shown = self.own_arguments().enumerate().filter(|it| is_shown(&it.0)).map(|it| it.1);
        let words = [&self.subcommand].into_iter().chain(shown).map(|it| it.to_string_lossy());
        format!("cargo {}", words.collect::<Vec<_>>().join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> CargoCommand {
        CargoCommand::new(&Vec::from_iter(line.split_whitespace().map(OsString::from)))
    }

    #[test]
    fn the_default_is_build_and_the_target_folder_is_set_apart() {
        assert_eq!(parse("").title(), "cargo build");
        assert_eq!(parse("--release --target-dir=t").title(), "cargo build --release");
        let command = parse("test --target-dir t --config a=1 -p x -- --target-dir u");
        assert_eq!(
            (command.title(), &command.target_dir),
            ("cargo test -p x".into(), &Some("t".into()))
        );
        assert_eq!(command.passed_on(&["--config", "--target-dir"]), ["--config", "a=1"]);
        assert_eq!(command.arguments.last().unwrap(), "u");
    }
}

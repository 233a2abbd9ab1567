//! Reads one input, and analyses each profile in it.

use super::Input;
use crate::cli::{arguments::Moment, files};
use crate::error::{Error, Result, fail};
use crate::import::{Content, Entry, ImportOptions};
use crate::profile::{Profile, Symbols};
use crate::views::{Outline, file::Analyst};
use indicatif::ProgressBar;

/// One entry of an input.
pub struct Found<T> {
    pub name: String,
    pub side: usize,
    /// It is one of many in a folder or an archive, so it need not be a profile.
    pub is_found: bool,
    pub what: What<T>,
}

pub enum What<T> {
    Profile(Box<Outline>, Result<T>),
    Other(String),
    Failed(Error),
}

/// What the threads that load share.
pub struct Job<'a> {
    pub progress: ProgressBar,
    pub options: ImportOptions,
    pub symbols: &'a [Option<Symbols>; 2],
    pub moments: [Option<Moment>; 2],
    pub is_alone: bool,
}

impl Job<'_> {
    pub fn load<T>(
        &self,
        input: &Input,
        analyse: &impl Fn(Analyst, usize) -> Result<T>,
    ) -> Vec<Found<T>> {
        let mut found = Vec::new();
        for Entry { name, content } in files::read(&input.path, self.options, &self.progress) {
            let is_found = input.is_found || name != files::name(&input.path);
            let look = |profile: Profile, side: usize| {
                let mut analyst = Analyst::new(&name, profile);
                analyst.use_symbols(self.symbols[side].as_ref());
                let outline = Box::new(analyst.outline.clone());
                let answer =
                    check_moments(&outline, self.moments).and_then(|()| analyse(analyst, side));
                What::Profile(outline, answer)
            };
            let mut add =
                |side, what| found.push(Found { name: name.clone(), side, is_found, what });
            let other = |reason: &str| What::Other(reason.to_owned());
            match content {
                Content::Profile(profile) => add(input.side, look(*profile, input.side)),
                Content::Pair(pair) if self.is_alone => {
                    (0..).zip(*pair).for_each(|(side, profile)| add(side, look(profile, side)))
                }
                Content::Pair(_) => add(
                    input.side,
                    other("This has two columns, so it is a diff by itself. Give it alone."),
                ),
                Content::Symbols(_) => add(
                    input.side,
                    other("This is an instrumentation map. Give it with -m, beside an XRay log."),
                ),
                Content::Rules(_) => add(
                    input.side,
                    other("This is a rule file. Give it with --rules, beside a profile."),
                ),
                Content::Other(reason) => add(input.side, What::Other(reason)),
                Content::Failed(error) => add(input.side, What::Failed(error)),
            }
        }
        found
    }
}

/// `--from 500` is ticks, which only a profile with no clock is in.
fn check_moments(outline: &Outline, moments: [Option<Moment>; 2]) -> Result<()> {
    for moment in moments.into_iter().flatten().filter(|_| outline.wall.is_some()) {
        match (moment, outline.is_timed) {
            (Moment::Number(number), true) if number != 0.0 => {
                fail!("--from and --to need a unit, such as {number}ms.")
            }
            (Moment::Nanoseconds(_), false) => {
                fail!("This profile is not in seconds. Give --from and --to as plain numbers.")
            }
            _ => {}
        }
    }
    Ok(())
}

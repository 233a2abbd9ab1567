//! Tells the user what was found, and decides which of it counts.

use super::Loader;
use super::job::{Found, What};
use crate::cli::{files::named, output::tell};
use crate::error::{Error, Result, fail};
use crate::profile::Format;
use crate::views::set_aside;

impl Loader<'_> {
    /// Reports on one side's entries, and returns its answers.
    pub(super) fn settle<T>(&self, mut entries: Vec<Found<T>>, is_quiet: bool) -> Result<Vec<T>> {
        let outlines = entries.iter().filter_map(|found| {
            if let What::Profile(outline, _) = &found.what { Some(&**outline) } else { None }
        });
        let mut reasons = set_aside(&outlines.collect::<Vec<_>>()).into_iter();
        for found in entries.iter_mut().filter(|found| matches!(found.what, What::Profile(..))) {
            let is_probe = matches!(&found.what, What::Profile(outline, _) if outline.is_probe);
            if let Some(reason) = reasons.next().flatten().filter(|_| found.is_found || is_probe) {
                (found.what, found.is_found) = (What::Other(reason), true);
            }
        }
        let (count, mut answers) = (entries.len(), Vec::new());
        for Found { name, side, is_found, what } in entries {
            let say = |kind, text: &str| {
                if !is_quiet {
                    tell(kind, &format!("{name}: {text}"))
                }
            };
            match what {
                What::Profile(outline, answer) => {
                    for notice in &outline.notices {
                        self.has_lost.set(self.has_lost.get() || notice.incomplete);
                        say(if notice.incomplete { "incomplete" } else { "note" }, &notice.text);
                    }
                    if let [first, _, ..] = &outline.events[..]
                        && self.common.event.is_none()
                    {
                        let titles: Vec<&str> =
                            outline.events.iter().map(|event| event.title.as_str()).collect();
                        say(
                            "note",
                            &format!(
                                "Showing {}. --event chooses among: {}.",
                                first.value,
                                titles.join(", ")
                            ),
                        );
                    }
                    if outline.format == Format::Xray && self.symbols[side].is_none() {
                        say(
                            "note",
                            "Functions go by their ids. For names, give the instrumented binary with -m.",
                        );
                    }
                    answers.push(answer.map_err(|error| named(&name, error))?);
                }
                What::Other(reason) | What::Failed(Error(reason)) if count == 1 => {
                    fail!("{name}: {reason}")
                }
                What::Other(reason) if is_found => say("left out", &reason),
                What::Other(reason) | What::Failed(Error(reason)) => {
                    self.has_lost.set(true);
                    say("error", &reason);
                }
            }
        }
        if answers.is_empty() && count > 0 {
            fail!("None of the {count} files is a profile that can be used.");
        }
        Ok(answers)
    }
}

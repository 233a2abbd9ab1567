//! Chooses a thread or a process for all recordings at once. Ids differ between runs; names do not.

use super::files::{OpenProfile, group_by};
use super::roles::Role;
use super::selection::Choice;
use crate::error::{Result, fail};
use crate::profile::ThreadName;
use foldhash::HashSet;

/// A menu longer than this is of no use.
const MOST_CHOICES: usize = 500;

/// The threads, or the processes, of some recordings.
pub struct Threads<'a> {
    /// `thread` or `process`.
    noun: &'static str,
    /// Each id and name once, in order.
    all: Vec<(&'a str, &'a str)>,
    /// The same for each recording, with its side.
    recordings: Vec<(Role, HashSet<(&'a str, &'a str)>)>,
}

impl<'a> Threads<'a> {
    pub fn new(
        noun: &'static str,
        recordings: &[(Role, Vec<OpenProfile<'a>>)],
        id_and_name: fn(&ThreadName) -> (&str, &str),
    ) -> Self {
        let of = |profiles: &[OpenProfile<'a>]| -> Vec<_> {
            profiles
                .iter()
                .flat_map(|it| &it.outline.threads)
                .map(id_and_name)
                .filter(|it| *it != ("", ""))
                .collect()
        };
        let mut seen = HashSet::default();
        Self {
            noun,
            all: recordings
                .iter()
                .rev()
                .flat_map(|it| of(&it.1))
                .filter(|it| seen.insert(*it))
                .collect(),
            recordings: recordings
                .iter()
                .map(|(role, profiles)| (*role, of(profiles).into_iter().collect()))
                .collect(),
        }
    }

    fn is_everywhere(&self, thread: &(&str, &str)) -> bool {
        self.recordings.iter().all(|(_, threads)| threads.contains(thread))
    }

    fn title(&self, (id, name): (&str, &str)) -> String {
        if name.is_empty() { format!("{} {id}", self.noun) } else { format!("{name} ({id})") }
    }

    /// What can be chosen in every recording.
    pub fn menu(&self) -> Vec<Choice> {
        let choice = |value: &str, title| Choice { value: value.to_owned(), title };
        let names_in = |role: Role| -> Option<HashSet<&str>> {
            let mut of_side = self.recordings.iter().filter(|it| it.0 == role).peekable();
            of_side.peek()?;
            Some(of_side.flat_map(|it| &it.1).map(|thread| thread.1).collect())
        };
        let (base, change) = (names_in(Role::Base), names_in(Role::Change));
        let lacks =
            |side: &Option<HashSet<&str>>, name| side.as_ref().is_some_and(|it| !it.contains(name));
        let is_one = self.recordings.len() == 1;
        let by_name = group_by(self.all.iter().filter(|it| !it.1.is_empty()), |it| it.1);
        let names = by_name.iter().filter_map(|threads| {
            let (id, name) = *threads[0];
            let title = match threads.len() {
                1 if is_one && !id.is_empty() => return None,
                _ if is_one => format!("all named {name}"),
                _ if lacks(&base, name) => format!("{name} (only in the change)"),
                _ if lacks(&change, name) => format!("{name} (only in the base)"),
                _ => name.to_owned(),
            };
            Some(choice(name, title))
        });
        let mut seen = HashSet::default();
        let ids = (self.all.iter())
            .filter(|it| {
                !it.0.is_empty()
                    && (is_one || it.1.is_empty() && self.is_everywhere(it))
                    && seen.insert(it.0)
            })
            .map(|it| choice(it.0, self.title(*it)));
        names.chain(ids).take(MOST_CHOICES).collect()
    }

    /// What selects the wanted id or name in every recording.
    pub fn resolve(&self, wanted: &str) -> Result<String> {
        let noun = self.noun;
        if self.all.is_empty() {
            fail!(Unavailable, "This profile does not tell threads or processes apart.");
        }
        if self.all.iter().any(|thread| thread.1 == wanted) {
            return Ok(wanted.to_owned());
        }
        match self.all.iter().find(|thread| thread.0 == wanted) {
            Some(thread) if self.is_everywhere(thread) => Ok(wanted.to_owned()),
            Some((_, "")) => fail!(
                Unavailable,
                "The {noun} {wanted} has no name, and its id is not in every recording, so it cannot be chosen in all."
            ),
            Some((_, name)) => Ok((*name).to_owned()),
            None => {
                let known: Vec<String> =
                    self.all.iter().take(12).map(|it| self.title(*it)).collect();
                fail!(
                    Unavailable,
                    "No {noun} has the id or name “{wanted}”. There are: {}.",
                    known.join(", ")
                )
            }
        }
    }
}

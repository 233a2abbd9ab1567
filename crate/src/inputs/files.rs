//! Descriptions of files: all that a decision may rest on.

use super::outline::Outline;
use super::roles::{EntryId, Role};
use crate::error::Error;
use crate::import::{Content, Entry, ImportOptions, Importer};
use crate::profile::path::file_name;
use crate::profile::{Profile, Program, Saved, SourceFile, Symbols};
use crate::rules::is_rule;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// Reads profiles, symbols and rule files.
pub fn importer(options: ImportOptions) -> Importer<'static> {
    Importer { options, machine: &[], is_rule }
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Described {
    Profile(Box<Outline>),
    Symbols(Symbols),
    Program(Program),
    Source(SourceFile),
    Rules(String),
    Failed(Error),
}

/// One thing in a file.
#[derive(Clone, Serialize, Deserialize)]
pub struct Description {
    /// The file's path, followed by the path inside any archives.
    pub name: String,
    /// It orders the entries of one archive by age.
    pub archived_at: u64,
    pub content: Described,
}

impl Description {
    pub fn outline(&self) -> Option<&Outline> {
        match &self.content {
            Described::Profile(outline) => Some(outline),
            _ => None,
        }
    }
}

/// The descriptions of a file's entries, and its profiles with their ids.
pub fn describe(file: u32, entries: Vec<Entry>) -> (Vec<Description>, Vec<(EntryId, Rc<Profile>)>) {
    let (mut descriptions, mut profiles) = (Vec::new(), Vec::new());
    for Entry { name, archived_at, content } in entries {
        let mut add = |content, profile: Option<Rc<Profile>>| {
            let id = EntryId { file, index: descriptions.len() as u32 };
            let name = match profile.as_ref().and_then(|it| it.origin.saved.as_ref()) {
                Some(saved) => format!("{name}/{}", saved.name),
                None => name.clone(),
            };
            profiles.extend(profile.map(|profile| (id, profile)));
            descriptions.push(Description { name, archived_at, content });
        };
        let mut add_profile = |profile: Rc<Profile>, column| {
            let mut outline = Box::new(Outline::of(&profile));
            outline.column = column;
            outline.report = profile.origin.saved.is_some().then(|| name.clone());
            add(Described::Profile(outline), Some(profile))
        };
        match content {
            Content::Profile(profile) => add_profile(profile, None),
            Content::Pair([base, change]) => {
                add_profile(base, Some(Role::Base));
                add_profile(change, Some(Role::Change));
            }
            Content::Report(all, sources) => {
                all.into_iter().for_each(|profile| add_profile(profile, None));
                descriptions.extend(sources.into_iter().map(|(path, source)| Description {
                    name: format!("{name}/{path}"),
                    archived_at,
                    content: Described::Source(source),
                }));
            }
            Content::Source(source) => add(Described::Source(source), None),
            Content::Symbols(symbols) => add(Described::Symbols(symbols), None),
            Content::Program(program) => add(Described::Program(program), None),
            Content::Rules(text) => add(Described::Rules(text), None),
            Content::Failed(error) => add(Described::Failed(error), None),
        }
    }
    (descriptions, profiles)
}

/// A file that the user gave, alone or in a folder.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct OpenedFile {
    /// Ids rise in the order in which the user gave the files, whichever is read first.
    pub id: u32,
    /// The same for files that were given together.
    pub batch: u32,
    pub path: String,
    /// It was found in a folder, so the user may not have meant it.
    pub is_found: bool,
    /// It is the page's example, which gives way to whatever is opened next.
    pub is_example: bool,
    /// The side that the user named for it.
    pub side: Option<Role>,
    /// Where a link had it fetched from.
    pub url: Option<String>,
    pub size: u64,
    /// In milliseconds since 1970.
    pub modified_ms: Option<u64>,
    pub entries: Vec<Description>,
}

/// A description together with its file.
#[derive(Clone, Copy)]
pub struct OpenEntry<'a> {
    pub id: EntryId,
    pub file: &'a OpenedFile,
    pub description: &'a Description,
}

impl OpenedFile {
    pub(super) fn entry(&self, index: u32) -> Option<OpenEntry<'_>> {
        let description = self.entries.get(index as usize)?;
        Some(OpenEntry { id: EntryId { file: self.id, index }, file: self, description })
    }

    pub(super) fn all_entries(&self) -> impl Iterator<Item = OpenEntry<'_>> {
        (0..).map_while(|index| self.entry(index))
    }
}

impl<'a> OpenEntry<'a> {
    pub fn name(&self) -> &'a str {
        &self.description.name
    }

    /// Whether it came with a folder or an archive.
    pub fn is_found(&self) -> bool {
        let report = self.description.outline().and_then(|outline| outline.report.as_deref());
        self.file.is_found || report.unwrap_or(self.name()) != self.file.path
    }

    pub fn profile(self) -> Option<OpenProfile<'a>> {
        Some(OpenProfile {
            id: self.id,
            name: self.name(),
            outline: self.description.outline()?,
            entry: self,
        })
    }

    pub fn symbols(&self) -> Option<&'a Symbols> {
        match &self.description.content {
            Described::Symbols(symbols) => Some(symbols),
            Described::Program(program) => program.xray_map.as_ref(),
            Described::Profile(outline) => outline.origin.symbols.as_ref(),
            _ => None,
        }
    }

    /// When it was written, as far as its file and its archive tell.
    pub fn modified(&self) -> Option<(u64, u64)> {
        let archived_at = self.description.archived_at;
        self.file.modified_ms.or((archived_at > 0).then_some(0)).map(|ms| (ms, archived_at))
    }
}

#[derive(Clone, Copy)]
pub struct OpenProfile<'a> {
    pub id: EntryId,
    pub name: &'a str,
    pub outline: &'a Outline,
    pub entry: OpenEntry<'a>,
}

impl<'a> OpenProfile<'a> {
    pub fn format(&self) -> &'a str {
        &self.outline.origin.format
    }

    /// What its saved report says of it.
    pub fn saved(&self) -> Option<&'a Saved> {
        self.entry.description.outline()?.origin.saved.as_ref()
    }

    /// The file and the name of that report.
    pub fn report(&self) -> Option<(u32, &'a str)> {
        Some((self.id.file, self.entry.description.outline()?.report.as_deref()?))
    }

    /// The crate or source file that it compiles, and what it makes of that. A compiler that does
    /// not say has named the profile's file after it.
    pub fn subject(&self) -> Option<(&'a str, &'a str)> {
        let compilation = self.outline.compilation.as_ref().filter(|it| !it.is_probe)?;
        Some((compilation.name.as_deref().unwrap_or(file_name(self.name)), &compilation.kind))
    }
}

/// What a saved report says of the first of these profiles, if they are all from that report.
pub fn of_one_report<'a>(profiles: &[OpenProfile<'a>]) -> Option<&'a Saved> {
    let first = profiles.first()?;
    first.saved().filter(|_| profiles.iter().all(|it| it.report() == first.report()))
}

/// Those that are the base of a saved diff, and the rest.
pub fn split_saved_base<'a>(
    profiles: &[OpenProfile<'a>],
) -> (Vec<OpenProfile<'a>>, Vec<OpenProfile<'a>>) {
    profiles.iter().partition(|it| it.saved().is_some_and(|saved| saved.is_base))
}

pub fn ids(profiles: &[OpenProfile]) -> Vec<EntryId> {
    profiles.iter().map(|profile| profile.id).collect()
}

/// Puts items with equal keys together, in the order in which the keys first occur.
pub fn group_by<T, Key: std::hash::Hash + Eq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> Key,
) -> Vec<Vec<T>> {
    let (mut groups, mut positions) = (Vec::<Vec<T>>::new(), foldhash::HashMap::default());
    for item in items {
        let position = *positions.entry(key(&item)).or_insert(groups.len());
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        groups[position].push(item);
    }
    groups
}

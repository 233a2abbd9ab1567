//! What became of each open file, for the page's list and the command's notes.

use super::counted::{LeftOut, counted_sides};
use super::files::{Described, OpenEntry, OpenProfile, OpenedFile, group_by};
use super::open_files::Inputs;
use super::programs::{WantedFile, doubt, misfit, wanted_files};
use super::roles::{EntryId, Role};
use super::selection::Several;
use super::short_names::short_names;
use super::sources::Sources;
use super::symbols::Pairing;
use crate::error::{Error, ErrorKind};
use crate::profile::path::file_name;
use crate::profile::{NoticeKind, Program, counted, some_names, without_home};
use foldhash::HashMap;
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ListedProfile {
    pub id: EntryId,
    pub name: String,
    /// Within its group.
    pub short_name: String,
    pub role: Option<Role>,
    /// Why it does not count, though it has a role.
    pub left_out: Option<String>,
    /// It was named, and its work is missing from the total.
    pub is_loss: bool,
    /// What may make its figures or names wrong.
    pub warnings: Vec<String>,
    /// What is true of most files of its kind.
    pub remarks: Vec<String>,
    /// What the recording has lost, if anything.
    pub losses: Vec<String>,
    pub needs_symbols: bool,
    pub symbols: Option<EntryId>,
    pub wanted_files: Vec<WantedFile>,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ListedGroup {
    pub title: String,
    /// Its format and size.
    pub about: String,
    /// The role of all its profiles, if they have one and the same.
    pub role: Option<Role>,
    /// Why it has none.
    pub note: Option<String>,
    pub profiles: Vec<ListedProfile>,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ListedSymbols {
    pub id: EntryId,
    pub name: String,
    pub functions: usize,
}

/// Files of one kind that add to the profiles.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ListedCompanions {
    pub ids: Vec<EntryId>,
    pub title: String,
    pub about: String,
    /// What keeps some of them from being of use.
    pub problem: Option<String>,
}

/// What may make a file readable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Remedy {
    Retry,
    /// Reading it again, and passing over exits that match no call.
    KeepGoing,
}

/// A file that is not used.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct UnusedFile {
    pub id: EntryId,
    pub name: String,
    pub reason: String,
    pub remedy: Option<Remedy>,
    /// The user gave this very file, not a folder or an archive with it.
    pub is_named: bool,
}

#[derive(Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Listing {
    pub groups: Vec<ListedGroup>,
    pub symbols: Vec<ListedSymbols>,
    pub companions: Vec<ListedCompanions>,
    /// The files that were meant as input, and cannot be read.
    pub problems: Vec<UnusedFile>,
    /// The files that merely lie beside the input.
    pub others: Vec<UnusedFile>,
    /// `3 other files left out`
    pub others_title: String,
    pub is_diff: bool,
    pub shows_example: bool,
}

impl Listing {
    pub fn profiles(&self) -> impl Iterator<Item = &ListedProfile> {
        self.groups.iter().flat_map(|group| &group.profiles)
    }
}

fn about(profiles: &[OpenProfile]) -> String {
    if profiles.iter().all(|profile| profile.saved().is_some()) {
        return format!("{}, from a saved report", profiles[0].format());
    }
    let files = group_by(profiles, |profile| profile.id.file);
    let size = bytesize::ByteSize(files.iter().map(|it| it[0].entry.file.size).sum());
    format!("{}, {}", profiles[0].format(), size.display().si())
}

impl Inputs {
    fn listed_sources(&self) -> Option<ListedCompanions> {
        let (sources, shown) = (Sources::new(self), self.shown().concat());
        let has_source = |it: &OpenProfile| {
            let root = it.outline.compilation.as_ref().and_then(|it| it.root.as_ref());
            let is_found = root.is_some_and(|root| sources.find(&root.file, it).is_some());
            it.outline.traits.has_lines
                || it.outline.traits.needs_symbols
                || it.outline.names_own_items() && is_found
        };
        // A build's folder has source files that nobody meant to open.
        let came_with = |it: &OpenProfile| {
            let is_beside = |file: &OpenedFile| file.is_found && file.batch == it.entry.file.batch;
            it.entry.file.is_found && sources.all.iter().all(|source| is_beside(source.file))
        };
        let unparsed =
            sources.all.iter().filter_map(|it| Some((it.name(), it.source()?.problem.as_ref()?)));
        let problem = match &Vec::from_iter(unparsed)[..] {
            _ if !shown.iter().any(|it| has_source(it) || came_with(it)) && !shown.is_empty() => {
                Some("No profile names any of them.".to_owned())
            }
            [] => None,
            [(name, problem), more @ ..] => Some(format!(
                "The items of {}{} have no lines. {problem}",
                without_home(name),
                if more.is_empty() { String::new() } else { format!(" and {} more", more.len()) }
            )),
        };
        (!sources.all.is_empty()).then(|| ListedCompanions {
            ids: sources.all.iter().map(|it| it.id).collect(),
            title: counted(sources.all.len(), "source file"),
            about: "For names, lines and code".to_owned(),
            problem,
        })
    }

    pub fn listing(&self, several: Option<Several>) -> Listing {
        let (pairing, sides) = (Pairing::new(self), counted_sides(self.shown(), several));
        let left_out: HashMap<EntryId, &LeftOut> =
            sides.iter().flat_map(|side| &side.left_out).map(|it| (it.id, it)).collect();
        let mut listing = Listing { is_diff: !sides[0].profiles.is_empty(), ..Listing::default() };
        listing.shows_example = self.shown().iter().flatten().any(|it| it.entry.file.is_example);
        for group in &self.groups {
            let members = self.profiles(&group.members);
            let listed = |(profile, short_name): (&OpenProfile, &str)| {
                let mut notices = pairing.notices(profile);
                notices.extend(doubt(profile));
                let texts = |kinds: &[NoticeKind]| {
                    let of_kinds = notices.iter().filter(|notice| kinds.contains(&notice.kind));
                    of_kinds.map(|notice| notice.text.clone()).collect()
                };
                ListedProfile {
                    id: profile.id,
                    name: profile.name.to_owned(),
                    short_name: short_name.to_owned(),
                    role: self.roles.shown().get(&profile.id).copied(),
                    left_out: left_out.get(&profile.id).map(|it| it.reason.clone()),
                    is_loss: left_out.get(&profile.id).is_some_and(|it| it.is_loss),
                    warnings: texts(&[NoticeKind::Remark, NoticeKind::Skipped]),
                    remarks: texts(&[NoticeKind::Routine]),
                    losses: texts(&[NoticeKind::Incomplete]),
                    needs_symbols: profile.outline.traits.needs_symbols,
                    symbols: pairing.symbols_of(profile).map(|map| map.id),
                    wanted_files: wanted_files(profile),
                }
            };
            let profiles: Vec<ListedProfile> =
                members.iter().zip(short_names(&members)).map(listed).collect();
            let Some(first) = profiles.first() else { continue };
            listing.groups.push(ListedGroup {
                title: group.title.clone(),
                about: about(&members),
                role: first.role.filter(|_| profiles.iter().all(|it| it.role == first.role)),
                note: group.note.clone().filter(|_| profiles.iter().all(|it| it.role.is_none())),
                profiles,
            });
        }
        let profiles = self.profiles(self.groups.iter().flat_map(|group| &group.members));
        let mut programs = Vec::new();
        for entry in self.entries() {
            let (id, name) = (entry.id, entry.name().to_owned());
            let misfit = entry.program().and_then(|_| misfit(&entry, &profiles));
            match (self.other_files.get(&id).or(misfit.as_ref()), &entry.description.content) {
                (_, Described::Failed(error)) if error.kind == ErrorKind::Crashed => {
                    listing.problems.push(problem(entry, error))
                }
                (Some(reason), _) => {
                    // A file that the user named is never just counted.
                    let list =
                        if entry.is_found() { &mut listing.others } else { &mut listing.problems };
                    list.push(UnusedFile {
                        id,
                        name,
                        reason: reason.clone(),
                        remedy: None,
                        is_named: !entry.is_found(),
                    });
                }
                (None, Described::Failed(error)) => listing.problems.push(problem(entry, error)),
                (
                    None,
                    Described::Symbols(symbols)
                    | Described::Program(Program { xray_map: Some(symbols), .. }),
                ) => listing.symbols.push(ListedSymbols {
                    id,
                    name,
                    functions: symbols.functions.len(),
                }),
                (None, Described::Program(_)) => programs.push(entry),
                (None, Described::Profile(_) | Described::Rules(_) | Described::Source(_)) => {}
            }
        }
        listing.companions.extend((!self.llvm_traces.is_empty()).then(|| ListedCompanions {
            ids: self.llvm_traces.iter().copied().collect(),
            title: counted(self.llvm_traces.len(), "LLVM time trace"),
            about: "For the time of each function".to_owned(),
            problem: None,
        }));
        listing.companions.extend((!programs.is_empty()).then(|| ListedCompanions {
            ids: programs.iter().map(|it| it.id).collect(),
            title: some_names(programs.iter().map(|it| file_name(it.name()))),
            about: format!(
                "For the names of addresses{}",
                if profiles.is_empty() { ". Now drop a recording." } else { "" }
            ),
            problem: None,
        }));
        listing.companions.extend(self.listed_sources());
        listing.others_title = format!("{} left out", counted(listing.others.len(), "other file"));
        listing
    }
}

fn problem(entry: OpenEntry, error: &Error) -> UnusedFile {
    let remedy = match error.kind {
        ErrorKind::Io | ErrorKind::Crashed => Some(Remedy::Retry),
        ErrorKind::UnmatchedExit => Some(Remedy::KeepGoing),
        _ => None,
    };
    UnusedFile {
        id: entry.id,
        name: entry.name().to_owned(),
        reason: error.message.clone(),
        remedy,
        is_named: !entry.is_found(),
    }
}

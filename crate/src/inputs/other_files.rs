//! Tells the files that merely lie beside profiles from those that the user meant.

use super::files::{Described, OpenEntry, OpenProfile};
use super::outline::Evidence;
use super::paths::folder;
use super::roles::EntryId;
use crate::error::{Error, ErrorKind};
use crate::import::is_named_as_profile;
use crate::profile::path::file_name;
use serde::{Deserialize, Serialize};

/// Why a file is no input. It is counted, and is no error.
#[derive(Clone, Serialize, Deserialize)]
pub struct OtherFile {
    pub id: EntryId,
    pub reason: String,
}

const DOUBTFUL: &str = "Some of its lines end in numbers, but none is a call stack. \
    If it is a profile, open it by itself.";
const RULES: &str =
    "This reads as rules. To apply them, open it by itself, or give it with --rules.";

fn extension(path: &str) -> Option<&str> {
    Some(file_name(path).rsplit_once('.')?.1)
}

/// A README parses as stacks if some of its lines end in numbers.
fn is_outweighed(profile: &OpenProfile, all: &[OpenProfile]) -> bool {
    let evidence = profile.outline.evidence;
    let outweighs = |other: &OpenProfile| {
        let is_beside = profile.entry.is_found()
            && (other.format() != profile.format() || other.name.starts_with(folder(profile.name)));
        other.outline.evidence > evidence
            && other.entry.file.side == profile.entry.file.side
            && (evidence == Evidence::Prose || is_beside)
    };
    evidence != Evidence::Certain && all.iter().any(outweighs)
}

/// The other files among some that were opened together.
pub fn other_files(batch: &[OpenEntry]) -> Vec<OtherFile> {
    let profiles: Vec<OpenProfile> = batch.iter().filter_map(|entry| entry.profile()).collect();
    let extensions: foldhash::HashSet<_> = profiles.iter().map(|it| extension(it.name)).collect();
    // `b.json.xz` is named like `a.json`.
    let is_named_alike = |name: &str| {
        let unpacked = name.rsplit_once('.').and_then(|(stem, _)| extension(stem));
        extensions.contains(&extension(name))
            || unpacked.is_some() && extensions.contains(&unpacked)
    };
    let is_no_profile = |entry: &OpenEntry, error: &Error| match error.kind {
        _ if is_named_as_profile(file_name(entry.name())) => false,
        ErrorKind::NotAProfile | ErrorKind::NoSymbols => true,
        // Named like the profiles, such a file is a recording that failed.
        ErrorKind::Empty | ErrorKind::Unsupported => !is_named_alike(entry.name()),
        _ => false,
    };
    // Then the user has selected all that a folder holds.
    let is_whole_folder = batch.iter().any(|entry| {
        matches!(&entry.description.content, Described::Failed(error) if is_no_profile(entry, error))
    });
    let reason = |entry: &OpenEntry| match &entry.description.content {
        Described::Failed(error) => {
            (entry.is_found() && is_no_profile(entry, error)).then(|| error.message.clone())
        }
        Described::Rules(_) => (entry.is_found() || is_whole_folder).then(|| RULES.to_owned()),
        Described::Profile(_) => {
            is_outweighed(&entry.profile()?, &profiles).then(|| DOUBTFUL.to_owned())
        }
        Described::Symbols(_) | Described::Program(_) | Described::Source(_) => None,
    };
    batch
        .iter()
        .filter_map(|entry| Some(OtherFile { id: entry.id, reason: reason(entry)? }))
        .collect()
}

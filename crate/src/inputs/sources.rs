//! Finds source files by the paths that a profile has for them, which start at another folder.

use super::files::{Described, OpenEntry, OpenProfile};
use super::open_files::Inputs;
use super::paths::common_folder;
use crate::compilers::{CrateRoot, Workspace};
use crate::profile::SourceFile;
use crate::profile::path::{components, file_name, is_relative};
use crate::sort::distinct;
use foldhash::HashMap;
use std::cmp::Reverse;
use std::collections::BTreeMap;

impl<'a> OpenEntry<'a> {
    pub fn source(&self) -> Option<&'a SourceFile> {
        match &self.description.content {
            Described::Source(source) => Some(source),
            _ => None,
        }
    }

    /// Those of a saved report have lost the folder that they share, so the report's name is no part of it.
    pub(super) fn source_path(&self) -> &'a str {
        let first = self.file.entries.iter().filter_map(|it| it.outline()?.report.as_ref());
        let inside =
            first.take(1).find_map(|report| self.name().strip_prefix(report)?.strip_prefix('/'));
        inside.unwrap_or(self.name())
    }
}

/// The bytes that both paths end in, if they can be one file. A dropped folder may lie below the one that
/// a relative path starts at, or above it. A whole path may be from another machine.
fn common_end(entry: &str, path: &str) -> Option<usize> {
    let same = components(entry).rev().zip(components(path).rev()).take_while(|it| it.0 == it.1);
    let length = same.map(|it| it.0.len() + 1).sum::<usize>().checked_sub(1)?;
    (length == entry.len() || length == path.len() || !is_relative(path)).then_some(length)
}

pub struct Sources<'a> {
    pub all: Vec<OpenEntry<'a>>,
    by_file_name: HashMap<&'a str, Vec<OpenEntry<'a>>>,
}

impl<'a> Sources<'a> {
    pub fn new(inputs: &'a Inputs) -> Self {
        let all = Vec::from_iter(inputs.entries().filter(|it| it.source().is_some()));
        let mut by_file_name = HashMap::<_, Vec<_>>::default();
        all.iter().for_each(|it| by_file_name.entry(file_name(it.name())).or_default().push(*it));
        Self { all, by_file_name }
    }

    /// The likeliest for a path of this profile's, and the length of what the two paths end in.
    pub fn find(&self, path: &str, profile: &OpenProfile) -> Option<(OpenEntry<'a>, usize)> {
        let path = path.trim_start_matches("./");
        let all = self.by_file_name.get(file_name(path))?.iter();
        let fitting = all.filter_map(|it| Some((*it, common_end(it.source_path(), path)?)));
        fitting.max_by_key(|(it, length)| {
            let is_on_side = it.file.side == profile.entry.file.side;
            let nearness = common_folder([profile.name, it.name()]).len();
            (*length, is_on_side, nearness, Reverse(components(it.name()).count()), it.id)
        })
    }

    /// With the Rust files that lie around the roots of the profile's crate and of these libraries.
    pub fn workspace(&self, profile: &OpenProfile, libraries: Vec<CrateRoot>) -> Workspace {
        let own = profile.outline.compilation.as_ref().and_then(|it| it.root.as_ref());
        let folders = own.into_iter().chain(&libraries).filter_map(|root| {
            let (entry, length) = self.find(&root.file, profile)?;
            let [here, there] = [entry.name(), &root.file].map(|it| &it[..it.len() - length]);
            Some((here, there, entry.file.side))
        });
        let mut files = BTreeMap::new();
        // The profile's own folder comes last, and so wins. So does a folder that was dropped again.
        for (here, there, side) in distinct(folders).into_iter().rev() {
            for entry in self.all.iter().filter(|it| {
                it.source_path() == it.name() && it.name().ends_with(".rs") && it.file.side == side
            }) {
                let path = entry
                    .name()
                    .strip_prefix(here)
                    .map(|it| format!("{there}{}", it.replace('\\', "/")));
                files.extend(path.zip(entry.source().map(|it| it.items.clone())));
            }
        }
        Workspace { libraries, files }
    }
}

impl Inputs {
    /// The text of the file of a `file:line`, as near to the shown change as can be.
    pub fn source_text(&self, place: &str) -> Option<&str> {
        let [_, change] = self.shown();
        let (entry, _) = Sources::new(self).find(place.rsplit_once(':')?.0, change.first()?)?;
        Some(&entry.source()?.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_path_has_to_end_in_the_other_unless_it_is_whole() {
        let cases = [
            ("shop/a/src/lib.rs", "a/src/lib.rs", Some(12)),
            ("src/lib.rs", "a/src/lib.rs", Some(10)),
            ("b/src/lib.rs", "a/src/lib.rs", None),
            ("b\\src\\a.cpp", "/home/me/a/src/a.cpp", Some(9)),
            ("my_lib.rs", "lib.rs", None),
        ];
        assert_eq!(cases.map(|it| common_end(it.0, it.1)), cases.map(|it| it.2));
    }
}

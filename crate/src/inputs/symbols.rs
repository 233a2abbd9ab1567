//! Pairs each profile whose frames are ids with the symbols that name them.

use super::files::{OpenEntry, OpenProfile};
use super::open_files::Inputs;
use super::paths::{common_folder, folder, named_role};
use crate::profile::path::file_name;
use crate::profile::{Notice, Symbols, counted};
use std::cmp::Reverse;

fn missing_ids(profile: &OpenProfile, symbols: &Symbols) -> Vec<u32> {
    let ids = profile.outline.function_ids.iter().copied();
    ids.filter(|id| !symbols.functions.contains_key(id)).collect()
}

/// The greater, the likelier it is that the symbols are the profile's own.
fn likelihood(profile: &OpenProfile, map: &OpenEntry, fits: bool) -> impl Ord + use<> {
    let (file, root) = (profile.entry.file, common_folder([profile.name, map.name()]).len());
    let [own_role, map_role] = [profile.name, map.name()].map(|name| named_role(&name[root..]));
    // A program is built before its log is written, and the last such is the likeliest.
    let built_before = map.modified().filter(|built| Some(*built) <= profile.entry.modified());
    (
        fits,
        map.file.side == file.side,
        (root, folder(map.name()).len() == root),
        (own_role == map_role, map_role.is_none()),
        map.file.batch == file.batch,
        // XRay puts the program's name into that of the log.
        file_name(profile.name).contains(&format!(".{}.", file_name(map.name()))),
        built_before,
        Reverse(map.id),
    )
}

pub struct Pairing<'a> {
    inputs: &'a Inputs,
    pub maps: Vec<OpenEntry<'a>>,
}

impl<'a> Pairing<'a> {
    pub fn new(inputs: &'a Inputs) -> Self {
        let is_map = |entry: &OpenEntry| entry.symbols().is_some() && entry.profile().is_none();
        Self { inputs, maps: inputs.entries().filter(is_map).collect() }
    }

    /// Those that the user chose; else the likeliest that name all its ids; else the file's own; else those in its folder.
    pub fn symbols_of(&self, profile: &OpenProfile) -> Option<OpenEntry<'a>> {
        if !profile.outline.traits.needs_symbols {
            return None;
        }
        let own = self.inputs.entry(profile.id).filter(|entry| entry.symbols().is_some());
        if let Some(chosen) = self.inputs.chosen_symbols.get(&profile.id) {
            return chosen.and_then(|id| self.inputs.entry(id)).or(own);
        }
        // The program that lies beside a saved report may be a later one.
        if own.is_some() && profile.saved().is_some() {
            return own;
        }
        let candidates = self.maps.iter().filter_map(|map| {
            let fits = missing_ids(profile, map.symbols()?).is_empty();
            (fits || own.is_none() && folder(map.name()) == folder(profile.name))
                .then(|| (likelihood(profile, map, fits), *map))
        });
        candidates.max_by(|a, b| a.0.cmp(&b.0)).map(|(_, map)| map).or(own)
    }

    /// The profile's notices with names for ids, and any doubt about those names.
    pub fn notices(&self, profile: &OpenProfile) -> Vec<Notice> {
        let mut notices = profile.outline.notices.clone();
        let map = self.symbols_of(profile);
        let Some((map, symbols)) = map.and_then(|map| Some((map, map.symbols()?))) else {
            return notices;
        };
        notices.iter_mut().for_each(|notice| notice.text = symbols.name_in(&notice.text));
        let missing = missing_ids(profile, symbols);
        let is_chosen = self.inputs.chosen_symbols.contains_key(&profile.id);
        if let Some(&first) = missing.first() {
            notices.push(Notice::remark(format!(
                "The map lacks {} of the log, such as {}. It is probably of another build, \
                 and then the other names are wrong too.",
                counted(missing.len(), "function id"),
                Symbols::placeholder(first)
            )));
        } else if !is_chosen && self.lies_with_another(profile, &map) {
            notices.push(Notice::remark(format!(
                "Its names are from {}, which lies with another log. If that is another build, they are wrong.",
                map.name()
            )));
        }
        notices
    }

    fn lies_with_another(&self, profile: &OpenProfile, map: &OpenEntry) -> bool {
        let home = folder(map.name());
        let mut logs = self.inputs.entries().filter_map(OpenEntry::profile);
        !profile.name.starts_with(home)
            && logs.any(|it| it.outline.traits.needs_symbols && folder(it.name) == home)
    }
}

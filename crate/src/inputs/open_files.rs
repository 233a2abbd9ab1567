//! The open files and their roles, and how each action of the user changes them.

use super::comparable::{are_comparable, are_named_as_sides, is_base, share_a_subject};
use super::copies::fingerprints;
use super::files::{
    Described, Description, OpenEntry, OpenProfile, OpenedFile, group_by, ids, of_one_report,
    split_saved_base,
};
use super::groups::{Group, Grouped, group};
use super::other_files::other_files;
use super::roles::{EntryId, Role, RoleHistory, Roles};
use crate::profile::{SavedView, Symbols};
use crate::sort::SharedSort;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Inputs {
    pub(super) files: BTreeMap<u32, OpenedFile>,
    /// The closed entries of files that are still open.
    pub(super) closed: BTreeSet<EntryId>,
    /// With the reason for each.
    pub(super) other_files: BTreeMap<EntryId, String>,
    /// Those that were joined to a self-profile when they were opened, and so are in no group.
    pub(super) llvm_traces: BTreeSet<EntryId>,
    pub(super) groups: Vec<Group>,
    pub(super) roles: RoleHistory,
    /// By profile: the symbols that the user chose, which may be none.
    pub(super) chosen_symbols: BTreeMap<EntryId, Option<EntryId>>,
}

/// What opening some files did to the sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum SideChange {
    Unchanged,
    /// The new files are compared with those that were shown.
    Compared,
    /// The new files are shown in place of others.
    Replaced,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Opening {
    pub change: SideChange,
    pub rules: Vec<RuleFile>,
    /// That of a saved report which is now shown by itself.
    pub view: Option<SavedView>,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RuleFile {
    pub name: String,
    pub text: String,
}

fn roles_of(base: &[EntryId], change: &[EntryId]) -> Roles {
    let with = |ids: &[EntryId], role| ids.iter().map(|&id| (id, role)).collect::<Vec<_>>();
    with(base, Role::Base).into_iter().chain(with(change, Role::Change)).collect()
}

impl Inputs {
    pub(super) fn entry(&self, id: EntryId) -> Option<OpenEntry<'_>> {
        self.files.get(&id.file)?.entry(id.index).filter(|_| !self.closed.contains(&id))
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = OpenEntry<'_>> {
        self.files
            .values()
            .flat_map(OpenedFile::all_entries)
            .filter(|it| !self.closed.contains(&it.id))
    }

    /// A profile whose worker has crashed is missing here until its file is read again.
    pub(super) fn profiles<'a>(
        &self,
        ids: impl IntoIterator<Item = &'a EntryId>,
    ) -> Vec<OpenProfile<'_>> {
        ids.into_iter().filter_map(|&id| self.entry(id)?.profile()).collect()
    }

    /// The profiles of the base and of the change. A base alone is shown by itself.
    pub(super) fn shown(&self) -> [Vec<OpenProfile<'_>>; 2] {
        let with = |role| {
            self.profiles(self.roles.shown().iter().filter(|it| *it.1 == role).map(|it| it.0))
        };
        let (base, change) = (with(Role::Base), with(Role::Change));
        if change.is_empty() { [change, base] } else { [base, change] }
    }

    pub fn symbols(&self, id: EntryId) -> Option<&Symbols> {
        self.entry(id)?.symbols()
    }

    /// Opens files that the user gave together.
    pub fn open(&mut self, files: Vec<OpenedFile>) -> Opening {
        let batch: Vec<OpenEntry> = files.iter().flat_map(OpenedFile::all_entries).collect();
        self.other_files
            .extend(other_files(&batch).into_iter().map(|other| (other.id, other.reason)));
        let (mut rules, mut new) = (Vec::new(), Vec::new());
        for entry in batch.iter().filter(|entry| !self.other_files.contains_key(&entry.id)) {
            match &entry.description.content {
                Described::Rules(text) => {
                    rules.push(RuleFile { name: entry.name().to_owned(), text: text.clone() })
                }
                Described::Profile(_) => new.push(entry.id),
                _ => {}
            }
        }
        let has_sides = files.iter().any(|file| file.side.is_some());
        self.files.extend(files.into_iter().map(|file| (file.id, file)));
        self.set_llvm_traces_apart(&mut new);
        new.order_with(Ord::cmp);
        let view = of_one_report(&self.profiles(&new)).map(|saved| saved.view.clone());
        if view.is_none() {
            self.set_saved_bases_aside(&mut new);
        }
        let reports = self.saved_rules(&new);
        let change = match self.profiles(&new)[..] {
            [] => SideChange::Unchanged,
            [first, ..] if view.is_some() && first.saved().is_some_and(|it| it.is_base) => {
                self.open_unnamed(new)
            }
            // A file with two columns names both sides itself.
            [first, _] if first.outline.column.is_some() => self.open_unnamed(new),
            _ if has_sides => self.open_named(new),
            _ => self.open_unnamed(new),
        };
        let view = view.filter(|_| change == SideChange::Replaced);
        rules.extend(reports.filter(|_| view.is_none() && change != SideChange::Unchanged));
        Opening { change, rules, view }
    }

    /// Beside other files, a saved diff stands for its change.
    fn set_saved_bases_aside(&mut self, new: &mut Vec<EntryId>) {
        let (bases, rest) = split_saved_base(&self.profiles(&*new));
        let note = Some(
            "It is the base of a saved diff, of which only the change counts here.".to_owned(),
        );
        let aside = |base: Vec<OpenProfile>| Group { note: note.clone(), ..Group::of(&base) };
        let groups: Vec<Group> =
            group_by(bases, OpenProfile::report).into_iter().map(aside).collect();
        *new = ids(&rest);
        self.groups.extend(groups);
    }

    /// The same for a saved diff that is shown by itself, for a command that takes one side.
    pub fn set_saved_base_aside(&mut self) {
        let [base, change] = self.shown();
        if !split_saved_base(&base).0.is_empty() {
            let (mut base, change) = (ids(&base), ids(&change));
            self.groups.retain(|group| group.members != base);
            self.set_saved_bases_aside(&mut base);
            self.show_only(&change);
        }
    }

    /// The rules of the last of these profiles that was saved with some.
    fn saved_rules(&self, ids: &[EntryId]) -> Option<RuleFile> {
        self.profiles(ids).iter().rev().find_map(|profile| {
            let text =
                Some(profile.saved()?.view.get("rules")).filter(|rules| !rules.is_empty())?;
            Some(RuleFile { name: profile.report()?.1.to_owned(), text: text.to_owned() })
        })
    }

    /// The same for the profiles that are shown: those of the change before those of the base.
    pub fn shown_saved_rules(&self) -> Option<RuleFile> {
        self.saved_rules(&ids(&self.shown().concat()))
    }

    /// That of the saved report that is shown, if nothing else is.
    pub fn shown_saved_view(&self) -> Option<&SavedView> {
        of_one_report(&self.shown().concat()).map(|saved| &saved.view)
    }

    fn open_named(&mut self, new: Vec<EntryId>) -> SideChange {
        let (base, change): (Vec<_>, Vec<_>) =
            self.profiles(&new).into_iter().partition(|it| it.entry.file.side == Some(Role::Base));
        let roles = roles_of(&ids(&base), &ids(&change));
        let groups: Vec<Group> =
            [base, change].iter().filter(|it| !it.is_empty()).map(|it| Group::of(it)).collect();
        self.groups.extend(groups);
        self.roles.show(roles);
        SideChange::Replaced
    }

    /// Splits off the profiles that repeat an open group, as when a folder is dropped again after
    /// another build was recorded into it. Returns them as a group.
    fn take_reopened(&self, new: &mut Vec<EntryId>) -> Option<Group> {
        let profiles = self.profiles(&*new);
        let all = fingerprints(&profiles);
        let open: Vec<OpenProfile> =
            (self.groups.iter().map(|group| self.profiles(&group.members)))
                .filter(|members| fingerprints(members).is_subset(&all))
                .flatten()
                .collect();
        let known = fingerprints(&open);
        let (copies, rest): (Vec<_>, Vec<_>) =
            profiles.iter().partition(|it| known.contains(&it.outline.fingerprint));
        let is_shown = |it: &OpenProfile| self.roles.shown().contains_key(&it.id);
        if !open.iter().any(is_shown) || !rest.is_empty() && !are_comparable(&open, &rest) {
            return None;
        }
        // An `after` that equals its `before` is a diff in which nothing has changed.
        if rest.is_empty() && are_named_as_sides(&open, &copies) {
            return None;
        }
        *new = ids(&rest);
        let note =
            format!("It is the same recording as {}, and counts once.", Group::of(&open).title);
        Some(Group { note: Some(note), ..Group::of(&copies) })
    }

    fn open_unnamed(&mut self, mut new: Vec<EntryId>) -> SideChange {
        let reopened = self.take_reopened(&mut new);
        self.groups.extend(reopened);
        if new.is_empty() {
            return SideChange::Unchanged;
        }
        let Grouped { mut groups, is_diff } = group(&self.profiles(&new));
        let change = if self.compare_with_shown(&mut groups, is_diff) {
            SideChange::Compared
        } else {
            self.show_alone(&mut groups, is_diff)
        };
        self.groups.extend(groups);
        change
    }

    /// Makes a diff of the new groups and what is shown, if they are recordings of one thing.
    fn compare_with_shown(&mut self, groups: &mut Vec<Group>, is_diff: bool) -> bool {
        // Two folders are a diff when they come in turn, as they are when they come together.
        let is_whole = !is_diff || groups[0].is_half;
        let count = 1 + usize::from(is_diff);
        let new = self.profiles(groups[..count].iter().flat_map(|group| &group.members));
        let [base, change] = self.shown();
        let shown_halves: Vec<usize> = (0..self.groups.len())
            .filter(|&at| self.groups[at].is_half)
            .filter(|&at| {
                self.groups[at].members.iter().all(|id| self.roles.shown().contains_key(id))
            })
            .collect();
        let is_folder = new.iter().all(|profile| profile.entry.is_found());
        let joins_halves = shown_halves.len() == 2 && is_folder;
        // Any two profiles of one format may share an event, which is too little to end a diff for.
        let old = if joins_halves { [&base[..], &change].concat() } else { change };
        let may_follow = base.is_empty() || joins_halves || !is_diff && share_a_subject(&old, &new);
        if !is_whole || !may_follow || !are_comparable(&old, &new) {
            return false;
        }
        let roles = match is_base(&old, &new) {
            true => roles_of(&ids(&old), &ids(&new)),
            false => roles_of(&ids(&new), &ids(&old)),
        };
        let (old, new) = (Group::of(&old), Group::of(&new));
        if is_diff {
            groups.splice(..count, [new]);
        }
        if let (true, &[first, second]) = (joins_halves, &shown_halves[..]) {
            self.groups[first] = old;
            self.groups.remove(second);
        }
        self.roles.show(roles);
        true
    }

    fn show_alone(&mut self, groups: &mut [Group], is_diff: bool) -> SideChange {
        let roles = match is_diff {
            true => roles_of(&groups[0].members, &groups[1].members),
            false => roles_of(&[], &groups[0].members),
        };
        if !is_diff && self.shown()[0].iter().any(|base| !base.entry.file.is_example) {
            groups[0].note = Some("It is no part of the diff that was open.".to_owned());
            return SideChange::Unchanged;
        }
        // A file that was given later stays on show, though it was read sooner.
        if self.roles.shown().keys().next_back() > roles.keys().next_back() {
            self.roles.keep_behind(roles);
            return SideChange::Unchanged;
        }
        self.roles.show(roles);
        SideChange::Replaced
    }

    /// Takes what a file holds now, after a crash or after it was read again. Its profiles keep
    /// their roles. If it had none before, it opens as a new file does.
    pub fn replace(&mut self, id: u32, entries: Vec<Description>) -> Opening {
        let is_grouped =
            self.groups.iter().flat_map(|group| &group.members).any(|it| it.file == id);
        match self.files.remove(&id).map(|file| OpenedFile { entries, ..file }) {
            Some(file) if !is_grouped => return self.open(vec![file]),
            file => self.files.extend(file.map(|file| (id, file))),
        }
        Opening { change: SideChange::Unchanged, rules: Vec::new(), view: None }
    }

    /// Closes entries, and the other files that came with them alone. Returns the files that are
    /// closed now as a whole.
    pub fn close(&mut self, ids: &[EntryId]) -> Vec<u32> {
        let batch_of = |id: &EntryId| Some(self.files.get(&id.file)?.batch);
        let mut batches: foldhash::HashSet<u32> = ids.iter().filter_map(batch_of).collect();
        self.closed.extend(ids);
        let is_beside =
            |id: &EntryId| self.other_files.contains_key(id) || self.llvm_traces.contains(id);
        for entry in self.entries().filter(|it| it.profile().is_some() && !is_beside(&it.id)) {
            batches.remove(&entry.file.batch);
        }
        let came_along = |entry: &OpenEntry| {
            let is_rules = matches!(entry.description.content, Described::Rules(_));
            batches.contains(&entry.file.batch)
                && (entry.is_found() || is_rules || is_beside(&entry.id))
        };
        let along: Vec<EntryId> = self.entries().filter(came_along).map(|entry| entry.id).collect();
        self.closed.extend(along);

        let closed = &self.closed;
        let is_closed = |file: &&OpenedFile| file.all_entries().all(|it| closed.contains(&it.id));
        let files: Vec<u32> = self.files.values().filter(is_closed).map(|file| file.id).collect();
        self.files.retain(|id, _| files.binary_search(id).is_err());
        let is_gone = |id: &EntryId| closed.contains(id) || !self.files.contains_key(&id.file);
        self.groups.iter_mut().for_each(|group| group.members.retain(|id| !is_gone(id)));
        self.groups.retain(|group| !group.members.is_empty());
        self.other_files.retain(|id, _| !is_gone(id));
        self.llvm_traces.retain(|id| !is_gone(id));
        self.chosen_symbols
            .retain(|id, symbols| !is_gone(id) && !symbols.as_ref().is_some_and(is_gone));
        self.roles.close(is_gone);
        self.closed.retain(|id| self.files.contains_key(&id.file));
        if let Some(last) = self.groups.last().filter(|_| self.roles.shown().is_empty()) {
            self.roles.show(roles_of(&[], &last.members));
        }
        files
    }

    /// The same for all entries of some files.
    pub fn close_files(&mut self, files: &[u32]) -> Vec<u32> {
        let files = files.iter().filter_map(|id| self.files.get(id));
        let ids: Vec<EntryId> =
            files.flat_map(OpenedFile::all_entries).map(|entry| entry.id).collect();
        self.close(&ids)
    }

    /// Gives profiles a role, or with `None` takes theirs. With `alone`, no others keep that role.
    pub fn assign(&mut self, ids: &[EntryId], role: Option<Role>, alone: bool) {
        let mut roles = self.roles.shown().clone();
        roles.retain(|id, held| !(ids.contains(id) || alone && Some(*held) == role));
        roles.extend(ids.iter().filter_map(|&id| Some((id, role?))));
        self.roles.show(roles);
    }

    /// Shows some profiles by themselves.
    pub fn show_only(&mut self, ids: &[EntryId]) {
        self.roles.show(roles_of(&[], ids));
    }

    pub fn swap(&mut self) {
        self.roles.show(self.roles.shown().iter().map(|(&id, role)| (id, role.other())).collect());
        self.swap_fetched();
    }

    /// Names a profile's functions by these symbols, or by none, whichever others are open.
    pub fn choose_symbols(&mut self, profile: EntryId, symbols: Option<EntryId>) {
        self.chosen_symbols.insert(profile, symbols);
    }

    /// The same for all the profiles of a side.
    pub fn choose_side_symbols(&mut self, role: Role, symbols: EntryId) {
        let profiles = self.roles.shown().iter().filter(|it| *it.1 == role);
        self.chosen_symbols.extend(profiles.map(|(&id, _)| (id, Some(symbols))));
    }
}

//! Sorts profiles that were opened together, with no sides named, into groups that take a role as one.

use super::comparable::{are_comparable, family, is_base, precedence, share_an_event, unlike};
use super::copies::{fingerprints, sources};
use super::files::{OpenProfile, group_by, ids, of_one_report, split_saved_base};
use super::incremental::split_incremental;
use super::paths::{common_folder, folder, named_role, without_final_separator};
use super::roles::{EntryId, Role};
use crate::profile::grouped;
use crate::profile::path::{components, file_name};
use crate::sort::SharedSort;
use serde::{Deserialize, Serialize};

/// One recording, or repeated runs of it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Group {
    pub title: String,
    pub members: Vec<EntryId>,
    /// It is one of a folder's two files, which are compared only until another folder comes.
    pub is_half: bool,
    /// Why it took no role.
    pub note: Option<String>,
}

impl Group {
    pub fn of(profiles: &[OpenProfile]) -> Self {
        let folder = without_final_separator(common_folder(profiles.iter().map(|it| it.name)));
        let title = match (profiles, profiles.first().and_then(|it| it.outline.column)) {
            ([only], Some(Role::Base)) => format!("{} (before)", only.name),
            ([only], Some(Role::Change)) => format!("{} (after)", only.name),
            ([only], None) => only.name.to_owned(),
            ([first, rest @ ..], _) if folder.is_empty() => {
                format!("{} and {} more", first.name, grouped(rest.len()))
            }
            _ => folder.to_owned(),
        };
        let saved = of_one_report(profiles).zip(profiles.first().and_then(OpenProfile::report));
        let title =
            saved.map_or(title, |(saved, (_, report))| format!("{report}: {}", saved.side_title));
        Self { title, members: ids(profiles), is_half: false, note: None }
    }
}

/// The groups of one family of profiles. If they are a diff, the first two are its base and change.
pub struct Grouped {
    pub groups: Vec<Group>,
    pub is_diff: bool,
}

impl Grouped {
    fn diff(base: &[OpenProfile], change: &[OpenProfile]) -> Self {
        Self { groups: vec![Group::of(base), Group::of(change)], is_diff: true }
    }

    fn single(profiles: &[OpenProfile]) -> Self {
        Self { groups: vec![Group::of(profiles)], is_diff: false }
    }
}

/// A profile that repeats another, and that other.
type Repeat = (EntryId, EntryId);

/// The files and folders directly in `root`. One that repeats another, as a `latest` link does, is left off.
fn children<'a>(
    profiles: &[OpenProfile<'a>],
    root: usize,
    repeats: &mut Vec<Repeat>,
) -> Vec<Vec<OpenProfile<'a>>> {
    // Two loose files may have one name.
    let child = |it: &OpenProfile<'a>| {
        let report = it.report();
        match folder(report.map_or(it.name, |it| it.1).get(root..).unwrap_or_default()) {
            "" => Err(report.ok_or(it.id)),
            folder => Ok(components(folder).next()),
        }
    };
    let mut all = group_by(profiles.iter().copied(), child);
    let role = |child: &[OpenProfile]| named_role(&child[0].name[root..]);
    all.order_by(|child| role(child).is_none());
    let mut kept = Vec::new();
    for equal in group_by(all, |child| fingerprints(child)) {
        let (original, mut roles) = (equal[0][0].id, Vec::new());
        for child in equal {
            // A `before` that equals its `after` is a diff in which nothing has changed.
            if roles.is_empty() || role(&child).is_some() && !roles.contains(&role(&child)) {
                roles.push(role(&child));
                kept.push(child);
            } else {
                repeats.extend(child.iter().map(|copy| (copy.id, original)));
            }
        }
    }
    kept
}

/// A diff, if the paths name its sides.
fn named_sides(profiles: &[OpenProfile], root: usize) -> Option<Grouped> {
    let named = |role| -> Vec<OpenProfile> {
        profiles.iter().copied().filter(|it| named_role(&it.name[root..]) == role).collect()
    };
    let (mut base, mut change, mut rest) =
        (named(Some(Role::Base)), named(Some(Role::Change)), named(None));
    if base.is_empty() {
        std::mem::swap(&mut base, &mut rest);
    } else if change.is_empty() {
        std::mem::swap(&mut change, &mut rest);
    }
    // A crate may well be called `base`, and its runs are no side.
    let is_named_after_subject = |it: &OpenProfile| {
        let role = named_role(&it.name[root..]);
        role.is_some()
            && it.subject().is_some_and(|(name, _)| named_role(file_name(name)) == role)
            && named_role(folder(&it.name[root..])).is_none()
            && it.outline.compiles(|it| it.name.is_some())
    };
    if !are_comparable(&base, &change) || profiles.iter().any(is_named_after_subject) {
        return None;
    }
    let mut grouped = Grouped::diff(&base, &change);
    if !rest.is_empty() {
        let note = "Its name says neither before nor after.".to_owned();
        grouped.groups.push(Group { note: Some(note), ..Group::of(&rest) });
    }
    Some(grouped)
}

fn group_family(profiles: &[OpenProfile], repeats: &mut Vec<Repeat>) -> Grouped {
    let root = common_folder(profiles.iter().map(|it| it.name));
    let children = children(profiles, root.len(), repeats);
    let mut profiles = children.concat();
    profiles.order_by(|profile| profile.id);
    if let Some(grouped) = named_sides(&profiles, root.len()) {
        return grouped;
    }
    if named_role(file_name(without_final_separator(root))).is_some() {
        return Grouped::single(&profiles);
    }
    let split = split_incremental(&profiles);
    let are_two = |first: &[OpenProfile], second: &[OpenProfile]| {
        // Two files that differ in this way are told apart by it, not by their age.
        let is_split = split.is_some() && profiles.len() == 2;
        are_comparable(first, second) && !is_split
    };
    let mut grouped = match (&children[..], &split) {
        ([first, second], _) if are_two(first, second) => match is_base(first, second) {
            true => Grouped::diff(first, second),
            false => Grouped::diff(second, first),
        },
        (_, Some([clean, incremental])) => {
            let mut grouped = Grouped::diff(clean, incremental);
            for (group, kind) in grouped.groups.iter_mut().zip(["clean", "incremental"]) {
                group.title = format!("{} ({kind} build)", group.title);
            }
            grouped
        }
        _ => return Grouped::single(&profiles),
    };
    grouped.groups.iter_mut().for_each(|group| group.is_half = !root.is_empty());
    grouped
}

/// The profiles that can be added or compared, together.
fn families<'a>(profiles: Vec<OpenProfile<'a>>) -> Vec<Vec<OpenProfile<'a>>> {
    let mut families: Vec<Vec<OpenProfile>> = Vec::new();
    for profile in profiles {
        let fits = |first: &OpenProfile| match (first.outline.column, profile.outline.column) {
            (None, None) => family(first) == family(&profile) && share_an_event(first, &profile),
            (first_column, column) => {
                (first_column, column) == (Some(Role::Base), Some(Role::Change))
                    && first.id == EntryId { index: profile.id.index - 1, ..profile.id }
            }
        };
        match families.iter_mut().find(|members| fits(&members[0])) {
            Some(members) => members.push(profile),
            None => families.push(vec![profile]),
        }
    }
    families
}

/// All groups, with those to show first.
pub fn group(profiles: &[OpenProfile]) -> Grouped {
    if of_one_report(profiles).is_some() {
        let (base, change) = split_saved_base(profiles);
        let is_diff = !base.is_empty() && !change.is_empty();
        return if is_diff { Grouped::diff(&base, &change) } else { Grouped::single(profiles) };
    }
    let (mut repeats, mut recordings) = (Vec::new(), Vec::new());
    for (profile, source) in profiles.iter().zip(sources(profiles)) {
        match source.filter(|_| profile.outline.column.is_none()) {
            Some(source) => repeats.push((profile.id, source.id)),
            None => recordings.push(*profile),
        }
    }
    let mut families = families(recordings);
    families.order_by(|members| precedence(members));
    let mut all: Vec<(&OpenProfile, Grouped)> = (families.iter())
        .map(|members| match (&members[..], members[0].outline.column) {
            ([base, change], Some(_)) => (base, Grouped::diff(&[*base], &[*change])),
            _ => (&members[0], group_family(members, &mut repeats)),
        })
        .collect();
    all.order_by(|(first, grouped)| (first.outline.origin.derived, !grouped.is_diff));

    let mut all = all.into_iter();
    let Some((shown, mut grouped)) = all.next() else {
        return Grouped { groups: Vec::new(), is_diff: false };
    };
    for (first, other) in all {
        let note = unlike(first, shown);
        grouped.groups.extend(
            other.groups.into_iter().map(|group| Group { note: Some(note.clone()), ..group }),
        );
    }
    // A side counts them once, and says so. What was made from a copy follows that copy.
    for (repeat, original) in repeats.into_iter().rev() {
        if let Some(group) =
            grouped.groups.iter_mut().find(|group| group.members.contains(&original))
        {
            group.members.push(repeat);
        }
    }
    grouped
}

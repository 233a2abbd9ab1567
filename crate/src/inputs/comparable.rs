//! Whether two sets of profiles are a base and a change, and which is which.

use super::files::OpenProfile;
use super::paths::{common_folder, named_role};
use super::roles::Role;
use crate::profile::path::file_name;
use crate::profile::some_names;
use foldhash::HashSet;
use std::cmp::Ordering;

/// Profiles of different families are never compared unless the user says so.
pub fn family<'a>(profile: &OpenProfile<'a>) -> &'a str {
    // rustc's queries are the same in a self-profile and in its summary.
    if profile.outline.traits.compiler().has_queries { "queries" } else { profile.format() }
}

pub fn share_an_event(first: &OpenProfile, second: &OpenProfile) -> bool {
    first.outline.events.iter().any(|event| second.outline.has_event(&event.name))
}

/// The sides that the two sets' paths name, below the folder that holds both.
fn named_roles(sets: [&[OpenProfile]; 2]) -> [Option<Role>; 2] {
    let root = common_folder(sets.iter().flat_map(|set| set.iter().map(|it| it.name))).len();
    sets.map(|set| {
        let mut roles = set.iter().map(|profile| named_role(&profile.name[root..]));
        let first = roles.next()??;
        roles.all(|role| role == Some(first)).then_some(first)
    })
}

/// Whether the paths call one set the base, and the other the change.
pub fn are_named_as_sides(first: &[OpenProfile], second: &[OpenProfile]) -> bool {
    matches!(named_roles([first, second]), [Some(one), Some(other)] if one != other)
}

/// Whether both compile one crate or source file.
pub fn share_a_subject(first: &[OpenProfile], second: &[OpenProfile]) -> bool {
    let subjects = |set: &[OpenProfile]| -> HashSet<(String, String)> {
        set.iter()
            .filter_map(OpenProfile::subject)
            .map(|(name, kind)| (name.to_owned(), kind.to_owned()))
            .collect()
    };
    let [mine, theirs] = [first, second].map(subjects);
    if !mine.is_disjoint(&theirs) {
        return true;
    }
    // Two checkouts have their sources in different folders. But so has one project its `util.cpp`s.
    let [mine, theirs] = [&mine, &theirs].map(|subjects| {
        subjects.iter().map(|(name, kind)| (file_name(name), kind)).collect::<HashSet<_>>()
    });
    let shared = mine.intersection(&theirs).count();
    let is_unknown =
        |set: &[OpenProfile]| set.iter().all(|it| it.outline.compiles(|it| it.name.is_none()));
    match are_named_as_sides(first, second) {
        true => shared > 0 || is_unknown(first) || is_unknown(second),
        false => shared > 1 && 2 * shared > mine.len().max(theirs.len()),
    }
}

/// Whether they look like recordings of one thing.
pub fn are_comparable(first: &[OpenProfile], second: &[OpenProfile]) -> bool {
    let (Some(mine), Some(theirs)) = (first.first(), second.first()) else { return false };
    let is_compiled = |set: &[OpenProfile]| set.iter().any(|it| it.outline.compilation.is_some());
    family(mine) == family(theirs)
        && share_an_event(mine, theirs)
        && (!is_compiled(first) || !is_compiled(second) || share_a_subject(first, second))
}

/// The base is the one named so; failing that, the older; failing that, the first opened.
pub fn is_base(first: &[OpenProfile], second: &[OpenProfile]) -> bool {
    fn earlier<T: Ord>(
        sets: [&[OpenProfile]; 2],
        time: impl Fn(&OpenProfile) -> Option<T>,
    ) -> Ordering {
        match sets.map(|set| set.iter().filter_map(&time).min()) {
            [Some(first), Some(second)] => first.cmp(&second),
            _ => Ordering::Equal,
        }
    }
    let sets = [first, second];
    let [mine, theirs] = named_roles(sets).map(|role| match role {
        Some(Role::Base) => 0,
        None => 1,
        Some(Role::Change) => 2,
    });
    (mine.cmp(&theirs))
        .then_with(|| earlier(sets, |it| it.outline.origin.started_us))
        .then_with(|| earlier(sets, |it| it.entry.modified()))
        .then_with(|| earlier(sets, |it| Some(it.id)))
        .is_le()
}

/// Of sets that cannot be added, the least is shown: a recording before what is made from one, then
/// the one of most files.
pub fn precedence(profiles: &[OpenProfile]) -> impl Ord + use<> {
    let outline = profiles[0].outline;
    (
        outline.origin.derived,
        std::cmp::Reverse(profiles.len()),
        !outline.traits.compiler().has_phases,
    )
}

/// Why a profile does not go with the one that is shown.
pub fn unlike(profile: &OpenProfile, shown: &OpenProfile) -> String {
    let events = |profile: &OpenProfile| {
        some_names(profile.outline.events.iter().map(|it| it.name.as_str()))
    };
    let difference = match (profile.format(), shown.format()) {
        _ if profile.outline.column.is_some() => {
            "Its two columns are a diff by themselves".to_owned()
        }
        _ if shown.outline.column.is_some() => format!("{} is a diff by itself", shown.name),
        (own, other) if own != other => {
            format!("Its format is {own}, and that of {} is {other}", shown.name)
        }
        _ => format!("It counts {}, and {} counts {}", events(profile), shown.name, events(shown)),
    };
    format!("{difference}, so the two are neither added nor compared.")
}

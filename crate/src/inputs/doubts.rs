//! Finds what the recordings of a diff may lack. A gate must not take that for a gain.

use super::counted::{Counted, Parts};
use super::files::OpenProfile;
use super::incremental::is_only_incremental;
use crate::compilers::Compilation;
use crate::profile::{BuildStep, NoticeKind, some_names};
use crate::sort::SharedSort;
use foldhash::HashSet;

fn compilations<'a>(side: &Counted<'a>) -> impl Iterator<Item = &'a Compilation> {
    side.profiles.iter().filter_map(|profile| profile.outline.compilation.as_ref())
}

fn dependencies<'a>(side: &Counted<'a>) -> HashSet<&'a str> {
    compilations(side).flat_map(|it| &it.dependencies).map(String::as_str).collect()
}

/// What the base compiled and the change did not, though it is a result of the build or the change
/// uses it. A dependency that the change has dropped is neither.
fn not_compiled([base, change]: &[Counted; 2], parts: &[Parts; 2]) -> Option<String> {
    // A summary does not say what it is of, and two lone files are of one source by any name.
    let is_named_by_file = compilations(change).next()?.goes_by_file_name;
    if is_named_by_file && parts.iter().all(|parts| parts.len() == 1) {
        return None;
    }
    let [made_by_base, made_by_change] = parts.each_ref().map(|parts| {
        parts.iter().filter_map(|(title, runs)| {
            let compilation = runs[0].outline.compilation.as_ref().filter(|it| !it.is_helper)?;
            // A crate's title may have its version, which a change is free to move on from.
            let name = compilation.name.as_deref().filter(|_| !is_named_by_file).unwrap_or(title);
            Some((name, &compilation.kind))
        })
    });
    let (used_by_base, used_by_change) = (dependencies(base), dependencies(change));
    let compiled: HashSet<_> = made_by_change.collect();
    let mut missing: Vec<String> = (made_by_base.filter(|it| !compiled.contains(it)))
        .filter(|(name, _)| !used_by_base.contains(name) || used_by_change.contains(name))
        .map(|(name, _)| name.to_owned())
        .collect();
    missing.order_with(Ord::cmp);
    missing.dedup();
    (!missing.is_empty()).then(|| {
        format!(
            "The base compiled {}, and the change did not, as happens with a warm cache or a \
             build that failed.",
            some_names(missing.iter().map(String::as_str))
        )
    })
}

fn of_profile(profile: &OpenProfile) -> Vec<String> {
    let (name, notices) = (profile.name, profile.outline.notices.iter());
    let losses = notices
        .filter(|notice| matches!(notice.kind, NoticeKind::Skipped | NoticeKind::Incomplete));
    let unended = "Its last line has no line feed, so it may be cut short.";
    let texts = (losses.filter_map(|notice| notice.text.lines().next()))
        .chain(profile.outline.origin.is_unended.then_some(unended));
    texts.map(|text| format!("{name}: {text}")).collect()
}

/// Nothing unless there is a base.
pub fn doubts(sides: &[Counted; 2], parts: &[Parts; 2]) -> Vec<String> {
    let [base, change] = sides;
    if base.profiles.is_empty() {
        return Vec::new();
    }
    let is_warmer = is_only_incremental(&change.profiles)
        && compilations(base).next().is_some()
        && !is_only_incremental(&base.profiles);
    let warmer = "The change reused the results of an earlier build, and the base did not.";
    let of_profiles = sides.iter().flat_map(|side| &side.profiles).flat_map(of_profile);
    let is_cut_short = |side: &Counted| {
        BuildStep::any_cut_short(side.profiles.iter().map(|it| &it.outline.origin.step))
    };
    let cut_short = sides.iter().zip(["base", "change"]).filter(|it| is_cut_short(it.0));
    of_profiles
        .chain(cut_short.map(|(_, side)| format!("The {side}’s build failed or was interrupted.")))
        .chain(not_compiled(sides, parts))
        .chain(is_warmer.then(|| warmer.to_owned()))
        .collect()
}

//! Tells a clean build from an incremental one that was recorded into the same folder.

use super::files::OpenProfile;
use super::roles::EntryId;
use crate::sort::SharedSort;
use foldhash::HashSet;

/// Within one build, the next compiler starts sooner than this after the last has ended.
const LONGEST_PAUSE_US: u64 = 500_000;

fn is_incremental(profile: &OpenProfile) -> bool {
    profile.outline.compiles(|compilation| compilation.is_incremental)
}

/// Whether the profiles are of incremental builds, and of no clean one.
pub fn is_only_incremental(profiles: &[OpenProfile]) -> bool {
    profiles.iter().any(is_incremental) && split_incremental(profiles).is_none()
}

/// The clean build and the incremental one, if some crate is compiled in both ways.
pub fn split_incremental<'a>(profiles: &[OpenProfile<'a>]) -> Option<[Vec<OpenProfile<'a>>; 2]> {
    let rebuilt: HashSet<_> =
        profiles.iter().filter(|it| is_incremental(it)).filter_map(OpenProfile::subject).collect();
    let is_clean = |it: &OpenProfile| {
        !is_incremental(it) && it.subject().is_some_and(|it| rebuilt.contains(&it))
    };
    if !profiles.iter().any(is_clean) {
        return None;
    }
    // A new dependency has no cache to reuse. It goes with the compilations around it in time.
    let mut in_order = profiles.to_vec();
    in_order.order_by(|profile| profile.outline.origin.started_us);
    let mut busy_until = 0;
    let stretches = in_order.chunk_by(|earlier, later| {
        let [start, next] = [earlier, later].map(|it| it.outline.origin.started_us.unwrap_or(0));
        let length_us = (earlier.outline.wall.unwrap_or(0.0) / 1e3) as u64;
        busy_until = start.saturating_add(length_us).max(busy_until);
        next <= busy_until.saturating_add(LONGEST_PAUSE_US)
    });
    let rebuilds =
        stretches.filter(|all| all.iter().any(is_incremental) && !all.iter().any(is_clean));
    let in_rebuild: HashSet<EntryId> = rebuilds.flatten().map(|profile| profile.id).collect();
    let (incremental, clean) =
        profiles.iter().partition(|it| is_incremental(it) || in_rebuild.contains(&it.id));
    Some([clean, incremental])
}

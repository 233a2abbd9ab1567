//! Finds the profiles that repeat another: its copies, and what was made from it.

use super::files::{OpenProfile, group_by};
use crate::profile::EventTotal;
use foldhash::HashMap;

/// Whether `derived` has the total of `sources`. Tools write nanoseconds, ticks, periods or counts.
fn has_total_of(derived: &OpenProfile, sources: &[OpenProfile]) -> bool {
    let (Some(first), [own]) = (sources.first(), &derived.outline.events[..]) else { return false };
    let nanoseconds = |event: &EventTotal| event.weight as f64 / event.unit.per_timeline_unit();
    // Traces are rounded to microseconds, at both ends of each thread.
    let is_trace = derived.outline.traits.has_calls;
    let rounding = if is_trace { 2e3 * derived.outline.threads.len() as f64 } else { 0.0 };
    let matches = |name: &str| {
        let events =
            || sources.iter().flat_map(|it| &it.outline.events).filter(|it| it.name == name);
        let (weight, samples) = events().fold((0, 0), |sum: (i128, u64), event| {
            (sum.0 + i128::from(event.weight), sum.1 + event.samples)
        });
        match own.unit.is_time() {
            true => (events().map(nanoseconds).sum::<f64>() - nanoseconds(own)).abs() <= rounding,
            false => weight == own.weight.into() || samples > 0 && samples == own.weight as u64,
        }
    };
    first.outline.events.iter().any(|event| matches(&event.name))
}

/// For each profile, the one that it was made from, or the first of the build that it was.
pub fn sources<'a>(profiles: &[OpenProfile<'a>]) -> Vec<Option<OpenProfile<'a>>> {
    let formats = group_by(profiles.iter().copied(), OpenProfile::format);
    let source = |derived: &OpenProfile| {
        let is_likelier =
            |source: &OpenProfile| source.outline.origin.derived < derived.outline.origin.derived;
        let others = formats
            .iter()
            .filter(|all| all[0].format() != derived.format() && is_likelier(&all[0]));
        let mut candidates = others.flat_map(|all| all.chunks(1).chain([&all[..]]));
        candidates.find(|sources| has_total_of(derived, sources)).map(|sources| sources[0])
    };
    profiles.iter().map(source).collect()
}

/// For each profile, the earlier one that it is a copy of.
pub fn originals<'a>(profiles: &[OpenProfile<'a>]) -> Vec<Option<OpenProfile<'a>>> {
    let mut first = HashMap::default();
    let original = |profile: &OpenProfile<'a>| {
        Some(*first.entry(profile.outline.fingerprint).or_insert(*profile))
            .filter(|it| it.id != profile.id)
    };
    profiles.iter().map(original).collect()
}

/// Equal for two sets of profiles if each has the recordings of the other.
pub fn fingerprints(profiles: &[OpenProfile]) -> std::collections::BTreeSet<u64> {
    profiles.iter().map(|profile| profile.outline.fingerprint).collect()
}

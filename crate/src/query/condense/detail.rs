use crate::inputs::{Filter, Query};
use crate::profile::{Percentiles, Profile};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// How much of one profile is saved.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Detail {
    /// Absent if the report is small enough to keep everything.
    pub thresholds: Option<Thresholds>,
    /// For it and then for each of its others, in case they are condensed.
    pub own_percentiles: Vec<Vec<Percentiles>>,
    /// The same for rows that hold the calls of several profiles. The first of those keeps them.
    pub shared_percentiles: Vec<Vec<Percentiles>>,
}

/// They are the same for all profiles of a report, so that their rows add up.
#[derive(Clone, Serialize, Deserialize)]
pub struct Thresholds {
    /// Of a span on the timeline, in its unit.
    pub least_span: f64,
    /// Sorted digests.
    pub listed_keys: Vec<u64>,
    /// A trace stays whole unless its spans or its keys shrink below this share.
    pub most_share: f64,
}

/// A profile and its others, each with the filter that selects all of it, and the view's if that shows it.
pub(super) fn recordings(
    profile: &Rc<Profile>,
    view: &Query,
) -> Vec<(Rc<Profile>, Filter, Option<Filter>)> {
    let has_event = |it: &Rc<Profile>| {
        it.events().iter().any(|event| Some(&event.name) == view.filter.event.as_ref())
    };
    let shown = profile.others.iter().position(has_event).map_or(0, |other| other + 1);
    let recording = |(position, it): (usize, &Rc<Profile>)| {
        let event = it.events().into_iter().next().map(|event| event.name);
        let seen =
            (position == shown).then(|| Filter { event: event.clone(), ..view.filter.clone() });
        (it.clone(), Filter { event, ..Filter::default() }, seen)
    };
    [profile].into_iter().chain(&profile.others).enumerate().map(recording).collect()
}

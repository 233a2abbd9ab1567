//! Chooses one event for all profiles, by name.

use super::files::OpenProfile;
use super::selection::Choice;
use crate::error::{Error, Result, fail};
use crate::profile::{ASYNC_EVENT, SCRIPT_EVENT, TIME_EVENT, counted};
use crate::sort::SharedSort;

pub struct ChosenEvent {
    pub name: Option<String>,
    pub menu: Vec<Choice>,
    /// Why it is not the one that was wanted.
    pub unmatched: Option<Error>,
}

impl ChosenEvent {
    /// With `needs_calls`, the default is an event of spans if there is one.
    pub fn new(wanted: Option<&str>, profiles: &[OpenProfile], needs_calls: bool) -> Self {
        let menu = shared_events(profiles);
        let has_calls =
            |it: &&Choice| needs_calls && profiles[0].outline.of_event(&it.value).traits.has_calls;
        let default = menu.iter().find(has_calls).or(menu.first());
        let (found, unmatched) = match wanted.map(|name| find_event(&menu, name)).transpose() {
            Ok(found) => (found, None),
            Err(error) => (None, Some(error)),
        };
        let name = found.or(default.map(|event| event.value.as_str())).map(str::to_owned);
        Self { name, menu, unmatched }
    }
}

/// The events that every profile has: the samples of scripts, the time of spans, and then the one with most
/// samples. Of equals, the one that the files put first.
fn shared_events(profiles: &[OpenProfile]) -> Vec<Choice> {
    let own = profiles.iter().take(1).flat_map(|first| &first.outline.events);
    let shared = own.filter(|event| profiles.iter().all(|it| it.outline.has_event(&event.name)));
    let samples = |name: &str| -> u64 {
        let all = profiles.iter().flat_map(|it| &it.outline.events);
        all.filter(|event| event.name == name).map(|event| event.samples).sum()
    };
    let mut events: Vec<(u64, &str)> =
        shared.map(|event| (samples(&event.name), &*event.name)).collect();
    let position = |name: &str| -> usize {
        let events = profiles.iter().map(|it| &it.outline.events);
        events.filter_map(|events| events.iter().position(|it| it.name == name)).sum()
    };
    // By name too, so that swapping the sides changes nothing.
    events.order_by(|&(samples, name)| {
        let first = [SCRIPT_EVENT, TIME_EVENT, ASYNC_EVENT];
        let rank = first.iter().position(|it| *it == name).unwrap_or(first.len());
        (rank, std::cmp::Reverse(samples), position(name), name)
    });
    let choice = |(samples, name): (u64, &str)| Choice {
        value: name.to_owned(),
        title: match samples {
            0 => name.to_owned(),
            _ => format!("{name} ({})", counted(samples, "sample")),
        },
    };
    events.into_iter().map(choice).collect()
}

/// The event of that name. Modifiers, such as the `:u` of `cycles:u`, may be left out.
fn find_event<'a>(events: &'a [Choice], name: &str) -> Result<&'a str> {
    let names: Vec<&str> = events.iter().map(|event| event.value.as_str()).collect();
    let is_close =
        |it: &&str| it.strip_prefix(name).is_some_and(|rest| rest.starts_with([':', '/']));
    let close: Vec<&str> = names.iter().copied().filter(is_close).collect();
    match (names.iter().find(|it| **it == name), &close[..]) {
        (Some(event), _) | (None, [event]) => Ok(event),
        _ if names.is_empty() => fail!(Unavailable, "The files have no event in common."),
        _ => fail!(
            Unavailable,
            "No single event is named “{name}”. There are: {}.",
            names.join(", ")
        ),
    }
}

//! Chooses one event for all profiles, by name.

use super::files::OpenProfile;
use super::selection::Choice;
use crate::error::{Error, Result, fail};
use crate::profile::{ASYNC_EVENT, TIME_EVENT, counted};
use crate::sort::SharedSort;

pub struct ChosenEvent {
    pub name: Option<String>,
    pub menu: Vec<Choice>,
    /// Why it is not the one that was wanted.
    pub unmatched: Option<Error>,
}

impl ChosenEvent {
    pub fn new(wanted: Option<&str>, profiles: &[OpenProfile]) -> Self {
        let menu = shared_events(profiles);
        let (found, unmatched) = match wanted.map(|name| find_event(&menu, name)).transpose() {
            Ok(found) => (found, None),
            Err(error) => (None, Some(error)),
        };
        let name = found.or(menu.first().map(|event| event.value.as_str())).map(str::to_owned);
        Self { name, menu, unmatched }
    }
}

/// The events that every profile has: the time of spans first, and then the one with most samples.
fn shared_events(profiles: &[OpenProfile]) -> Vec<Choice> {
    let own = profiles.iter().take(1).flat_map(|first| &first.outline.events);
    let shared = own.filter(|event| profiles.iter().all(|it| it.outline.has_event(&event.name)));
    let samples = |name: &str| -> u64 {
        let all = profiles.iter().flat_map(|it| &it.outline.events);
        all.filter(|event| event.name == name).map(|event| event.samples).sum()
    };
    let mut events: Vec<(u64, &str)> =
        shared.map(|event| (samples(&event.name), &*event.name)).collect();
    // By name too, so that swapping the sides changes nothing.
    events.order_by(|&(samples, name)| {
        let rank = [TIME_EVENT, ASYNC_EVENT].iter().position(|it| *it == name).unwrap_or(2);
        (rank, std::cmp::Reverse(samples), if profiles.len() > 1 { name } else { "" })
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

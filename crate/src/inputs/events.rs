//! Chooses one event for all profiles, by name.

use super::files::OpenProfile;
use super::selection::Choice;
use crate::error::{Result, fail};
use crate::profile::counted;

/// The events that every profile has, the one with most samples first.
pub fn shared_events(profiles: &[OpenProfile]) -> Vec<Choice> {
    let own = profiles.iter().take(1).flat_map(|first| &first.outline.events);
    let shared = own.filter(|event| profiles.iter().all(|it| it.outline.has_event(&event.name)));
    let samples = |name: &str| -> u64 {
        let all = profiles.iter().flat_map(|it| &it.outline.events);
        all.filter(|event| event.name == name).map(|event| event.samples).sum()
    };
    let mut events: Vec<(u64, &str)> =
        shared.map(|event| (samples(&event.name), &*event.name)).collect();
    // By name too, so that swapping the sides changes nothing.
    events.sort_by_cached_key(|&(samples, name)| {
        (std::cmp::Reverse(samples), if profiles.len() > 1 { name } else { "" })
    });
    let choice = |(samples, name): (u64, &str)| Choice {
        value: name.to_owned(),
        title: format!("{name} ({})", counted(samples, "sample")),
    };
    events.into_iter().map(choice).collect()
}

/// The event of that name. Modifiers, such as the `:u` of `cycles:u`, may be left out.
pub fn find_event<'a>(events: &'a [Choice], name: &str) -> Result<&'a str> {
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

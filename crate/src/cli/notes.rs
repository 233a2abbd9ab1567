//! Tells the user what became of each file.

use super::output::tell;
use crate::inputs::{Listing, Plan};
use crate::profile::some_names;
use crate::views::Headline;

fn tell_about(kind: &str, name: &str, text: &str) {
    tell(kind, &format!("{name}: {text}"));
}

pub fn tell_unused_files(listing: &Listing) {
    for problem in &listing.problems {
        tell_about("error", &problem.name, &problem.reason);
    }
    for companions in &listing.companions {
        companions.problem.iter().for_each(|it| tell_about("note", &companions.title, it));
    }
    if !listing.others.is_empty() {
        let names = some_names(listing.others.iter().map(|other| other.name.as_str()));
        tell("note", &format!("{}: {names}.", listing.others_title));
    }
}

pub fn tell_profiles(listing: &Listing) {
    for group in &listing.groups {
        if let Some(note) = &group.note {
            tell_about("left out", &group.title, note);
            continue;
        }
        for profile in &group.profiles {
            let say = |kind, text: &str| tell_about(kind, &profile.name, text);
            if let Some(reason) = &profile.left_out {
                say("left out", reason);
                continue;
            }
            profile.losses.iter().for_each(|text| say("incomplete", text));
            profile.warnings.iter().chain(&profile.remarks).for_each(|text| say("note", text));
            if profile.needs_symbols && profile.symbols.is_none() {
                say(
                    "note",
                    "Functions go by their ids. For names, give the instrumented binary too.",
                );
            }
        }
    }
}

pub fn tell_event(plan: &Plan) {
    if let (Some(event), [_, _, ..]) = (&plan.query.filter.event, &plan.menus.events[..]) {
        let titles: Vec<&str> =
            plan.menus.events.iter().map(|event| event.title.as_str()).collect();
        tell("note", &format!("Showing {event}. --event chooses among: {}.", titles.join(", ")));
    }
}

/// For an output that has no place for them.
pub fn tell_remarks(headline: &Headline) {
    headline.decision.iter().for_each(|decision| tell("note", &format!("{decision}.")));
    headline.cautions.iter().for_each(|caution| tell("note", caution));
    headline.remarks.iter().for_each(|remark| tell("note", remark));
}

/// For sides that the user did not name.
pub fn tell_sides(listing: &Listing) {
    for (role, group) in listing.groups.iter().filter_map(|group| Some((group.role?, group))) {
        tell(role.word(), &group.title);
    }
}

//! Tells the user what became of each file.

use super::output::tell;
use crate::inputs::{Listing, Plan};
use crate::profile::{counted, some_names};
use crate::views::Headline;
use foldhash::HashMap;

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

/// Every file of a build has the same routine notes, with other numbers.
fn tell_routine(remarks: &[(&str, &str)]) {
    let wording = |text: &str| text.replace(|it: char| it.is_ascii_digit() || it == ',', "");
    let mut counts = HashMap::<String, usize>::default();
    remarks.iter().for_each(|it| *counts.entry(wording(it.1)).or_default() += 1);
    for (name, text) in remarks {
        match counts.get_mut(&wording(text)) {
            Some(0) | None => {}
            Some(..=2) => tell_about("note", name, text),
            Some(count) => {
                let others = counted(std::mem::take(count) - 1, "more file");
                tell_about("note", name, &format!("{text} Likewise in {others}."));
            }
        }
    }
}

pub fn tell_profiles(listing: &Listing) {
    let mut routine = Vec::new();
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
            profile.warnings.iter().for_each(|text| say("note", text));
            routine.extend(profile.remarks.iter().map(|text| (&*profile.name, &**text)));
            for file in profile.wanted_files.iter().filter(|it| it.is_costly) {
                let cause = if file.remark.is_empty() { "it was not found" } else { &file.remark };
                say(
                    "note",
                    &format!(
                        "{} of the samples lack names from {}: {cause}. Give the right file as a further input.",
                        file.share, file.path
                    ),
                );
            }
            if profile.needs_symbols && profile.symbols.is_none() {
                say(
                    "note",
                    "Functions go by their ids. For names, give the instrumented binary too.",
                );
            }
        }
    }
    tell_routine(&routine);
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

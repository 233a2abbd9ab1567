//! Makes the plan for a command's files, and refuses what cannot be carried out.

use super::notes;
use super::output::{Status, tell};
use super::request::Request;
use super::selection::check_range_units;
use crate::error::{Error, ErrorKind, Result, fail};
use crate::inputs::{
    Described, Description, EntryId, Inputs, Listing, OpenedFile, Plan, Role, Selection,
};
use crate::profile::counted;

/// A plan, with the files that it is for.
pub struct Planned {
    pub inputs: Inputs,
    /// With any rules of a saved report.
    pub selection: Selection,
    pub plan: Plan,
    pub listing: Listing,
}

impl Planned {
    /// A result without a file that the user named is no success.
    pub fn status(&self) -> Status {
        match self.listing.problems.iter().any(|problem| problem.is_named) {
            true => Status::Unusable,
            false => Status::Success,
        }
    }
}

/// Why a side has no profile. If one file is the cause, its reason is the error.
fn nothing_usable(listing: &Listing, is_on_side: impl Fn(EntryId) -> bool) -> Error {
    let unused: Vec<_> =
        listing.problems.iter().chain(&listing.others).filter(|it| is_on_side(it.id)).collect();
    let reasons = unused.iter().take(3).map(|file| format!("{}: {}", file.name, file.reason));
    let opening = match unused.len() {
        0 => Some(
            "No input is a profile. A program or a map goes beside its recording, and a rule file after --rules."
                .to_owned(),
        ),
        1 => None,
        count => {
            Some(format!("None of the {} is a profile that can be used.", counted(count, "file")))
        }
    };
    Error::new(
        ErrorKind::NotAProfile,
        opening.into_iter().chain(reasons).collect::<Vec<_>>().join("\n"),
    )
}

pub fn plan(request: &Request, files: Vec<OpenedFile>, selection: &Selection) -> Result<Planned> {
    let is_rules = |it: &&Description| matches!(it.content, Described::Rules(_));
    if let Some(rules) = files
        .iter()
        .filter(|it| !it.is_found)
        .find_map(|file| file.entries.iter().filter(is_rules).find(|entry| entry.name == file.path))
    {
        tell("left out", &format!("{}: This is a rule file. Give it with --rules.", rules.name));
    }
    let inputs = request.inputs(files);
    let listing = inputs.listing(selection.several());
    let side_of = |id: EntryId| request.files[id.file as usize].opened.side;
    for side in [Some(Role::Base), Some(Role::Change), None] {
        let is_given = request.files.iter().any(|file| file.opened.side == side && !file.is_source);
        if is_given && !listing.profiles().any(|profile| side_of(profile.id) == side) {
            return Err(nothing_usable(&listing, |id| side_of(id) == side));
        }
    }
    let mut selection = selection.clone();
    let are_rules_given = !(request.common.rules.is_empty() && request.common.preset.is_empty());
    if let Some(saved) =
        inputs.shown_saved_rules().filter(|_| !are_rules_given && !request.is_unfiltered)
    {
        tell(
            "note",
            &format!("The rules that {} was saved with apply. --rules replaces them.", saved.name),
        );
        selection.filter.rules = saved.text;
    }
    let Some(plan) = inputs.plan(&selection) else {
        return Err(nothing_usable(&listing, |_| true));
    };
    if let Some(profile) = listing.profiles().find(|profile| profile.is_loss) {
        let reason = profile.left_out.clone().unwrap_or_default();
        return Err(Error::new(ErrorKind::Unavailable, reason).in_file(&profile.name));
    }
    notes::tell_unused_files(&listing);
    notes::tell_profiles(&listing);
    if let Some(error) = plan.unavailable.iter().chain(&plan.unmatched).next() {
        return Err(error.clone());
    }
    if let Some(question) = &plan.question {
        fail!(Usage, "{question} Say which with `--as runs` or `--as parts`.");
    }
    check_range_units(request.common, plan.sides.traits)?;
    if selection.filter.event.is_none() {
        notes::tell_event(&plan);
    }
    Ok(Planned { inputs, selection, plan, listing })
}

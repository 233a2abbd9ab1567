//! Decides which of one side's profiles count, and sorts those into parts and runs.

use super::comparable::{precedence, unlike};
use super::copies::{originals, sources};
use super::files::{OpenProfile, group_by, ids, of_one_report};
use super::incremental::{is_only_incremental, split_incremental};
use super::roles::EntryId;
use super::selection::Several;
use crate::profile::path::file_name;
use crate::sort::SharedSort;
use foldhash::HashMap;

/// A side's parts, each with its title and its runs.
pub type Parts<'a> = Vec<(String, Vec<OpenProfile<'a>>)>;

/// A profile that has a role, but does not count.
pub struct LeftOut {
    pub id: EntryId,
    pub reason: String,
    /// The user named it, and it may hold work that is then missing from the total.
    pub is_loss: bool,
}

/// One side's profiles, as they are sorted out.
pub struct Counted<'a> {
    pub profiles: Vec<OpenProfile<'a>>,
    pub left_out: Vec<LeftOut>,
    /// What the side's saved report says that its files are. The user can overrule it.
    pub saved_as: Option<Several>,
}

impl<'a> Counted<'a> {
    /// Leaves out the profiles that have a reason, unless all have.
    fn leave_out(&mut self, reasons: Vec<Option<String>>, may_be_loss: bool) {
        if reasons.iter().all(Option::is_some) {
            return;
        }
        for (profile, reason) in std::mem::take(&mut self.profiles).into_iter().zip(reasons) {
            let is_loss = may_be_loss && !profile.entry.is_found();
            match reason {
                Some(reason) => self.left_out.push(LeftOut { id: profile.id, reason, is_loss }),
                None => self.profiles.push(profile),
            }
        }
    }

    fn reasons(&self, reason: impl Fn(&OpenProfile) -> Option<String>) -> Vec<Option<String>> {
        self.profiles.iter().map(reason).collect()
    }

    /// Leaves out what is no recording of its own, or cannot be added to the rest.
    pub fn new(profiles: Vec<OpenProfile<'a>>) -> Self {
        let mut side = Self { profiles, left_out: Vec::new(), saved_as: None };
        if side.profiles.iter().any(|it| it.saved().is_none()) {
            let reason = "It is from a saved report, which is not added to the recordings that it lies with.";
            let lies_beside = |it: &OpenProfile| it.saved().is_some() && it.entry.is_found();
            side.leave_out(side.reasons(|it| lies_beside(it).then(|| reason.to_owned())), false);
        }
        let probe = "This is cargo probing the compiler, not a crate.";
        side.leave_out(
            side.reasons(|it| it.outline.compiles(|it| it.is_probe).then(|| probe.to_owned())),
            false,
        );

        let copy =
            |it: OpenProfile| format!("It is the same recording as {}, and counts once.", it.name);
        side.leave_out(
            originals(&side.profiles).into_iter().map(|it| it.map(copy)).collect(),
            false,
        );
        let made = |(own, kept): (&OpenProfile, Option<OpenProfile>)| match own
            .outline
            .origin
            .binaries[..]
        {
            [] => Some(format!(
                "It was made from the recording in {}, which counts once.",
                kept?.name
            )),
            _ => kept.map(copy),
        };
        side.leave_out(
            side.profiles.iter().zip(sources(&side.profiles)).map(made).collect(),
            false,
        );

        let kind = |it: &OpenProfile<'a>| (it.format(), it.outline.column.is_some());
        let kinds = group_by(side.profiles.iter().copied(), kind);
        if let Some(main) = kinds.iter().min_by_key(|all| (kind(&all[0]).1, precedence(all))) {
            let reasons = side
                .profiles
                .iter()
                .map(|it| (kind(it) != kind(&main[0])).then(|| unlike(it, &main[0])));
            side.leave_out(reasons.collect(), true);
        }
        side.saved_as =
            of_one_report(&side.profiles).and_then(|saved| Several::of_saved(&saved.view));
        side
    }

    /// Of a clean build and an incremental one, keeps one: they are neither runs nor parts.
    pub fn keep_one_build(&mut self, keeps_incremental: bool) {
        let Some([clean, incremental]) = split_incremental(&self.profiles) else { return };
        let (dropped, own, other) = match keeps_incremental {
            true => (clean, "a clean", "an incremental"),
            false => (incremental, "an incremental", "a clean"),
        };
        let reason = format!(
            "It is of {own} build, and the files beside it are of {other} one. These are two \
             recordings, which can be compared but not averaged."
        );
        let dropped = ids(&dropped);
        self.leave_out(self.reasons(|it| dropped.contains(&it.id).then(|| reason.clone())), false);
    }

    /// For each part, its runs from the oldest to the newest.
    pub fn parts(&self, several: Option<Several>) -> Vec<Vec<OpenProfile<'a>>> {
        let several = several.or(self.saved_as);
        // clang names its source file only if generating code took long enough.
        let known = |it: &OpenProfile<'a>| it.outline.compilation.as_ref()?.identity.as_deref();
        let by_file_name: HashMap<&str, &str> =
            self.profiles.iter().filter_map(|it| Some((file_name(it.name), known(it)?))).collect();
        let identity = |it: &OpenProfile<'a>| {
            it.outline.compilation.as_ref().filter(|_| several != Some(Several::Parts))?;
            let name = file_name(it.name);
            known(it).or(by_file_name.get(name).copied()).or(Some(name))
        };
        let mut parts = group_by(self.profiles.iter().copied(), |it| identity(it).ok_or(it.id));
        let name = |it: &OpenProfile<'a>| it.outline.compilation.as_ref()?.name.as_deref();
        let is_one_thing = self.profiles.iter().all(|it| name(it) == name(&self.profiles[0]));
        if several == Some(Several::Runs)
            && is_one_thing
            && parts.iter().any(|runs| runs.len() == 1)
        {
            parts = vec![self.profiles.clone()];
        }
        parts.iter_mut().for_each(|runs| runs.order_by(|it| it.outline.origin.started_us));
        parts
    }
}

/// The base's and the change's profiles that count.
pub fn counted_sides(
    sides: [Vec<OpenProfile<'_>>; 2],
    several: Option<Several>,
) -> [Counted<'_>; 2] {
    let mut sides = sides.map(Counted::new);
    if several != Some(Several::Parts) {
        // Like is compared with like.
        let keeps_incremental = sides.iter().any(|side| is_only_incremental(&side.profiles));
        let undecided =
            sides.iter_mut().filter(|side| several.or(side.saved_as) != Some(Several::Parts));
        undecided.for_each(|side| side.keep_one_build(keeps_incremental));
    }
    sides
}

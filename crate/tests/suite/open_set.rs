//! Files in memory, asked and saved as the page does it. The fuzz targets share this.

use selftime::error::Result;
use selftime::export::saved;
use selftime::import::{ImportOptions, Input};
use selftime::inputs::{
    CompanionIds, EntryId, Grouping, Inputs, OpenedFile, Query, Role, Selection, Sides, Tab,
    describe, importer,
};
use selftime::profile::SavedView;
use selftime::query::{Figure, LoadedProfile};
use selftime::report::{Budget, Report, choose_details, choose_keys};
use std::collections::BTreeMap;

/// It condenses every trace, and lists so many keys.
pub fn tight_budget(keys: u64) -> Budget {
    Budget { whole_bytes: 0, spans: 3, keys, most_share: 2.0 }
}

pub struct OpenSet {
    pub inputs: Inputs,
    profiles: BTreeMap<EntryId, LoadedProfile>,
}

impl OpenSet {
    pub fn new(files: &[(Role, &[u8])]) -> Self {
        let (mut inputs, mut profiles) = (Inputs::default(), BTreeMap::new());
        let open = |(id, &(side, mut bytes)): (u32, &(Role, &[u8]))| {
            let path = format!("file{id}");
            let (entries, read) = describe(
                id,
                importer(ImportOptions::default()).read(&path, Input::Pipe(&mut bytes)),
            );
            profiles
                .extend(read.into_iter().map(|(id, profile)| (id, LoadedProfile::new(profile))));
            OpenedFile { id, path, side: Some(side), entries, ..OpenedFile::default() }
        };
        inputs.open((0..).zip(files).map(open).collect());
        Self { inputs, profiles }
    }

    pub fn profile(&mut self, id: EntryId, companions: &CompanionIds) -> &mut LoadedProfile {
        let profile = self.profiles.get_mut(&id).unwrap();
        profile.use_companions(self.inputs.companions(companions));
        profile
    }

    fn ask<T>(
        &mut self,
        sides: &Sides,
        query: &Query,
        mut ask: impl FnMut(&mut LoadedProfile, &Query) -> Result<T>,
    ) -> Result<Vec<T>> {
        let members =
            sides.iter().flat_map(|side| side.members().map(move |member| (side, member)));
        let answer = |(side, member): (&selftime::inputs::Side, &selftime::inputs::Member)| {
            ask(
                self.profile(member.id, &member.companions),
                &Query { filter: side.filter(&query.filter), ..query.clone() },
            )
        };
        members.map(answer).collect()
    }

    pub fn report(&mut self, sides: &Sides, query: &Query) -> Result<Report> {
        let mut base = if query.grouping == Grouping::Key {
            let weights = self
                .ask(sides, query, |profile, query| Ok(profile.key_sums(query)?.weights(None)))?;
            let chosen = choose_keys(query, sides, &weights)?;
            self.ask(sides, query, |profile, query| {
                let sums = profile.key_sums(query)?;
                profile.answer_by_key(query, &sums, &chosen)
            })?
        } else {
            self.ask(sides, query, LoadedProfile::answer)?
        };
        let change = base.split_off(base.len() - sides.change.members().count());
        Report::new(query.clone(), sides.clone(), [base, change])
    }

    /// It is not gzipped. Nothing if there is no profile.
    pub fn save(
        &mut self,
        selection: &Selection,
        view: SavedView,
        budget: Budget,
    ) -> Result<Option<Vec<u8>>> {
        let Some(plan) = self.inputs.save_plan(selection, view, false) else { return Ok(None) };
        let surveys = plan
            .members
            .iter()
            .map(|it| self.profile(it.id, &it.companions).survey(&it.view, None));
        let details = choose_details(&plan.sides, surveys.collect::<Result<_>>()?, budget);
        let pieces = plan.members.iter().zip(&details).map(|(member, detail)| {
            saved::piece(self.profile(member.id, &member.companions), &member.view, detail)
        });
        Ok(Some(saved::join(&plan, pieces.collect::<Result<_>>()?).0))
    }
}

/// Panics unless what can be read of the bytes is saved, and opens with the same figures. Returns
/// that report.
pub fn check_saving(bytes: &[u8]) -> Option<Vec<u8>> {
    let selection = Selection { tab: Some(Tab::Summary), ..Selection::default() };
    let mut original = OpenSet::new(&[(Role::Change, bytes)]);
    // Keys are read only now, and may be damaged.
    let report = original.save(&selection, SavedView::default(), tight_budget(2)).ok()??;
    let [expected, found] = [original, OpenSet::new(&[(Role::Change, &report)])].map(|mut set| {
        let plan = set.inputs.plan(&selection).expect("the report does not open");
        let report = set.report(&plan.sides, &plan.query).ok()?;
        let figures =
            |name| [Figure::SelfWeight, Figure::Count].map(|it| report.change.row(name)[it]);
        let rows = report.listed().map(|name| (report.names[name].to_owned(), figures(name)));
        Some(BTreeMap::from_iter(rows))
    });
    assert_eq!(expected, found);
    Some(report)
}

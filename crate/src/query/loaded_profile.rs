use super::aggregate::{Aggregate, Coverage};
use super::by_key::{ChosenKeys, KeyIndex, KeySums};
use super::calls::Calls;
use super::filtered_profile::FilteredProfile;
use super::owners::Owners;
use super::split::Split;
use super::timeline::Timeline;
use super::{by_name, by_owner, by_stack, latency, summary_rows};
use crate::error::Result;
use crate::inputs::{Filter, Grouping, Query};
use crate::profile::{Body, Profile, Stacks, Symbols};
use std::rc::Rc;

/// A profile, with what is worth keeping from one query to the next.
pub struct LoadedProfile {
    first: Rc<Profile>,
    /// That, or the one of its others whose event was last asked for.
    profile: Rc<Profile>,
    /// The profile's stacks, with names from any symbols.
    stacks: Rc<Stacks>,
    split: Option<Rc<Split>>,
    filtered: Option<Rc<FilteredProfile>>,
    owners: Owners,
    key_index: KeyIndex,
}

impl LoadedProfile {
    pub fn new(profile: Rc<Profile>) -> Self {
        Self::of_one(profile.clone(), profile)
    }

    fn of_one(profile: Rc<Profile>, first: Rc<Profile>) -> Self {
        let (stacks, owners) = (profile.stacks.clone(), Owners::default());
        Self {
            first,
            profile,
            stacks,
            split: None,
            filtered: None,
            owners,
            key_index: KeyIndex::default(),
        }
    }

    /// Names the profile's function ids, in place of any earlier names.
    pub fn use_symbols(&mut self, symbols: Option<&Symbols>) {
        let recorded = &self.profile.stacks;
        self.stacks = symbols.map_or_else(|| recorded.clone(), |it| Rc::new(it.name(recorded)));
        (self.split, self.filtered) = (None, None);
    }

    pub fn filtered(&mut self, filter: &Filter) -> Result<Rc<FilteredProfile>> {
        if let Some(filtered) = self.filtered.as_ref().filter(|it| it.filter == *filter) {
            return Ok(filtered.clone());
        }
        self.filtered = None;
        let has_event = |it: &&Rc<Profile>| {
            it.events().iter().any(|event| Some(&event.name) == filter.event.as_ref())
        };
        let wanted = self.first.others.iter().find(has_event).unwrap_or(&self.first);
        if !Rc::ptr_eq(wanted, &self.profile) {
            *self = Self::of_one(wanted.clone(), self.first.clone());
        }
        if self.split.as_ref().map_or(&[][..], |split| &split.labels) != filter.split {
            self.split = None;
            let split = self.with_keys(|it| Split::new(&it.profile, &it.stacks, &filter.split))?;
            self.split = split.map(Rc::new);
        }
        let mut filtered = FilteredProfile::new(
            self.profile.clone(),
            self.stacks.clone(),
            self.split.clone(),
            filter,
        )?;
        filtered.coverage = Coverage::of(&filtered);
        Ok(self.filtered.insert(Rc::new(filtered)).clone())
    }

    /// Runs one pass over the keys.
    fn with_keys<T>(&mut self, pass: impl FnOnce(&mut Self) -> T) -> T {
        let result = pass(self);
        self.profile.keys().inspect(|keys| keys.end_pass());
        result
    }

    pub fn answer(&mut self, query: &Query) -> Result<Aggregate> {
        let filtered = self.filtered(&query.filter)?;
        if let Body::Summarized(summary) = &filtered.profile.body {
            return summary_rows::aggregate(&filtered, summary);
        }
        let compiler = filtered.compiler().traits();
        self.with_keys(|loaded| match query.grouping {
            Grouping::Phase | Grouping::Crate if compiler.has_phases => {
                Ok(by_stack::phases(&filtered))
            }
            Grouping::Name | Grouping::Crate | Grouping::Phase => {
                by_name::aggregate(&filtered, query)
            }
            Grouping::Key => loaded.key_sums(query)?.answer(None, None),
            Grouping::Module if compiler.frames_are_functions => {
                Ok(by_stack::modules(&filtered, query))
            }
            _ => by_owner::aggregate(&filtered, query, &mut loaded.owners),
        })
    }

    /// Reads a few of the keys, so that a later query by key need not. Returns whether any are left.
    pub fn read_keys_ahead(&mut self, query: &Query) -> Result<bool> {
        let filtered = self.filtered(&query.filter)?;
        let has_more = self.key_index.read_ahead(&filtered, query, &mut self.owners);
        if !matches!(has_more, Ok(true)) {
            filtered.end_pass();
        }
        has_more
    }

    /// For a query by key whose rows are yet to be chosen.
    pub fn key_sums(&mut self, query: &Query) -> Result<KeySums> {
        let filtered = self.filtered(&query.filter)?;
        self.with_keys(|it| KeySums::new(&filtered, query, &mut it.owners, &mut it.key_index))
    }

    /// The answer to that query, once they are.
    pub fn answer_by_key(
        &mut self,
        query: &Query,
        sums: &KeySums,
        chosen: &ChosenKeys,
    ) -> Result<Aggregate> {
        let filtered = self.filtered(&query.filter)?;
        self.with_keys(|_| sums.answer(Some(chosen), Some(&filtered)))
    }

    /// The calls of one name.
    pub fn calls(&mut self, query: &Query, name: &str) -> Result<Calls> {
        let filtered = self.filtered(&query.filter)?;
        self.with_keys(|_| latency::calls_of(&filtered, name, query.latency.unwrap_or_default()))
    }

    /// It shows the whole run, whatever range is selected.
    pub fn timeline(&mut self, filter: &Filter) -> Result<Timeline> {
        Timeline::new(self.filtered(&filter.without_range())?)
    }
}

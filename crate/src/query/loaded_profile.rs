use super::aggregate::{Aggregate, Coverage};
use super::by_key::{ChosenKeys, KeyIndex, KeySums};
use super::calls::Calls;
use super::filtered_profile::{FilteredProfile, range};
use super::owner_rows::OwnerRows;
use super::split::Split;
use super::timeline::Timeline;
use super::{by_name, by_nesting, by_owner, by_stack, latency, llvm_join, summary_rows};
use crate::compilers::{Workspace, compiler_of};
use crate::error::Result;
use crate::inputs::{Companions, Filter, Grouping, Query};
use crate::profile::{Body, ItemName, Layer, Profile, Stacks, Symbols};
use std::collections::BTreeMap;
use std::rc::Rc;

/// A profile, with what is worth keeping from one query to the next.
pub struct LoadedProfile {
    /// As its file has it.
    pub recorded: Rc<Profile>,
    /// With what its companions add.
    pub profile: Rc<Profile>,
    pub symbols: Option<Symbols>,
    workspace: Rc<Workspace>,
    /// Its stacks, with names from those symbols.
    stacks: Rc<Stacks>,
    /// One for each of its others and layers that has been asked about.
    caches: Vec<Cache>,
}

/// What is kept of one set of spans or samples.
pub(super) struct Cache {
    profile: Rc<Profile>,
    layer: Layer,
    split: Option<Rc<Split>>,
    filtered: Option<Rc<FilteredProfile>>,
    pub owners: OwnerRows,
    pub key_index: KeyIndex,
}

impl Cache {
    fn filtered(&mut self, stacks: Rc<Stacks>, filter: &Filter) -> Result<Rc<FilteredProfile>> {
        if let Some(filtered) = self.filtered.as_ref().filter(|it| it.filter == *filter) {
            return Ok(filtered.clone());
        }
        self.filtered = None;
        if self.split.as_ref().map_or(&[][..], |split| &split.labels) != filter.split {
            self.split = None;
            let split = Split::new(&self.profile, &stacks, &filter.split, self.layer);
            self.profile.keys().inspect(|keys| keys.end_pass());
            self.split = split?.map(Rc::new);
        }
        let (profile, split) = (self.profile.clone(), self.split.clone());
        let mut filtered = FilteredProfile::new(profile, stacks, split, filter, self.layer)?;
        filtered.coverage = Coverage::of(&filtered);
        Ok(self.filtered.insert(Rc::new(filtered)).clone())
    }
}

impl LoadedProfile {
    pub fn new(profile: Rc<Profile>) -> Self {
        let (recorded, stacks) = (profile.clone(), profile.stacks.clone());
        Self {
            recorded,
            profile,
            symbols: None,
            workspace: Rc::default(),
            stacks,
            caches: Vec::new(),
        }
    }

    /// These take the place of any earlier ones.
    pub fn use_companions(
        &mut self,
        Companions { symbols, function_times, workspace }: Companions,
    ) {
        let joined = function_times.and_then(|times| llvm_join::join(&self.recorded, &times));
        self.profile = joined.map_or_else(|| self.recorded.clone(), Rc::new);
        let unnamed = &self.profile.stacks;
        self.stacks =
            symbols.as_ref().map_or_else(|| unnamed.clone(), |it| Rc::new(it.name(unnamed)));
        (self.symbols, self.workspace, self.caches) = (symbols, workspace.into(), Vec::new());
    }

    /// Unless real spans are needed, the sums of a condensed trace do.
    fn select(
        &mut self,
        filter: &Filter,
        needs_real_spans: bool,
    ) -> Result<(Rc<FilteredProfile>, &mut Cache)> {
        let has_event = |it: &&Rc<Profile>| {
            it.events().iter().any(|event| Some(&event.name) == filter.event.as_ref())
        };
        let other = self.profile.others.iter().find(has_event);
        let (profile, stacks) = other.map_or((&self.profile, &self.stacks), |it| (it, &it.stacks));
        let layer = match profile.trace().filter(|trace| trace.condensed.is_some()) {
            Some(_) if needs_real_spans => Layer::LongSpans,
            Some(trace) => trace.layer_for(range(profile, filter)?),
            None => Layer::Whole,
        };
        let is_it = |it: &Cache| Rc::ptr_eq(&it.profile, profile) && it.layer == layer;
        let position = self.caches.iter().position(is_it).unwrap_or(self.caches.len());
        if position == self.caches.len() {
            let (split, filtered, key_index) = Default::default();
            let owners = OwnerRows::new(self.workspace.clone());
            self.caches.push(Cache {
                profile: profile.clone(),
                layer,
                split,
                filtered,
                owners,
                key_index,
            });
        }
        let cache = &mut self.caches[position];
        Ok((cache.filtered(stacks.clone(), filter)?, cache))
    }

    /// For what shows spans or samples one by one.
    pub fn filtered(&mut self, filter: &Filter) -> Result<Rc<FilteredProfile>> {
        Ok(self.select(filter, true)?.0)
    }

    /// Runs one pass over the keys.
    pub(super) fn with_keys<T>(
        &mut self,
        filter: &Filter,
        pass: impl FnOnce(&FilteredProfile, &mut Cache) -> Result<T>,
    ) -> Result<T> {
        let (filtered, cache) = self.select(filter, false)?;
        let result = pass(&filtered, cache);
        filtered.end_pass();
        result
    }

    pub fn answer(&mut self, query: &Query) -> Result<Aggregate> {
        self.with_keys(&query.filter, |filtered, Cache { owners, key_index, .. }| {
            if let Body::Summarized(summary) = &filtered.profile.body {
                return summary_rows::aggregate(filtered, summary);
            }
            let compiler = filtered.compiler().traits();
            match query.grouping {
                Grouping::Phase if compiler.has_phases => Ok(by_stack::phases(filtered)),
                Grouping::Crate | Grouping::Dependency if compiler.has_phases => {
                    Ok(by_stack::part_of_build(filtered))
                }
                Grouping::Name | Grouping::Crate | Grouping::Dependency | Grouping::Phase => {
                    by_name::aggregate(filtered, query)
                }
                Grouping::Line => Ok(by_stack::lines(filtered, query)),
                Grouping::Key => {
                    KeySums::new(filtered, query, owners, key_index)?.answer(None, None)
                }
                Grouping::Module if compiler.frames_are_functions => {
                    Ok(by_stack::modules(filtered, query))
                }
                grouping if grouping.is_nested() => {
                    by_nesting::aggregate(filtered, query, &mut owners.owners)
                }
                _ => by_owner::aggregate(filtered, query, owners),
            }
        })
    }

    /// Reads a few of the keys, so that a later query by key need not. Returns whether any are left.
    pub fn read_keys_ahead(&mut self, query: &Query) -> Result<bool> {
        let (filtered, cache) = self.select(&query.filter, false)?;
        let has_more = cache.key_index.read_ahead(&filtered, query, &mut cache.owners);
        if !matches!(has_more, Ok(true)) {
            filtered.end_pass();
        }
        has_more
    }

    /// For a query by key whose rows are yet to be chosen.
    pub fn key_sums(&mut self, query: &Query) -> Result<KeySums> {
        self.with_keys(&query.filter, |filtered, cache| {
            KeySums::new(filtered, query, &mut cache.owners, &mut cache.key_index)
        })
    }

    /// The answer to that query, once they are.
    pub fn answer_by_key(
        &mut self,
        query: &Query,
        sums: &KeySums,
        chosen: &ChosenKeys,
    ) -> Result<Aggregate> {
        self.with_keys(&query.filter, |filtered, _| sums.answer(Some(chosen), Some(filtered)))
    }

    /// What a saved report has to keep of the names of its items.
    pub fn item_names(&mut self) -> Result<BTreeMap<String, ItemName>> {
        let names_items = compiler_of(self.profile.origin.producer).traits().keys_name_items;
        match self.profile.keys().filter(|_| names_items) {
            Some(_) => self.with_keys(&Filter::default(), |filtered, cache| {
                cache.owners.names_to_save(filtered)
            }),
            None => Ok(BTreeMap::new()),
        }
    }

    /// The calls of one name.
    pub fn calls(&mut self, query: &Query, name: &str) -> Result<Calls> {
        let (options, filtered) =
            (query.latency.unwrap_or_default(), self.filtered(&query.filter)?);
        self.with_keys(&query.filter, |summed, _| {
            Ok(Calls {
                is_timed: filtered.unit.is_time(),
                buckets: latency::histogram_of(summed, name, options)?,
                longest: latency::longest_calls(&filtered, name, options)?,
            })
        })
    }

    /// It shows the whole run, whatever range is selected.
    pub fn timeline(&mut self, filter: &Filter) -> Result<Timeline> {
        let filtered = self.filtered(&filter.without_range())?;
        Timeline::new(match filtered.recorded.frames.has_current_lines() {
            true => Rc::new(filtered.without_lines()?),
            false => filtered,
        })
    }
}

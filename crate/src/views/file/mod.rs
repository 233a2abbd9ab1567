//! The analysis of one profile, in the worker or thread that owns it.

mod by_key;
mod by_name;
mod by_owner;
mod by_stack;
mod latency;
mod lens;
mod owners;
mod split;
mod summary_rows;
mod walk;

pub use lens::Lens;

use super::calls::Calls;
use super::charts::Timeline;
use super::{Filter, Grouping, Outline, Part, Query};
use crate::error::{Result, fail};
use crate::profile::{Body, Format, Profile, Stacks, Symbols};
use owners::Owners;
use split::Split;
use std::rc::Rc;

/// A profile, with what is worth keeping from one question to the next.
pub struct Analyst {
    pub outline: Outline,
    profile: Rc<Profile>,
    /// The profile's stacks, with names from any instrumentation map.
    stacks: Rc<Stacks>,
    split: Option<Rc<Split>>,
    lens: Option<Rc<Lens>>,
    timeline: Option<Timeline>,
    owners: Owners,
}

impl Analyst {
    pub fn new(name: &str, profile: Profile) -> Self {
        Self::sharing(name, Rc::new(profile))
    }

    fn sharing(name: &str, profile: Rc<Profile>) -> Self {
        let (outline, stacks) = (Outline::of(name, &profile), profile.stacks.clone());
        Self {
            outline,
            profile,
            stacks,
            split: None,
            lens: None,
            timeline: None,
            owners: Owners::default(),
        }
    }

    /// Names the functions of an XRay log, in place of any earlier map.
    pub fn use_symbols(&mut self, symbols: Option<&Symbols>) {
        *self = Self::sharing(&self.outline.name, self.profile.clone());
        if let Some(symbols) = symbols.filter(|_| self.profile.format == Format::Xray) {
            let (stacks, warning) = symbols.name(&self.stacks);
            self.stacks = Rc::new(stacks);
            self.outline
                .notices
                .iter_mut()
                .for_each(|notice| notice.text = symbols.name_in(&notice.text));
            self.outline.notices.extend(warning);
        }
    }

    pub fn lens(&mut self, filter: &Filter) -> Result<Rc<Lens>> {
        if let Some(lens) = self.lens.as_ref().filter(|lens| lens.filter == *filter) {
            return Ok(lens.clone());
        }
        self.lens = None;
        if self.split.as_ref().map_or(&[][..], |split| &split.labels) != filter.split {
            self.split = None;
            self.split = self
                .with_keys(|analyst| Split::new(&analyst.profile, &analyst.stacks, &filter.split))?
                .map(Rc::new);
        }
        let lens =
            Lens::new(self.profile.clone(), self.stacks.clone(), self.split.clone(), filter)?;
        Ok(self.lens.insert(Rc::new(lens)).clone())
    }

    /// Runs one pass over the keys.
    fn with_keys<T>(&mut self, pass: impl FnOnce(&mut Self) -> T) -> T {
        let result = pass(self);
        self.profile.trace().inspect(|trace| trace.end_pass());
        result
    }

    pub fn part(&mut self, query: &Query) -> Result<Part> {
        self.check(query)?;
        let lens = self.lens(&query.filter)?;
        let is_self_profile = self.profile.format == Format::SelfProfile;
        let aggregate = self.with_keys(|analyst| match query.grouping {
            _ if analyst.profile.format == Format::Summary => summary_rows::aggregate(&lens),
            Grouping::Phase | Grouping::Crate if is_self_profile => Ok(by_stack::phases(&lens)),
            Grouping::Name | Grouping::Crate | Grouping::Phase => by_name::aggregate(&lens, query),
            Grouping::Key => by_key::aggregate(&lens, query, &mut analyst.owners),
            Grouping::Module if !is_self_profile => Ok(by_stack::modules(&lens, query)),
            _ => by_owner::aggregate(&lens, query, &mut analyst.owners),
        })?;
        Ok(Part { outline: self.outline.clone(), aggregate })
    }

    fn check(&self, query: &Query) -> Result<()> {
        let Outline { name, format_title, groupings, .. } = &self.outline;
        let by = format!("{:?}", query.grouping).to_lowercase();
        if !groupings.contains(&query.grouping) && !self.outline.is_blank {
            match self.profile.format {
                Format::SelfProfile => fail!(
                    "{name} has no keys, which grouping by {by} needs. Record it again with `-Zself-profile-events=default,args,llvm`."
                ),
                _ => fail!("{name} ({format_title}) cannot be grouped by {by}."),
            }
        }
        if query.latency.is_some() && !self.outline.has_calls {
            fail!("{name} ({format_title}) has no calls with durations, so it has no latencies.");
        }
        if query.stacks && matches!(self.profile.body, Body::Summarized(_)) {
            fail!(
                "{name} is a summary, which has no stacks. Open the self-profile that it was made from."
            );
        }
        Ok(())
    }

    /// The calls of one name.
    pub fn calls(&mut self, query: &Query, name: &str) -> Result<Calls> {
        let lens = self.lens(&query.filter)?;
        self.with_keys(|_| latency::calls_of(&lens, name, query.latency.unwrap_or_default()))
    }

    /// The timeline shows the whole run, whatever range is selected.
    pub fn timeline(&mut self, filter: &Filter) -> Result<&mut Timeline> {
        let filter = Filter { from: None, to: None, ..filter.clone() };
        let timeline = match self.timeline.take().filter(|timeline| timeline.lens.filter == filter)
        {
            Some(timeline) => timeline,
            None => Timeline::new(self.lens(&filter)?)?,
        };
        Ok(self.timeline.insert(timeline))
    }
}

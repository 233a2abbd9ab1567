//! What the user wants to see of the open files.

use super::outline::{Outline, Traits};
use super::query::{Filter, Grouping, Latency, Query};
use crate::compilers::CompilerTraits;
use crate::profile::SavedView;
use crate::rules::split_names;
use serde::{Deserialize, Serialize};

/// What several profiles on one side are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Several {
    /// Repeated runs of one thing, which are averaged
    Runs,
    /// Parts of one recording, which are added
    Parts,
}

impl Several {
    pub(super) fn of_saved(view: &SavedView) -> Option<Self> {
        match (view.get("as"), view.get("tab")) {
            ("parts", _) => Some(Self::Parts),
            ("runs", _) | (_, "runs") => Some(Self::Runs),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Tab {
    Overview,
    Summary,
    Latency,
    Runs,
    Chart,
    Timeline,
}

/// One entry of a menu.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Choice {
    pub value: String,
    pub title: String,
}

/// It may name what the files lack. The plan says what of it holds.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// The default depends on the files.
    pub tab: Option<Tab>,
    pub grouping: Grouping,
    pub filter: Filter,
    /// The title of the one part of a build to show.
    pub part: Option<String>,
    /// Only the workspace's crates and items.
    pub own_only: bool,
    pub several: Option<Several>,
    pub normalize: bool,
    pub whole_keys: bool,
    pub key_limit: Option<usize>,
    pub search: String,
    pub recursive_only: bool,
    /// A summary by name has each row's percentiles too, where there are calls.
    pub with_percentiles: bool,
    /// Spans are to be written one by one.
    pub is_for_trace: bool,
}

impl Selection {
    /// Looking at the spread of runs says that the files are runs.
    pub fn several(&self) -> Option<Several> {
        self.several.or((self.tab == Some(Tab::Runs)).then_some(Several::Runs))
    }

    /// Whether samples would be of no use for it, where there are spans too.
    pub(super) fn needs_calls(&self) -> bool {
        let is_of_keys = self.grouping.needs_keys(&CompilerTraits::NONE);
        self.is_for_trace || self.tab == Some(Tab::Latency) || is_of_keys
    }

    /// The query behind a tab. With `pooled`, a side may have several profiles.
    pub(super) fn query(
        &self,
        tab: Tab,
        grouping: Grouping,
        mut filter: Filter,
        traits: Traits,
        pooled: bool,
    ) -> Query {
        let is_grouped = matches!(tab, Tab::Summary | Tab::Runs | Tab::Chart);
        let grouping = if is_grouped { grouping } else { Grouping::Name };
        let has_percentiles =
            tab == Tab::Summary && self.with_percentiles && grouping == Grouping::Name;
        let latency =
            Latency { recursive_only: self.recursive_only && tab == Tab::Latency, pooled };
        filter.split =
            self.filter.split.iter().cloned().chain(split_names(&filter.rules)).collect();
        Query {
            filter,
            grouping,
            stacks: tab == Tab::Chart,
            latency: (traits.has_calls && (tab == Tab::Latency || has_percentiles))
                .then_some(latency),
            within: None,
            own_only: self.own_only,
            whole_keys: self.whole_keys,
            key_limit: self.key_limit,
            key_search: if grouping == Grouping::Key { self.search.clone() } else { String::new() },
            normalize: self.normalize,
            ..Query::default()
        }
    }

    /// The query for one profile, if no other file can change it. That profile can then answer and
    /// be dropped before the others are read.
    pub fn settled_query(&self, outline: &Outline) -> Option<Query> {
        let Filter { thread, process, from, to, .. } = &self.filter;
        let is_open = outline.traits.needs_symbols
            || outline.may_change()
            || self.grouping == Grouping::Line
            || outline.report.is_some()
            || outline.events.len() > 1
            || thread.is_some()
            || process.is_some()
            || from.or(*to).is_some() && outline.origin.started_us.is_some();
        let filter = Filter { event: None, ..self.filter.clone() };
        (!is_open).then_some(self.query(self.tab?, self.grouping, filter, outline.traits, true))
    }
}

//! What the open files and the user's selection come to.

use super::changed_sources::changed_files;
use super::chosen_filter::ChosenFilter;
use super::companions::{CompanionFinder, own_libraries};
use super::comparable::are_comparable;
use super::counted::{Counted, Parts, counted_sides};
use super::doubts::doubts;
use super::events::ChosenEvent;
use super::files::OpenProfile;
use super::machine_speed::slowness;
use super::open_files::Inputs;
use super::outline::Traits;
use super::paths::{common_folder, named_role};
use super::query::{Filter, Grouping, Query};
use super::roles::Role;
use super::selection::{Choice, Selection, Several, Tab};
use super::sides::{Side, Sides};
use super::titles::titles;
use super::views::{Features, GROUPINGS, Offer, TABS, finding_groupings, overview_groupings};
use crate::compilers::Compilation;
use crate::error::{Error, ErrorKind, Result};
use crate::profile::{counted, without_home};
use crate::profile::{path::file_name, some_names};
use crate::sort::SharedSort;
use crate::sort::distinct;
use foldhash::HashSet;
use serde::Serialize;

/// A page has no memory for more rows than this.
const MOST_EXPORTED_KEYS: usize = 300_000;

/// What to ask of which profiles, how to put the answers together, and what else can be asked.
pub struct Plan {
    pub sides: Sides,
    pub tab: Tab,
    /// The query behind that tab.
    pub query: Query,
    /// What has to be answered before there is a result: whether the files are runs or parts.
    pub question: Option<String>,
    /// The tab, grouping or range of the selection, where these files have none. A default stands in.
    pub unavailable: Vec<Error>,
    /// The same for its event, thread or process.
    pub unmatched: Vec<Error>,
    pub menus: Menus,
    /// Why the sides of a diff may lack work that was done, which would pass for a change.
    pub doubts: Vec<String>,
}

impl Plan {
    /// The chosen event, and all of it.
    pub fn whole_filter(&self) -> Filter {
        Filter { event: self.query.filter.event.clone(), ..Filter::default() }
    }

    /// Those behind the findings, which are about the whole build.
    pub fn build_queries(&self) -> Vec<Query> {
        let (filter, key_limit) = (self.whole_filter(), self.query.key_limit);
        let plain = Query { filter, key_limit, own_only: self.query.own_only, ..Query::default() };
        let is_there = |it: &Grouping| *it == Grouping::Crate || self.menus.groupings.contains(it);
        let groupings =
            finding_groupings(self.sides.traits.compiler()).iter().copied().filter(is_there);
        let has_overview = self.menus.tabs.contains(&Tab::Overview);
        groupings
            .filter(|_| has_overview)
            .map(|grouping| Query { grouping, ..plain.clone() })
            .collect()
    }

    /// The query for its table, as programs get it: a diff then has the percentiles too.
    pub fn export_query(&self, selection: &Selection) -> Query {
        let selection = Selection {
            with_percentiles: self.sides.base.is_some(),
            key_limit: Some(MOST_EXPORTED_KEYS),
            ..selection.clone()
        };
        let Query { grouping, filter, normalize, own_only, .. } = self.query.clone();
        Query {
            normalize,
            own_only,
            ..selection.query(
                self.tab,
                grouping,
                filter,
                self.sides.traits,
                self.sides.has_several(),
            )
        }
    }
}

/// What the user can choose from.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Menus {
    pub tabs: Vec<Tab>,
    pub groupings: Vec<Grouping>,
    /// Those that the overview has a section for, in its order.
    pub overview: Vec<Grouping>,
    /// The titles of a build's parts.
    pub parts: Vec<String>,
    /// The one of those that is shown alone.
    pub part: Option<String>,
    pub events: Vec<Choice>,
    pub threads: Vec<Choice>,
    pub processes: Vec<Choice>,
    /// The ways to take several files that would give different figures.
    pub several: Vec<Several>,
    /// The user's own crates and items can be shown alone.
    pub own_only: bool,
    pub features: Features,
}

fn titled_parts<'a>(sides: &[Counted<'a>; 2], several: Option<Several>) -> [Parts<'a>; 2] {
    let [base, change] = sides.each_ref().map(|side| side.parts(several));
    let parts = [base, change];
    let ([base_titles, change_titles], [base, change]) = (titles(&parts), parts);
    [base_titles.into_iter().zip(base).collect(), change_titles.into_iter().zip(change).collect()]
}

/// Asks what the files are, if adding and averaging would give different diffs.
fn question(sides: &[Counted; 2], parts: &[Parts; 2]) -> Option<String> {
    let is_open = |side: &Counted| {
        side.saved_as.is_none()
            && side.profiles.iter().filter(|it| it.outline.compilation.is_none()).count() > 1
    };
    let [base, change] = sides.each_ref().map(|side| side.profiles.len());
    let is_uneven = base != change || parts[0].len() != parts[1].len();
    (base > 0 && is_uneven && sides.iter().any(is_open)).then(|| {
        format!(
            "The base has {} and the change has {}. Are the files of a side repeated runs, to be \
             averaged, or parts of one recording, to be added?",
            counted(base, "file"),
            counted(change, "file")
        )
    })
}

/// The profiles of each recording: each side's first runs, its second runs, and so on.
fn recordings<'a>(parts: &[Parts<'a>; 2]) -> Vec<(Role, Vec<OpenProfile<'a>>)> {
    let mut recordings = Vec::new();
    for (role, parts) in [Role::Base, Role::Change].into_iter().zip(parts) {
        let nth = |run: usize| {
            parts.iter().filter_map(|(_, runs)| runs.get(run).copied()).collect::<Vec<_>>()
        };
        recordings.extend((0..).map(nth).take_while(|it| !it.is_empty()).map(|it| (role, it)));
    }
    recordings
}

/// Says so if one side holds what would be a diff by itself.
fn hidden_diff(side: &Counted) -> Option<String> {
    let root = common_folder(side.profiles.iter().map(|it| it.name)).len();
    let named = |role| {
        side.profiles
            .iter()
            .copied()
            .filter(|it| named_role(&it.name[root..]) == Some(role))
            .collect::<Vec<_>>()
    };
    let (base, change) = (named(Role::Base), named(Role::Change));
    are_comparable(&base, &change).then(|| {
        let [base, change] = [&base, &change].map(|side| without_home(side[0].name));
        format!("{base} and {change} are on one side here, though they are named as a base and a change.")
    })
}

impl Inputs {
    /// Nothing if no profile has a role.
    pub fn plan<'a>(&'a self, selection: &Selection) -> Option<Plan> {
        let several = selection.several();
        let counted = counted_sides(self.shown(), several);
        let mut parts = titled_parts(&counted, several);
        let question = question(&counted, &parts).filter(|_| several.is_none());
        let doubts = doubts(&counted, &parts);
        let slowness = slowness(&parts);
        let part_counts = |several| counted.each_ref().map(|side| side.parts(several).len());
        let several_menu = [Several::Runs, Several::Parts].into_iter();
        let has_choice = part_counts(Some(Several::Runs)) != part_counts(Some(Several::Parts));
        let may_be_runs = several != Some(Several::Parts)
            && counted[1].parts(Some(Several::Runs)).iter().all(|runs| runs.len() > 1);

        let libraries = parts.each_ref().map(own_libraries);
        let is_own = |it: &OpenProfile| {
            it.outline.traits.compiler().keys_name_items && it.outline.compiles(Compilation::is_own)
        };
        let has_own =
            parts.iter().all(|parts| parts.is_empty() || parts.iter().any(|it| is_own(&it.1[0])));
        let is_build = parts.iter().any(|parts| parts.len() > 1);
        if selection.own_only && has_own {
            parts.iter_mut().for_each(|parts| parts.retain(|it| is_own(&it.1[0])));
        }
        let mut titles: Vec<String> =
            parts.iter().flatten().filter(|_| is_build).map(|it| it.0.clone()).collect();
        titles.order_with(Ord::cmp);
        titles.dedup();
        let part = selection.part.clone().filter(|part| titles.contains(part));
        if let Some(part) = &part {
            parts.iter_mut().for_each(|parts| parts.retain(|it| it.0 == *part));
            if parts[1].is_empty() {
                parts.swap(0, 1);
            }
        }

        let of_all_parts = |parts: &[Parts<'a>; 2]| -> Vec<OpenProfile<'a>> {
            parts.iter().rev().flatten().flat_map(|it| it.1.iter().copied()).collect()
        };
        let event = ChosenEvent::new(
            selection.filter.event.as_deref(),
            &of_all_parts(&parts),
            selection.needs_calls(),
        );
        for profile in parts.iter_mut().flatten().flat_map(|it| &mut it.1) {
            profile.outline = profile.outline.of_event(event.name.as_deref().unwrap_or_default());
        }
        let profiles = of_all_parts(&parts);
        let traits = profiles.iter().map(|it| it.outline.traits).reduce(Traits::and)?;
        let lacks_keys =
            |it: &OpenProfile| !it.outline.has_keys && !it.outline.compiles(|it| it.is_blank);
        let keyless: HashSet<String> = parts
            .iter()
            .flatten()
            .filter(|it| it.1.iter().any(lacks_keys))
            .map(|it| it.0.clone())
            .collect();
        let finder = CompanionFinder::new(self);
        let [base, change] =
            [0, 1].map(|at| Side::new(&parts[at], &keyless, (&finder, &libraries[at])));
        let remarks = counted.iter().filter_map(hidden_diff).collect();
        let mut sides = Sides {
            base: Some(base).filter(|it| !it.parts.is_empty()),
            change,
            traits,
            slowness,
            remarks,
        };

        let chosen = ChosenFilter::new(&selection.filter, event, &profiles, &recordings(&parts));
        sides.remarks.extend(chosen.remarks);
        let offer = Offer { profiles: &profiles, sides: &sides, may_be_runs };
        let mut unavailable = Vec::new();
        let mut holds = |check: Result<()>| check.map_err(|error| unavailable.push(error)).is_ok();
        let tab = selection
            .tab
            .filter(|&tab| holds(offer.check_tab(tab)))
            .unwrap_or(offer.default_tab(selection.grouping));
        let is_whole = |grouping: Grouping| !grouping.is_of_parts() || part.is_none();
        let grouping = Some(selection.grouping)
            .filter(|&it| holds(offer.check_grouping(it)) && is_whole(it))
            .unwrap_or_default();
        let mut filter = chosen.filter;
        if filter.from.or(filter.to).is_some() && !holds(offer.check_range()) {
            (filter.from, filter.to) = (None, None);
        }
        let mut query = selection.query(tab, grouping, filter, traits, sides.has_several());
        query.normalize &= sides.base.is_some();
        if query.own_only && !has_own {
            let lack =
                "There is no crate of a Rust workspace on each side, so none can be shown alone.";
            unavailable.push(Error::new(ErrorKind::Unavailable, lack));
            query.own_only = false;
        }
        if !offer.has_keys() {
            query.filter.split.clear();
        }
        query.changed_files = changed_files(
            parts
                .each_ref()
                .map(|parts| parts.iter().map(|it| &it.1[0].outline.source_marks).collect()),
        );
        let mut key_remark = None;
        if let Some(are_whole) = profiles.iter().find_map(|it| it.outline.has_whole_keys) {
            let is_overruled = std::mem::replace(&mut query.whole_keys, are_whole) != are_whole;
            let form = if are_whole { "whole" } else { "shortened" };
            let remark = format!("Keys are {form}, as they were when the report was saved.");
            key_remark = (is_overruled && query.grouping == Grouping::Key).then_some(remark);
        }

        let is_listed =
            |&it: &Grouping| !it.is_of_parts() || is_build && part.is_none() || it == grouping;

        let groupings: Vec<Grouping> = GROUPINGS
            .into_iter()
            .filter(is_listed)
            .filter(|&it| offer.check_grouping(it).is_ok())
            .collect();
        // The same number is another thread in each compilation.
        let has_threads = sides.iter().all(|side| side.parts.len() == 1)
            || profiles[0].outline.compilation.is_none();
        let menus = Menus {
            tabs: TABS.into_iter().filter(|&tab| offer.check_tab(tab).is_ok()).collect(),
            overview: overview_groupings(traits.compiler())
                .iter()
                .copied()
                .filter(|it| groupings.contains(it))
                .collect(),
            groupings,
            parts: titles,
            part,
            events: chosen.events,
            threads: if has_threads || query.filter.thread.is_some() {
                chosen.threads
            } else {
                Vec::new()
            },
            processes: if has_threads || query.filter.process.is_some() {
                chosen.processes
            } else {
                Vec::new()
            },
            several: several_menu.filter(|_| has_choice).collect(),
            own_only: has_own && (is_build || offer.has_keys()),
            features: offer.features(tab, query.grouping),
        };
        sides.remarks.extend(key_remark);
        if query.grouping == Grouping::Line && !query.changed_files.is_empty() {
            let names = distinct(query.changed_files.iter().map(|it| file_name(it)));
            let names = some_names(names.into_iter());
            sides.remarks.push(format!(
                "The sides differ in {names}, where whole functions are compared in place of lines."
            ));
        }
        let unmatched = chosen.unmatched;
        Some(Plan { doubts, sides, tab, query, question, unavailable, unmatched, menus })
    }
}

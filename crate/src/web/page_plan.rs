//! The view in the page's address, and the plan for it in the form that the page reads.

use super::convert::{JsResult, pack};
use crate::inputs::{
    CompanionIds, EntryId, Filter, Member, Menus, Plan, Query, SavePlan, Selection, Side, Tab,
};
use crate::profile::capitalised;
use serde::de::{DeserializeOwned, IntoDeserializer, value};
use serde::{Deserialize, Serialize};
use std::hash::BuildHasher;
use tsify::Tsify;

/// More rows than this take too long to put together, and nobody scrolls that far.
const KEY_LIMIT: usize = 10_000;

/// What a link can say about a plan. An empty text is a choice that was not made.
#[derive(Default, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct Wanted {
    tab: String,
    by: String,
    #[serde(rename = "as")]
    several: String,
    #[serde(rename = "crate")]
    part: String,
    thread: String,
    process: String,
    event: String,
    from: String,
    to: String,
    rules: String,
    search: String,
    normalize: bool,
    own: bool,
    whole_keys: bool,
    recursive: bool,
}

/// Anyone can write a link, so a word that means nothing is a choice that was not made.
fn word<T: DeserializeOwned>(text: &str) -> Option<T> {
    T::deserialize(IntoDeserializer::<value::Error>::into_deserializer(text)).ok()
}

impl From<Wanted> for Selection {
    fn from(wanted: Wanted) -> Self {
        let chosen = |text: String| Some(text).filter(|text| !text.is_empty());
        let time =
            |text: &str| text.parse::<f64>().ok().filter(|time| (0.0..f64::MAX).contains(time));
        let (from, to) = match (time(&wanted.from), time(&wanted.to)) {
            (Some(from), Some(to)) if from >= to => (None, None),
            range => range,
        };
        let filter = Filter {
            thread: chosen(wanted.thread),
            process: chosen(wanted.process),
            event: chosen(wanted.event),
            from,
            to,
            build_started_us: None,
            split: Vec::new(),
            rules: wanted.rules,
        };
        Self {
            tab: word(&wanted.tab),
            grouping: word(&wanted.by).unwrap_or_default(),
            filter,
            part: chosen(wanted.part),
            several: word(&wanted.several),
            normalize: wanted.normalize,
            own_only: wanted.own,
            whole_keys: wanted.whole_keys,
            key_limit: Some(KEY_LIMIT),
            search: wanted.search,
            recursive_only: wanted.recursive,
            with_percentiles: false,
            is_for_trace: false,
        }
    }
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PageMember {
    id: EntryId,
    title: String,
    /// Nothing if it has none.
    companions: Option<CompanionIds>,
    build_started_us: Option<u64>,
    records: u64,
}

impl PageMember {
    fn all_of(side: &Side) -> Vec<Self> {
        let member = |(member, title): (&Member, String)| Self {
            id: member.id,
            title,
            companions: Some(member.companions.clone()).filter(|it| *it != CompanionIds::default()),
            build_started_us: side.build_started_us,
            records: member.records,
        };
        side.members().zip(side.titles()).map(member).collect()
    }
}

#[derive(Serialize, Tsify)]
pub struct PageSides {
    base: Vec<PageMember>,
    change: Vec<PageMember>,
    /// For the viewer.
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array")]
    packed: Vec<u8>,
    /// The same while the sides are.
    key: String,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PagePlan {
    sides: PageSides,
    tab: Tab,
    query: Query,
    /// The query for a table as CSV or JSON, which has the columns that the command line gives.
    export_query: Query,
    build_queries: Vec<Query>,
    /// Rules, threads or a range apply, which those queries do without.
    is_filtered: bool,
    question: Option<String>,
    /// What the view names, but these files lack.
    unmatched: Vec<String>,
    menus: Menus,
    /// What one part of a build is called.
    part_label: String,
    is_timed: bool,
    /// If the change is a saved report that lacks short spans: how long those that it has are at least.
    least_span: Option<String>,
}

impl PagePlan {
    pub fn new(plan: Plan, selection: &Selection) -> JsResult<Self> {
        let (export_query, build_queries) = (plan.export_query(selection), plan.build_queries());
        let is_filtered = plan.query.filter != plan.whole_filter();
        let Plan { sides, tab, query, question, unmatched, menus, .. } = plan;
        let packed = pack(&sides)?;
        let key = foldhash::quality::FixedState::default().hash_one(&packed).to_string();
        Ok(Self {
            sides: PageSides {
                base: sides.base.as_ref().map_or(Vec::new(), PageMember::all_of),
                change: PageMember::all_of(&sides.change),
                packed,
                key,
            },
            tab,
            query,
            export_query,
            build_queries,
            is_filtered,
            question,
            unmatched: unmatched.into_iter().map(|error| error.message).collect(),
            menus,
            part_label: capitalised(sides.traits.compiler().part),
            is_timed: sides.traits.is_timed,
            least_span: sides.change.least_span,
        })
    }
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PageSavePlan {
    members: Vec<PageMember>,
    /// By member: what is on screen, as it is asked for that.
    views: Vec<Query>,
    file_stem: String,
    has_sources_at_hand: bool,
    /// For the viewer.
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array")]
    packed: Vec<u8>,
}

impl PageSavePlan {
    pub fn new(plan: SavePlan) -> JsResult<Self> {
        Ok(Self {
            members: plan.sides.iter().flat_map(PageMember::all_of).collect(),
            file_stem: plan.file_stem(),
            has_sources_at_hand: plan.has_sources_at_hand,
            packed: pack(&plan)?,
            views: plan.members.into_iter().map(|member| member.view).collect(),
        })
    }
}

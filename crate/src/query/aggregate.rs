//! One file's answer to a query. It is keyed by name, so it can cross workers and be merged.

use super::chain::Chain;
use super::ranks::ranks;
use crate::compilers::{Milestones, Phase};
use crate::inputs::Grouping;
use crate::profile::{
    BETWEEN_EVENTS, FrameKind, Id, NameId, Names, NodeId, Tree, TreeBuilder, Unit,
};
use crate::rules::Effect;
use crate::sort::SharedSort;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

macro_rules! figures {
    ($($(#[$doc:meta])* $figure:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Figure { $($(#[$doc])* $figure),* }

        impl Figure {
            pub const ALL: &[Self] = &[$(Self::$figure),*];
        }
    };
}

figures! {
    SelfWeight,
    /// With everything below it; a name nested in itself counts once.
    Total,
    /// measureme's *time*, in which a name nested in itself counts each time.
    NestedTotal,
    Blocked,
    IncrementalLoad,
    IncrementalHashing,
    Wall,
    /// Of a self-profile, the self weight less what is idle.
    Work,
    /// The part of the self weight that was shared out, not measured.
    Estimated,
    /// The self weight of other crates' functions that were instantiated for it.
    Induced,
    /// The part of the self weight that clang took to optimize it and to emit it.
    BackEnd,
    /// The sum of the durations behind the percentiles.
    Sum,
    Min,
    Median,
    P90,
    P99,
    Max,
    /// Calls, samples or uses.
    Count,
    /// The calls behind the percentiles.
    TimedCalls,
    CacheMisses,
    CacheHits,
    Queries,
    Loads,
    Instances,
}

impl Figure {
    pub const RANKS: [Self; 5] = [Self::Min, Self::Median, Self::P90, Self::P99, Self::Max];

    /// The one that rows are ranked by.
    pub fn ranking(grouping: Grouping) -> Self {
        if grouping.is_nested() { Self::Total } else { Self::SelfWeight }
    }

    /// Whether it is in the profile's unit.
    pub fn is_weight(self) -> bool {
        self as usize <= Self::Max as usize
    }

    /// Whether it is the duration of one call, and so cannot be added.
    pub fn is_rank(self) -> bool {
        (Self::Min as usize..=Self::Max as usize).contains(&(self as usize))
    }
}

/// No column has room for more.
const MOST_PLACES: usize = 20;
pub const MOST_MADE_FOR: usize = 12;

pub fn add_weight(weights: &mut Vec<(String, i64)>, name: &str, weight: i64) {
    match weights.iter_mut().find(|known| known.0 == name) {
        Some(known) => known.1 = known.1.saturating_add(weight),
        None => weights.push((name.to_owned(), weight)),
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Row {
    /// A name may be only a node of the tree, or only on the other side of a diff.
    pub is_listed: bool,
    /// No finding: waiting, overhead, or what is left over. It is listed last.
    pub is_aside: bool,
    pub kind: FrameKind,
    /// Whether some of its frames are called, and whether some are inlined.
    pub inlining: [bool; 2],
    figures: [i64; Figure::ALL.len()],
    /// A module, or a `file:line`.
    pub place: String,
    /// The whole of a shortened name.
    pub detail: String,
    /// What the self weight is made of.
    pub causes: Vec<(String, i64)>,
    /// The user's items for which most of it was instantiated.
    pub made_for: Vec<(String, i64)>,
    /// How a header or a template came to be needed.
    pub chains: Vec<Chain>,
    /// It is the user's to edit.
    pub is_own: bool,
    /// The most that one profile gave it, and the position of that profile's part.
    pub heaviest_part: (i64, usize),
    /// Every call's duration, until the percentiles are taken.
    pub durations: Vec<u64>,
    /// Tells this set of calls from any other. It is the sum of its profiles' ids.
    pub calls_id: u64,
    pub unknown: Unknown,
}

/// What a saved report cannot tell of a row.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Unknown {
    #[default]
    Nothing,
    /// Some of its calls are summed, and their durations are gone.
    Percentiles,
    /// Its key was pooled.
    Everything,
}

/// The keys that a saved report has pooled in one profile.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedPool {
    /// The names that have such keys. It is one empty name if rows are bare keys.
    pub names: Vec<String>,
    /// The sorted digests of the keys that are not among them.
    pub listed: Vec<u64>,
    /// None of them weighs more.
    pub most: u64,
}

impl std::ops::Index<Figure> for Row {
    type Output = i64;

    fn index(&self, figure: Figure) -> &i64 {
        &self.figures[figure as usize]
    }
}

impl std::ops::IndexMut<Figure> for Row {
    fn index_mut(&mut self, figure: Figure) -> &mut i64 {
        &mut self.figures[figure as usize]
    }
}

impl Row {
    pub fn add_cause(&mut self, cause: &str, weight: i64) {
        add_weight(&mut self.causes, cause, weight);
    }

    /// One name may be in several modules or files. They are listed in order.
    pub fn add_place(&mut self, place: &str) {
        if place.is_empty() || place == self.place {
            return;
        }
        let all = self.place.split(", ").chain(place.split(", "));
        let mut places: Vec<String> = all.filter(|it| !it.is_empty()).map(str::to_owned).collect();
        places.order_with(Ord::cmp);
        places.dedup();
        places.truncate(MOST_PLACES);
        self.place = places.join(", ");
    }

    /// The heaviest first. Ties go by name, since the order in which they were met is not saved.
    pub fn sort_causes(&mut self) {
        for weights in [&mut self.causes, &mut self.made_for] {
            weights.order_with(|a, b| (b.1, &a.0).cmp(&(a.1, &b.0)));
        }
        self.chains.order_with(|a, b| (b.weight, &a.via).cmp(&(a.weight, &b.via)));
    }

    pub fn is_unknown(&self, figure: Figure) -> bool {
        match self.unknown {
            Unknown::Nothing => false,
            Unknown::Percentiles => Figure::RANKS[..4].contains(&figure),
            Unknown::Everything => true,
        }
    }

    /// Replaces the durations by their percentiles.
    pub fn take_percentiles(&mut self) {
        let Some(ranks) = ranks(&mut std::mem::take(&mut self.durations)) else { return };
        for (figure, duration) in Figure::RANKS.into_iter().zip(ranks) {
            if !self.is_unknown(figure) {
                self[figure] = self[figure].max(duration as i64);
            }
        }
    }
}

/// What a chart knows of a node, other than its name and weight.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct NodeTraits {
    pub kind: FrameKind,
    pub phase: Option<Phase>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CallTree {
    pub tree: Tree<NameId>,
    /// By node.
    pub traits: Vec<NodeTraits>,
}

#[derive(Default)]
pub struct CallTreeBuilder {
    tree: TreeBuilder<NameId>,
    traits: Vec<NodeTraits>,
}

impl CallTreeBuilder {
    #[inline]
    pub fn child(&mut self, parent: NodeId, name: NameId, traits: NodeTraits) -> NodeId {
        let node = self.tree.child(parent, name);
        self.traits.resize(self.tree.tree().size(), traits);
        node
    }

    pub fn finish(mut self) -> CallTree {
        self.traits.resize(self.tree.tree().size(), NodeTraits::default());
        self.traits[0] = NodeTraits::default();
        CallTree { tree: self.tree.finish(), traits: self.traits }
    }
}

/// The figures of one file or side.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Sums {
    /// By name.
    pub rows: Vec<Row>,
    /// Self weight by node of the call tree. The end may be left out.
    pub self_weights: Vec<i64>,
    pub total: i64,
    pub total_before_rules: i64,
    /// The part of the total that is waiting, profiler overhead or time between events.
    pub idle: i64,
    pub effects: Vec<Effect>,
    pub artifacts: BTreeMap<String, i64>,
    /// What other profiles may call a row, and its name here.
    pub aliases: Vec<(String, String)>,
    pub has_pooled_keys: bool,
    pub saved_pools: Vec<SavedPool>,
    /// What a saved report knows of summed calls: their id, and the first four of [`Figure::RANKS`].
    pub saved_percentiles: Vec<(u64, [i64; 4])>,
    /// It is of a range for which a saved report has only the long spans.
    pub is_estimated: bool,
}

impl Sums {
    #[inline]
    pub fn weigh(&mut self, node: NodeId, weight: i64) {
        if self.self_weights.len() <= node.index() {
            self.self_weights.resize(node.index() + 1, 0);
        }
        self.self_weights[node.index()] = self.self_weights[node.index()].saturating_add(weight);
    }
}

/// How much of a profile a filter leaves, other than by weight.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Coverage {
    pub threads: u64,
    /// Samples, or the events of a trace. Of those, only spans pass a filter.
    pub records: u64,
    /// In the timeline's unit, from the profile's own start: it may answer before its build is known.
    pub extent: Option<(f64, f64)>,
    /// Of the whole profile, in an answer for the parts of a build.
    pub milestones: Milestones,
    /// The weight of the whole profile, in all threads and at all times.
    pub recorded_total: i64,
    /// What one sample weighs, which says how far weights vary by chance. 0 for a trace.
    pub sample_weight: f64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Aggregate {
    pub unit: Unit,
    pub names: Names,
    pub stacks: CallTree,
    pub sums: Sums,
    pub coverage: Coverage,
}

pub struct AggregateBuilder {
    pub names: Names,
    pub stacks: CallTreeBuilder,
    pub sums: Sums,
    unit: Unit,
    coverage: Coverage,
}

impl AggregateBuilder {
    /// `sums` has the totals, and no rows yet.
    pub fn new(unit: Unit, sums: Sums, coverage: Coverage) -> Self {
        Self { names: Names::default(), stacks: CallTreeBuilder::default(), sums, unit, coverage }
    }

    /// A builder with the totals of an answer, and none of its rows.
    pub fn with_totals_of(Aggregate { unit, sums, coverage, .. }: &Aggregate) -> Self {
        let (effects, artifacts) = (sums.effects.clone(), sums.artifacts.clone());
        let Sums { total, total_before_rules, idle, is_estimated, .. } = *sums;
        let sums = Sums {
            total,
            total_before_rules,
            idle,
            is_estimated,
            effects,
            artifacts,
            ..Sums::default()
        };
        Self::new(unit.clone(), sums, *coverage)
    }

    pub fn name(&mut self, name: &str) -> NameId {
        let id = self.names.intern(name);
        self.sums.rows.resize_with(self.names.len(), Row::default);
        id
    }

    pub fn row(&mut self, name: &str) -> &mut Row {
        let id = self.name(name);
        let row = &mut self.sums.rows[id.index()];
        row.is_listed = true;
        row
    }

    /// Adds `weight` to the stack of these names, root first.
    pub fn stack<'a>(&mut self, path: impl IntoIterator<Item = &'a str>, weight: i64) {
        let node = path.into_iter().fold(NodeId::ROOT, |parent, name| {
            let name = self.name(name);
            self.stacks.child(parent, name, NodeTraits::default())
        });
        self.sums.weigh(node, weight);
    }

    /// Adds the row for time outside any span, so that the total adds up.
    pub fn between_events(&mut self, weight: i64, is_aside: bool) {
        if weight != 0 {
            self.stack([BETWEEN_EVENTS], weight);
            let row = self.row(BETWEEN_EVENTS);
            (row.kind, row.is_aside) = (FrameKind::Gap, is_aside);
            // A key may read the same.
            row[Figure::SelfWeight] += weight;
            row[Figure::Total] += weight;
            row[Figure::NestedTotal] += weight;
        }
    }

    pub fn finish(self) -> Aggregate {
        Aggregate {
            names: self.names,
            stacks: self.stacks.finish(),
            sums: self.sums,
            unit: self.unit,
            coverage: self.coverage,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::seeded;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn percentiles_are_those_of_a_sorted_list(mut durations in prop::collection::vec(0..1000u64, 1..300)) {
            let mut row = Row { durations: durations.clone(), ..Row::default() };
            row.take_percentiles();
            durations.sort_unstable();
            let count = durations.len();
            let expected = [0, count / 2, count * 9 / 10, count * 99 / 100, count - 1].map(|index| durations[index] as i64);
            prop_assert_eq!([Figure::Min, Figure::Median, Figure::P90, Figure::P99, Figure::Max].map(|figure| row[figure]), expected);
        }
    }
}

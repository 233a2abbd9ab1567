//! One file's answer to a query. It is keyed by name, so it can cross workers and be merged.

use crate::compilers::Phase;
use crate::profile::{
    BETWEEN_EVENTS, FrameKind, Id, NameId, Names, NodeId, Tree, TreeBuilder, Unit,
};
use crate::rules::Effect;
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

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Row {
    /// A name may be only a node of the tree, or only on the other side of a diff.
    pub is_listed: bool,
    /// No finding: waiting, overhead, or what is left over. It is listed last.
    pub is_aside: bool,
    pub kind: FrameKind,
    figures: [i64; Figure::ALL.len()],
    /// A module, a `file:line`, or the impl that an item is in.
    pub place: String,
    /// The whole of a shortened name.
    pub detail: String,
    /// What the self weight is made of.
    pub causes: Vec<(String, i64)>,
    /// Every call's duration, until the percentiles are taken.
    pub durations: Vec<u64>,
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
        match self.causes.iter_mut().find(|known| known.0 == cause) {
            Some(known) => known.1 = known.1.saturating_add(weight),
            None => self.causes.push((cause.to_owned(), weight)),
        }
    }

    /// One name may be in several modules or files. They are listed in order.
    pub fn add_place(&mut self, place: &str) {
        if place.is_empty() || place == self.place {
            return;
        }
        let all = self.place.split(", ").chain(place.split(", "));
        let mut places: Vec<String> = all.filter(|it| !it.is_empty()).map(str::to_owned).collect();
        places.sort_unstable();
        places.dedup();
        places.truncate(MOST_PLACES);
        self.place = places.join(", ");
    }

    /// Replaces the durations by their percentiles, with LLVM's rule: index ⌊n × p⌋, no averaging.
    pub fn take_percentiles(&mut self) {
        let mut durations = std::mem::take(&mut self.durations);
        let count = durations.len();
        // Each selection leaves the larger durations behind its index, so the next has less to do.
        let mut start = 0;
        for (figure, fraction) in [(Figure::Median, 0.5), (Figure::P90, 0.9), (Figure::P99, 0.99)] {
            let index = (count as f64 * fraction) as usize;
            if count > 0 {
                self[figure] = *durations[start..].select_nth_unstable(index - start).1 as i64;
                start = index;
            }
        }
        if let (Some(&min), Some(&max)) =
            (durations[..count.min(count / 2 + 1)].iter().min(), durations[start..].iter().max())
        {
            (self[Figure::Min], self[Figure::Max]) = (min as i64, max as i64);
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
    pub has_pooled_keys: bool,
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
    /// The first and the last time, on the timeline.
    pub extent: Option<(f64, f64)>,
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
        let (rows, self_weights) = (Vec::new(), Vec::new());
        let sums = Sums { rows, self_weights, effects, artifacts, has_pooled_keys: false, ..*sums };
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

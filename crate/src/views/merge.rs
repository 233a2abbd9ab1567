//! Adds aggregates up by name: the parts of a build in full, and repeated runs as their mean.

use super::aggregate::CallTreeBuilder;
use super::{Aggregate, Figure, Part, Row, Side, Tally, sides};
use crate::profile::{Id, NameId, Names, NodeId, Unit};

/// A ratio of whole numbers, so that a weight that needs no scaling stays exact.
#[derive(Clone, Copy)]
pub struct Ratio(pub i128, pub i128);

impl Ratio {
    pub const ONE: Self = Self(1, 1);

    pub fn of(self, value: i64) -> i64 {
        if self.0 == self.1 || value == 0 {
            return value;
        }
        let rounded = (2 * i128::from(value))
            .saturating_mul(self.0)
            .saturating_add(self.1)
            .div_euclid(2 * self.1);
        rounded.clamp(i64::MIN.into(), i64::MAX.into()) as i64
    }
}

/// How one part's figures enter a side.
#[derive(Clone, Copy)]
pub struct Scale {
    pub duration: Ratio,
    pub weight: Ratio,
    pub count: Ratio,
}

fn add(sum: &mut i64, value: i64) {
    *sum = sum.saturating_add(value);
}

impl Scale {
    fn add_row(self, sum: &mut Row, row: Row) {
        if !sum.is_listed && row.is_listed {
            (sum.kind, sum.is_aside) = (row.kind, row.is_aside);
        }
        sum.is_listed |= row.is_listed;
        for &figure in Figure::ALL {
            match figure {
                _ if figure.is_rank() => {
                    sum[figure] = sum[figure].max(self.duration.of(row[figure]))
                }
                _ if figure.is_weight() => add(&mut sum[figure], self.weight.of(row[figure])),
                _ => add(&mut sum[figure], self.count.of(row[figure])),
            }
        }
        for (cause, weight) in &row.causes {
            sum.add_cause(cause, self.weight.of(*weight));
        }
        sum.durations
            .extend(row.durations.iter().map(|&duration| self.duration.of(duration as i64) as u64));
        for (kept, text) in [(&mut sum.place, row.place), (&mut sum.detail, row.detail)] {
            if kept.is_empty() {
                *kept = text;
            }
        }
    }

    /// Adds a tally whose rows and nodes are already those of `sum`.
    pub fn add_aligned(self, sum: &mut Tally, tally: Tally) {
        let names: Vec<NameId> = (0..tally.rows.len()).map(NameId::at).collect();
        let nodes: Vec<NodeId> = (0..tally.own.len()).map(NodeId::at).collect();
        self.add_tally(sum, tally, &names, &nodes);
    }

    /// `names` and `nodes` give the place in `sum` of each row and node of `tally`.
    fn add_tally(self, sum: &mut Tally, tally: Tally, names: &[NameId], nodes: &[NodeId]) {
        for (row, name) in tally.rows.into_iter().zip(names) {
            sum.rows.resize_with(sum.rows.len().max(name.index() + 1), Row::default);
            self.add_row(&mut sum.rows[name.index()], row);
        }
        for (&weight, &node) in tally.own.iter().zip(nodes) {
            sum.weigh(node, self.weight.of(weight));
        }
        add(&mut sum.total, self.weight.of(tally.total));
        add(&mut sum.idle, self.weight.of(tally.idle));
        add(&mut sum.total_before_rules, self.weight.of(tally.total_before_rules));
        sum.effects.resize(tally.effects.len(), Default::default());
        for (sum, effect) in sum.effects.iter_mut().zip(tally.effects) {
            sum.matched |= effect.matched;
            add(&mut sum.removed, self.weight.of(effect.removed));
            add(&mut sum.touched, self.weight.of(effect.touched));
        }
        for (label, size) in tally.artifacts {
            add(sum.artifacts.entry(label).or_default(), self.count.of(size));
        }
        sum.pooled_below =
            sum.pooled_below.max(tally.pooled_below.map(|weight| self.duration.of(weight)));
        sum.has_threads |= tally.has_threads;
    }
}

#[derive(Default)]
pub struct Merger {
    pub names: Names,
    pub stacks: CallTreeBuilder,
}

impl Merger {
    pub fn side(&mut self, parts: Vec<Part>, unit: &Unit, as_runs: bool) -> Side {
        let groups =
            sides::parts(&parts.iter().map(|part| &part.outline).collect::<Vec<_>>(), as_runs);
        let runs = groups.iter().map(Vec::len).min().filter(|&runs| runs > 1).unwrap_or(0);
        let mut side =
            Side { runs: vec![Vec::new(); runs], parts: groups.len(), ..Side::default() };
        let mut parts: Vec<Option<Part>> = parts.into_iter().map(Some).collect();
        for group in groups {
            // Runs are added first and divided once, or a count of 1 in each would round to 0.
            let mut sum = Tally::default();
            for (run, part) in group.iter().filter_map(|&at| parts[at].take()).enumerate() {
                let tally = if group.len() == 1 { &mut side.tally } else { &mut sum };
                self.add(part.aggregate, unit, tally, side.runs.get_mut(run));
                side.files.push(part.outline);
            }
            if group.len() > 1 {
                let mean = Ratio(1, group.len() as i128);
                Scale { duration: Ratio::ONE, weight: mean, count: mean }
                    .add_aligned(&mut side.tally, sum);
            }
        }
        side
    }

    fn add(
        &mut self,
        aggregate: Aggregate,
        unit: &Unit,
        sum: &mut Tally,
        run: Option<&mut Vec<i64>>,
    ) {
        let (numerator, denominator) = aggregate.unit.ratio_to(unit);
        let ratio = Ratio(numerator, denominator);
        let names: Vec<NameId> =
            aggregate.names.iter().map(|name| self.names.intern(name)).collect();
        let mut nodes = vec![NodeId::ROOT];
        for (node, parent, name) in aggregate.stacks.tree.iter() {
            let kind = aggregate.stacks.kinds[node.index()];
            nodes.push(self.stacks.child(nodes[parent.index()], names[name.index()], kind));
        }
        if let Some(run) = run {
            run.resize(self.names.len(), 0);
            for (row, name) in aggregate.tally.rows.iter().zip(&names) {
                add(&mut run[name.index()], ratio.of(row[Figure::Own]));
            }
        }
        Scale { duration: ratio, weight: ratio, count: Ratio::ONE }.add_tally(
            sum,
            aggregate.tally,
            &names,
            &nodes,
        );
    }
}

//! Adds aggregates up by name: the parts of a build in full, and repeated runs as their mean.

use super::side_sums::SideSums;
use crate::inputs::Side;
use crate::profile::{Id, NameId, Names, NodeId, Unit};
use crate::query::{Aggregate, CallTreeBuilder, Figure, Row, Sums};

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

    /// Adds sums whose rows and nodes are already those of `sum`.
    pub fn add_aligned(self, sum: &mut Sums, sums: Sums) {
        let names: Vec<NameId> = (0..sums.rows.len()).map(NameId::at).collect();
        let nodes: Vec<NodeId> = (0..sums.self_weights.len()).map(NodeId::at).collect();
        self.add_sums(sum, sums, &names, &nodes);
    }

    /// `names` and `nodes` give the place in `sum` of each row and node of `sums`.
    fn add_sums(self, sum: &mut Sums, sums: Sums, names: &[NameId], nodes: &[NodeId]) {
        for (row, name) in sums.rows.into_iter().zip(names) {
            sum.rows.resize_with(sum.rows.len().max(name.index() + 1), Row::default);
            self.add_row(&mut sum.rows[name.index()], row);
        }
        for (&weight, &node) in sums.self_weights.iter().zip(nodes) {
            sum.weigh(node, self.weight.of(weight));
        }
        add(&mut sum.total, self.weight.of(sums.total));
        add(&mut sum.idle, self.weight.of(sums.idle));
        add(&mut sum.total_before_rules, self.weight.of(sums.total_before_rules));
        sum.effects.resize(sums.effects.len(), Default::default());
        for (sum, effect) in sum.effects.iter_mut().zip(sums.effects) {
            sum.matched |= effect.matched;
            add(&mut sum.removed, self.weight.of(effect.removed));
            add(&mut sum.touched, self.weight.of(effect.touched));
        }
        for (label, size) in sums.artifacts {
            add(sum.artifacts.entry(label).or_default(), self.count.of(size));
        }
        sum.pooled_below =
            sum.pooled_below.max(sums.pooled_below.map(|weight| self.duration.of(weight)));
    }
}

#[derive(Default)]
pub struct Merger {
    pub names: Names,
    pub stacks: CallTreeBuilder,
}

impl Merger {
    /// `answers` are those of the side's members, in their order.
    pub fn side(&mut self, side: &Side, answers: Vec<Aggregate>, unit: &Unit) -> SideSums {
        let runs = vec![Vec::new(); if side.runs() > 1 { side.runs() } else { 0 }];
        let (mut merged, mut answers) =
            (SideSums { sums: Sums::default(), runs }, answers.into_iter());
        for count in side.parts.iter().map(|part| part.runs.len()) {
            // Runs are added first and divided once, or a count of 1 in each would round to 0.
            let mut sum = Sums::default();
            for (run, answer) in answers.by_ref().take(count).enumerate() {
                let sums = if count == 1 { &mut merged.sums } else { &mut sum };
                self.add(answer, unit, sums, merged.runs.get_mut(run));
            }
            if count > 1 {
                let mean = Ratio(1, count as i128);
                Scale { duration: Ratio::ONE, weight: mean, count: mean }
                    .add_aligned(&mut merged.sums, sum);
            }
        }
        merged
    }

    fn add(
        &mut self,
        aggregate: Aggregate,
        unit: &Unit,
        sum: &mut Sums,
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
            for (row, name) in aggregate.sums.rows.iter().zip(&names) {
                add(&mut run[name.index()], ratio.of(row[Figure::SelfWeight]));
            }
        }
        Scale { duration: ratio, weight: ratio, count: Ratio::ONE }.add_sums(
            sum,
            aggregate.sums,
            &names,
            &nodes,
        );
    }
}

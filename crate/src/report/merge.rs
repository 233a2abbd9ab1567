//! Adds aggregates up by name: the parts of a build in full, and repeated runs as their mean.

use super::side_sums::{RunTotals, SideSums};
use super::unknown_keys::UnknownKeys;
use crate::inputs::{Role, Side};
use crate::profile::{Id, NameId, Names, NodeId, Ratio, Unit};
use crate::query::{
    Aggregate, CallTreeBuilder, Chain, Coverage, Figure, Row, Sums, Unknown, add_weight,
};
use foldhash::HashMap;

/// How one profile's figures enter a side.
#[derive(Clone, Copy)]
struct Factors {
    duration: Ratio,
    weight: Ratio,
    count: Ratio,
    /// For the sum and the count of the calls behind the percentiles.
    calls: (Ratio, Ratio),
}

fn add(sum: &mut i64, value: i64) {
    *sum = sum.saturating_add(value);
}

impl Factors {
    fn add_row(self, sum: &mut Row, mut row: Row, joins_places: bool) {
        if !sum.is_listed && row.is_listed {
            (sum.kind, sum.is_aside) = (row.kind, row.is_aside);
        }
        sum.is_listed |= row.is_listed;
        sum.inlining = [0, 1].map(|at| sum.inlining[at] || row.inlining[at]);
        (sum.calls_id, sum.unknown) =
            (sum.calls_id.wrapping_add(row.calls_id), sum.unknown.max(row.unknown));
        for &figure in Figure::ALL {
            let value = row[figure];
            match figure {
                _ if value == 0 => {}
                _ if figure.is_rank() => sum[figure] = sum[figure].max(self.duration.of(value)),
                Figure::Sum => add(&mut sum[figure], self.calls.0.of(value)),
                Figure::TimedCalls => add(&mut sum[figure], self.calls.1.of(value)),
                _ if figure.is_weight() => add(&mut sum[figure], self.weight.of(value)),
                _ => add(&mut sum[figure], self.count.of(value)),
            }
        }
        for (cause, weight) in &row.causes {
            sum.add_cause(cause, self.weight.of(*weight));
        }
        for (cause, weight) in &row.made_for {
            add_weight(&mut sum.made_for, cause, self.weight.of(*weight));
        }
        for chain in row.chains.drain(..) {
            Chain { weight: self.weight.of(chain.weight), ..chain }.add_to(&mut sum.chains);
        }
        (sum.is_own, sum.heaviest_part) =
            (sum.is_own || row.is_own, sum.heaviest_part.max(row.heaviest_part));
        sum.durations
            .extend(row.durations.iter().map(|&duration| self.duration.of(duration as i64) as u64));
        if sum.place.is_empty() {
            sum.place = row.place;
        } else if joins_places {
            sum.add_place(&row.place);
        }
        if sum.detail.is_empty() {
            sum.detail = row.detail;
        }
    }

    fn add_totals(self, sum: &mut Sums, sums: Sums) {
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
        sum.has_pooled_keys |= sums.has_pooled_keys;
        sum.is_estimated |= sums.is_estimated;
        if sum.saved_pools.is_empty() {
            sum.saved_pools = sums.saved_pools;
        }
        let converted = |(id, ranks): (u64, [i64; 4])| (id, ranks.map(|it| self.duration.of(it)));
        sum.saved_percentiles.extend(sums.saved_percentiles.into_iter().map(converted));
    }
}

impl RunTotals {
    /// `ratio` converts to the report's unit.
    pub(super) fn of(Aggregate { sums, coverage, .. }: &Aggregate, ratio: Ratio) -> Self {
        let recorded_total = ratio.of(coverage.recorded_total);
        let sample_weight = coverage.sample_weight * ratio.approximate();
        Self {
            total: ratio.of(sums.total),
            work: ratio.of(sums.total - sums.idle),
            coverage: Coverage { recorded_total, sample_weight, ..*coverage },
        }
    }
}

pub struct Merger {
    pub names: Names,
    pub stacks: CallTreeBuilder,
    pub unit: Unit,
    /// Counts are added up in parts of which this many make one, and divided once.
    pub runs_multiple: i64,
    /// Percentiles are of the calls of all runs, and outside a diff so are their count and sum.
    pub averages_calls: bool,
    /// A row's place is every one that a profile gives it, not just the first.
    pub joins_places: bool,
    /// The figure whose spread over runs is kept.
    pub ranking: Figure,
    pub unknown_keys: UnknownKeys,
    /// Those of the side that is being added.
    pub aliases: HashMap<String, String>,
}

impl Merger {
    /// `answers` are those of the side's members, in their order.
    pub fn side(&mut self, side: &Side, role: Role, mut answers: Vec<Aggregate>) -> SideSums {
        self.aliases =
            answers.iter_mut().flat_map(|it| std::mem::take(&mut it.sums.aliases)).collect();
        let (sums, parts, by_run) = Default::default();
        let (mut merged, mut answers) =
            (SideSums { sums, parts, by_run, scale: Ratio::ONE }, answers.into_iter());
        let (runs, multiple) = (side.runs(), Ratio(self.runs_multiple.into(), 1));
        for (part, count) in side.parts.iter().map(|part| part.runs.len()).enumerate() {
            let (mean, mut totals) = (Ratio(1, count as i128), Vec::new());
            for (run, mut answer) in answers.by_ref().take(count).enumerate() {
                answer
                    .sums
                    .rows
                    .iter_mut()
                    .for_each(|it| it.heaviest_part = (it[Figure::SelfWeight], part));
                let duration = answer.unit.ratio_to(&self.unit);
                let (weight, count) = (duration.times(mean), multiple.times(mean));
                let calls =
                    if self.averages_calls { (weight, count) } else { (duration, multiple) };
                totals.push(RunTotals::of(&answer, duration));
                let run = (runs > 1 && run < runs).then_some(run as u32);
                self.add(
                    &mut merged,
                    answer,
                    Factors { duration, weight, count, calls },
                    (role, run),
                );
            }
            merged.parts.push(totals);
        }
        self.mark_unknown_keys(&mut merged.sums, role);
        if self.runs_multiple > 1 {
            let Sums { rows, artifacts, .. } = &mut merged.sums;
            let round = |count: &mut i64| *count = Ratio(1, multiple.0).of(*count);
            for row in rows {
                Figure::ALL.iter().filter(|it| !it.is_weight()).for_each(|&it| round(&mut row[it]));
            }
            artifacts.values_mut().for_each(round);
        }
        merged
    }

    fn mark_unknown_keys(&mut self, sums: &mut Sums, role: Role) {
        for (name, key) in &self.unknown_keys {
            let unknown = (key.listed_on == Some(role.other())).then(|| self.names.intern(name));
            let pool = self.names.intern(&key.pool);
            sums.rows.resize_with(self.names.len(), Row::default);
            let pool = &mut sums.rows[pool.index()];
            (pool.is_listed, pool.is_aside) = (pool.is_listed || key.listed_on.is_some(), true);
            if let Some(name) = unknown {
                sums.rows[name.index()].unknown = Unknown::Everything;
            }
        }
    }

    /// The name of a row in the tree, and in the table.
    fn intern(&mut self, name: &str, role: Role) -> (NameId, NameId) {
        let name = self.aliases.get(name).map_or(name, String::as_str);
        let unknown = self.unknown_keys.get(name);
        let node = self.names.intern(unknown.map_or(name, |key| &key.pool));
        let is_listed = unknown.is_some_and(|key| key.listed_on == Some(role));
        (node, if is_listed { self.names.intern(name) } else { node })
    }

    fn add(
        &mut self,
        side: &mut SideSums,
        answer: Aggregate,
        factors: Factors,
        (role, run): (Role, Option<u32>),
    ) {
        let Aggregate { names, stacks, mut sums, .. } = answer;
        let names: Vec<(NameId, NameId)> =
            names.iter().map(|name| self.intern(name, role)).collect();
        let mut nodes = vec![NodeId::ROOT];
        for (node, parent, name) in stacks.tree.iter() {
            let traits = stacks.traits[node.index()];
            nodes.push(self.stacks.child(nodes[parent.index()], names[name.index()].0, traits));
        }
        for (&weight, node) in sums.self_weights.iter().zip(nodes) {
            side.sums.weigh(node, factors.weight.of(weight));
        }
        side.sums.rows.resize_with(self.names.len(), Row::default);
        for (row, (_, name)) in std::mem::take(&mut sums.rows).into_iter().zip(names) {
            if let Some(run) = run {
                side.by_run.resize_with(self.names.len(), Vec::new);
                add_to_run(
                    &mut side.by_run[name.index()],
                    run,
                    factors.duration.of(row[self.ranking]),
                );
            }
            factors.add_row(&mut side.sums.rows[name.index()], row, self.joins_places);
        }
        factors.add_totals(&mut side.sums, sums);
    }
}

/// `weights` are in order of run.
fn add_to_run(weights: &mut Vec<(u32, i64)>, run: u32, weight: i64) {
    match weights.binary_search_by_key(&run, |it| it.0) {
        Ok(at) => add(&mut weights[at].1, weight),
        Err(at) => weights.insert(at, (run, weight)),
    }
}

impl SideSums {
    /// Multiplies the weights. Counts, and the durations of single calls, stay.
    pub(super) fn scale_by(&mut self, scale: Ratio) {
        let (one, mut sums) = (Ratio::ONE, std::mem::take(&mut self.sums));
        let factors = Factors { duration: one, weight: scale, count: one, calls: (scale, one) };
        self.sums.self_weights = std::mem::take(&mut sums.self_weights);
        for row in std::mem::take(&mut sums.rows) {
            let mut scaled = Row::default();
            factors.add_row(&mut scaled, row, false);
            self.sums.rows.push(scaled);
        }
        factors.add_totals(&mut self.sums, sums);
        self.scale = scale;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_with_commas_is_no_list() {
        let (one, place) = (Ratio::ONE, "z, a/b.rs:1");
        let factors = Factors { duration: one, weight: one, count: one, calls: (one, one) };
        let (mut sum, mut row) = (Row::default(), Row::default());
        row.place = place.to_owned();
        factors.add_row(&mut sum, row, false);
        assert_eq!(sum.place, place);
    }
}

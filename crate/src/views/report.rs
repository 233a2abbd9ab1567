//! Merges the aggregates of several files into one side, or into the two of a diff.

use super::aggregate::{AggregateBuilder, CallTreeBuilder};
use super::noise::Spread;
use super::{Aggregate, CallTree, Figure, Grouping, Outline, Query, Row, Tally, sides};
use crate::error::{Result, fail};
use crate::profile::{Format, Id, NameId, Names, NodeId, Unit};
use serde::{Deserialize, Serialize};

/// What one file contributes.
#[derive(Clone, Serialize, Deserialize)]
pub struct Part {
    pub outline: Outline,
    pub aggregate: Aggregate,
}

/// Parts of a build are added; repeated runs are averaged.
#[derive(Default)]
pub struct Side {
    pub tally: Tally,
    pub files: Vec<Outline>,
    /// If every part was run several times: for each run, self weight by name.
    pub runs: Vec<Vec<i64>>,
    pub parts: usize,
}

/// Both sides share the names and the tree.
pub struct Report {
    pub query: Query,
    pub unit: Unit,
    pub names: Names,
    pub stacks: CallTree,
    pub base: Option<Side>,
    pub change: Side,
    /// What the base was multiplied by, if it was scaled.
    pub base_factor: Option<f64>,
}

/// A ratio of whole numbers, so that a weight that needs no scaling stays exact.
#[derive(Clone, Copy)]
struct Ratio(i128, i128);

impl Ratio {
    fn of(self, value: i64) -> i64 {
        if self.0 == self.1 || value == 0 {
            return value;
        }
        let rounded = (2 * i128::from(value))
            .saturating_mul(self.0)
            .saturating_add(self.1)
            .div_euclid(2 * self.1);
        rounded.clamp(i64::MIN.into(), i64::MAX.into()) as i64
    }

    fn over(self, runs: usize) -> Self {
        Self(self.0, self.1 * runs as i128)
    }
}

/// How one part's figures enter a side.
#[derive(Clone, Copy)]
struct Scale {
    duration: Ratio,
    weight: Ratio,
    count: Ratio,
}

fn add(sum: &mut i64, value: i64) {
    *sum = sum.saturating_add(value);
}

impl Scale {
    fn add_row(self, sum: &mut Row, row: Row) {
        if !sum.is_listed {
            (sum.kind, sum.is_aside) = (row.kind, row.is_aside);
        }
        sum.is_listed |= row.is_listed;
        for figure in Figure::ALL {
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
struct Merger {
    names: Names,
    stacks: CallTreeBuilder,
}

impl Merger {
    fn side(&mut self, parts: Vec<Part>, unit: &Unit, as_runs: bool) -> Side {
        let groups =
            sides::parts(&parts.iter().map(|part| &part.outline).collect::<Vec<_>>(), as_runs);
        let runs = groups.iter().map(Vec::len).min().filter(|&runs| runs > 1).unwrap_or(0);
        let mut side =
            Side { runs: vec![Vec::new(); runs], parts: groups.len(), ..Side::default() };
        let mut places = vec![(0, 1); parts.len()];
        for group in &groups {
            for (run, &position) in group.iter().enumerate() {
                places[position] = (run, group.len());
            }
        }
        for (Part { outline, aggregate }, (run, repeats)) in parts.into_iter().zip(places) {
            let (numerator, denominator) = aggregate.unit.ratio_to(unit);
            let duration = Ratio(numerator, denominator);
            let names: Vec<NameId> =
                aggregate.names.iter().map(|name| self.names.intern(name)).collect();
            let mut nodes = vec![NodeId::ROOT];
            for (node, parent, name) in aggregate.stacks.tree.iter() {
                nodes.push(self.stacks.child(
                    nodes[parent.index()],
                    names[name.index()],
                    aggregate.stacks.kinds[node.index()],
                ));
            }
            if let Some(run) = side.runs.get_mut(run) {
                run.resize(self.names.len(), 0);
                for (row, name) in aggregate.tally.rows.iter().zip(&names) {
                    add(&mut run[name.index()], duration.of(row[Figure::Own]));
                }
            }
            let scale = Scale {
                duration,
                weight: duration.over(repeats),
                count: Ratio(1, 1).over(repeats),
            };
            scale.add_tally(&mut side.tally, aggregate.tally, &names, &nodes);
            side.files.push(outline);
        }
        side
    }
}

impl Report {
    /// `base` is empty unless this is a diff.
    pub fn new(query: Query, mut base: Vec<Part>, mut change: Vec<Part>) -> Result<Self> {
        let unit = shared_unit(change.iter().chain(&base))?;
        if query.grouping == Grouping::Crate {
            let outlines =
                [&base, &change].map(|parts| parts.iter().map(|part| &part.outline).collect());
            let titles = sides::titles(&outlines).concat();
            for (part, title) in base.iter_mut().chain(&mut change).zip(titles) {
                part.aggregate = as_one_row(part, &title);
            }
        }
        let mut report = match change.pop_if(|_| base.is_empty()) {
            Some(Part { outline, aggregate: Aggregate { names, stacks, tally, .. } })
                if change.is_empty() =>
            {
                let change = Side { tally, files: vec![outline], runs: Vec::new(), parts: 1 };
                Self { query, unit, names, stacks, base: None, change, base_factor: None }
            }
            last => {
                change.extend(last);
                let mut merger = Merger::default();
                let change = merger.side(change, &unit, query.as_runs);
                let base = (!base.is_empty()).then(|| merger.side(base, &unit, query.as_runs));
                Self {
                    query,
                    unit,
                    names: merger.names,
                    stacks: merger.stacks.finish(),
                    base,
                    change,
                    base_factor: None,
                }
            }
        };
        report.settle()?;
        Ok(report)
    }

    fn settle(&mut self) -> Result<()> {
        let has_summary =
            self.sides().flat_map(|side| &side.files).any(|file| file.format == Format::Summary);
        if self.query.normalize
            && let Some(base) = self.base.as_mut().filter(|base| base.tally.total > 0)
        {
            let weight = Ratio(self.change.tally.total.into(), base.tally.total.into());
            self.base_factor = Some(weight.0 as f64 / weight.1 as f64);
            let tally = std::mem::take(&mut base.tally);
            let names: Vec<NameId> = (0..tally.rows.len()).map(NameId::at).collect();
            let nodes: Vec<NodeId> = (0..tally.own.len()).map(NodeId::at).collect();
            Scale { duration: Ratio(1, 1), weight, count: Ratio(1, 1) }.add_tally(
                &mut base.tally,
                tally,
                &names,
                &nodes,
            );
            base.runs.iter_mut().flatten().for_each(|own| *own = weight.of(*own));
        }
        for side in self.base.iter_mut().chain([&mut self.change]) {
            side.tally.rows.resize_with(self.names.len(), Row::default);
            side.tally.own.resize(self.stacks.tree.size(), 0);
            side.runs.iter_mut().for_each(|run| run.resize(self.names.len(), 0));
            for row in &mut side.tally.rows {
                row.take_percentiles();
                row.causes.sort_by_key(|cause| std::cmp::Reverse(cause.1));
                // A summary file has only measureme's way of counting, so all have to use it.
                if has_summary {
                    row[Figure::Total] = row[Figure::NestedTotal];
                }
            }
        }
        if !self.sides().any(|side| side.tally.has_threads) {
            let known: Vec<&str> =
                self.change.files[0].threads.iter().take(12).map(|it| it.title.as_str()).collect();
            match known.is_empty() {
                true => fail!("This profile does not tell threads or processes apart."),
                false => fail!(
                    "No thread is of that id, name or process. The threads are: {}.",
                    known.join(", ")
                ),
            }
        }
        Ok(())
    }

    pub fn sides(&self) -> impl Iterator<Item = &Side> {
        self.base.iter().chain([&self.change])
    }

    pub fn format(&self) -> Format {
        self.change.files[0].format
    }

    /// The rows that either side lists.
    pub fn listed(&self) -> impl Iterator<Item = NameId> {
        let names = (0..self.names.len()).map(NameId::at);
        names.filter(|name| self.sides().any(|side| side.row(*name).is_listed))
    }

    /// The change's row, or the base's if it is gone.
    pub fn row(&self, name: NameId) -> &Row {
        let base = self.base.as_ref().filter(|_| !self.change.row(name).is_listed);
        base.unwrap_or(&self.change).row(name)
    }

    /// The row of the side on which it weighs more: what went away is explained by what it was.
    pub fn explaining_row(&self, name: NameId) -> &Row {
        let base = self.base.as_ref().filter(|_| self.difference(name, Figure::Own) < 0);
        base.map_or_else(|| self.row(name), |base| base.row(name))
    }

    /// Change minus base, or the figure itself if this is no diff.
    pub fn difference(&self, name: NameId, figure: Figure) -> i64 {
        self.change.row(name)[figure]
            .saturating_sub(self.base.as_ref().map_or(0, |base| base.row(name)[figure]))
    }

    /// The listed rows, by the size of a figure or of its change. Rows that are aside come last.
    pub fn ranked(&self, figure: Figure) -> Vec<NameId> {
        let mut names: Vec<_> = self
            .listed()
            .map(|name| {
                (self.row(name).is_aside, !self.difference(name, figure).unsigned_abs(), name)
            })
            .collect();
        names.sort_unstable_by(|a, b| {
            (a.0, a.1).cmp(&(b.0, b.1)).then_with(|| self.names[a.2].cmp(&self.names[b.2]))
        });
        names.into_iter().map(|name| name.2).collect()
    }

    /// Whether a row's change is above the noise, if both sides have the runs to tell.
    pub fn is_above_noise(&self, name: NameId) -> Option<bool> {
        let base = self.base.as_ref()?;
        Some(base.spread(name)?.differs_from(&self.change.spread(name)?, base.tally.total))
    }
}

impl Side {
    pub fn row(&self, name: NameId) -> &Row {
        &self.tally.rows[name.index()]
    }

    pub(super) fn spread(&self, name: NameId) -> Option<Spread> {
        (!self.runs.is_empty())
            .then(|| Spread::of(self.runs.iter().map(|run| run[name.index()]).collect()))
    }
}

fn shared_unit<'a>(mut parts: impl Iterator<Item = &'a Part>) -> Result<Unit> {
    let Some(first) = parts.next() else { fail!("There is no profile to show.") };
    parts.try_fold(first.aggregate.unit.clone(), |unit, part| {
        match unit.shared_with(&part.aggregate.unit) {
            Some(shared) => Ok(shared),
            None => fail!(
                "{} is in {} and {} is in {}. Different units cannot be added or compared: choose \
             one event for both, or record both in the same way.",
                first.outline.name,
                first.aggregate.unit.name,
                part.outline.name,
                part.aggregate.unit.name
            ),
        }
    })
}

/// A file as one row of a build, with its own rows as its causes.
fn as_one_row(part: &Part, title: &str) -> Aggregate {
    let Aggregate { unit, names, tally, .. } = &part.aggregate;
    let (effects, artifacts) = (tally.effects.clone(), tally.artifacts.clone());
    let mut builder = AggregateBuilder::new(Tally {
        rows: Vec::new(),
        own: Vec::new(),
        effects,
        artifacts,
        ..*tally
    });
    let mut causes = Vec::new();
    for (name, row) in names.iter().zip(&tally.rows).filter(|(_, row)| row.is_listed) {
        builder.stack([title, name], row[Figure::Own]);
        causes.extend((!row.is_aside).then(|| (name.to_owned(), row[Figure::Own])));
    }
    causes.sort_by_key(|cause| std::cmp::Reverse(cause.1));
    causes.truncate(20);
    let row = builder.row(title);
    (row[Figure::Own], row.causes) = (tally.total, causes);
    if part.outline.has_calls {
        row[Figure::Wall] = (part.outline.wall.unwrap_or(0.0) * unit.per_timeline_unit()) as i64;
    }
    builder.finish(unit.clone())
}

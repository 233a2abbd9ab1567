//! What the files of one side, or of the two sides of a diff, answer together.

use super::aggregate::AggregateBuilder;
use super::merge::{Merger, Ratio, Scale};
use super::noise::Spread;
use super::{Aggregate, CallTree, Figure, Grouping, Outline, Query, Row, Tally, sides};
use crate::error::{Result, fail};
use crate::profile::{Format, Id, NameId, Names, Unit};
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
        let has_summary = self.has_summary();
        if self.query.normalize
            && let Some(base) = self.base.as_mut().filter(|base| base.tally.total > 0)
        {
            let weight = Ratio(self.change.tally.total.into(), base.tally.total.into());
            self.base_factor = Some(weight.0 as f64 / weight.1 as f64);
            let tally = std::mem::take(&mut base.tally);
            Scale { duration: Ratio::ONE, weight, count: Ratio::ONE }
                .add_aligned(&mut base.tally, tally);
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

    pub(super) fn has_summary(&self) -> bool {
        self.sides().flat_map(|side| &side.files).any(|file| file.format == Format::Summary)
    }

    pub(super) fn has_function_names(&self) -> bool {
        self.query.grouping == Grouping::Name && self.query.filter.has_function_names(self.format())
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
    if part.outline.format == Format::SelfProfile {
        row[Figure::Work] = tally.total - tally.idle;
    }
    if part.outline.has_calls {
        row[Figure::Wall] = (part.outline.wall.unwrap_or(0.0) * unit.per_timeline_unit()) as i64;
    }
    builder.finish(unit.clone())
}

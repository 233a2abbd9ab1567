//! What the files of one side, or of the two sides of a diff, answer together.

use super::merge::{Merger, Ratio, Scale};
use super::side_sums::SideSums;
use super::whole_part::{as_keyless_row, as_part_row};
use crate::compilers::{Compiler, compiler_of};
use crate::error::{Result, fail};
use crate::inputs::{Grouping, Member, Query, Role, Side, Sides, Traits};
use crate::profile::{Id, NameId, Names, Unit};
use crate::query::{Aggregate, CallTree, Figure, Row};

/// The answers of the base's members and of the change's, in their order.
pub type Answers = [Vec<Aggregate>; 2];

/// Both sides share the names and the tree.
pub struct Report {
    pub query: Query,
    /// The files behind each side.
    pub inputs: Sides,
    pub unit: Unit,
    pub names: Names,
    pub stacks: CallTree,
    pub base: Option<SideSums>,
    pub change: SideSums,
    /// What the base was multiplied by, if it was scaled.
    pub base_factor: Option<f64>,
}

impl Report {
    pub fn new(query: Query, inputs: Sides, mut answers: Answers) -> Result<Self> {
        let members = inputs.iter().flat_map(Side::members);
        let unit = shared_unit(members.zip(answers.iter().flatten()))?;
        let needs_keys = query.grouping.needs_keys(inputs.traits.compiler());
        let parts = inputs.iter().flat_map(|side| &side.parts);
        let members = parts.flat_map(|part| part.runs.iter().map(move |member| (part, member)));
        for ((part, member), answer) in members.zip(answers.iter_mut().flatten()) {
            if query.grouping == Grouping::Crate {
                *answer = as_part_row(answer, &part.title, member, inputs.traits);
            } else if needs_keys && part.lacks_keys {
                *answer = as_keyless_row(answer, &query);
            }
        }
        let [base, mut change] = answers;
        let is_alone = base.is_empty() && change.len() == 1;
        let (names, stacks, base, change) = match change.pop_if(|_| is_alone) {
            Some(Aggregate { names, stacks, sums, .. }) => {
                (names, stacks, None, SideSums { sums, runs: Vec::new() })
            }
            None => {
                let mut merger = Merger::default();
                let change = merger.side(&inputs.change, change, &unit);
                let base = inputs.base.as_ref().map(|side| merger.side(side, base, &unit));
                (merger.names, merger.stacks.finish(), base, change)
            }
        };
        let mut report =
            Self { query, inputs, unit, names, stacks, base, change, base_factor: None };
        report.scale_base();
        report.complete_rows();
        Ok(report)
    }

    fn scale_base(&mut self) {
        let base = self.base.as_mut().filter(|base| self.query.normalize && base.sums.total > 0);
        let Some(base) = base else { return };
        let weight = Ratio(self.change.sums.total.into(), base.sums.total.into());
        self.base_factor = Some(weight.0 as f64 / weight.1 as f64);
        let sums = std::mem::take(&mut base.sums);
        Scale { duration: Ratio::ONE, weight, count: Ratio::ONE }.add_aligned(&mut base.sums, sums);
        base.runs
            .iter_mut()
            .flatten()
            .for_each(|self_weight| *self_weight = weight.of(*self_weight));
    }

    /// Gives both sides every row and node, and takes the figures that need all of a side.
    fn complete_rows(&mut self) {
        for side in self.base.iter_mut().chain([&mut self.change]) {
            side.sums.rows.resize_with(self.names.len(), Row::default);
            side.sums.self_weights.resize(self.stacks.tree.size(), 0);
            side.runs.iter_mut().for_each(|run| run.resize(self.names.len(), 0));
            for row in &mut side.sums.rows {
                row.take_percentiles();
                row.causes.sort_by_cached_key(|cause| std::cmp::Reverse(cause.1));
                // Without stacks there is only measureme's way of counting, so all have to use it.
                if !self.inputs.traits.has_stacks {
                    row[Figure::Total] = row[Figure::NestedTotal];
                }
            }
        }
    }

    pub fn traits(&self) -> Traits {
        self.inputs.traits
    }

    pub fn compiler(&self) -> &'static dyn Compiler {
        compiler_of(self.inputs.traits.producer)
    }

    /// Whether a row is on one side only, and on which.
    pub fn only_side(&self, name: NameId) -> Option<Role> {
        // A key that is not listed may be in the pool.
        let lacks = |side: &SideSums| !side.row(name).is_listed && side.sums.pooled_below.is_none();
        if lacks(self.base.as_ref()?) {
            Some(Role::Change)
        } else {
            lacks(&self.change).then_some(Role::Base)
        }
    }

    pub fn sides(&self) -> impl Iterator<Item = &SideSums> {
        self.base.iter().chain([&self.change])
    }

    pub fn has_function_names(&self) -> bool {
        self.query.grouping == Grouping::Name
            && self.query.filter.has_function_names(self.traits().compiler())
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
        let base = self.base.as_ref().filter(|_| self.difference(name, Figure::SelfWeight) < 0);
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
        Some(base.spread(name)?.differs_from(&self.change.spread(name)?, base.sums.total))
    }
}

fn shared_unit<'a>(mut answers: impl Iterator<Item = (&'a Member, &'a Aggregate)>) -> Result<Unit> {
    let Some((first, first_answer)) = answers.next() else {
        fail!(Unavailable, "There is no profile to show.")
    };
    answers.try_fold(first_answer.unit.clone(), |unit, (member, answer)| {
        match unit.shared_with(&answer.unit) {
            Some(shared) => Ok(shared),
            None => fail!(
                Unavailable,
                "{} is in {} and {} is in {}. Different units cannot be added or compared: record \
             both in the same way.",
                first.name,
                first_answer.unit.name,
                member.name,
                answer.unit.name
            ),
        }
    })
}

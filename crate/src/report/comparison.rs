//! What the files of one side, or of the two sides of a diff, answer together.

use super::merge::Merger;
use super::noise::Sampling;
use super::part_rows::part_rows;
use super::shared_unit::{runs_multiple, shared_unit};
use super::side_sums::{RunTotals, SideSums};
use super::unknown_keys::unknown_keys;
use super::whole_part::{as_keyless_row, as_part_row};
use crate::compilers::{Compiler, compiler_of};
use crate::error::Result;
use crate::inputs::{Grouping, Query, Role, Sides, Traits};
use crate::profile::{Id, NameId, Names, Ratio, Unit, short_hash};
use crate::query::{Aggregate, CallTree, CallTreeBuilder, Figure, Row, Unknown};
use foldhash::HashMap;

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
    /// If this is a diff of samples.
    pub sampling: Option<Sampling>,
}

impl Report {
    pub fn new(query: Query, inputs: Sides, mut answers: Answers) -> Result<Self> {
        let needs_keys = query.grouping.needs_keys(inputs.traits.compiler());
        let sides = inputs.iter().filter(|_| query.grouping.is_of_parts());
        let rows: Vec<_> = sides.flat_map(|side| part_rows(side, query.grouping)).collect();
        let parts = inputs.iter().flat_map(|side| &side.parts).enumerate();
        let members = parts.flat_map(|part| (0..part.1.runs.len()).map(move |run| (part, run)));
        for (((position, part), run), answer) in members.zip(answers.iter_mut().flatten()) {
            if let Some(row) = rows.get(position) {
                *answer = as_part_row(answer, row, inputs.traits);
            } else if needs_keys && part.lacks_keys {
                *answer = as_keyless_row(answer, &query, inputs.traits);
            }
            for chain in answer.sums.rows.iter_mut().flat_map(|row| &mut row.chains) {
                chain.files = u32::from(run == 0);
                if chain.file.is_empty() {
                    chain.file.clone_from(&part.title);
                }
            }
        }
        let is_scaled = query.normalize && inputs.base.is_some();
        let unit = shared_unit(&inputs, &answers, is_scaled)?;
        let unknown_keys = unknown_keys(&answers, !query.key_search.is_empty());
        let [base, mut change] = answers;
        let is_alone = base.is_empty() && change.len() == 1;
        let (names, stacks, mut base, change) = match change.pop_if(|_| is_alone) {
            Some(answer) => {
                let parts = vec![vec![RunTotals::of(&answer, Ratio::ONE)]];
                let change =
                    SideSums { sums: answer.sums, parts, scale: Ratio::ONE, by_run: Vec::new() };
                (answer.names, answer.stacks, None, change)
            }
            None => {
                let mut merger = Merger {
                    names: Names::default(),
                    stacks: CallTreeBuilder::default(),
                    unit: unit.clone(),
                    runs_multiple: runs_multiple(&inputs),
                    averages_calls: inputs.base.is_some(),
                    joins_places: matches!(query.grouping, Grouping::Name | Grouping::Line),
                    ranking: Figure::ranking(query.grouping),
                    unknown_keys,
                    aliases: HashMap::default(),
                };
                let change = merger.side(&inputs.change, Role::Change, change);
                let base = inputs.base.as_ref().map(|side| merger.side(side, Role::Base, base));
                (merger.names, merger.stacks.finish(), base, change)
            }
        };
        let base_factor =
            base.as_mut().filter(|base| is_scaled && base.sums.total > 0).map(|base| {
                base.scale_by(Ratio(change.sums.total.into(), base.sums.total.into()));
                base.scale.approximate()
            });
        let sampling = base
            .as_ref()
            .and_then(|base| Sampling::new(base.sample_weight(), change.sample_weight()));
        let mut report =
            Self { query, inputs, unit, names, stacks, base, change, base_factor, sampling };
        report.complete_rows();
        Ok(report)
    }

    /// Gives both sides every row and node, and takes the figures that need all of a side.
    fn complete_rows(&mut self) {
        for side in self.base.iter_mut().chain([&mut self.change]) {
            side.sums.rows.resize_with(self.names.len(), Row::default);
            side.sums.self_weights.resize(self.stacks.tree.size(), 0);
            if side.runs() > 1 {
                side.by_run.resize_with(self.names.len(), Vec::new);
            }
            let saved: HashMap<_, _> = side.sums.saved_percentiles.drain(..).collect();
            for row in &mut side.sums.rows {
                row.take_percentiles();
                if row.unknown == Unknown::Percentiles
                    && let Some(ranks) = saved.get(&short_hash(row.calls_id))
                {
                    row.unknown = Unknown::Nothing;
                    Figure::RANKS
                        .into_iter()
                        .zip(ranks)
                        .for_each(|(figure, &rank)| row[figure] = rank);
                }
                row.sort_causes();
                // Without stacks there is only measureme's way of counting, so all have to use it.
                if !self.inputs.traits.has_stacks {
                    row[Figure::Total] = row[Figure::NestedTotal];
                }
            }
        }
    }

    /// The figure that rows are ranked by.
    pub fn ranking(&self) -> Figure {
        Figure::ranking(self.query.grouping)
    }

    pub fn traits(&self) -> Traits {
        self.inputs.traits
    }

    pub fn compiler(&self) -> &'static dyn Compiler {
        compiler_of(self.inputs.traits.producer)
    }

    /// Whether a saved report cannot tell a figure of a row, on either side.
    pub fn is_unknown(&self, name: NameId, figure: Figure) -> bool {
        self.sides().any(|side| side.row(name).is_unknown(figure))
    }

    /// Whether a row is on one side only, and on which.
    pub fn only_side(&self, name: NameId) -> Option<Role> {
        let lacks = |side: &SideSums| {
            !side.row(name).is_listed && side.row(name).unknown != Unknown::Everything
        };
        if lacks(self.base.as_ref()?) {
            Some(Role::Change)
        } else {
            lacks(&self.change).then_some(Role::Base)
        }
    }

    pub fn sides(&self) -> impl Iterator<Item = &SideSums> {
        self.base.iter().chain([&self.change])
    }

    /// Says so if the figures are not exact.
    pub fn estimate(&self) -> Option<String> {
        let sides = self.inputs.iter().zip(self.sides());
        let least =
            sides.filter(|it| it.1.sums.is_estimated).find_map(|it| it.0.least_span.as_ref())?;
        Some(format!(
            "These figures are estimates. In this range the saved report has only the spans of {least} \
             or more, and the time of shorter ones counts as their callers’."
        ))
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
        let base = self.base.as_ref().filter(|_| self.difference(name, self.ranking()) < 0);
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

    /// Whether both sides have repeated runs, which tell a change from noise.
    pub fn has_runs_on_both_sides(&self) -> bool {
        self.base.is_some() && self.sides().all(|side| side.runs() > 1)
    }

    /// Whether the change in a row's ranking figure is above the noise, by all the evidence that there is.
    pub fn is_above_noise(&self, name: NameId) -> Option<bool> {
        let base = self.base.as_ref().filter(|_| !self.is_unknown(name, Figure::SelfWeight))?;
        let spreads = base.spread(name).zip(self.change.spread(name));
        let by_runs = spreads.map(|(before, after)| before.differs_from(&after, base.sums.total));
        let weights = [base, &self.change].map(|side| side.row(name)[Figure::SelfWeight]);
        let by_samples = self.sampling.map(|sampling| sampling.tells_apart(weights));
        by_runs.into_iter().chain(by_samples).reduce(|a, b| a && b)
    }

    /// Whether there are too few samples to tell these weights of the base and the change apart.
    pub fn is_sampling_noise(&self, weights: [i64; 2]) -> bool {
        self.sampling.is_some_and(|sampling| !sampling.tells_apart(weights))
    }
}

//! What each unit of a build took, without the profiler's own time, and what less of it would save.

use super::schedule::{Schedule, Task};
use crate::compilers::{Milestones, Phase};
use crate::inputs::{Member, Part};
use crate::profile::Unit;
use crate::report::comparison::Report;
use crate::report::graph::BuildGraph;
use crate::report::side_sums::RunTotals;
use crate::sort::SharedSort;

/// Means over the runs, in nanoseconds.
#[derive(Clone, Copy, Default)]
pub struct UnitCost {
    task: Task,
    /// From the manifest, or else the work in its profile.
    pub cpu: f64,
    pub linker: f64,
    /// The share of its work that is generating and linking machine code.
    pub backend_share: f64,
}

#[derive(Clone, Copy, Default)]
pub struct Saving {
    pub cpu: f64,
    pub wall: f64,
}

pub struct BuildCosts<'a> {
    pub graph: BuildGraph<'a>,
    pub units: Vec<UnitCost>,
    schedule: Schedule,
    /// The most units that ran at once.
    pub jobs: usize,
    pub total: Saving,
    /// What the replay gives for the build as it was.
    replayed: f64,
}

/// One run of one unit.
struct Run {
    /// From the build's start.
    interval: (f64, f64),
    task: Task,
    cpu: f64,
    linker: f64,
}

impl Run {
    fn new(member: &Member, totals: &RunTotals, first_us: u64, unit: &Unit) -> Self {
        let Milestones { metadata, profiler, linker, .. } = totals.coverage.milestones;
        let since = |us: u64| us.saturating_sub(first_us) as f64 * 1e3;
        let first_event = since(member.started_us.unwrap_or(0));
        let (from, to) = totals.coverage.extent.unwrap_or_default();
        let step = member.step.as_ref();
        let measured = step.and_then(|it| Some((since(it.started_us), since(it.ended_us?))));
        let (start, end) = measured.unwrap_or((first_event + from, first_event + to));
        let duration = (end - start - profiler).max(0.0);
        let metadata =
            metadata.map_or(duration, |it| (first_event + it - start).clamp(0.0, duration));
        let cpu = step.and_then(|it| it.cpu_us).map(|us| us as f64 * 1e3 - profiler);
        let cpu = cpu.unwrap_or(totals.work as f64 / unit.per_timeline_unit()).max(0.0);
        let end = end + step.map_or(0.0, |it| it.collecting_us as f64 * 1e3);
        Self { interval: (start, end), task: Task { duration, metadata }, cpu, linker }
    }
}

fn mean(runs: &[Run], figure: fn(&Run) -> f64) -> f64 {
    runs.iter().map(figure).sum::<f64>() / runs.len() as f64
}

fn backend_share(report: &Report, part: &Part) -> f64 {
    let causes = report.names.find(&part.title).map_or(&[][..], |it| &report.change.row(it).causes);
    let (mut backend, mut all) = (0.0, 0.0);
    for (cause, weight) in causes {
        let phase = Phase::with_title_or_cause(cause);
        let is_backend = matches!(phase, Some(Phase::IrGeneration | Phase::Llvm | Phase::Link));
        backend += if is_backend { *weight as f64 } else { 0.0 };
        all += *weight as f64;
    }
    backend / f64::max(all, 1.0)
}

/// By unit.
fn runs(report: &Report) -> Vec<Vec<Run>> {
    let side = &report.inputs.change;
    let start = |it: &Member| it.step.as_ref().map(|it| it.started_us).or(it.started_us);
    let first_us = side.members().filter_map(start).min().unwrap_or(0);
    let of_part = |(part, totals): (&Part, &Vec<RunTotals>)| {
        let runs = part.runs.iter().zip(totals);
        runs.map(|(member, totals)| Run::new(member, totals, first_us, &report.unit)).collect()
    };
    side.parts.iter().zip(&report.change.parts).map(of_part).collect()
}

fn length(intervals: &[(f64, f64)]) -> f64 {
    let (start, end) =
        intervals.iter().fold((f64::MAX, 0.0), |all, it| (it.0.min(all.0), it.1.max(all.1)));
    (end - start).max(0.0)
}

impl UnitCost {
    pub fn duration(&self) -> f64 {
        self.task.duration
    }
}

fn most_at_once(intervals: &[(f64, f64)]) -> usize {
    let running = |at: f64| intervals.iter().filter(|it| it.0 <= at && at < it.1).count();
    intervals.iter().map(|it| running(it.0)).max().unwrap_or(0).max(1)
}

impl<'a> BuildCosts<'a> {
    /// Of the change, in a report by crate that has no filter.
    pub fn new(report: &'a Report) -> Self {
        let (side, runs) = (&report.inputs.change, runs(report));
        let cost = |(part, runs): (&Part, &Vec<Run>)| UnitCost {
            task: Task {
                duration: mean(runs, |it| it.task.duration),
                metadata: mean(runs, |it| it.task.metadata),
            },
            cpu: mean(runs, |it| it.cpu),
            linker: mean(runs, |it| it.linker),
            backend_share: backend_share(report, part),
        };
        let (graph, units) =
            (BuildGraph::new(side), Vec::from_iter(side.parts.iter().zip(&runs).map(cost)));
        let with_profiler = |(unit, runs): (&UnitCost, &Vec<Run>)| Task {
            duration: mean(runs, |it| length(&[it.interval])),
            ..unit.task
        };
        let recorded = Vec::from_iter(units.iter().zip(&runs).map(with_profiler));

        // Only a run that has every unit tells how long the build takes.
        let intervals = |run: usize| Vec::from_iter(runs.iter().map(|it| it[run].interval));
        let by_run = Vec::from_iter((0..side.runs()).map(intervals));
        let observed = by_run.iter().map(|it| length(it)).sum::<f64>() / by_run.len() as f64;
        let (jobs, mut order) = (most_at_once(&by_run[0]), Vec::from_iter(graph.all()));
        order.order_by(|&unit| by_run[0][unit].0 as u64);
        let schedule = Schedule { waits: graph.waits(), order };
        let replayed = schedule.wall(&Vec::from_iter(units.iter().map(|it| it.task)), jobs);
        let profiler = (schedule.wall(&recorded, jobs) - replayed).max(0.0);
        let total = Saving {
            cpu: units.iter().map(|it| it.cpu).sum(),
            wall: (observed - profiler).max(0.0),
        };
        Self { graph, units, schedule, jobs, total, replayed }
    }

    /// Each unit on it, with what it adds.
    pub fn critical_path(&self) -> Vec<(usize, f64)> {
        self.schedule.critical_path(&Vec::from_iter(self.units.iter().map(|it| it.task)))
    }

    /// `share` is how much of a unit's work would go.
    pub fn saving(&self, share: &dyn Fn(usize) -> f64) -> Saving {
        let shares: Vec<f64> = self.graph.all().map(|unit| share(unit).clamp(0.0, 1.0)).collect();
        if shares.iter().all(|&share| share == 0.0) {
            return Saving::default();
        }
        let left = self.units.iter().zip(&shares).map(|(unit, share)| unit.task.times(1.0 - share));
        Saving {
            cpu: self.units.iter().zip(&shares).map(|(unit, share)| unit.cpu * share).sum(),
            wall: (self.replayed - self.schedule.wall(&Vec::from_iter(left), self.jobs)).max(0.0),
        }
    }

    pub fn saving_without(&self, units: &[usize]) -> Saving {
        self.saving(&|unit| f64::from(u8::from(units.contains(&unit))))
    }
}

//! What each unit of a build took, without the profiler's own time, and what less of it would save.

use super::schedule::{Schedule, Task};
use crate::compilers::{Milestones, Phase};
use crate::inputs::Member;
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

/// From the build's start.
fn interval(member: &Member, run: &RunTotals, first_us: u64) -> (f64, f64) {
    let since = |us: u64| us.saturating_sub(first_us) as f64 * 1e3;
    let (start, (from, to)) =
        (since(member.started_us.unwrap_or(0)), run.coverage.extent.unwrap_or_default());
    let step =
        member.step.as_ref().and_then(|step| Some((since(step.started_us), since(step.ended_us?))));
    step.unwrap_or((start + from, start + to))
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
        let (side, per_ns) = (&report.inputs.change, report.unit.per_timeline_unit());
        let graph = BuildGraph::new(side);
        let first_us = side
            .members()
            .filter_map(|it| it.step.as_ref().map(|it| it.started_us).or(it.started_us))
            .min();
        let (mut units, mut recorded) = (Vec::new(), Vec::new());
        let mut by_run = vec![Vec::new(); side.most_runs()];
        for (part, runs) in side.parts.iter().zip(&report.change.parts) {
            let (mut cost, mut with_profiler, count) =
                (UnitCost::default(), Task::default(), runs.len() as f64);
            for ((member, run), intervals) in part.runs.iter().zip(runs).zip(&mut by_run) {
                let Milestones { metadata, profiler, linker, .. } = run.coverage.milestones;
                let (start, end) = interval(member, run, first_us.unwrap_or(0));
                let first_event =
                    member.started_us.unwrap_or(0).saturating_sub(first_us.unwrap_or(0)) as f64
                        * 1e3;
                let duration = (end - start - profiler).max(0.0);
                let metadata =
                    metadata.map_or(duration, |it| (first_event + it - start).clamp(0.0, duration));
                let cpu = member
                    .step
                    .as_ref()
                    .and_then(|it| it.cpu_us)
                    .map(|us| us as f64 * 1e3 - profiler);
                cost.cpu += cpu.unwrap_or(run.work as f64 / per_ns).max(0.0) / count;
                cost.linker += linker / count;
                cost.task.duration += duration / count;
                cost.task.metadata += metadata / count;
                with_profiler.duration += (end - start).max(0.0) / count;
                intervals.push((start, end));
            }
            let causes =
                report.names.find(&part.title).map_or(&[][..], |it| &report.change.row(it).causes);
            let is_backend = |cause: &&(String, i64)| {
                matches!(
                    Phase::with_title_or_cause(&cause.0),
                    Some(Phase::IrGeneration | Phase::Llvm | Phase::Link)
                )
            };
            let sum = |causes: &mut dyn Iterator<Item = &(String, i64)>| {
                causes.map(|it| it.1 as f64).sum::<f64>()
            };
            cost.backend_share =
                sum(&mut causes.iter().filter(is_backend)) / sum(&mut causes.iter()).max(1.0);
            recorded.push(Task { metadata: cost.task.metadata, ..with_profiler });
            units.push(cost);
        }

        // Only a run that has every unit tells how long the build takes.
        by_run.retain(|intervals| intervals.len() == units.len());
        let length = |intervals: &Vec<(f64, f64)>| {
            let (start, end) = intervals
                .iter()
                .fold((f64::MAX, 0.0), |all, it| (it.0.min(all.0), it.1.max(all.1)));
            (end - start).max(0.0)
        };
        let observed = by_run.iter().map(length).sum::<f64>() / by_run.len() as f64;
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

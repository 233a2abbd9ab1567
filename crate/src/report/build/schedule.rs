//! Replays a build as cargo runs it: a unit starts once a job is free and all that it needs is there.
//!
//! ```text
//! [ syn ──── ▾ ─── ]              a library needs only the metadata (▾) of another
//!             [ quote ▾ ─ ]
//!                          [ app ───── ]      a program needs the end of both
//! ```

/// Times are in nanoseconds.
#[derive(Clone, Copy, Default)]
pub struct Task {
    pub duration: f64,
    /// From its start.
    pub metadata: f64,
}

pub struct Schedule {
    /// By task: those that it waits for, and whether their metadata is enough.
    pub waits: Vec<Vec<(usize, bool)>>,
    /// Of the tasks that are ready, the first here starts first.
    pub order: Vec<usize>,
}

impl Schedule {
    /// By task: its start, unless it waits for itself.
    fn starts(&self, tasks: &[Task], jobs: usize) -> Vec<Option<f64>> {
        let mut dependents = vec![Vec::new(); tasks.len()];
        for (task, waits) in self.waits.iter().enumerate() {
            waits.iter().for_each(|&(needed, is_early)| dependents[needed].push((task, is_early)));
        }
        // By task: how many of its needs have yet to start, and when the others are met.
        let mut ready: Vec<(usize, f64)> = self.waits.iter().map(|it| (it.len(), 0.0)).collect();
        let (mut starts, mut free) =
            (vec![None; tasks.len()], vec![0.0; jobs.clamp(1, tasks.len().max(1))]);
        loop {
            let job =
                (0..free.len()).min_by(|&a, &b| f64::total_cmp(&free[a], &free[b])).unwrap_or(0);
            let open = self.order.iter().filter(|&&it| starts[it].is_none() && ready[it].0 == 0);
            let next =
                open.map(|&it| (it, ready[it].1.max(free[job]))).min_by(|a, b| a.1.total_cmp(&b.1));
            let Some((task, start)) = next else { return starts };
            (starts[task], free[job]) = (Some(start), start + tasks[task].duration);
            for &(dependent, is_early) in &dependents[task] {
                let (left, at) = ready[dependent];
                ready[dependent] = (left - 1, at.max(start + tasks[task].until(is_early)));
            }
        }
    }

    pub fn wall(&self, tasks: &[Task], jobs: usize) -> f64 {
        let ends = self.starts(tasks, jobs).into_iter().zip(tasks);
        ends.filter_map(|(start, task)| Some(start? + task.duration)).fold(0.0, f64::max)
    }

    /// The longest chain, which no number of cores would shorten. Each task comes with what it adds.
    pub fn critical_path(&self, tasks: &[Task]) -> Vec<(usize, f64)> {
        let starts = self.starts(tasks, tasks.len());
        let last = |needs: &[(usize, bool)]| {
            let times = needs.iter().filter_map(|&(task, is_early)| {
                let share = tasks[task].until(is_early);
                Some((starts[task]? + share, (task, share)))
            });
            times.max_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
        };
        let all: Vec<(usize, bool)> = (0..tasks.len()).map(|task| (task, false)).collect();
        let mut path =
            Vec::from_iter(std::iter::successors(last(&all), |it| last(&self.waits[it.0])));
        path.reverse();
        path
    }
}

impl Task {
    fn until(self, is_early: bool) -> f64 {
        if is_early { self.metadata } else { self.duration }
    }

    /// The same with a share of its work, which is taken evenly.
    pub fn times(self, factor: f64) -> Self {
        Self { duration: self.duration * factor, metadata: self.metadata * factor }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn libraries_overlap_and_jobs_limit_that() {
        let tasks = [(10.0, 4.0), (8.0, 2.0), (3.0, 3.0), (5.0, 5.0)]
            .map(|(duration, metadata)| Task { duration, metadata });
        let waits = vec![vec![], vec![(0, true)], vec![], vec![(0, false), (1, false), (2, false)]];
        let schedule = Schedule { waits, order: vec![0, 1, 2, 3] };
        assert_eq!([1, 2, 9].map(|jobs| schedule.wall(&tasks, jobs)), [26.0, 17.0, 17.0]);
        assert_eq!(schedule.critical_path(&tasks), [(0, 4.0), (1, 8.0), (3, 5.0)]);
    }

    #[test]
    fn a_circle_in_a_damaged_graph_is_left_out() {
        let schedule = Schedule {
            waits: vec![vec![], vec![(2, false)], vec![(1, false)]],
            order: vec![0, 1, 2],
        };
        assert_eq!(schedule.critical_path(&[Task { duration: 1.0, metadata: 1.0 }; 3]), [(0, 1.0)]);
    }
}

//! Collects perf's samples, whether they come from its text or from its file.

use crate::error::{Result, fail};
use crate::profile::*;
use crate::sort::SharedSort;
use foldhash::HashMap;

#[derive(Default)]
pub struct Recording {
    pub frames: Frames,
    pub tree: TreeBuilder<FrameId>,
    events: Vec<EventSamples>,
    event_index: HashMap<String, usize>,
    threads: Vec<ThreadName>,
    extent: Option<(u64, u64)>,
    total: u64,
}

struct EventSamples {
    name: String,
    unit: Unit,
    total: u64,
    samples: Column<Sample>,
    /// The event of all cores, if this is that of one kind of core.
    of_all_cores: Option<usize>,
}

impl EventSamples {
    #[inline]
    fn add(&mut self, sample: Sample) {
        self.total = self.total.saturating_add(sample.weight);
        self.samples.push(sample);
    }
}

/// `cycles:P` for `cpu_core/cycles/P`. A processor with several kinds of core counts an event on each apart.
fn without_kind_of_core(event: &str) -> Option<String> {
    let ((core, rest), kinds) = (event.split_once('/')?, ["cpu_", "armv", "apple_"]);
    let (name, modifiers) =
        rest.rsplit_once('/').filter(|_| kinds.iter().any(|it| core.starts_with(it)))?;
    // Older versions write `cpu_core/cycles:P/`. Raw codes mean something else on each kind.
    let modifiers = modifiers.trim_start_matches(':');
    let is_named = !name.split(',').next()?.contains('=') && !name.contains('/');
    is_named
        .then(|| if modifiers.is_empty() { name.to_owned() } else { format!("{name}:{modifiers}") })
}

fn unit(event: &str, has_period: bool) -> Unit {
    match event {
        _ if !has_period => Unit::count(format!("{event} samples").trim_start()),
        "" => Unit::count("events"),
        _ if event.starts_with("cpu-clock") || event.starts_with("task-clock") => {
            Unit::nanoseconds_of(event)
        }
        _ => Unit::count(event),
    }
}

impl Recording {
    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    pub fn event_name(&self, event: usize) -> &str {
        &self.events[event].name
    }

    pub fn event(&mut self, printed: &str, has_period: bool) -> usize {
        if let Some(&known) = self.event_index.get(printed) {
            return known;
        }
        // It comes first, and so is the default where only one kind of core has samples.
        let of_all_cores = without_kind_of_core(printed).map(|it| self.event(&it, has_period));
        self.events.push(EventSamples {
            name: if printed.is_empty() { "samples" } else { printed }.to_owned(),
            unit: unit(printed, has_period),
            total: 0,
            samples: Column::default(),
            of_all_cores,
        });
        self.event_index.insert(printed.to_owned(), self.events.len() - 1);
        self.events.len() - 1
    }

    /// Its position, and the root of its stacks. A thread that changes its name is a new one here, with the same id.
    pub fn add_thread(&mut self, name: String, process: String, id: String) -> (u32, NodeId) {
        let root = match name.is_empty() {
            true => NodeId::ROOT,
            false => self.tree.child(NodeId::ROOT, self.frames.named(&name, FrameKind::Thread)),
        };
        self.threads.push(ThreadName { id, name, process, ..Default::default() });
        (self.threads.len() as u32 - 1, root)
    }

    /// The time for a sample. One that has none takes the latest.
    #[inline]
    pub fn time(&mut self, time_ns: Option<u64>) -> u64 {
        if let Some(time) = time_ns {
            let (first, last) = self.extent.unwrap_or((time, time));
            self.extent = Some((first.min(time), last.max(time)));
        }
        time_ns.or(self.extent.map(|extent| extent.1)).unwrap_or(0)
    }

    #[inline]
    pub fn add(&mut self, event: usize, mut sample: Sample) -> Result<()> {
        if sample.node == NodeId::ROOT {
            sample.node = self.tree.child(NodeId::ROOT, self.frames.unknown());
        }
        self.total = self.total.saturating_add(sample.weight);
        if let Some(of_all_cores) = self.events[event].of_all_cores {
            self.events[of_all_cores].add(sample);
        }
        self.events[event].add(sample);
        check_total(self.total)
    }

    /// There has to be a sample.
    pub fn finish(
        self,
        origin: Origin,
        mut notices: Vec<Notice>,
        has_stacks: bool,
    ) -> Result<Profile> {
        let Self { frames, tree, mut events, mut threads, extent, .. } = self;
        if events.iter().all(|event| event.total == 0) {
            fail!(Empty, "Every sample has the period 0, so there is nothing to show.");
        }
        if !has_stacks {
            notices.push(Notice::remark(
                "No call stacks were recorded, so this is a flat profile. `perf record -g` records them.",
            ));
        }
        events.order_by(|event| std::cmp::Reverse(event.samples.len()));
        let leaders = threads.iter().filter(|thread| thread.id == thread.process);
        let process_names: HashMap<String, String> =
            leaders.map(|thread| (thread.process.clone(), thread.name.clone())).collect();
        for thread in &mut threads {
            thread.process_name = process_names.get(&thread.process).cloned().unwrap_or_default();
        }
        let mut stacks = Stacks { frames, tree: tree.finish() };
        super::inlined::assign_modules(&mut stacks);
        let event = |EventSamples { name, unit, total, samples, .. }| Event {
            name,
            unit,
            total: total as i64,
            weights: EventWeights::BySample(samples),
            by_key: Vec::new(),
        };
        let body = Body::Sampled(Samples {
            events: events.into_iter().map(event).collect(),
            threads,
            extent,
            keys: None,
        });
        Ok(Profile::new(Origin { has_modules: true, ..origin }, stacks, body, notices))
    }
}

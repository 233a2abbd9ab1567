//! Makes a profile of what V8's profilers sampled. A sample lasts until the next of its thread.

use super::call_tree::{Activity, CallTree, LineTicks};
use crate::error::Result;
use crate::profile::*;
use crate::sort::SharedSort;
use foldhash::HashMap;

/// What one profiler took, from its start to its stop.
#[derive(Default)]
pub struct Run {
    pub thread: ThreadName,
    pub start_us: f64,
    pub tree: CallTree,
    /// By sample.
    pub nodes: Vec<u32>,
    pub deltas_us: Vec<f64>,
    /// The end may be left out.
    pub lines: Vec<u32>,
}

#[derive(Default)]
pub struct Runs {
    pub frames: Frames,
    pub all: Vec<Run>,
    /// The samples that had to be left out.
    pub without_time: usize,
}

/// A time, a position in the call tree, and a line.
type Tick = (u64, u32, u32);

/// A file says only how many of a node's samples were at each line. They are taken to have been there in turn.
fn share_out_lines(ticks: &mut [Tick], tree: &CallTree) {
    // By node: its samples, those that have had their turn, and those that its lines count.
    let counted = |lines: &[LineTicks]| lines.iter().map(|it| u64::from(it.ticks)).sum::<u64>();
    let mut counts = Vec::from_iter(tree.facts.iter().map(|it| (0, 0u64, counted(&it.lines))));
    ticks.iter().for_each(|tick| counts[tick.1 as usize].0 += 1);
    // By node: the line whose turn it is, and the count of those before it.
    let mut turns = vec![(0, 0); counts.len()];
    for (_, node, line) in ticks.iter_mut().filter(|it| it.2 == 0) {
        let (lines, (all, done, counted)) =
            (&tree.facts[*node as usize].lines, &mut counts[*node as usize]);
        let (at, before) = &mut turns[*node as usize];
        let reached = if all == counted {
            *done
        } else {
            (*done as f64 * *counted as f64 / *all as f64) as u64
        };
        while let Some(passed) =
            lines.get(*at).filter(|it| *before + u64::from(it.ticks) <= reached)
        {
            (*at, *before) = (*at + 1, *before + u64::from(passed.ticks));
        }
        (*line, *done) = (lines.get(*at).map_or(0, |it| it.line.max(0) as u32), *done + 1);
    }
}

impl Run {
    /// In order of time, which a delta may turn back.
    fn ticks(&mut self) -> Vec<Tick> {
        let (mut time_us, mut lines) = (self.start_us, std::mem::take(&mut self.lines).into_iter());
        let samples =
            std::mem::take(&mut self.nodes).into_iter().zip(std::mem::take(&mut self.deltas_us));
        let mut ticks = Vec::from_iter(samples.map(|(id, delta)| {
            time_us += if delta.is_nan() { 0.0 } else { delta };
            (timestamp(time_us * 1e3), self.tree.position(id), lines.next().unwrap_or(0))
        }));
        if !ticks.is_sorted_by_key(|tick| tick.0) {
            ticks.sort_by_key(|tick| tick.0);
        }
        if self.tree.facts.iter().any(|it| !it.lines.is_empty()) {
            share_out_lines(&mut ticks, &self.tree);
        }
        ticks
    }
}

#[derive(Default)]
struct Builder {
    frames: Frames,
    tree: TreeBuilder<FrameId>,
    /// By node and line.
    at_line: HashMap<u64, NodeId>,
    samples: SamplesBuilder,
    idle_ns: u64,
}

impl Builder {
    #[inline]
    fn with_line(&mut self, node: NodeId, current_line: u32) -> NodeId {
        if current_line == 0 {
            return node;
        }
        *self.at_line.entry(pair(node, NodeId(current_line))).or_insert_with(|| {
            let (parent, frame) = (self.tree.tree().parent(node), self.tree.tree().label(node));
            let frame = self.frames.intern(Frame { current_line, ..self.frames[frame] });
            self.tree.child(parent, frame)
        })
    }

    fn add(&mut self, mut calls: CallTree, ticks: &[Tick], thread: u32) -> Result<()> {
        let event = self.samples.event(SCRIPT_EVENT, Unit::nanoseconds());
        // The stack of the last sample of a script, and what V8 has been doing for that since.
        let (mut script, mut above) = (NodeId::ROOT, Vec::<(Activity, NodeId)>::new());
        for (at, &(time_ns, position, line)) in ticks.iter().enumerate() {
            let weight = ticks.get(at + 1).map_or(0, |next| next.0 - time_ns);
            let listed = calls.links.node(position, &mut self.frames, &mut self.tree)?;
            let node = match calls.facts[position as usize].activity {
                activity if activity == Activity::Idle || listed == NodeId::ROOT => {
                    (script, above, self.idle_ns) =
                        (NodeId::ROOT, Vec::new(), self.idle_ns.saturating_add(weight));
                    continue;
                }
                Activity::Script => {
                    above.clear();
                    script = listed;
                    self.with_line(listed, line)
                }
                activity => {
                    above.truncate(above.iter().take_while(|it| it.0 != activity).count());
                    let caller = above.last().map_or(script, |it| it.1);
                    let node = self.tree.child(caller, self.tree.tree().label(listed));
                    above.push((activity, node));
                    node
                }
            };
            self.samples.add(event, Sample { time_ns, weight, node, thread });
        }
        Ok(())
    }
}

impl Runs {
    /// Nothing if there is no sample.
    pub fn finish(self) -> Result<Option<Profile>> {
        let mut builder = Builder { frames: self.frames, ..Builder::default() };
        let mut runs = Vec::from_iter(self.all.into_iter().map(|mut run| (run.ticks(), run)));
        runs.order_by(|(ticks, _)| ticks.first().map(|tick| tick.0));
        // By thread: its position, and the time of its last sample.
        let (mut threads, mut repeated) = (HashMap::<ThreadName, (u32, u64)>::default(), 0);
        for (ticks, run) in runs.into_iter().filter(|it| !it.0.is_empty()) {
            let (thread, last) = threads
                .entry(run.thread)
                .or_insert_with_key(|name| (builder.samples.thread(name.clone()), 0));
            // The developer tools and the trace may each run a profiler.
            let overlap = ticks.partition_point(|tick| tick.0 < *last);
            (repeated, *last) = (repeated + overlap, ticks[ticks.len() - 1].0.max(*last));
            builder.add(run.tree, &ticks[overlap..], *thread)?;
        }
        let Builder { frames, tree, samples, idle_ns, .. } = builder;
        let Some(samples) = samples.finish()? else { return Ok(None) };
        let idle = Unit::nanoseconds().format(idle_ns.min(i64::MAX as u64) as i64);
        let [repeats, untimed] = [repeated, self.without_time].map(|it| counted(it, "sample"));
        let notices = [
            (idle_ns > 0).then(|| {
                Notice::routine(format!("Left out {idle} in which no script had anything to do."))
            }),
            (repeated > 0).then(|| {
                Notice::remark(format!(
                    "Left out {repeats} of a second profiler on the same thread."
                ))
            }),
            (self.without_time > 0)
                .then(|| Notice::incomplete(format!("Left out {untimed} without a time."))),
        ];
        let origin = Origin { has_lines: frames.has_files(), ..Origin::new("V8 profile") };
        let (stacks, notices) =
            (Stacks { frames, tree: tree.finish() }, notices.into_iter().flatten());
        Ok(Some(Profile::new(origin, stacks, Body::Sampled(samples), notices.collect())))
    }
}

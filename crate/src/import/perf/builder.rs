//! Turns perf's samples into a profile.

use super::frame::FrameLine;
use super::header::Header;
use super::scanner::Scanner;
use super::sink::SampleSink;
use crate::error::{Result, fail};
use crate::import::content::Content;
use crate::import::format::Decoder;
use crate::import::seen::Seen;
use crate::profile::demangle::{Parameters, demangle};
use crate::profile::*;
use crate::sort::SharedSort;
use foldhash::HashMap;

#[derive(Default)]
pub struct Builder {
    frames: Frames,
    /// By symbol and module, since a function has many addresses. The second is for the kernel's.
    known_frames: [Seen<FrameId, 2>; 2],
    tree: TreeBuilder<FrameId>,
    events: Vec<EventSamples>,
    event_index: HashMap<Vec<u8>, usize>,
    threads: Vec<ThreadName>,
    known_threads: Seen<(u32, NodeId), 3>,
    extent: Option<(u64, u64)>,
    total: u64,
    /// The sample whose frames are being read, with its thread's root as its node.
    open: Option<(usize, Sample)>,
    /// The previous sample's root and frames, root first. The next usually starts alike.
    root: Option<NodeId>,
    path: Vec<(FrameId, NodeId)>,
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

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn unit(event: &str, header: &Header) -> Unit {
    match header.period {
        None => Unit::count(format!("{event} samples").trim_start()),
        Some(_) if event.is_empty() => Unit::count("events"),
        Some(_) if event.starts_with("cpu-clock") || event.starts_with("task-clock") => {
            Unit::nanoseconds_of(event)
        }
        Some(_) => Unit::count(event),
    }
}

impl Builder {
    fn event(&mut self, header: &Header) -> usize {
        let recent = self.open.map(|(event, _)| event);
        let known = recent.filter(|&event| self.events[event].name.as_bytes() == header.event);
        known.unwrap_or_else(|| self.event_named(header.event, header))
    }

    #[inline(never)]
    fn event_named(&mut self, printed: &[u8], header: &Header) -> usize {
        if let Some(&known) = self.event_index.get(printed) {
            return known;
        }
        let (unit, name) = (unit(&text(printed), header), text(printed));
        // It comes first, and so is the default where only one kind of core has samples.
        let of_all_cores =
            without_kind_of_core(&name).map(|it| self.event_named(it.as_bytes(), header));
        let name = if name.is_empty() { "samples".to_owned() } else { name };
        self.events.push(EventSamples {
            name,
            unit,
            total: 0,
            samples: Column::default(),
            of_all_cores,
        });
        self.event_index.insert(printed.to_vec(), self.events.len() - 1);
        self.events.len() - 1
    }

    /// A thread that changes its name is a new one here, with the same id.
    fn thread(&mut self, header: &Header) -> (u32, NodeId) {
        let (process, id) = (header.process.unwrap_or_default(), header.thread.unwrap_or_default());
        *self.known_threads.get_or_insert([header.comm, process, id], || {
            let name = text(header.comm);
            let root = match name.is_empty() {
                true => NodeId::ROOT,
                false => self.tree.child(NodeId::ROOT, self.frames.named(&name, FrameKind::Thread)),
            };
            let (id, process) = (text(id), text(process));
            self.threads.push(ThreadName { id, name, process, ..Default::default() });
            (self.threads.len() as u32 - 1, root)
        })
    }
}

impl SampleSink for Builder {
    const KEEPS_ADDRESSES: bool = false;

    fn frame(&mut self, line: &FrameLine) -> u32 {
        let (symbol, module) = (line.symbol.unwrap_or_default(), line.module.unwrap_or_default());
        let frames = &mut self.frames;
        let known = &mut self.known_frames[usize::from(line.has_kernel_address())];
        let frame = known.get_or_insert([symbol, module], || {
            let (module, kind) = (line.module_name().map(text), line.kind());
            let name = match line.symbol.map(text) {
                Some(symbol) => demangle(&symbol, Parameters::Omit).unwrap_or(symbol),
                None => Frames::unknown_name(module.as_deref().unwrap_or_default()),
            };
            let module = module.map_or(NameId::NONE, |module| frames.names.intern(&module));
            let name = frames.names.intern(&name);
            frames.intern(Frame { module, ..Frame::new(name, kind) })
        });
        frame.0
    }

    fn inlined(&mut self, token: u32) -> u32 {
        self.frames.intern(Frame { kind: FrameKind::Inlined, ..self.frames[FrameId(token)] }).0
    }

    fn header(&mut self, header: &Header) {
        let (event, (thread, node)) = (self.event(header), self.thread(header));
        if let Some(time) = header.time_ns {
            let (first, last) = self.extent.unwrap_or((time, time));
            self.extent = Some((first.min(time), last.max(time)));
        }
        let time_ns = header.time_ns.or(self.extent.map(|extent| extent.1)).unwrap_or(0);
        self.open =
            Some((event, Sample { time_ns, weight: header.period.unwrap_or(1), node, thread }));
    }

    fn frames(&mut self, tokens: &[u32]) -> Result<()> {
        let Some((event, mut sample)) = self.open else { return Ok(()) };
        let frames = tokens.iter().rev().map(|&token| FrameId(token));
        let shared = match self.root.replace(sample.node) == Some(sample.node) {
            true => {
                self.path.iter().zip(frames.clone()).take_while(|(old, new)| old.0 == *new).count()
            }
            false => 0,
        };
        self.path.truncate(shared);
        sample.node = self.path.last().map_or(sample.node, |last| last.1);
        for frame in frames.skip(shared) {
            sample.node = self.tree.child(sample.node, frame);
            self.path.push((frame, sample.node));
        }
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
}

impl Decoder for Scanner<Builder> {
    fn finish(self: Box<Self>) -> Result<Content> {
        let mut notices = self.notices();
        let Builder { frames, tree, mut events, mut threads, extent, .. } = self.sink;
        if events.is_empty() {
            fail!(
                Unreadable,
                "This `perf script` text has no samples. Check that `perf record` caught any."
            );
        }
        if events.iter().all(|event| event.total == 0) {
            fail!(
                Empty,
                "Every sample in this text has the period 0, so there is nothing to show."
            );
        }
        if !self.has_stacks {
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
        let origin = Origin {
            has_modules: true,
            has_addresses: true,
            is_unended: self.is_unended,
            ..Origin::new("perf script")
        };
        Ok(Profile::new(origin, stacks, body, notices).into())
    }
}

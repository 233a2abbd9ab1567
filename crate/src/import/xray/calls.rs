//! Matches entries with exits, for every form of log.

use crate::error::{Result, fail};
use crate::import::format::ImportOptions;
use crate::profile::*;
use crate::sort::SharedSort;
use foldhash::HashMap;

#[derive(Clone, Copy)]
struct OpenCall {
    function: u32,
    frame: FrameId,
    node: NodeId,
    argument: KeyId,
    start: u64,
}

struct Stack {
    id: u32,
    thread: Thread,
    open: Vec<OpenCall>,
    /// How many calls of each frame are open, among the first `indexed` of `open`. Searching the
    /// stack for every stray exit would take quadratic time.
    open_counts: HashMap<FrameId, u32>,
    indexed: usize,
    last_tick: u64,
    /// Its clock has gone back during a call, as it can when the thread moves to another CPU.
    has_gone_back: bool,
}

/// The distinct first arguments of calls that logged one.
struct Arguments(Vec<u64>);

impl KeyText for Arguments {
    fn text(&self, key: KeyId) -> Result<String> {
        Ok(self.0[key.index()].to_string())
    }
}

pub struct Calls {
    options: ImportOptions,
    frames: Frames,
    /// Ids are dense from 1, so nearly all are found by position.
    small_ids: Vec<FrameId>,
    tree: TreeBuilder<FrameId>,
    /// The stack of the thread whose records are being read is kept apart, for speed.
    current: Stack,
    others: HashMap<u32, Stack>,
    finished: Vec<Thread>,
    arguments: HashMap<u64, KeyId>,
    records: u64,
    deduced: u64,
    unmatched: u64,
    orphaned_arguments: u64,
    first_mismatch: Option<String>,
}

impl Stack {
    fn new(id: u32, process: u32) -> Self {
        let process = if process == 0 { String::new() } else { process.to_string() };
        let thread = Thread::new(ThreadName { id: id.to_string(), process, ..Default::default() });
        Self {
            id,
            thread,
            open: Vec::new(),
            open_counts: HashMap::default(),
            indexed: 0,
            last_tick: 0,
            has_gone_back: false,
        }
    }

    #[inline(always)]
    fn close_top(&mut self, tick: u64) {
        let Some(call) = self.open.pop() else { return };
        if self.indexed > self.open.len() {
            self.indexed -= 1;
            self.open_counts.entry(call.frame).and_modify(|count| *count -= 1);
        }
        // Clocks of different CPUs can disagree; LLVM takes the absolute difference too.
        let (start, end) = (call.start.min(tick), call.start.max(tick));
        self.thread.push(Span { start, end, node: call.node, key: call.argument });
    }

    #[inline(always)]
    fn advance(&mut self, tick: u64) {
        self.has_gone_back |= (tick < self.last_tick) & !self.open.is_empty();
        self.last_tick = tick;
    }

    fn is_open(&mut self, frame: FrameId) -> bool {
        for call in &self.open[self.indexed..] {
            *self.open_counts.entry(call.frame).or_default() += 1;
        }
        self.indexed = self.open.len();
        self.open_counts.get(&frame).is_some_and(|&count| count > 0)
    }

    fn describe(&self) -> String {
        let shown = &self.open[self.open.len().saturating_sub(12)..];
        let mut names: Vec<String> =
            shown.iter().map(|call| Symbols::placeholder(call.function)).collect();
        if shown.len() < self.open.len() {
            names.insert(0, "…".to_owned());
        }
        let stack = if names.is_empty() { "no open call".to_owned() } else { names.join(" > ") };
        format!("thread {}: {stack}", self.id)
    }

    fn finish(mut self) -> Thread {
        self.thread.unfinished = self.open.len();
        while !self.open.is_empty() {
            self.close_top(self.last_tick);
        }
        self.thread
    }
}

impl Calls {
    pub fn new(options: ImportOptions) -> Self {
        Self {
            options,
            frames: Frames::default(),
            small_ids: vec![FrameId::NONE; 1 << 18],
            tree: TreeBuilder::default(),
            current: Stack::new(0, 0),
            others: HashMap::default(),
            finished: Vec::new(),
            arguments: HashMap::default(),
            records: 0,
            deduced: 0,
            unmatched: 0,
            orphaned_arguments: 0,
            first_mismatch: None,
        }
    }

    /// The records that follow are of this thread. As in LLVM, its id alone tells a thread.
    #[inline]
    pub fn on_thread(&mut self, id: u32, process: u32) {
        if id != self.current.id {
            self.switch_thread(id, process);
        }
    }

    fn switch_thread(&mut self, id: u32, process: u32) {
        let next = self.others.remove(&id).unwrap_or_else(|| Stack::new(id, process));
        let previous = std::mem::replace(&mut self.current, next);
        self.others.insert(previous.id, previous);
    }

    #[inline]
    fn frame(&mut self, function: u32) -> FrameId {
        match self.small_ids.get(function as usize) {
            Some(&frame) if !frame.is_none() => frame,
            _ => self.new_frame(function),
        }
    }

    #[cold]
    fn new_frame(&mut self, function: u32) -> FrameId {
        let frame = self.frames.named(&Symbols::placeholder(function), FrameKind::Plain);
        if let Some(slot) = self.small_ids.get_mut(function as usize) {
            *slot = frame;
        }
        frame
    }

    #[inline(always)]
    pub fn enter(&mut self, function: u32, tick: u64) -> Result<()> {
        self.records += 1;
        self.current.advance(tick);
        let frame = self.frame(function);
        let parent = match self.current.open.last() {
            Some(caller) => caller.node,
            None => self.start_top_level(tick),
        };
        let node = self.tree.child(parent, frame);
        self.current.open.push(OpenCall {
            function,
            frame,
            node,
            argument: KeyId::NONE,
            start: tick,
        });
        check_depth(self.current.open.len())
    }

    /// After a `fork`, the child repeats its parent's records. They get a thread of their own, so
    /// that a thread's calls never overlap.
    fn start_top_level(&mut self, tick: u64) -> NodeId {
        let thread = &mut self.current.thread;
        if tick < thread.end {
            self.finished.push(std::mem::replace(thread, Thread::new(thread.name.clone())));
        }
        NodeId::ROOT
    }

    #[inline(always)]
    pub fn exit(&mut self, function: u32, tick: u64) -> Result<()> {
        self.records += 1;
        self.current.advance(tick);
        if self.current.open.last().is_none_or(|top| top.function != function) {
            return self.mismatched_exit(function, tick);
        }
        self.current.close_top(tick);
        Ok(())
    }

    #[cold]
    fn mismatched_exit(&mut self, function: u32, tick: u64) -> Result<()> {
        let frame = self.frame(function);
        let can_deduce = self.options.deduce_sibling_calls && self.current.is_open(frame);
        if !can_deduce && !self.options.keep_going {
            fail!(
                UnmatchedExit,
                "An exit does not match the innermost open call: {}\nLet selftime deduce sibling \
                 calls and keep going, as it does by default.",
                self.describe_exit(function, tick)
            );
        }
        if self.first_mismatch.is_none() {
            self.first_mismatch = Some(self.describe_exit(function, tick));
        }
        if !can_deduce {
            self.unmatched += 1;
            return Ok(());
        }
        while self.current.open.last().is_some_and(|top| top.function != function) {
            self.current.close_top(tick);
            self.deduced += 1;
        }
        self.current.close_top(tick);
        Ok(())
    }

    fn describe_exit(&self, function: u32, tick: u64) -> String {
        let mut others: Vec<&Stack> =
            self.others.values().filter(|stack| !stack.open.is_empty()).collect();
        others.order_by(|stack| stack.id);
        let stacks: Vec<String> =
            [&self.current].into_iter().chain(others).take(16).map(Stack::describe).collect();
        let (name, id) = (Symbols::placeholder(function), self.current.id);
        format!("the exit of {name} on thread {id} at tick {tick}.\n{}", stacks.join("\n"))
    }

    /// An argument of the call that was just entered, which is of `function` if the log says so.
    #[inline(always)]
    pub fn argument(&mut self, function: Option<u32>, value: u64) {
        let last_tick = self.current.last_tick;
        let is_its_call = |call: &&mut OpenCall| {
            call.start == last_tick && function.is_none_or(|id| id == call.function)
        };
        match self.current.open.last_mut().filter(is_its_call) {
            Some(call) if call.argument.is_none() => {
                let next = KeyId::at(self.arguments.len());
                call.argument = *self.arguments.entry(value).or_insert(next);
            }
            Some(_) => {}
            None => self.orphaned_arguments += 1,
        }
    }

    /// A custom or typed event, which is no call.
    pub fn event(&mut self) {
        self.records += 1;
    }

    pub fn finish(mut self, ticks_per_second: u64, mut notices: Vec<Notice>) -> Result<Profile> {
        let mut stacks: Vec<Stack> = self.others.into_values().chain([self.current]).collect();
        stacks.order_by(|stack| stack.id);
        let has_gone_back = stacks.iter().any(|stack| stack.has_gone_back);
        self.finished.extend(stacks.into_iter().map(Stack::finish));
        if has_gone_back {
            let depths = self.tree.tree().depths();
            let shortened = self.finished.iter_mut().map(|it| it.shorten_overlaps(&depths));
            notices.extend(Notice::of_shortened(shortened.sum()));
        }
        let mut trace = Trace::new(Unit::ticks(ticks_per_second), self.finished)?;
        if trace.threads.is_empty() {
            let damage: String = notices.iter().map(|notice| format!("{} ", notice.text)).collect();
            fail!(
                Unreadable,
                "{damage}This is an XRay log, but no calls were recorded. Set `patch_premain=true` in \
                 XRAY_OPTIONS, and `func_duration_threshold_us=0` to keep short calls."
            );
        }
        let unfinished: usize = trace.threads.iter().map(|thread| thread.unfinished).sum();
        let remarks = [
            self.first_mismatch.map(|first| {
                format!(
                    "Closed {} that had no exit (exceptions, longjmp or sibling calls), and passed \
                     over {} that matched no call. The first offender was {first}",
                    counted(self.deduced, "call"),
                    counted(self.unmatched, "exit")
                )
            }),
            (unfinished > 0).then(|| {
                let calls = counted(unfinished, "call");
                format!("{calls} had not returned when the log ended. They count in sums up to there, but not in latencies.")
            }),
            (self.orphaned_arguments > 0).then(|| {
                let arguments = counted(self.orphaned_arguments, "argument");
                format!("Passed over {arguments} whose calls are not in the log; a low `max_stack_depth` causes that.")
            }),
            (ticks_per_second == 0).then(|| "The log gives no clock frequency, so figures are in ticks.".to_owned()),
        ];
        notices.extend(remarks.into_iter().flatten().map(Notice::remark));
        trace.events = self.records;
        if !self.arguments.is_empty() {
            let mut values = vec![0; self.arguments.len()];
            self.arguments.into_iter().for_each(|(value, key)| values[key.index()] = value);
            trace.keys = Some(Box::new(Arguments(values)));
        }
        let stacks = Stacks::of_trace(self.frames, self.tree);
        let origin = Origin { needs_symbols: true, has_lines: true, ..Origin::new("XRay log") };
        Ok(Profile::new(origin, stacks, Body::Traced(trace), notices))
    }
}

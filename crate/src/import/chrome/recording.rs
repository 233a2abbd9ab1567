//! Sorts a trace's events by kind. Spans, async spans and samples overlap in time, so each kind becomes a
//! profile of its own.

use super::event::Event;
use super::pairs::Order;
use super::samples::SampleList;
use super::scripts::Scripts;
use super::spans::{INCLUDE_LABEL, Repairs, SpanTracks};
use crate::error::{Result, fail};
use crate::import::json::Scalar;
use crate::profile::*;
use foldhash::HashMap;
use std::collections::BTreeMap;
use std::rc::Rc;

/// What the file as a whole says.
#[derive(Default)]
pub struct Document {
    /// When the compiler started, in microseconds since 1970. Only compilers give it.
    pub beginning_us: Option<u64>,
    pub is_export: bool,
    /// Its writer has finished it.
    pub is_closed: bool,
    pub notices: Vec<Notice>,
}

#[derive(Default)]
pub struct Recording {
    spans: SpanTracks,
    async_spans: SpanTracks,
    pub samples: SampleList,
    scripts: Scripts,
    /// The ids of async tasks. A task's track is its position here.
    tasks: Names,
    /// clang's `Source` begins, each of which it writes right before its end.
    sources: HashMap<usize, Vec<Span>>,
    threads: Vec<ThreadName>,
    thread_index: HashMap<(String, String), usize>,
    recent_thread: Option<(i64, i64, usize)>,
    process_names: HashMap<String, String>,
    /// Events of kinds that have no duration, and those that should have had one.
    skipped: BTreeMap<&'static str, u64>,
    lost: BTreeMap<&'static str, u64>,
    count: u64,
    /// Some event has a phase, as nothing in other JSON has.
    pub has_phases: bool,
}

fn kinds(counts: &BTreeMap<&str, u64>) -> Option<String> {
    let kinds: Vec<String> =
        counts.iter().map(|(kind, &count)| format!("{kind}: {}", grouped(count))).collect();
    (!kinds.is_empty()).then(|| kinds.join("; "))
}

/// Any trace is read as LLVM's, since labels that are not its own pass through unchanged.
fn producer(labels: &Names) -> Producer {
    // The outermost span is written last, and a trace that is cut lacks it.
    let telling =
        ["ExecuteCompiler", "ExecuteLinker", "ParseClass", "ParseDeclarationOrFunctionDefinition"];
    if telling.iter().any(|it| labels.find(it).is_some()) {
        Producer::Clang
    } else {
        Producer::Llvm
    }
}

impl Recording {
    fn skip(&mut self, kind: &'static str) {
        *self.skipped.entry(kind).or_default() += 1;
    }

    pub fn lose(&mut self, kind: &'static str) {
        *self.lost.entry(kind).or_default() += 1;
    }

    #[inline]
    fn thread(&mut self, event: &Event) -> usize {
        let numbers = match (&event.process, &event.thread) {
            (&Scalar::Whole(process), &Scalar::Whole(thread)) => Some((process, thread)),
            _ => None,
        };
        if let Some((process, thread, index)) = self.recent_thread
            && numbers == Some((process, thread))
        {
            return index;
        }
        let ids = (event.process.text().into_owned(), event.thread.text().into_owned());
        let index = *self.thread_index.entry(ids).or_insert_with_key(|(process, id)| {
            self.threads.push(ThreadName {
                id: id.clone(),
                process: process.clone(),
                ..Default::default()
            });
            self.threads.len() - 1
        });
        self.recent_thread = numbers.map(|(process, thread)| (process, thread, index));
        index
    }

    /// An id belongs to its category and scope, and to its process unless it says that it is global.
    fn task(&mut self, event: &Event) -> usize {
        let process = if event.id.is_global { &Scalar::Absent } else { &event.process };
        // The old kind of async event does not nest.
        let name =
            if matches!(event.phase(), Some(b'S' | b'F')) { &event.name } else { &Scalar::Absent };
        let parts = [process, &event.category, &event.scope, &event.id.value, name];
        self.tasks.intern(&parts.map(Scalar::text).join("\0")).index()
    }

    fn add_source(&mut self, event: &Event, time: u64) {
        let thread = self.thread(event);
        let open = self.sources.entry(thread).or_default();
        if event.phase() == Some(b'b') {
            return open.push(self.spans.span(event, time));
        }
        match open.pop().filter(|source| source.start <= time) {
            Some(source) => self.spans.add_complete(thread, Span { end: time, ..source }),
            None => self.skip("ends with no begin"),
        }
    }

    pub fn add_sample(&mut self, event: &Event) {
        let thread = self.thread(event);
        if !self.samples.add_sample(event, thread) {
            self.lose("samples without a time, a frame or a whole weight");
        }
    }

    /// `text` starts with the event.
    #[inline]
    pub fn add(&mut self, event: &Event, text: &[u8]) {
        self.count += 1;
        self.has_phases |= event.phase().is_some();
        match (event.phase().unwrap_or_default(), event.time()) {
            (b'X', _) if event.arguments.is_sum => self.skip("clang’s “Total” sums"),
            (b'X', Some(start)) => match event.duration().and_then(|it| start.checked_add(it)) {
                Some(end) => {
                    let (thread, span) = (self.thread(event), self.spans.span(event, start));
                    self.spans.add_complete(thread, Span { end, ..span });
                }
                None => self.skip("without a duration"),
            },
            (phase @ (b'B' | b'E'), Some(time)) => {
                let thread = self.thread(event);
                self.spans.add_edge([thread; 2], event, time, phase == b'B');
            }
            (b'b' | b'e', Some(time)) if event.name.text() == INCLUDE_LABEL => {
                self.add_source(event, time)
            }
            (phase @ (b'b' | b'e' | b'S' | b'F'), Some(time)) => {
                let track = [self.task(event), self.thread(event)];
                self.async_spans.add_edge(track, event, time, matches!(phase, b'b' | b'S'));
            }
            (b'P', _) if event.frame != Scalar::Absent => self.add_sample(event),
            (b'P' | b'I', _) if Scripts::takes(event) => {
                let thread = self.thread(event);
                if !self.scripts.add(event, text, thread) {
                    self.lose("samples of JavaScript");
                }
            }
            (b'M', _) => self.metadata(event),
            (b'X' | b'B' | b'E' | b'b' | b'e' | b'S' | b'F', None) => self.lose("without a time"),
            (b'i' | b'I' | b'R' | b'n' | b'T' | b'p', _) => self.skip("instant"),
            (b'C', _) => self.skip("counter"),
            (b's' | b't' | b'f', _) => self.skip("flow"),
            (b'P', _) => self.skip("sample"),
            _ => self.skip("of other kinds"),
        }
    }

    fn metadata(&mut self, event: &Event) {
        let name = event.arguments.name.text().into_owned();
        match &*event.name.text() {
            "thread_name" => {
                let thread = self.thread(event);
                self.threads[thread].name = name;
            }
            "process_name" => {
                drop(self.process_names.insert(event.process.text().into_owned(), name))
            }
            _ => {}
        }
    }

    fn notices(
        &mut self,
        Repairs { unpaired, shortened }: Repairs,
        is_closed: bool,
    ) -> Vec<Notice> {
        let sources: usize = self.sources.values().map(Vec::len).sum();
        self.lost.extend((sources > 0).then_some(("includes that never ended", sources as u64)));
        if unpaired.ends > 0 {
            *self.skipped.entry("ends with no begin").or_default() += unpaired.ends;
        }
        // A trace that is stopped on purpose always has some work under way.
        let unended = format!(
            "{} had no end. Such a span lasts as long as its caller, or until its thread’s last event.",
            counted(unpaired.begins, "span")
        );
        let notices = [
            (unpaired.begins > 0).then(|| {
                if is_closed { Notice::remark(unended) } else { Notice::incomplete(unended) }
            }),
            kinds(&self.lost).map(|it| {
                Notice::skipped(format!("Events that cannot be read were left out ({it})."))
            }),
            Notice::of_shortened(shortened),
            kinds(&self.skipped).map(|it| {
                Notice::routine(format!("Events that are not spans were left out ({it})."))
            }),
        ];
        notices.into_iter().flatten().collect()
    }

    pub fn finish(mut self, document: Document) -> Result<Profile> {
        let Document { beginning_us, is_export, is_closed, mut notices } = document;
        for thread in &mut self.threads {
            thread.process_name =
                self.process_names.get(&thread.process).cloned().unwrap_or_default();
        }
        let (format, derived, order) = match beginning_us {
            _ if is_export => ("exported trace", Derived::Always, Order::CallersLast),
            Some(_) => ("Chrome trace", Derived::Never, Order::CallersLast),
            None => ("Chrome trace", Derived::Sometimes, Order::CallersFirst),
        };
        let origin = Origin { derived, ..Origin::new(format) };
        let (mut profiles, mut repairs) = (Vec::new(), Repairs::default());
        // Who records a script's samples wants to see those first.
        if let Some(mut scripts) = std::mem::take(&mut self.scripts).finish(&self.threads)? {
            notices.append(&mut scripts.notices);
            scripts.origin.derived = origin.derived;
            scripts.origin.format.clone_from(&origin.format);
            profiles.push(scripts);
        }
        for (tracks, is_async) in [(&mut self.spans, false), (&mut self.async_spans, true)] {
            let order = if is_async { Order::CallersFirst } else { order };
            let Some((stacks, trace)) =
                std::mem::take(tracks).finish(&self.threads, order, &mut repairs)?
            else {
                continue;
            };
            let started_us =
                beginning_us.and_then(|us| us.checked_add(trace.start.checked_sub(EPOCH)? / 1000));
            let producer = Some(producer(&stacks.frames.names));
            let origin = Origin { producer, started_us, ..origin.clone() };
            let body = Body::Traced(Trace { events: self.count, is_async, ..trace });
            profiles.push(Profile::new(origin, stacks, body, Vec::new()));
        }
        if let Some((stacks, samples)) = std::mem::take(&mut self.samples).finish(&self.threads)? {
            let origin = Origin { has_modules: true, ..origin };
            profiles.push(Profile::new(origin, stacks, Body::Sampled(samples), Vec::new()));
        }
        notices.extend(self.notices(repairs, is_closed));
        let mut profiles = profiles.into_iter();
        let Some(first) = profiles.next() else {
            let notices: String =
                notices.iter().map(|notice| format!(" {}", notice.text)).collect();
            fail!(Unreadable, "This Chrome trace has no spans and no samples.{notices}");
        };
        Ok(Profile { notices, others: profiles.map(Rc::new).collect(), ..first })
    }
}

//! V8's samples in a trace. A `Profile` event starts those of one thread, and `ProfileChunk` events with its id
//! bring them, from another thread.

use super::event::Event;
use crate::error::Result;
use crate::import::json::{Parsed, parse_with};
use crate::import::v8::{CallTree, Node, Run, Runs};
use crate::profile::{Profile, ThreadName};
use crate::sort::SharedSort;
use foldhash::HashMap;
use serde::Deserialize;
use std::marker::PhantomData;

#[derive(Deserialize)]
struct WithArguments {
    args: Arguments,
}

#[derive(Deserialize)]
struct Arguments {
    data: Chunk,
}

/// A `CpuProfile` event has all its members in the inner one.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Chunk {
    cpu_profile: Option<Box<Chunk>>,
    start_time: Option<f64>,
    nodes: Vec<Node>,
    samples: Vec<u32>,
    time_deltas: Vec<f64>,
    lines: Vec<i32>,
}

#[derive(Default)]
struct Started {
    thread: Option<usize>,
    start_us: f64,
    tree: CallTree,
    /// Each with its time and its thread.
    chunks: Vec<(u64, usize, Chunk)>,
}

#[derive(Default)]
pub struct Scripts {
    runs: Runs,
    started: Vec<Started>,
    /// By process and id.
    positions: HashMap<(String, String), usize>,
}

impl Scripts {
    pub fn takes(event: &Event) -> bool {
        matches!(&*event.name.text(), "Profile" | "ProfileChunk" | "CpuProfile")
    }

    /// `text` starts with the event. Returns whether it could be read.
    pub fn add(&mut self, event: &Event, text: &[u8], thread: usize) -> bool {
        let Parsed::Value(WithArguments { args: Arguments { data: mut chunk } }, _) =
            parse_with(text, PhantomData)
        else {
            return false;
        };
        let (is_start, count) = (event.name.text() != "ProfileChunk", self.started.len());
        let id = (event.process.text().into_owned(), event.id.value.text().into_owned());
        let position = self.positions.entry(id).or_insert(count);
        // An id is used again once its profiler has stopped.
        if is_start && self.started.get(*position).is_some_and(|it| it.thread.is_some()) {
            *position = count;
        }
        self.started.resize_with(count.max(*position + 1), Started::default);
        let (started, inner) =
            (&mut self.started[*position], chunk.cpu_profile.take().unwrap_or_default());
        if is_start {
            started.thread = Some(thread);
            started.start_us = chunk.start_time.or(inner.start_time).unwrap_or_default();
        }
        inner.nodes.into_iter().for_each(|node| started.tree.add(node, &mut self.runs.frames));
        chunk.time_deltas.extend(inner.time_deltas);
        let chunk = Chunk { samples: inner.samples, ..chunk };
        started.chunks.push((event.time().unwrap_or_default(), thread, chunk));
        true
    }

    /// Nothing if there is no sample.
    pub fn finish(mut self, threads: &[ThreadName]) -> Result<Option<Profile>> {
        for Started { thread, start_us, tree, mut chunks } in self.started {
            chunks.order_by(|chunk| chunk.0);
            let thread = threads[thread.unwrap_or(chunks[0].1)].clone();
            let mut run = Run { thread, start_us, tree, ..Run::default() };
            for (_, _, Chunk { samples, time_deltas, lines, .. }) in chunks {
                let count = samples.len().min(time_deltas.len());
                self.runs.without_time += samples.len() - count;
                if !lines.is_empty() {
                    run.lines.resize(run.nodes.len(), 0);
                    run.lines.extend(lines.iter().take(count).map(|&line| line.max(0) as u32));
                }
                run.nodes.extend(&samples[..count]);
                run.deltas_us.extend(&time_deltas[..count]);
            }
            self.runs.all.push(run);
        }
        self.runs.finish()
    }
}

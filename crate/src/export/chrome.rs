//! Chrome trace JSON. Children come before their parents, as compilers write them.

use crate::error::{Result, fail};
use crate::import::EXPORT_OPENING;
use crate::profile::*;
use crate::query::{FilteredProfile, Interruptions};
use serde::Deserialize;
use serde_json::json;
use std::io::Write;

/// Stands where rules dropped time inside a span that stays, which would otherwise take that time.
const REMOVED: &str = r#""name":"(removed by rules)""#;

const KEY_SLOT_BITS: u32 = 12;

/// One profile's place in a trace. A build's files may be written by different workers.
#[derive(Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Process {
    pub title: String,
    pub position: usize,
    pub count: usize,
    /// Shorter spans are left out, and their time goes to their callers.
    pub minimum_ns: f64,
}

struct Writer<'a> {
    filtered: &'a FilteredProfile,
    process: &'a Process,
    out: &'a mut dyn Write,
    /// The name and category of each frame of the filtered tree, as JSON.
    frames: Vec<String>,
    /// By node: whether it or a caller is written.
    is_covered: Vec<bool>,
    depths: Vec<u32>,
    interruptions: Option<Interruptions>,
    /// Each with its arguments as JSON. A query and the hashing of its result have one key.
    recent_keys: Vec<(KeyId, Vec<u8>)>,
    line: Vec<u8>,
}

/// Appends exact microseconds. Formatting would take most of an export's time.
fn push_microseconds(line: &mut Vec<u8>, ns: u64) {
    let mut digits = itoa::Buffer::new();
    line.extend_from_slice(digits.format(ns / 1000).as_bytes());
    line.push(b'.');
    line.extend_from_slice(&digits.format(1000 + ns % 1000).as_bytes()[1..]);
}

pub fn write(filtered: &FilteredProfile, process: &Process, out: &mut dyn Write) -> Result<()> {
    if !filtered.profile.trace().is_some_and(|trace| trace.unit.is_time()) {
        fail!(
            Unavailable,
            "A Chrome trace is made from calls with times, and {} has none.",
            process.title
        );
    }
    let frames = &filtered.ruled.stacks.frames;
    let fields = |frame: &Frame| {
        format!(
            r#""name":{},"cat":{}"#,
            json!(&frames.names[frame.name]),
            json!(frame.kind.event().unwrap_or(""))
        )
    };
    let mut is_covered = vec![false; filtered.source.tree.size()];
    for (node, parent, _) in filtered.source.tree.iter() {
        is_covered[node.index()] = is_covered[parent.index()] || filtered.shown(node).is_some();
    }
    let (pid, name) = (process.position + 1, json!({ "name": process.title }));
    match pid {
        1 => write!(out, "{EXPORT_OPENING}")?,
        _ => write!(out, ",\n{{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":{pid},")?,
    }
    write!(out, "\"args\":{name}}}")?;

    let frames = frames.all().iter().map(fields).collect();
    let mut writer = Writer {
        filtered,
        process,
        out,
        frames,
        is_covered,
        depths: filtered.source.tree.depths(),
        interruptions: Interruptions::new(filtered),
        recent_keys: vec![(KeyId::NONE, Vec::new()); 1 << KEY_SLOT_BITS],
        line: Vec::new(),
    };
    let mut used_ids = foldhash::HashSet::default();
    for (position, thread) in filtered.threads() {
        // Threads of different processes may share an id, and are one process here.
        let id = thread
            .name
            .id
            .parse()
            .ok()
            .filter(|&id: &u64| used_ids.insert(id))
            .unwrap_or(1 << 32 | position as u64);
        writer.thread(position, thread, &format!(r#""pid":{pid},"tid":{id}"#))?;
    }
    if pid == process.count {
        writeln!(out, "\n]}}")?;
    }
    Ok(())
}

impl Writer<'_> {
    fn thread(&mut self, position: usize, thread: &Thread, ids: &str) -> Result<()> {
        let filtered = self.filtered;
        if !thread.name.name.is_empty() {
            let name = json!({ "name": thread.name.name });
            write!(self.out, ",\n{{\"ph\":\"M\",\"name\":\"thread_name\",{ids},\"args\":{name}}}")?;
        }
        // The spans whose parent is yet to come: depth, start and end.
        let mut orphans: Vec<(u32, u64, u64)> = Vec::new();
        self.interruptions.iter_mut().for_each(Interruptions::start_thread);
        for span in filtered.spans(position) {
            let node = span.node;
            let depth = self.depths[node.index()];
            let first_child = orphans.partition_point(|orphan| orphan.0 <= depth);
            if !filtered.is_kept(node) && self.is_covered[node.index()] {
                let mut start = span.start;
                for &(_, end, next) in
                    orphans[first_child..].iter().chain(&[(0, span.end, span.end)])
                {
                    if start < end {
                        self.span(None, ids, Span { start, end, key: KeyId::NONE, node })?;
                    }
                    start = next;
                }
            }
            orphans.truncate(first_child);
            orphans.extend((depth > 1).then_some((depth, span.start, span.end)));
            if filtered.shown(node).is_some() {
                let frame = Some(filtered.ruled.stacks.tree.label(filtered.ruled.frame_of(node)));
                match self.interruptions.as_mut().map(|it| it.stretches(span)) {
                    Some(all) => all.into_iter().try_for_each(|it| self.span(frame, ids, it))?,
                    None => self.span(frame, ids, span)?,
                }
            }
        }
        Ok(())
    }

    fn span(&mut self, frame: Option<FrameId>, ids: &str, span: Span) -> Result<()> {
        let (range, scale) = (self.filtered.range, self.filtered.timeline_scale());
        let is_inside = self.filtered.is_in_range(span.start, span.end);
        let [start, end] =
            [span.start.max(range.0), span.end.min(range.1)].map(|tick| scale(tick).round() as u64);
        if !is_inside || ((end - start) as f64) < self.process.minimum_ns {
            return Ok(());
        }
        let fields = frame.map_or(REMOVED, |frame| &self.frames[frame.index()]);
        let (known, arguments) =
            &mut self.recent_keys[recent::slot(span.key.0.into(), KEY_SLOT_BITS)];
        if *known != span.key {
            let key = self.filtered.spelled_key(span.key, true)?;
            arguments.clear();
            if !key.is_empty() {
                arguments.extend_from_slice(br#","args":{"detail":"#);
                serde_json::to_writer(&mut *arguments, &key).map_err(std::io::Error::from)?;
                arguments.push(b'}');
            }
            *known = span.key;
        }
        let line = &mut self.line;
        line.clear();
        for text in [",\n{\"ph\":\"X\",", fields, ",", ids, ",\"ts\":"] {
            line.extend_from_slice(text.as_bytes());
        }
        push_microseconds(line, start);
        line.extend_from_slice(b",\"dur\":");
        push_microseconds(line, end - start);
        line.extend_from_slice(arguments);
        line.push(b'}');
        Ok(self.out.write_all(line)?)
    }
}

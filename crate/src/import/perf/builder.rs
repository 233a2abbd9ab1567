//! Turns the samples of perf's text into a profile.

use super::frame::{FrameLine, Place};
use super::header::Header;
use super::recording::Recording;
use super::scanner::Scanner;
use super::sink::SampleSink;
use crate::error::{Result, fail};
use crate::import::content::Content;
use crate::import::format::Decoder;
use crate::import::seen::Seen;
use crate::profile::demangle::{Parameters, demangle};
use crate::profile::*;

#[derive(Default)]
pub struct Builder {
    recording: Recording,
    /// By symbol and module, since a function has many addresses. The second is for the kernel's.
    known_frames: [Seen<FrameId, 2>; 2],
    known_threads: Seen<(u32, NodeId), 3>,
    /// The sample whose frames are being read, with its thread's root as its node.
    open: Option<(usize, Sample)>,
    /// The previous sample's root and frames, root first. The next usually starts alike.
    root: Option<NodeId>,
    path: Vec<(FrameId, NodeId)>,
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

impl Builder {
    fn event(&mut self, header: &Header) -> usize {
        let recent = self.open.map(|(event, _)| event);
        let known = recent.filter(|&it| self.recording.event_name(it).as_bytes() == header.event);
        known.unwrap_or_else(|| {
            self.recording.event(&String::from_utf8_lossy(header.event), header.period.is_some())
        })
    }

    fn thread(&mut self, header: &Header) -> (u32, NodeId) {
        let (process, id) = (header.process.unwrap_or_default(), header.thread.unwrap_or_default());
        *self.known_threads.get_or_insert([header.comm, process, id], || {
            self.recording.add_thread(text(header.comm), text(process), text(id))
        })
    }
}

impl SampleSink for Builder {
    const KEEPS_ADDRESSES: bool = false;

    fn frame(&mut self, line: &FrameLine) -> u32 {
        let (symbol, module) = (line.symbol.unwrap_or_default(), line.module.unwrap_or_default());
        let frames = &mut self.recording.frames;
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

    fn placed(&mut self, token: u32, place: &Place) -> u32 {
        let frames = &mut self.recording.frames;
        let mut frame = frames[FrameId(token)];
        if let Some((file, line)) = place.line {
            (frame.file, frame.current_line) =
                (frames.names.intern(&String::from_utf8_lossy(file)), line);
        }
        frame.kind = if place.is_inlined { FrameKind::Inlined } else { frame.kind };
        frames.intern(frame).0
    }

    fn header(&mut self, header: &Header) {
        let (event, (thread, node)) = (self.event(header), self.thread(header));
        let time_ns = self.recording.time(header.time_ns);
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
            sample.node = self.recording.tree.child(sample.node, frame);
            self.path.push((frame, sample.node));
        }
        self.recording.add(event, sample)
    }
}

impl Decoder for Scanner<Builder> {
    fn finish(self: Box<Self>) -> Result<Content> {
        let (notices, recording) = (self.notices(), self.sink.recording);
        if recording.is_empty() {
            fail!(
                Unreadable,
                "This `perf script` text has no samples. Check that `perf record` caught any."
            );
        }
        let origin = Origin {
            has_lines: recording.frames.has_files(),
            has_addresses: true,
            is_unended: self.is_unended,
            ..Origin::new("perf script")
        };
        Ok(recording.finish(origin, notices, self.has_stacks)?.into())
    }
}

//! The format's sampled form: `samples` that each name a frame, and `stackFrames` that each name their caller.

use super::event::Event;
use crate::error::Result;
use crate::import::json::Scalar;
use crate::profile::*;

#[derive(Default)]
pub struct SampleList {
    ids: Names,
    frames: Frames,
    links: LinkedFrames,
    builder: SamplesBuilder,
    /// Each with its event. Until the end, a sample's node is the id of its frame.
    samples: Vec<(usize, Sample)>,
}

impl SampleList {
    pub fn add_frame(&mut self, id: &str, Event { name, category, frame: parent, .. }: &Event) {
        let (id, name, parent) = (self.ids.intern(id).0, name.text(), parent.text());
        let name = self.frames.required_name(&name);
        // By custom, the category is the program or library.
        let module = self.frames.optional_name(&category.text());
        let frame = self.frames.intern(Frame { module, ..Frame::new(name, FrameKind::Plain) });
        self.links.set_frame(id, frame);
        if !parent.is_empty() {
            self.links.set_caller(id, self.ids.intern(&parent).0);
        }
    }

    /// Returns whether it has a time, a frame and a whole weight.
    pub fn add_sample(&mut self, event: &Event, thread: usize) -> bool {
        let weight =
            if event.weight == Scalar::Absent { Some(1) } else { event.weight.text().parse().ok() };
        let Some((time_ns, weight)) =
            event.time().zip(weight).filter(|_| event.frame != Scalar::Absent)
        else {
            return false;
        };
        // In the list of events, the name is not that of a counter.
        let name = Some(event.name.text()).filter(|it| {
            event.phase().is_none() && !["", TIME_EVENT, ASYNC_EVENT, SCRIPT_EVENT].contains(&&**it)
        });
        let name = name.as_deref().unwrap_or("samples");
        let node = NodeId(self.ids.intern(&event.frame.text()).0);
        let sample = Sample { time_ns, weight, node, thread: thread as u32 };
        self.samples.push((self.builder.event(name, Unit::count(name)), sample));
        true
    }

    /// Nothing if there is no sample.
    pub fn finish(mut self, threads: &[ThreadName]) -> Result<Option<(Stacks, Samples)>> {
        let mut tree = TreeBuilder::default();
        self.samples.sort_by_cached_key(|(_, sample)| sample.time_ns);
        for (event, sample) in self.samples {
            let node = self.links.node(sample.node.0, &mut self.frames, &mut tree)?;
            self.builder.add(event, Sample { node, ..sample });
        }
        self.builder.threads = threads.to_vec();
        let stacks = Stacks { frames: self.frames, tree: tree.finish() };
        Ok(self.builder.finish()?.map(|samples| (stacks, samples)))
    }
}

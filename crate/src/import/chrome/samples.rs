//! The format's sampled form: `samples` that each name a frame, and `stackFrames` that each name their caller.

use super::event::{Event, Scalar};
use crate::error::Result;
use crate::profile::{self, *};

#[derive(Default)]
pub struct SampleList {
    ids: Names,
    frames: Frames,
    /// By id: its frame, and the id of its caller.
    known: Vec<Option<(FrameId, NameId)>>,
    event_names: Names,
    /// Each with its event. Until the end, a sample's node is the id of its frame.
    samples: Vec<(NameId, Sample)>,
}

impl SampleList {
    pub fn add_frame(&mut self, id: &str, Event { name, category, frame: parent, .. }: &Event) {
        let intern = |names: &mut Names, text: &Scalar| {
            Some(text.text())
                .filter(|it| !it.is_empty())
                .map_or(NameId::NONE, |it| names.intern(&it))
        };
        let (id, parent) = (self.ids.intern(id), intern(&mut self.ids, parent));
        let name = name.text();
        let name = self.frames.names.intern(if name.is_empty() { "(unnamed)" } else { &name });
        // By custom, the category is the program or library.
        let module = intern(&mut self.frames.names, category);
        let frame = self.frames.intern(Frame { module, ..Frame::new(name, FrameKind::Plain) });
        self.known.resize(self.ids.len(), None);
        self.known[id.index()] = Some((frame, parent));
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
            event.phase().is_none() && !["", TIME_EVENT, ASYNC_EVENT].contains(&&**it)
        });
        let name = self.event_names.intern(name.as_deref().unwrap_or("samples"));
        let node = NodeId(self.ids.intern(&event.frame.text()).0);
        self.samples.push((name, Sample { time_ns, weight, node, thread: thread as u32 }));
        true
    }

    /// The node of an id. `nodes` has those that are known already.
    fn node(
        &mut self,
        id: NameId,
        nodes: &mut [NodeId],
        tree: &mut TreeBuilder<FrameId>,
    ) -> Result<NodeId> {
        let (mut path, mut id) = (Vec::new(), id);
        while nodes.get(id.index()).is_some_and(|node| node.is_none()) {
            let missing = || (self.frames.named("[unknown]", FrameKind::Plain), NameId::NONE);
            let (frame, parent) =
                self.known.get(id.index()).copied().flatten().unwrap_or_else(missing);
            path.push((std::mem::replace(&mut id, parent), frame));
            // Frames that call each other in a circle end here too.
            check_depth(path.len())?;
        }
        let mut node = nodes.get(id.index()).copied().unwrap_or(NodeId::ROOT);
        for (id, frame) in path.into_iter().rev() {
            node = tree.child(node, frame);
            nodes[id.index()] = node;
        }
        Ok(node)
    }

    /// Nothing if there is no sample.
    pub fn finish(mut self, threads: &[ThreadName]) -> Result<Option<(Stacks, Samples)>> {
        let mut samples = std::mem::take(&mut self.samples);
        samples.sort_by_cached_key(|(_, sample)| sample.time_ns);
        let extent = samples
            .first()
            .zip(samples.last())
            .map(|(first, last)| (first.1.time_ns, last.1.time_ns));
        check_total(samples.iter().map(|it| it.1.weight).fold(0, u64::saturating_add))?;
        let (mut nodes, mut tree) = (vec![NodeId::NONE; self.ids.len()], TreeBuilder::default());
        let mut columns: Vec<(Column<Sample>, i64)> =
            self.event_names.iter().map(|_| Default::default()).collect();
        for (event, sample) in samples {
            let node = self.node(NameId(sample.node.0), &mut nodes, &mut tree)?;
            let (column, total) = &mut columns[event.index()];
            column.push(Sample { node, ..sample });
            *total += sample.weight as i64;
        }
        let event = |(name, (column, total)): (&str, _)| profile::Event {
            name: name.to_owned(),
            unit: Unit::count(name),
            total,
            weights: EventWeights::BySample(column),
        };
        let events = self.event_names.iter().zip(columns).map(event).collect();
        let stacks = Stacks { frames: self.frames, tree: tree.finish() };
        Ok(extent.map(|_| (stacks, Samples { events, threads: threads.to_vec(), extent })))
    }
}

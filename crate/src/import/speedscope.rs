//! speedscope's JSON. Each of its profiles becomes a thread, and each of their units an event.

use super::json::{Json, ObjectReader, Text};
use super::machine::Machine;
use crate::error::{Result, fail};
use crate::profile::*;
use serde::Deserialize;
use std::rc::Rc;

#[derive(Default, Deserialize)]
#[serde(default)]
struct FileFrame {
    name: Text,
    file: Text,
    line: Option<f64>,
}

#[derive(Deserialize)]
struct FrameEvent {
    #[serde(rename = "type")]
    kind: char,
    at: f64,
    frame: f64,
}

/// One of the file's profiles. Its frames are positions in the file's list.
#[derive(Default)]
struct Track {
    name: ThreadName,
    is_evented: bool,
    unit: String,
    start: f64,
    end: f64,
    stacks: Vec<NodeId>,
    weights: Vec<f64>,
    events: Vec<FrameEvent>,
}

#[derive(Default)]
pub struct Speedscope {
    frames: Vec<FileFrame>,
    tree: TreeBuilder<FrameId>,
    tracks: Vec<Track>,
    /// Its writer has a frame for each line that was running.
    has_current_lines: bool,
    deepest: usize,
    /// Samples and events that make no sense.
    unread: usize,
    unclosed: usize,
}

/// No file lists so many frames.
const NO_FRAME: FrameId = FrameId(u32::MAX - 1);

#[inline]
fn frame_at(position: f64) -> FrameId {
    if position >= 0.0 { FrameId(position as u32).min(NO_FRAME) } else { NO_FRAME }
}

impl Speedscope {
    #[inline(never)]
    fn stack(&mut self, json: &mut Json) -> NodeId {
        let (mut node, mut depth) = (NodeId::ROOT, 0);
        json.numbers(|frame| {
            (node, depth) = (self.tree.child(node, frame_at(frame)), depth + 1);
        });
        self.deepest = self.deepest.max(depth);
        node
    }

    fn add_track(&mut self, json: &mut Json) {
        let (mut track, mut kind) = (Track::default(), String::new());
        let text = |json: &mut Json| json.value::<Text>().unwrap_or_default().0;
        json.members(|json, key| match key {
            "type" => kind = text(json),
            "name" => track.name.name = text(json),
            "unit" => track.unit = text(json),
            "startValue" => track.start = json.value().unwrap_or_default(),
            "endValue" => track.end = json.value().unwrap_or_default(),
            "weights" => json.numbers(|weight| track.weights.push(weight)),
            "samples" => json.items(|json| {
                let node = self.stack(json);
                track.stacks.extend((!json.has_stopped()).then_some(node));
            }),
            "events" => json.items(|json| match json.value() {
                Some(event) => track.events.push(event),
                None => self.unread += usize::from(!json.has_stopped()),
            }),
            _ => {}
        });
        if kind == "evented" || kind == "sampled" {
            (track.is_evented, track.name.id) =
                (kind == "evented", (self.tracks.len() + 1).to_string());
            self.tracks.push(track);
        } else {
            self.unread += track.stacks.len() + track.events.len();
        }
    }

    /// Calls `changed` with the time of each event, the stack until then, and if that ends there, its start.
    fn replay(
        &mut self,
        track: &Track,
        tree: &mut TreeBuilder<FrameId>,
        mut changed: impl FnMut(f64, NodeId, Option<f64>),
    ) -> Result<()> {
        let (mut open, mut now) = (Vec::<(NodeId, f64, f64)>::new(), f64::MIN);
        for &FrameEvent { kind, at, frame } in &track.events {
            now = now.max(at);
            match (kind, open.last().copied()) {
                ('O', top) => {
                    let caller = top.map_or(NodeId::ROOT, |it| it.0);
                    changed(now, caller, None);
                    open.push((tree.child(caller, frame_at(frame)), frame, now));
                    check_depth(open.len())?;
                }
                ('C', Some((node, innermost, start))) if innermost == frame => {
                    changed(now, node, Some(start));
                    open.pop();
                }
                _ => self.unread += 1,
            }
        }
        self.unclosed += open.len();
        open.into_iter()
            .rev()
            .for_each(|(node, _, start)| changed(now.max(track.end), node, Some(start)));
        Ok(())
    }

    fn intern_frames(&self, frames: &mut Frames) -> Vec<FrameId> {
        let intern = |FileFrame { name, file, line }: &FileFrame| {
            let name = frames.required_name(&name.0);
            let (file, line) = (frames.optional_name(&file.0), line.unwrap_or(0.0) as u32);
            let (line, current_line) = if self.has_current_lines { (0, line) } else { (line, 0) };
            frames.intern(Frame { file, line, current_line, ..Frame::new(name, FrameKind::Plain) })
        };
        self.frames.iter().map(intern).collect()
    }

    /// The tree with frames of the model, and the new node of each old one.
    fn named(&self, tree: &Tree<FrameId>) -> Result<(Frames, TreeBuilder<FrameId>, Vec<NodeId>)> {
        let (mut frames, mut named, mut nodes) =
            (Frames::default(), TreeBuilder::default(), vec![NodeId::ROOT]);
        let known = self.intern_frames(&mut frames);
        for (_, parent, frame) in tree.iter() {
            let Some(&frame) = known.get(frame.index()) else {
                let count = counted(known.len(), "frame");
                fail!(
                    Unreadable,
                    "This speedscope file lists {count}, and its stacks name others."
                );
            };
            nodes.push(named.child(nodes[parent.index()], frame));
        }
        Ok((frames, named, nodes))
    }

    fn trace(&mut self, tracks: &[(Track, f64)], unit: Unit) -> Result<Option<(Stacks, Body)>> {
        let (mut tree, mut threads) = (TreeBuilder::default(), Vec::new());
        for (track, factor) in tracks {
            let mut thread = Thread::new(track.name.clone());
            self.replay(track, &mut tree, |end, node, start| {
                if let Some(start) = start {
                    let [start, end] = [start, end].map(|it| timestamp(it * factor));
                    thread.push(Span { start, end, node, key: KeyId::NONE });
                }
            })?;
            threads.push(thread);
        }
        let (frames, tree, nodes) = self.named(tree.tree())?;
        threads.iter_mut().for_each(|thread| thread.spans.move_to(&nodes));
        let trace = Some(Trace::new(unit, threads)?).filter(|it| !it.threads.is_empty());
        Ok(trace.map(|trace| (Stacks::of_trace(frames, tree), Body::Traced(trace))))
    }

    /// Beside samples, the time between two events is a sample too, so that the threads add up.
    fn sample_events(&mut self, track: &mut Track) -> Result<()> {
        let (mut tree, mut previous) = (std::mem::take(&mut self.tree), track.start);
        let (mut stacks, mut weights) = (Vec::new(), Vec::new());
        self.replay(track, &mut tree, |now, node, _| {
            if now > previous {
                stacks.push(node);
                weights.push(now - std::mem::replace(&mut previous, now));
            }
        })?;
        (self.tree, track.stacks, track.weights) = (tree, stacks, weights);
        Ok(())
    }

    fn samples(
        &mut self,
        mut tracks: Vec<(Track, f64)>,
        unit: Unit,
    ) -> Result<Option<(Stacks, Body)>> {
        for (track, _) in tracks.iter_mut().filter(|it| it.0.is_evented) {
            self.sample_events(track)?;
        }
        let ((mut frames, mut tree, nodes), mut samples) =
            (self.named(self.tree.tree())?, SamplesBuilder::default());
        let event = samples.event(unit.title(), unit.clone());
        for (track, factor) in tracks {
            let (thread, mut now) = (samples.thread(track.name), track.start);
            self.unread += track.stacks.len().abs_diff(track.weights.len());
            for (node, weight) in track.stacks.into_iter().zip(track.weights) {
                if weight.is_nan() || weight < 0.0 {
                    self.unread += 1;
                    continue;
                }
                let time_ns = if unit.is_time() { timestamp(now * factor) } else { 0 };
                now += weight;
                let node = match node {
                    NodeId::ROOT if track.is_evented => continue,
                    NodeId::ROOT => tree.child(NodeId::ROOT, frames.unknown()),
                    node => nodes[node.index()],
                };
                samples.add(
                    event,
                    Sample { time_ns, weight: (weight * factor).round() as u64, node, thread },
                );
            }
        }
        Ok(samples
            .finish()?
            .map(|samples| (Stacks { frames, tree: tree.finish() }, Body::Sampled(samples))))
    }

    fn profile(mut self) -> Result<Profile> {
        check_depth(self.deepest)?;
        let mut groups: Vec<(Unit, Vec<(Track, f64)>)> = Vec::new();
        let counts = self.tracks.iter().filter(|it| Unit::of_measure(&it.unit).is_none());
        let counts = counts
            .flat_map(|it| it.weights.iter().copied().chain(it.events.iter().map(|it| it.at)));
        let count = Unit::for_weights("", counts);
        for track in std::mem::take(&mut self.tracks) {
            let (unit, factor) =
                Unit::of_measure(&track.unit).map_or(count.clone(), |it| (it.0, it.1 as f64));
            match groups.iter_mut().find(|it| it.0 == unit) {
                Some(group) => group.1.push((track, factor)),
                None => groups.push((unit, vec![(track, factor)])),
            }
        }
        let mut profiles = Vec::new();
        for (unit, tracks) in groups {
            let is_trace = tracks.iter().all(|it| it.0.is_evented);
            let found =
                if is_trace { self.trace(&tracks, unit) } else { self.samples(tracks, unit) };
            profiles.extend(found?.map(|(stacks, body)| {
                let origin = Origin {
                    has_lines: stacks.frames.has_files(),
                    ..Origin::new("speedscope JSON")
                };
                Profile::new(origin, stacks, body, Vec::new())
            }));
        }
        let mut profiles = profiles.into_iter();
        let Some(first) = profiles.next() else {
            fail!(Empty, "This speedscope file has no samples with weights, and no events.");
        };
        let notices = [
            (self.unread > 0).then(|| {
                let count = grouped(self.unread);
                Notice::skipped(format!("Samples without a weight, events that fit no frame, or those of a profile of unknown type were left out ({count})."))
            }),
            (self.unclosed > 0).then(|| {
                let frames = counted(self.unclosed, "frame");
                Notice::remark(format!("{frames} had no end. Such a frame lasts as long as its profile."))
            }),
        ];
        let notices = notices.into_iter().flatten().collect();
        Ok(Profile { notices, others: profiles.map(Rc::new).collect(), ..first })
    }
}

impl ObjectReader for Speedscope {
    fn member(&mut self, json: &mut Json, key: &str) {
        match key {
            "shared.frames" => self.frames = json.list(),
            "exporter" => {
                let Text(name) = json.value().unwrap_or_default();
                self.has_current_lines = name.starts_with("py-spy") || name.starts_with("rbspy");
            }
            "profiles" => json.items(|json| self.add_track(json)),
            _ => {}
        }
    }

    fn finish(self: Box<Self>, _: &dyn Machine) -> Option<Result<Profile>> {
        (!self.tracks.is_empty() || !self.frames.is_empty()).then(|| self.profile())
    }
}

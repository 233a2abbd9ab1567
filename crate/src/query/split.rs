//! Splits the frames of some names by key: `typeck` becomes `typeck(a::f)`, `typeck(a::g)`.

use crate::compilers::compiler_of;
use crate::error::{Result, fail};
use crate::limits;
use crate::profile::*;
use foldhash::{HashMap, HashSet};
use std::rc::Rc;

pub struct Split {
    pub labels: Vec<String>,
    pub stacks: Rc<Stacks>,
    /// For each thread, the new node of each span. Samples have one list, for their stacks with keys.
    pub nodes: Vec<Vec<NodeId>>,
    /// For each new node, the recorded one.
    pub origins: Vec<NodeId>,
    /// Those of the labels of which a saved report has pooled keys.
    pub pooled_labels: Vec<String>,
}

fn pooled_names(keys: &KeptKeys, recorded: &Stacks, threads: &[Thread]) -> HashSet<NameId> {
    let spans = threads.iter().flat_map(|thread| thread.spans.iter());
    spans.filter(|span| keys.pools(span.key)).map(|span| recorded.frame(span.node).name).collect()
}

/// By frame.
fn frames_named(frames: &Frames, labels: &[String]) -> Vec<bool> {
    let wanted = Vec::from_iter(labels.iter().filter_map(|label| frames.names.find(label)));
    frames.all().iter().map(|frame| wanted.contains(&frame.name)).collect()
}

fn keyed_frame(frames: &mut Frames, frame: FrameId, key: &str) -> FrameId {
    let name = frames.names.intern(&with_key(frames.name(frame), key));
    frames.intern(Frame { name, ..frames[frame] })
}

impl Split {
    /// The key of a sample is that of all its frames. The recorded nodes keep their ids.
    fn of_samples(keys: &SampleKeys, recorded: &Stacks, labels: &[String]) -> Result<Self> {
        let (mut frames, mut tree) = (recorded.frames.clone(), TreeBuilder::default());
        let is_wanted = frames_named(&frames, labels);
        recorded.tree.iter().for_each(|(_, parent, frame)| _ = tree.child(parent, frame));
        let mut origins = Vec::from_iter((0..recorded.tree.size()).map(NodeId::at));
        let (mut keyed, mut nodes) = (HashMap::<(FrameId, KeyId), FrameId>::default(), Vec::new());
        for &(leaf, key) in &keys.stacks {
            let mut node = NodeId::ROOT;
            for old in Vec::from_iter(recorded.tree.ancestry(leaf)).into_iter().rev() {
                let mut frame = recorded.tree.label(old);
                if is_wanted[frame.index()] {
                    let text = &keys.texts[NameId(key.0)];
                    frame = *keyed
                        .entry((frame, key))
                        .or_insert_with(|| keyed_frame(&mut frames, frame, text));
                }
                node = tree.child(node, frame);
                origins.resize(tree.tree().size(), old);
            }
            if origins.len() > limits::SPLIT_NODES {
                fail!(
                    Limit,
                    "Splitting these frames by key makes over 50 million stacks, which is the limit."
                );
            }
            nodes.push(node);
        }
        let (labels, stacks) = (labels.to_vec(), Rc::new(Stacks { frames, tree: tree.finish() }));
        Ok(Self { labels, stacks, nodes: vec![nodes], origins, pooled_labels: Vec::new() })
    }

    /// Nothing if there is nothing to split.
    pub fn new(
        profile: &Profile,
        recorded: &Stacks,
        labels: &[String],
        layer: Layer,
    ) -> Result<Option<Self>> {
        if let Some(keys) = profile.sample_keys().filter(|_| !labels.is_empty()) {
            return Self::of_samples(keys, recorded, labels).map(Some);
        }
        let Some((trace, texts)) =
            profile.trace().zip(profile.keys()).filter(|_| !labels.is_empty())
        else {
            return Ok(None);
        };
        let (threads, kept) = (trace.threads_of(layer), profile.condensed().map(|it| &it.keys));
        let pooled =
            kept.map(|keys| pooled_names(keys, recorded, &trace.threads)).unwrap_or_default();
        // A pooled whole key may have the point of a listed one.
        let is_pooled = |name: NameId, key: KeyId| {
            kept.is_some_and(|keys| keys.pools(key) || keys.are_whole && pooled.contains(&name))
        };
        let mut frames = recorded.frames.clone();
        let is_wanted = frames_named(&frames, labels);
        let (mut tree, mut origins) = (TreeBuilder::default(), vec![NodeId::ROOT]);
        let mut keyed: HashMap<(FrameId, KeyId), FrameId> = HashMap::default();
        let depths = recorded.tree.depths();
        let mut open: Vec<NodeId> = Vec::new();
        let mut place = |span: Span| -> Result<NodeId> {
            let mut frame = recorded.tree.label(span.node);
            if is_wanted[frame.index()] && !span.key.is_none() {
                frame = match keyed.get(&(frame, span.key)) {
                    Some(&known) => known,
                    None => {
                        let key = match is_pooled(frames[frame].name, span.key) {
                            true => POOLED_KEYS.to_owned(),
                            false => compiler_of(profile.origin.producer)
                                .short_key(&texts.text(span.key)?),
                        };
                        let split = keyed_frame(&mut frames, frame, &key);
                        keyed.insert((frame, span.key), split);
                        split
                    }
                };
            }
            open.truncate(depths[span.node.index()] as usize - 1);
            let node = tree.child(open.last().copied().unwrap_or(NodeId::ROOT), frame);
            origins.resize(tree.tree().size(), span.node);
            open.push(node);
            Ok(node)
        };
        // Rules see the stacks of the whole time, whichever spans are looked at.
        let whole = trace.threads.iter().filter(|_| layer != Layer::Whole);
        for span in whole.flat_map(|thread| thread.spans.iter().rev()) {
            place(span)?;
        }
        let mut nodes = Vec::new();
        for thread in threads {
            let mut placed = Vec::with_capacity(thread.spans.len());
            for span in thread.spans.iter().rev() {
                placed.push(place(span)?);
            }
            placed.reverse();
            nodes.push(placed);
        }
        let has_pool =
            |label: &&String| frames.names.find(label).is_some_and(|it| pooled.contains(&it));
        let pooled_labels = labels.iter().filter(has_pool).cloned().collect();
        let stacks = Stacks::of_trace(frames, tree);
        origins.resize(stacks.tree.size(), recorded.gap().unwrap_or(NodeId::ROOT));
        Ok(Some(Self {
            labels: labels.to_vec(),
            stacks: Rc::new(stacks),
            nodes,
            origins,
            pooled_labels,
        }))
    }
}

/// A frame or row for one key of a label.
pub fn with_key(label: &str, key: &str) -> String {
    if key.is_empty() { label.to_owned() } else { format!("{label}({key})") }
}

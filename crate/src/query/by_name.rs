//! Rows by the name of a frame, and the call tree.

use super::aggregate::{Aggregate, AggregateBuilder, Figure, NodeTraits, Row};
use super::filtered_profile::FilteredProfile;
use super::latency;
use crate::error::Result;
use crate::inputs::Query;
use crate::profile::*;
use std::borrow::Cow;

/// By node of the filtered tree.
struct Weights<'a> {
    self_weights: Cow<'a, [i64]>,
    totals: Vec<i64>,
    counts: Cow<'a, [i64]>,
    /// It has weight or calls in the selection.
    is_present: Vec<bool>,
}

/// Adds up `values` at the nodes that the rules have made of theirs.
fn moved<'a>(
    filtered: &FilteredProfile,
    values: &'a [i64],
    target: impl Fn(NodeId) -> NodeId,
) -> Cow<'a, [i64]> {
    if filtered.rules.0.is_empty() {
        return values.into();
    }
    let mut sums = vec![0; filtered.ruled.stacks.tree.size()];
    for (node, value) in values.iter().enumerate() {
        if let Some(sum) = sums.get_mut(target(NodeId::at(node)).index()) {
            *sum += value;
        }
    }
    sums.into()
}

impl<'a> Weights<'a> {
    fn after_rules(filtered: &'a FilteredProfile) -> Self {
        let (tree, ruled) = (&filtered.ruled.stacks.tree, &filtered.ruled);
        let self_weights = moved(filtered, &filtered.self_weights, |node| ruled.weight_of(node));
        // A call stays with its frame; a sample goes where its weight goes.
        let counts = match filtered.profile.trace() {
            Some(_) => moved(filtered, &filtered.counts, |node| ruled.frame_of(node)),
            None => moved(filtered, &filtered.counts, |node| ruled.weight_of(node)),
        };
        let mut is_present = vec![false; tree.size()];
        filtered.kept().for_each(|(node, _)| is_present[ruled.weight_of(node).index()] = true);
        for (node, parent, _) in tree.iter().rev() {
            is_present[parent.index()] |= is_present[node.index()];
        }
        Self { totals: tree.totals(self_weights.to_vec()), self_weights, counts, is_present }
    }
}

/// Adds one node to its row, as measureme's `summarize` does for each kind of event.
#[inline]
fn add_node(
    row: &mut Row,
    kind: FrameKind,
    self_weight: i64,
    total: i64,
    count: i64,
    is_recursive: bool,
) {
    row[Figure::SelfWeight] += self_weight;
    if kind != FrameKind::IncrementalHashing {
        row[Figure::NestedTotal] = row[Figure::NestedTotal].saturating_add(total);
        row[Figure::Total] += if is_recursive { 0 } else { total };
    }
    row[Figure::Count] += if kind.is_call() { count } else { 0 };
    match kind {
        FrameKind::Query | FrameKind::Activity => {
            row[Figure::CacheMisses] += count;
            row[Figure::Queries] += if kind == FrameKind::Query { count } else { 0 };
        }
        FrameKind::Blocked => row[Figure::Blocked] += total,
        FrameKind::IncrementalLoad => {
            row[Figure::IncrementalLoad] += self_weight;
            row[Figure::Loads] += count;
        }
        FrameKind::IncrementalHashing => row[Figure::IncrementalHashing] += self_weight,
        _ => {}
    }
}

/// Rows and stacks of the filtered tree, with each frame under the name that `name_of` gives it.
/// With `merges_neighbours`, a thread's name is no row, and a frame joins a caller of its own row.
/// Also returns the row of each frame that was used.
pub fn fold<'a>(
    filtered: &'a FilteredProfile,
    query: &Query,
    name_of: impl Fn(&Frame) -> Cow<'a, str>,
    merges_neighbours: bool,
) -> (AggregateBuilder, Vec<NameId>) {
    let Stacks { frames, tree } = &*filtered.ruled.stacks;
    let weights = Weights::after_rules(filtered);
    let mut builder = filtered.builder();
    let mut rows = vec![NameId::NONE; frames.all().len()];
    let is_thread = |frame: FrameId| merges_neighbours && frames[frame].kind == FrameKind::Thread;
    // A thread's own weight is that of samples with no frame.
    let has_row = |&(node, _, frame): &(NodeId, NodeId, FrameId)| {
        let at = node.index();
        weights.is_present[at]
            && (!is_thread(frame) || weights.self_weights[at] != 0 || weights.counts[at] != 0)
    };
    // Where it is not known at which line a function starts, the lowest that was seen stands for that.
    let mut lowest_lines = foldhash::HashMap::default();
    for frame in frames.all().iter().filter(|it| it.line == 0 && it.current_line != 0) {
        let lowest = lowest_lines.entry((frame.name, frame.file)).or_insert(u32::MAX);
        *lowest = frame.current_line.min(*lowest);
    }
    for (_, _, id) in tree.iter().filter(has_row) {
        if rows[id.index()].is_none() {
            let frame = &frames[id];
            rows[id.index()] = builder.name(&name_of(frame));
            let row = &mut builder.sums.rows[rows[id.index()].index()];
            if !std::mem::replace(&mut row.is_listed, true) {
                row.kind = frame.kind;
            }
            if !merges_neighbours {
                let lowest = lowest_lines.get(&(frame.name, frame.file)).copied().unwrap_or(0);
                let lines =
                    [query.current_line(frame, &frames.names[frame.file]), frame.line, lowest];
                let line = lines.into_iter().find(|&it| it != 0).unwrap_or(0);
                row.inlining[usize::from(frame.kind == FrameKind::Inlined)] = true;
                row.add_place(&frames.place(&Frame { line, ..*frame }));
            }
        }
    }
    let counted = |frame: FrameId| {
        Some(rows[frame.index()]).filter(|row| {
            !row.is_none()
                && frames[frame].kind != FrameKind::IncrementalHashing
                && !is_thread(frame)
        })
    };
    let recursive =
        tree.recursive(builder.names.len(), |node| counted(tree.label(node)).map(NameId::index));
    let mut nodes = vec![NodeId::ROOT; if query.stacks { tree.size() } else { 0 }];
    let phases = if query.stacks { filtered.shown_phases() } else { Vec::new() };
    // By node of the new tree.
    let mut labels = vec![NameId::NONE];
    for (node, parent, frame) in tree.iter().filter(has_row) {
        let (at, name, kind) = (node.index(), rows[frame.index()], frames[frame].kind);
        let self_weight = weights.self_weights[at];
        let total = if is_thread(frame) { self_weight } else { weights.totals[at] };
        let row = &mut builder.sums.rows[name.index()];
        add_node(row, kind, self_weight, total, weights.counts[at], recursive[at]);
        if query.stacks {
            let caller = nodes[parent.index()];
            let traits = NodeTraits { kind, phase: phases.get(at).copied() };
            let is_merged = merges_neighbours && labels[caller.index()] == name;
            let own = if is_merged { caller } else { builder.stacks.child(caller, name, traits) };
            labels.resize(labels.len().max(own.index() + 1), name);
            builder.sums.weigh(own, self_weight);
            nodes[at] = if is_thread(frame) { caller } else { own };
        }
    }
    (builder, rows)
}

pub fn aggregate(filtered: &FilteredProfile, query: &Query) -> Result<Aggregate> {
    let names = &filtered.ruled.stacks.frames.names;
    let (mut builder, rows) = fold(filtered, query, |frame| names[frame.name].into(), false);
    if filtered.phases().is_some() {
        for (node, self_weight) in filtered.kept().filter(|&(node, _)| filtered.is_work(node)) {
            let frame = filtered.ruled.stacks.tree.label(filtered.ruled.weight_of(node));
            builder.sums.rows[rows[frame.index()].index()][Figure::Work] += self_weight;
        }
    }
    if let Some(options) = query.latency {
        latency::add_to_rows(filtered, options, &rows, &mut builder.sums)?;
    }
    let hits = filtered
        .profile
        .trace()
        .filter(|_| filtered.is_whole())
        .map_or(&[][..], |trace| &trace.cache_hits);
    let mut has_frame = vec![false; filtered.recorded.frames.names.len()];
    filtered.recorded.frames.all().iter().for_each(|frame| has_frame[frame.name.index()] = true);
    for &(label, count) in hits {
        let (name, stays_alone) = filtered.rules.follow(&filtered.recorded.frames.names[label])?;
        if builder.names.find(&name).is_some() || stays_alone && !has_frame[label.index()] {
            let row = builder.row(&name);
            row[Figure::CacheHits] = row[Figure::CacheHits].saturating_add(count);
        }
    }
    Ok(builder.finish())
}

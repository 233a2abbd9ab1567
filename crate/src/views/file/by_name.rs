//! Rows by the name of a frame, and the call tree.

use super::{Lens, latency};
use crate::error::Result;
use crate::profile::*;
use crate::views::aggregate::AggregateBuilder;
use crate::views::{Aggregate, Figure, Query, Row};
use std::borrow::Cow;

/// By node of the filtered tree.
struct Weights<'a> {
    own: Cow<'a, [i64]>,
    totals: Vec<i64>,
    counts: Cow<'a, [i64]>,
    /// It has weight or calls in the selection.
    is_present: Vec<bool>,
}

/// Adds up `values` at the nodes that the rules have made of theirs.
fn moved<'a>(lens: &Lens, values: &'a [i64], target: impl Fn(NodeId) -> NodeId) -> Cow<'a, [i64]> {
    if lens.rules.0.is_empty() {
        return values.into();
    }
    let mut sums = vec![0; lens.filtered.stacks.tree.size()];
    for (node, value) in values.iter().enumerate() {
        if let Some(sum) = sums.get_mut(target(NodeId::at(node)).index()) {
            *sum += value;
        }
    }
    sums.into()
}

impl<'a> Weights<'a> {
    fn after_rules(lens: &'a Lens) -> Self {
        let (tree, filtered) = (&lens.filtered.stacks.tree, &lens.filtered);
        let own = moved(lens, &lens.own, |node| filtered.weight_of(node));
        // A call stays with its frame; a sample goes where its weight goes.
        let counts = match lens.profile.trace() {
            Some(_) => moved(lens, &lens.counts, |node| filtered.frame_of(node)),
            None => moved(lens, &lens.counts, |node| filtered.weight_of(node)),
        };
        let mut is_present = vec![false; tree.size()];
        lens.kept().for_each(|(node, _)| is_present[filtered.weight_of(node).index()] = true);
        for (node, parent, _) in tree.iter().rev() {
            is_present[parent.index()] |= is_present[node.index()];
        }
        Self { totals: tree.totals(own.to_vec()), own, counts, is_present }
    }
}

/// Adds one node to its row, as measureme's `summarize` does for each kind of event.
fn add_node(row: &mut Row, kind: FrameKind, own: i64, total: i64, count: i64, is_recursive: bool) {
    row[Figure::Own] += own;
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
            row[Figure::IncrementalLoad] += own;
            row[Figure::Loads] += count;
        }
        FrameKind::IncrementalHashing => row[Figure::IncrementalHashing] += own,
        _ => {}
    }
}

/// Rows and stacks of the filtered tree, with each frame under the name that `name_of` gives it.
/// Also returns the row of each name that was used.
pub fn fold<'a>(
    lens: &'a Lens,
    query: &Query,
    name_of: impl Fn(&Frame) -> &'a str,
    merges_neighbours: bool,
) -> (AggregateBuilder, Vec<NameId>) {
    let Stacks { frames, tree } = &*lens.filtered.stacks;
    let weights = Weights::after_rules(lens);
    let mut builder = AggregateBuilder::new(lens.totals());
    let mut rows = vec![NameId::NONE; frames.all().len()];
    for (_, _, id) in tree.iter().filter(|(node, ..)| weights.is_present[node.index()]) {
        if rows[id.index()].is_none() {
            let frame = &frames[id];
            rows[id.index()] = builder.name(name_of(frame));
            let row = &mut builder.tally.rows[rows[id.index()].index()];
            if !std::mem::replace(&mut row.is_listed, true) {
                row.kind = frame.kind;
            }
            if row.place.is_empty() && !merges_neighbours {
                row.place = [frame.module, frame.place].map(|name| &frames.names[name]).concat();
            }
        }
    }
    let counted = |frame: FrameId| {
        Some(rows[frame.index()])
            .filter(|row| !row.is_none() && frames[frame].kind != FrameKind::IncrementalHashing)
    };
    let recursive =
        tree.recursive(builder.names.len(), |node| counted(tree.label(node)).map(NameId::index));
    let mut nodes = vec![NodeId::ROOT; if query.stacks { tree.size() } else { 0 }];
    for (node, parent, frame) in tree.iter().filter(|(node, ..)| weights.is_present[node.index()]) {
        let (at, name, kind) = (node.index(), rows[frame.index()], frames[frame].kind);
        add_node(
            &mut builder.tally.rows[name.index()],
            kind,
            weights.own[at],
            weights.totals[at],
            weights.counts[at],
            recursive[at],
        );
        if query.stacks {
            let is_merged = merges_neighbours
                && parent != NodeId::ROOT
                && rows[tree.label(parent).index()] == name;
            nodes[at] = if is_merged {
                nodes[parent.index()]
            } else {
                builder.stacks.child(nodes[parent.index()], name, kind)
            };
            builder.tally.weigh(nodes[at], weights.own[at]);
        }
    }
    (builder, rows)
}

pub fn aggregate(lens: &Lens, query: &Query) -> Result<Aggregate> {
    let names = &lens.filtered.stacks.frames.names;
    let (mut builder, rows) = fold(lens, query, |frame| &names[frame.name], false);
    if lens.phases().is_some() {
        for (node, own) in lens.kept().filter(|&(node, _)| lens.is_work(node)) {
            let frame = lens.filtered.stacks.tree.label(lens.filtered.weight_of(node));
            builder.tally.rows[rows[frame.index()].index()][Figure::Work] += own;
        }
    }
    if let Some(options) = query.latency {
        latency::add_to_rows(lens, options, &rows, &mut builder.tally.rows);
    }
    let hits =
        lens.profile.trace().filter(|_| lens.is_whole()).map_or(&[][..], |trace| &trace.cache_hits);
    let mut has_frame = vec![false; lens.recorded.frames.names.len()];
    lens.recorded.frames.all().iter().for_each(|frame| has_frame[frame.name.index()] = true);
    for &(label, count) in hits {
        let (name, stays_alone) = lens.rules.follow(&lens.recorded.frames.names[label])?;
        if builder.names.find(&name).is_some() || stays_alone && !has_frame[label.index()] {
            let row = builder.row(&name);
            row[Figure::CacheHits] = row[Figure::CacheHits].saturating_add(count);
        }
    }
    Ok(builder.finish(lens.unit.clone()))
}

//! Rows by the name of a frame, and the call tree.

use super::{Lens, latency};
use crate::error::Result;
use crate::profile::*;
use crate::views::aggregate::AggregateBuilder;
use crate::views::{Aggregate, Figure, Query, Row};

/// By node of the filtered tree.
pub struct Weights {
    pub own: Vec<i64>,
    pub totals: Vec<i64>,
    pub counts: Vec<i64>,
    /// It has weight or calls in the selection.
    pub is_present: Vec<bool>,
}

impl Weights {
    pub fn after_rules(lens: &Lens) -> Self {
        let (tree, filtered) = (&lens.filtered.stacks.tree, &lens.filtered);
        let (mut own, mut counts, mut is_present) =
            (vec![0; tree.size()], vec![0; tree.size()], vec![false; tree.size()]);
        let has_calls = lens.profile.trace().is_some();
        for (node, weight) in lens.kept() {
            own[filtered.weight_of(node).index()] += weight;
            is_present[filtered.weight_of(node).index()] = true;
        }
        // A call stays with its frame; a sample goes where its weight goes.
        for (node, ..) in lens.source.tree.iter() {
            let target = if has_calls { filtered.frame_of(node) } else { filtered.weight_of(node) };
            if let Some(count) = counts.get_mut(target.index()) {
                *count += lens.counts[node.index()];
            }
        }
        for (node, parent, _) in tree.iter().rev() {
            is_present[parent.index()] |= is_present[node.index()];
        }
        Self { totals: tree.totals(own.clone()), own, counts, is_present }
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

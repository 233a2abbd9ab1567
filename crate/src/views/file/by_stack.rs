//! Groupings that the stacks alone decide.

use super::{Lens, by_name};
use crate::profile::{BETWEEN_EVENTS, Frame, FrameKind, Id, NodeId};
use crate::rustc::{items, phases::Phase};
use crate::views::aggregate::AggregateBuilder;
use crate::views::{Aggregate, Figure, Query};

pub fn phase_title(lens: &Lens, node: NodeId) -> &'static str {
    let phase =
        lens.phases().map_or(Phase::Other, |it| it.phases[lens.recorded_node(node).index()]);
    if lens.source.frame(node).kind == FrameKind::Gap { BETWEEN_EVENTS } else { phase.title() }
}

/// Rows by phase, over a tree of phase and label.
pub fn phases(lens: &Lens) -> Aggregate {
    let mut sums = foldhash::HashMap::<_, i64>::default();
    let stacks = &lens.filtered.stacks;
    for (node, own) in lens.kept() {
        let (title, is_work) = (phase_title(lens, node), lens.is_work(node));
        *sums
            .entry((title, is_work, stacks.frame(lens.filtered.weight_of(node)).name))
            .or_default() += own;
    }
    let mut builder = AggregateBuilder::new(lens.totals());
    for ((title, is_work, label), own) in sums {
        let label = &stacks.frames.names[label];
        builder.stack([title].into_iter().chain((label != title).then_some(label)), own);
        let row = builder.row(title);
        row.is_aside = !is_work;
        row[Figure::Own] += own;
        if is_work && row.causes.len() < 1000 {
            row.add_cause(label, own);
        }
    }
    builder.finish(lens.unit.clone())
}

/// Rows by program or library where perf gives it, else by namespace.
pub fn modules(lens: &Lens, query: &Query) -> Aggregate {
    let names = &lens.filtered.stacks.frames.names;
    let module = |frame: &Frame| match (frame.kind, &names[frame.module], &names[frame.name]) {
        (FrameKind::Thread | FrameKind::Gap, _, name) => name,
        (FrameKind::Inlined, "", _) => "(inlined)",
        (_, "", name) => name
            .split_once('`')
            .map_or_else(|| items::module(name.split('(').next().unwrap_or(name)), |it| it.0),
        (_, module, _) => module,
    };
    by_name::fold(lens, query, module, true).0.finish(lens.unit.clone())
}

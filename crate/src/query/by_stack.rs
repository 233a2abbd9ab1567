//! Groupings that the stacks alone decide.

use super::aggregate::{Aggregate, Figure};
use super::by_name;
use super::filtered_profile::FilteredProfile;
use crate::compilers::Phase;
use crate::inputs::Query;
use crate::profile::path::file_name;
use crate::profile::{BETWEEN_EVENTS, Frame, FrameKind, Id, NodeId, function_name, without_home};

pub fn phase_title(filtered: &FilteredProfile, node: NodeId) -> &'static str {
    let phase = filtered
        .phases()
        .map_or(Phase::Other, |it| it.phases[filtered.recorded_node(node).index()]);
    if filtered.source.frame(node).kind == FrameKind::Gap { BETWEEN_EVENTS } else { phase.title() }
}

/// Rows by phase, over a tree of phase and label.
pub fn phases(filtered: &FilteredProfile) -> Aggregate {
    let mut sums = foldhash::HashMap::<_, i64>::default();
    let stacks = &filtered.ruled.stacks;
    for (node, self_weight) in filtered.kept() {
        let (title, is_work) = (phase_title(filtered, node), filtered.is_work(node));
        *sums
            .entry((title, is_work, stacks.frame(filtered.ruled.weight_of(node)).name))
            .or_default() += self_weight;
    }
    let mut builder = filtered.builder();
    for ((title, is_work, label), self_weight) in sums {
        let label = &stacks.frames.names[label];
        builder.stack([title].into_iter().chain((label != title).then_some(label)), self_weight);
        let row = builder.row(title);
        row.is_aside = !is_work;
        row[Figure::SelfWeight] += self_weight;
        if is_work && row.causes.len() < 1000 {
            row.add_cause(label, self_weight);
        }
    }
    builder.finish()
}

/// The same, with what a build's schedule needs to know.
pub fn part_of_build(filtered: &FilteredProfile) -> Aggregate {
    let mut answer = phases(filtered);
    if let Some(trace) = filtered.profile.trace() {
        answer.coverage.milestones = filtered.compiler().milestones(&filtered.recorded, trace);
    }
    answer
}

/// Rows by program or library where perf gives it, else by namespace.
pub fn modules(filtered: &FilteredProfile, query: &Query) -> Aggregate {
    let names = &filtered.ruled.stacks.frames.names;
    let module = |frame: &Frame| match (frame.kind, &names[frame.module], &names[frame.name]) {
        (FrameKind::Gap, _, name) => name,
        (FrameKind::Thread, ..) => "(no module)",
        (_, "", name) => name.split_once('`').map_or_else(
            || function_name::module(name.split('(').next().unwrap_or(name)),
            |it| it.0,
        ),
        (_, module, _) => module,
    };
    by_name::fold(filtered, query, |frame| module(frame).into(), true).0.finish()
}

/// Rows such as `spin (hot.c:11)`. A frame without a line keeps its name.
pub fn lines(filtered: &FilteredProfile, query: &Query) -> Aggregate {
    let names = &filtered.ruled.stacks.frames.names;
    let title = |frame: &Frame| {
        let (name, file) = (&names[frame.name], &names[frame.file]);
        match query.current_line(frame, file) {
            0 if query.merges_functions => "".into(),
            0 => name.into(),
            line if query.merges_functions => format!("{}:{line}", without_home(file)).into(),
            line => format!("{name} ({}:{line})", file_name(file)).into(),
        }
    };
    by_name::fold(filtered, query, title, false).0.finish()
}

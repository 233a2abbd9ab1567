//! Folded stacks, sorted bytewise. A diff has both sides' weights, as `difffolded` writes them.

use super::escape::printable;
use crate::profile::{FrameKind, Id, NodeId, Unit};
use crate::report::{Report, SideSums};
use crate::sort::SharedSort;
use std::io::{self, Write};

enum Pending {
    /// Write the node's own line.
    Line(NodeId),
    /// Write the lines of the stacks that go on from the node.
    Below(NodeId),
}

/// Other tools want whole numbers. Each line takes what rounding left over from those before it, so
/// that a function's lines add up to its figure in the table, and all lines to the total.
struct RoundedWeights<'a> {
    report: &'a Report,
    unit: Unit,
    /// By side: the exact sum of the lines so far, and what has been written of it.
    sums: [(i64, i64); 2],
}

impl<'a> RoundedWeights<'a> {
    fn new(report: &'a Report) -> Self {
        Self { report, unit: Unit { subdivisions: 1, ..report.unit.clone() }, sums: [(0, 0); 2] }
    }

    /// The end of the node's line, if that is the next one.
    fn next(&mut self, node: NodeId) -> String {
        let weight = |(side, (exact, written)): (&SideSums, &mut (i64, i64))| {
            *exact = exact.saturating_add(side.sums.self_weights[node.index()].max(0));
            let before = std::mem::replace(written, self.report.unit.whole(side.scale.of(*exact)));
            format!(" {}", self.unit.plain(*written - before))
        };
        self.report.sides().zip(&mut self.sums).map(weight).collect()
    }
}

/// The lines are never all in memory: they can be a hundred times the size of the tree.
pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let (tree, children) = (&report.stacks.tree, report.stacks.tree.children());
    let names: Vec<String> =
        report.names.iter().map(|name| printable(name).replace(';', ":")).collect();
    let name = |node: NodeId| names[tree.label(node).index()].as_str();
    let has_weight =
        |node: NodeId| report.sides().any(|side| side.sums.self_weights[node.index()] > 0);
    let mut weights = RoundedWeights::new(report);

    // As in measureme's `stack_collapse`, a compiler's stacks are under one root, which takes the gaps.
    let root = report.traits().compiler().folded_root;
    let is_gap = |node: NodeId| {
        root.is_some()
            && report.stacks.traits[node.index()].kind == FrameKind::Gap
            && tree.parent(node) == NodeId::ROOT
    };
    for &gap in children.of(NodeId::ROOT).iter().filter(|&&node| is_gap(node) && has_weight(node)) {
        writeln!(out, "{}{}", root.unwrap_or_default(), weights.next(gap))?;
    }
    let mut line = root.map_or(String::new(), |root| format!("{root};"));
    let mut pending = vec![(Pending::Below(NodeId::ROOT), line.len())];
    while let Some((next, length)) = pending.pop() {
        line.truncate(length);
        let parent = match next {
            Pending::Line(node) => {
                writeln!(out, "{line}{}{}", name(node), weights.next(node))?;
                continue;
            }
            Pending::Below(node) => node,
        };
        if parent != NodeId::ROOT {
            line.extend([name(parent), ";"]);
        }
        // `a 1` sorts before `a::b 1`, and that before `a;c 1`: a node's lines need not be adjacent.
        let mut entries = Vec::new();
        for &node in children.of(parent).iter().filter(|&&node| !is_gap(node)) {
            let is_leaf = children.of(node).is_empty();
            // A call that took no time at all is still a stack of a self-profile.
            entries.extend(
                (has_weight(node) || root.is_some() && is_leaf).then_some(Pending::Line(node)),
            );
            entries.extend((!is_leaf).then_some(Pending::Below(node)));
        }
        if entries.len() > 1 {
            entries.order_by(|entry| match *entry {
                Pending::Line(node) => {
                    format!("{}{}", name(node), RoundedWeights::new(report).next(node))
                }
                Pending::Below(node) => format!("{};", name(node)),
            });
        }
        pending.extend(entries.into_iter().rev().map(|entry| (entry, line.len())));
    }
    Ok(())
}

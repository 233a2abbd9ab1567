use super::cell::{Cell, share};
use super::table::Table;
use crate::profile::{Id, NameId, NodeId, TreeBuilder};
use crate::report::{Report, SideSums};
use crate::sort::SharedSort;

/// The callers or callees of a name, with the weight of the stacks that have each pair.
pub fn table(report: &Report, name: &str, callers: bool) -> Table {
    let (tree, wanted) = (&report.stacks.tree, report.names.find(name));
    let neighbour = |node: NodeId| {
        let (caller, callee) = (tree.label(tree.parent(node)), tree.label(node));
        let (self_weight, other) = if callers { (callee, caller) } else { (caller, callee) };
        (Some(self_weight) == wanted && !other.is_none()).then_some(other)
    };
    // A pair that a stack has twice counts once. That is found in the far smaller tree of pairs.
    let (mut pairs, mut found) = (TreeBuilder::default(), Vec::new());
    let mut pair_above = vec![NodeId::ROOT; tree.size()];
    for (node, parent, _) in tree.iter() {
        pair_above[node.index()] = pair_above[parent.index()];
        if let Some(other) = neighbour(node) {
            pair_above[node.index()] = pairs.child(pair_above[parent.index()], other);
            found.push((node, pair_above[node.index()]));
        }
    }
    let pairs = pairs.finish();
    let is_repeat = pairs.recursive(report.names.len(), |pair| Some(pairs.label(pair).index()));
    let weights = |side: &SideSums| {
        let (totals, mut weights) =
            (tree.totals(side.sums.self_weights.clone()), vec![None; report.names.len()]);
        for &(node, pair) in found.iter().filter(|(_, pair)| !is_repeat[pair.index()]) {
            *weights[pairs.label(pair).index()].get_or_insert(0) += totals[node.index()];
        }
        weights.into_iter().map(|sum| sum.map(|sum| side.scale.of(sum))).collect::<Vec<_>>()
    };
    let (before, after) = (report.base.as_ref().map(weights), weights(&report.change));
    let row = |(index, weight): (usize, &Option<i64>)| {
        Some((
            NameId::at(index),
            (*weight)? - before.as_ref().and_then(|it| it[index]).unwrap_or(0),
        ))
    };
    let mut rows: Vec<(NameId, i64)> = after.iter().enumerate().filter_map(row).collect();
    rows.order_by(|&(name, weight)| (!weight.unsigned_abs(), &report.names[name]));

    let names = rows.iter().map(|row| (report.names[row.0].to_owned(), String::new(), false));
    let mut table = Table::new(&report.unit, if callers { "Caller" } else { "Callee" }, names);
    let (title, help) = (
        if before.is_some() { "Δ Total" } else { "Total" },
        "The stacks on which the one calls the other.",
    );
    let column = table.add("total", title, help, rows.iter().map(|row| Cell::Weight(row.1)));
    if let Some(before) = &before {
        let weights = |name: NameId| [before, &after].map(|side| side[name.index()].unwrap_or(0));
        column.is_signed = true;
        column.is_noise = rows.iter().map(|row| report.is_sampling_noise(weights(row.0))).collect();
    }
    if before.is_none() {
        let shares = rows.iter().map(|row| Cell::Percent(share(row.1, report.change.sums.total)));
        table
            .add("total_percent", "% of total", "As a share of the total above the table.", shares)
            .has_bar = true;
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn callers_count_a_recursive_stack_once() {
        let report = report(&mut load("a;f;f;f 5\nb;f;g 2\n"), &with_stacks(""));
        let callers = table(&report, "f", true);
        let rows: Vec<_> = callers
            .order
            .iter()
            .map(|&row| (callers.name(row), callers.cell("total", row).unwrap().number()))
            .collect();
        assert_eq!(rows, [("a", 5.0), ("f", 5.0), ("b", 2.0)]);
    }
}

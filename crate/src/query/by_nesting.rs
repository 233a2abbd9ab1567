//! Rows by header, template or instance. These hold each other, and so have totals and callers as frames do.

use super::aggregate::{Aggregate, Figure};
use super::chain::Chain;
use super::filtered_profile::FilteredProfile;
use super::owner_rows::leftover;
use super::owners::{Owners, Roles, Tracker};
use super::walk::walk;
use crate::compilers::Phase;
use crate::error::Result;
use crate::inputs::{Grouping, Query};
use crate::profile::path::file_name;
use crate::profile::{Id, NameId, Names, NodeId, Tree, TreeBuilder, function_name};

/// Of a longer chain of headers, the middle is left out.
const MOST_STEPS: usize = 8;

/// Its labels are among the owners' names, and its root is for the time outside them.
struct Nesting {
    tree: Tree<NameId>,
    self_weights: Vec<i64>,
    counts: Vec<i64>,
}

fn measure(filtered: &FilteredProfile, grouping: Grouping, owners: &mut Owners) -> Result<Nesting> {
    let (roles, mut tracker) =
        (Roles::new(filtered, grouping), Tracker::new(filtered, grouping, owners));
    let (mut tree, mut sums) = (TreeBuilder::default(), vec![(0, 0)]);
    let describe = |node| (roles.of(node), filtered.is_kept(node));
    // The state is the node, and whether the span's self time is in that node's.
    walk(filtered, describe, (NodeId::ROOT, false), |visit, (caller, is_caller_kept)| {
        let (role, is_kept) = visit.node;
        let named = tracker.claim(role, visit.key)?.map(|it| &tracker.owners.all[it as usize]);
        let name = named.map(|it| match grouping {
            Grouping::Header => it.item,
            Grouping::Template => it.generic,
            _ => it.function,
        });
        let node = name.map_or(caller, |name| tree.child(caller, name));
        sums.resize(tree.tree().size(), (0, 0));
        sums[caller.index()].0 -= if is_caller_kept { visit.weight } else { 0 };
        if is_kept {
            sums[node.index()].0 += visit.weight;
            sums[node.index()].1 += name.map_or(0, |_| i64::from(visit.calls.count));
        }
        Ok((node, is_kept))
    })?;
    let (self_weights, counts) = sums.into_iter().unzip();
    Ok(Nesting { tree: tree.finish(), self_weights, counts })
}

/// By node: the steps above it. For a template, that is only the outermost one.
fn ways(tree: &Tree<NameId>, names: &Names, grouping: Grouping) -> impl Fn(NodeId) -> String {
    let (most, depths) = (if grouping == Grouping::Header { MOST_STEPS } else { 1 }, tree.depths());
    // By node: its deepest ancestor that is shown in full.
    let mut stems = vec![NodeId::ROOT];
    for (_, parent, _) in tree.iter() {
        stems.push(if depths[parent.index()] as usize <= most {
            parent
        } else {
            stems[parent.index()]
        });
    }
    move |node| {
        let (stem, parent) = (stems[node.index()], tree.parent(node));
        let name = |node| &names[tree.label(node)];
        if grouping != Grouping::Header {
            return tree.ancestry(stem).map(|it| function_name::generic(name(it))).collect();
        }
        let mut steps = Vec::from_iter(tree.ancestry(stem).map(|it| file_name(name(it))));
        steps.reverse();
        steps.extend((stem != parent && stem != tree.parent(parent)).then_some("…"));
        steps.extend((stem != parent).then(|| file_name(name(parent))));
        steps.join(Chain::ARROW)
    }
}

pub fn aggregate(
    filtered: &FilteredProfile,
    query: &Query,
    owners: &mut Owners,
) -> Result<Aggregate> {
    let Nesting { tree, self_weights, counts } = measure(filtered, query.grouping, owners)?;
    let (names, totals) = (&owners.names, tree.totals(self_weights.clone()));
    let is_repeated = tree.recursive(names.len(), |node| Some(tree.label(node).index()));
    let (way, all_counts) = (ways(&tree, names, query.grouping), tree.totals(counts.clone()));
    let source = filtered.compiler().compilation(&filtered.profile).and_then(|it| it.name);
    let file = file_name(source.as_deref().unwrap_or_default());
    let (mut builder, mut nodes) = (filtered.builder(), vec![NodeId::ROOT; tree.size()]);
    for (node, parent, name) in tree.iter() {
        let (at, name) = (node.index(), &names[name]);
        if totals[at] == 0 && all_counts[at] == 0 {
            continue;
        }
        let row = builder.row(name);
        row[Figure::SelfWeight] += self_weights[at];
        row[Figure::Count] += counts[at];
        if !is_repeated[at] {
            row[Figure::Total] += totals[at];
            Chain { via: way(node), weight: totals[at], files: 1, file: file.to_owned() }
                .add_to(&mut row.chains);
        }
        if query.stacks {
            let name = builder.name(name);
            nodes[at] = builder.stacks.child(nodes[parent.index()], name, Default::default());
            builder.sums.weigh(nodes[at], self_weights[at]);
        }
    }
    if self_weights[0] != 0 {
        let outside = leftover(query.grouping, Phase::Other);
        builder.stack([outside], self_weights[0]);
        let row = builder.row(outside);
        (row[Figure::SelfWeight], row[Figure::Total], row.is_aside) =
            (self_weights[0], self_weights[0], true);
    }
    builder.between_events(filtered.between_events(), true);
    Ok(builder.finish())
}

//! The row that each part of a build goes to, by crate or by dependency, and what is said of it.

use super::graph::{BuildGraph, SHARED};
use crate::compilers::UnitKind;
use crate::inputs::{Grouping, Side};
use crate::profile::{counted, some_names};
use foldhash::HashMap;

pub struct PartRow {
    /// The row's name, and then any finer level for the chart.
    pub path: Vec<String>,
    pub detail: String,
    pub place: String,
}

/// Why a unit is in the build, with which features, and whether it is there again.
fn about(graph: &BuildGraph, unit: usize) -> Vec<String> {
    let way = graph.way(unit);
    let (own, features) = (&graph.units[unit], &graph.units[unit].features);
    let is_again = |&other: &usize| {
        let other_unit = &graph.units[other];
        other != unit && other_unit.kind == own.kind && other_unit.package.name == own.package.name
    };
    let again = graph.all().filter(|_| !own.package.is_own).find(is_again).map(|other| match graph
        .are_of_one_package(unit, other)
    {
        true => "It is built twice, with other features or settings.".to_owned(),
        false => format!(
            "Versions {} and {} are both built.",
            own.package.version,
            graph.package(other).version
        ),
    });
    let why = (way.len() > 1).then(|| format!("Needed by {}.", way[..way.len() - 1].join(" → ")));
    let features = (!features.is_empty()).then(|| format!("Features: {}.", features.join(", ")));
    [why, features, again].into_iter().flatten().collect()
}

/// The detail and the place of a row by dependency. `owners` are those of all units.
fn about_dependency(graph: &BuildGraph, owners: &[&str], owner: &str) -> (String, String) {
    let is_library =
        |&it: &usize| matches!(graph.units[it].kind, UnitKind::Library | UnitKind::Linked);
    let members = graph.all().filter(|&it| owners[it] == owner).filter(is_library);
    let (own, others): (Vec<usize>, Vec<usize>) =
        members.partition(|&it| graph.package(it).name == owner);
    let names = some_names(others.iter().map(|&it| &*graph.package(it).name));
    let brings = match owner {
        SHARED => {
            format!("{} that several dependencies need: {names}.", counted(others.len(), "crate"))
        }
        _ => format!("With {}: {names}.", counted(others.len(), "more crate")),
    };
    let about = own.first().map(|&it| about(graph, it)).unwrap_or_default();
    let sentences = Vec::from_iter((!others.is_empty()).then_some(brings).into_iter().chain(about));
    let mut declared = graph.units.iter().flat_map(|it| &it.package.dependencies);
    let place = declared.find(|it| it.package == owner).map(|it| it.place.clone());
    (sentences.join(" "), place.unwrap_or_default())
}

/// By part.
pub fn part_rows(side: &Side, grouping: Grouping) -> Vec<PartRow> {
    let plain = |title: &String| PartRow {
        path: vec![title.clone()],
        detail: String::new(),
        place: String::new(),
    };
    let mut rows: Vec<PartRow> = side.parts.iter().map(|part| plain(&part.title)).collect();
    if !side.has_graph() {
        return rows;
    }
    let graph = BuildGraph::new(side);
    if grouping == Grouping::Crate {
        (0..).zip(&mut rows).for_each(|(unit, row)| row.detail = about(&graph, unit).join(" "));
        return rows;
    }
    let (owners, mut texts) = (graph.owners(), HashMap::default());
    for (row, &owner) in rows.iter_mut().zip(&owners) {
        row.path.insert(0, owner.to_owned());
        let known = texts.entry(owner).or_insert_with(|| about_dependency(&graph, &owners, owner));
        (row.detail, row.place) = known.clone();
    }
    rows
}

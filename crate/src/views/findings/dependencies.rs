//! Findings about other people's packages. Each is a change to the user's own Cargo.toml.

use super::finding::Finding;
use crate::profile::{DirectDependency, counted, some_names};
use crate::report::{BuildCosts, BuildGraph};
use crate::sort::{SharedSort, distinct};

/// Doing without a dependency that more lines use is a rewrite, not a first step.
const FEW_LINES: u32 = 12;

fn declarations<'a>(graph: &'a BuildGraph, package: &str) -> Vec<&'a DirectDependency> {
    let all = graph.units.iter().flat_map(|unit| &unit.package.dependencies);
    distinct(all.filter(|it| it.package == package))
}

/// The packages of some units, the costliest first.
fn packages<'a>(costs: &'a BuildCosts, units: &[usize]) -> Vec<&'a str> {
    let mut units = units.to_vec();
    units.order_by(|&unit| !(costs.units[unit].cpu as u64));
    distinct(units.into_iter().map(|unit| &*costs.graph.package(unit).name))
}

pub fn dropping(costs: &BuildCosts, package: &str) -> Option<Finding> {
    let (graph, declared) = (&costs.graph, declarations(&costs.graph, package));
    let uses = declared.iter().fold(0, |sum: u32, it| sum.saturating_add(it.uses));
    let need = match declared.iter().find(|it| it.uses > 0) {
        _ if uses > FEW_LINES => return None,
        _ if declared.is_empty() => {
            "See whether your code can do without it, or with fewer of its features.".to_owned()
        }
        None => "Your code does not name it.".to_owned(),
        Some(first) => {
            format!("Your code uses it on {}, from {} on.", counted(uses, "line"), first.first_use)
        }
    };
    let lost = graph
        .lost_without(&|unit, needed| graph.is_own(unit) && graph.package(needed).name == package);
    let others: Vec<&str> =
        packages(costs, &lost).into_iter().filter(|it| *it != package).collect();
    let brings = match others.len() {
        0 => String::new(),
        _ => format!(" Nothing else needs {}.", some_names(others.into_iter())),
    };
    let users = graph.units.iter().map(|unit| &unit.package);
    let users = users.filter(|user| user.dependencies.iter().any(|it| it.package == package));
    let removals = distinct(users.map(|user| format!("cargo remove {package} -p {}", user.name)));
    Some(Finding {
        name: format!("Drop {package}"),
        saving: costs.saving_without(&lost),
        place: Vec::from_iter(declared.iter().map(|it| &*it.place)).join(", "),
        advice: need + &brings,
        change: removals.join("\n"),
        ..Finding::default()
    })
}

pub fn trimming(costs: &BuildCosts, package: &str) -> Option<Finding> {
    let (graph, declared) = (&costs.graph, declarations(&costs.graph, package));
    let first = declared.first().filter(|it| !it.spare_features.is_empty())?;
    let is_spared = |&unit: &usize| first.spared_packages.contains(&graph.package(unit).title());
    let lost: Vec<usize> = graph.all().filter(is_spared).collect();
    let mut places: Vec<&str> = declared.iter().map(|it| &*it.trimmed_place).collect();
    places.dedup();
    Some(Finding {
        name: format!("Trim the features of {package}"),
        saving: costs.saving_without(&lost),
        place: places.join(", "),
        advice: format!(
            "You did not ask for `{}` by name. Without that, {} would go, and {package} would have less \
             to compile. Keep any that you rely on.",
            first.spare_features.join("`, `"),
            some_names(packages(costs, &lost).into_iter())
        ),
        change: first.trimmed.clone(),
        ..Finding::default()
    })
}

fn version_numbers(version: &str) -> Vec<u64> {
    version.split(['.', '-', '+']).map_while(|part| part.parse().ok()).collect()
}

/// For each package of which there is a newer version in the build too.
pub fn duplicates(costs: &BuildCosts) -> Vec<Finding> {
    let graph = &costs.graph;
    let finding = |old: usize| {
        let package = graph.package(old);
        let versions = graph.units.iter().filter(|it| it.package.name == package.name);
        let newest = versions.map(|it| &it.package.version).max_by_key(|it| version_numbers(it))?;
        let is_first = (0..old).all(|unit| !graph.are_of_one_package(unit, old));
        if !is_first || package.is_own || *newest == package.version {
            return None;
        }
        let is_old = |unit: usize| graph.are_of_one_package(unit, old);
        let users = graph
            .all()
            .filter(|&unit| !is_old(unit) && graph.needs[unit].iter().any(|it| is_old(it.0)));
        let users: Vec<usize> = users.collect();
        let name = &package.name;
        let (direct, advice, change) = match users.iter().find(|&&unit| !graph.is_own(unit)) {
            None => (
                &**name,
                "Only your own code asks for the older.".to_owned(),
                format!("{name} = \"{newest}\""),
            ),
            Some(&user) => (
                *graph.way(user).get(1)?,
                format!(
                    "The older is needed by {}, through {}. A later release may have moved on.",
                    some_names(packages(costs, &users).into_iter()),
                    graph.way(user).join(" → ")
                ),
                format!("cargo update {}", graph.way(user).get(1)?),
            ),
        };
        let is_user = |unit: &&usize| graph.is_own(**unit);
        let own_places =
            users.iter().filter(is_user).flat_map(|&unit| &graph.package(unit).dependencies);
        let declared =
            own_places.chain(declarations(graph, direct)).find(|it| it.package == direct);
        Some(Finding {
            name: format!("Use one version of {name}"),
            saving: costs.saving_without(&graph.lost_without(&|_, needed| is_old(needed))),
            place: declared.map(|it| it.place.clone()).unwrap_or_default(),
            advice: format!("Both {} and {newest} are built. {advice}", package.version),
            change,
            ..Finding::default()
        })
    };
    graph.all().filter_map(finding).collect()
}

/// For the run of a build script that is not the user's.
pub fn avoiding_script(costs: &BuildCosts, run: usize) -> Option<Finding> {
    let (graph, name) = (&costs.graph, &costs.graph.package(run).name);
    let way = graph.way(run);
    Some(Finding {
        name: format!("Avoid the build script of {name}"),
        saving: costs.saving_without(&[run]),
        place: declarations(graph, way.get(1)?)
            .first()
            .map(|it| it.place.clone())
            .unwrap_or_default(),
        advice: format!(
            "It is in the build through {}. If it compiles a native library, look for a feature or a \
             variable that makes it use the system's, or for a dependency that needs none.",
            way.join(" → ")
        ),
        ..Finding::default()
    })
}

//! Adds to the workspace's packages what is known of their direct dependencies.

use super::cargo::CargoCommand;
use super::features::{FeatureGraph, Trim, key};
use super::settings::as_crate;
use super::usage::{Sources, relative};
use super::workspace;
use crate::error::Result;
use crate::profile::{self, BuildStep, DirectDependency};
use cargo_metadata::{Dependency, Package};
use foldhash::HashMap;
use std::path::Path;
use toml::de::{DeTable, DeValue};

/// The line that declares a dependency, and whether that inherits from the workspace.
fn declaration(manifest: &str, key: &str, is_of_workspace: bool) -> Option<(usize, bool)> {
    let root = DeTable::parse(manifest).ok()?.into_inner();
    let targets = root.get("target").and_then(|it| it.get_ref().as_table());
    let parents: Vec<&DeTable> = match is_of_workspace {
        true => vec![root.get("workspace")?.get_ref().as_table()?],
        false => {
            let targets = targets.into_iter().flat_map(|it| it.values());
            [&root].into_iter().chain(targets.filter_map(|it| it.get_ref().as_table())).collect()
        }
    };
    let sections = ["dependencies", "build-dependencies", "dev-dependencies"];
    let mut tables = parents.iter().flat_map(|it| sections.map(|name| it.get(name))).flatten();
    let (name, value) = tables.find_map(|it| it.get_ref().as_table()?.get_key_value(key))?;
    let inherits = matches!(value.get_ref(), DeValue::Table(it) if it.contains_key("workspace"));
    Some((manifest[..name.span().start].matches('\n').count() + 1, inherits))
}

fn place(manifest: &Path, root: &Path, key: &str, is_of_workspace: bool) -> (String, bool) {
    let (name, text) =
        (relative(manifest, root), std::fs::read_to_string(manifest).unwrap_or_default());
    match declaration(&text, key, is_of_workspace) {
        Some((line, inherits)) => (format!("{name}:{line}"), inherits),
        None => (name, false),
    }
}

fn trimmed(dependency: &Dependency, Trim { kept, .. }: &Trim) -> String {
    let features = Vec::from_iter(kept.iter().map(|it| format!("{it:?}"))).join(", ");
    let is_published = dependency.source.as_ref().is_some_and(|it| it.is_crates_io());
    let origin = match is_published && dependency.rename.is_none() {
        true => format!("version = {:?}", dependency.req.to_string().trim_start_matches('^')),
        false => "…".to_owned(),
    };
    format!(
        "{} = {{ {origin}, default-features = false, features = [{features}] }}",
        key(dependency)
    )
}

/// Returns those of each of the workspace's packages, by its name.
pub fn direct_dependencies(
    command: &CargoCommand,
    steps: &[&BuildStep],
    target_folder: &Path,
) -> Result<HashMap<String, Vec<DirectDependency>>> {
    let Some(first) = steps.first() else { return Ok(HashMap::default()) };
    let metadata = workspace::resolved(command, &first.build.host, target_folder)?;
    let title = |it: &Package| profile::Package::title_of(&it.name, &it.version);
    let built: Vec<String> = steps.iter().map(|it| it.package.title()).collect();
    let graph = FeatureGraph::new(&metadata, |package| built.contains(&title(package)));
    let root = metadata.workspace_root.as_std_path();
    let is_member = |at: &usize| metadata.workspace_members.contains(&graph.packages[*at].id);
    let with_sources = |at: usize| {
        (
            at,
            Sources::read(
                graph.packages[at].manifest_path.as_std_path().parent().unwrap_or(root),
                root,
            ),
        )
    };
    let members: Vec<(usize, Sources)> =
        (0..graph.packages.len()).filter(is_member).map(with_sources).collect();

    let (mut trims, mut all) = (HashMap::default(), HashMap::default());
    for (member, sources) in &members {
        let (package, mut dependencies) =
            (&graph.packages[*member], Vec::<DirectDependency>::new());
        for &(dependency, target) in graph.edges[*member].iter().filter(|it| !is_member(&it.1)) {
            if dependencies.iter().any(|it| it.package == dependency.name) {
                continue;
            }
            let library =
                graph.packages[target].targets.iter().find(|it| it.is_lib() || it.is_proc_macro());
            let name = dependency.rename.as_ref().or(library.map(|it| &it.name));
            let uses = sources.uses(&as_crate(name.unwrap_or(&dependency.name)));
            let (own_place, inherits) =
                place(package.manifest_path.as_std_path(), root, key(dependency), false);
            let mut direct = DirectDependency {
                package: dependency.name.clone(),
                place: own_place,
                uses: uses.len() as u32,
                first_use: uses.into_iter().next().unwrap_or_default(),
                ..DirectDependency::default()
            };
            let is_named =
                |feature: &str| members.iter().any(|it| it.1.has_word(&as_crate(feature)));
            if let Some(trim) = trims.entry(target).or_insert_with(|| graph.trim(target, is_named))
            {
                direct.spare_features = trim.spare.iter().map(|&it| it.to_owned()).collect();
                direct.spared_packages =
                    trim.spared.iter().map(|&at| title(&graph.packages[at])).collect();
                direct.trimmed = trimmed(dependency, trim);
                direct.trimmed_place = match inherits {
                    true => place(&root.join("Cargo.toml"), root, key(dependency), true).0,
                    false => direct.place.clone(),
                };
            }
            dependencies.push(direct);
        }
        all.insert(package.name.to_string(), dependencies);
    }
    Ok(all)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_declaration_is_found_in_any_form() {
        let manifest = "[workspace.dependencies]\nlog = \"1\"\n[dependencies]\nlog.workspace = true\n\
            [target.'cfg(unix)'.build-dependencies.cc]\nversion = \"1\"\n";
        let found = [("log", true), ("log", false), ("cc", false), ("cc", true)];
        let expected = [Some((2, false)), Some((4, true)), Some((5, false)), None];
        assert_eq!(found.map(|it| declaration(manifest, it.0, it.1)), expected);
    }
}

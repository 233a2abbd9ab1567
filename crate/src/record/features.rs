//! Which packages a build would lose if a dependency had fewer features. It follows cargo's rules over
//! the graph that cargo has resolved, but does not tell build dependencies' features from the others'.

use cargo_metadata::{Dependency, DependencyKind, Metadata, Package};
use foldhash::HashMap;
use std::collections::BTreeSet;

/// These stand for a list of others, and so say nothing of what the user needs.
const BUNDLES: [&str; 2] = ["default", "full"];

pub struct FeatureGraph<'a> {
    pub packages: &'a [Package],
    /// By package: each declaration that cargo has resolved, and its package.
    pub edges: Vec<Vec<(&'a Dependency, usize)>>,
    /// The workspace's packages, with their features.
    members: Vec<(usize, Vec<&'a str>)>,
}

pub struct Trim<'a> {
    pub kept: BTreeSet<&'a str>,
    pub spare: Vec<&'a str>,
    pub spared: Vec<usize>,
}

/// What its package's features and source call it.
pub fn key(dependency: &Dependency) -> &str {
    dependency.rename.as_ref().unwrap_or(&dependency.name)
}

fn requested(dependency: &Dependency) -> impl Iterator<Item = &str> {
    let default = dependency.uses_default_features.then_some("default");
    dependency.features.iter().map(String::as_str).chain(default)
}

fn is_plain(value: &str) -> bool {
    !value.contains([':', '/'])
}

impl<'a> FeatureGraph<'a> {
    /// `is_built` is asked about packages.
    pub fn new(metadata: &'a Metadata, is_built: impl Fn(&Package) -> bool) -> Self {
        let packages = &metadata.packages[..];
        let positions: HashMap<_, _> = packages.iter().map(|it| &it.id).zip(0..).collect();
        let (mut edges, mut members) = (vec![Vec::new(); packages.len()], Vec::new());
        for node in metadata.resolve.iter().flat_map(|it| &it.nodes) {
            let (at, is_member): (usize, _) =
                (positions[&node.id], metadata.workspace_members.contains(&node.id));
            let resolved = |dependency: &'a Dependency| {
                let is_it = |&at: &usize| {
                    let Package { name, version, .. } = &packages[at];
                    **name == dependency.name
                        && (dependency.req.matches(version)
                            || dependency.req.comparators.is_empty())
                };
                let found = node.dependencies.iter().map(|id| positions[id]).find(is_it)?;
                let counts = is_member || dependency.kind != DependencyKind::Development;
                (counts && is_built(&packages[found])).then_some((dependency, found))
            };
            edges[at] = packages[at].dependencies.iter().filter_map(resolved).collect();
            if is_member && is_built(&packages[at]) {
                members.push((at, node.features.iter().map(|it| it.as_str()).collect()));
            }
        }
        Self { packages, edges, members }
    }

    fn is_member(&self, package: usize) -> bool {
        self.members.iter().any(|member| member.0 == package)
    }

    fn values(&self, package: usize, feature: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.packages[package].features.get(feature).into_iter().flatten().map(String::as_str)
    }

    /// By package: whether it is built, if the workspace asks `changed` for just these features.
    fn built(&self, changed: usize, features: &BTreeSet<&'a str>) -> Vec<bool> {
        let mut enabled: Vec<Option<BTreeSet<&str>>> = vec![None; self.packages.len()];
        let mut requests = self.members.clone();
        while let Some((package, mut wanted)) = requests.pop() {
            let mut has_grown = enabled[package].is_none();
            let own = enabled[package].get_or_insert_default();
            while let Some(feature) = wanted.pop() {
                if own.insert(feature) {
                    has_grown = true;
                    wanted.extend(self.values(package, feature));
                }
            }
            for &(dependency, target) in self.edges[package].iter().filter(|_| has_grown) {
                let key = key(dependency);
                let after_key = || own.iter().filter_map(|value| value.strip_prefix(key));
                let is_on = !dependency.optional
                    || own.contains(&*format!("dep:{key}"))
                    || after_key().any(|rest| rest.starts_with('/'));
                let passed_on =
                    after_key().filter_map(|it| it.trim_start_matches('?').strip_prefix('/'));
                let asked: Vec<&str> = match target == changed && self.is_member(package) {
                    true => features.iter().copied().collect(),
                    false => requested(dependency).collect(),
                };
                requests
                    .extend(is_on.then(|| (target, asked.into_iter().chain(passed_on).collect())));
            }
        }
        enabled.iter().map(Option::is_some).collect()
    }

    /// The features of `package` that came only with a bundle, bring in other packages, and are not
    /// `named` in the user's code.
    pub fn trim(&self, package: usize, is_named: impl Fn(&str) -> bool) -> Option<Trim<'a>> {
        let declarations = self.members.iter().flat_map(|member| &self.edges[member.0]);
        let asked: BTreeSet<&str> =
            declarations.filter(|it| it.1 == package).flat_map(|it| requested(it.0)).collect();
        let mut kept = asked.clone();
        for bundle in BUNDLES.iter().cycle().take(3) {
            if self.values(package, bundle).all(is_plain) && kept.remove(bundle) {
                kept.extend(self.values(package, bundle));
            }
        }
        let all = self.built(package, &kept);
        let lost = |features: &BTreeSet<&'a str>| -> Vec<usize> {
            let left = self.built(package, features);
            (0..all.len()).filter(|&at| all[at] && !left[at]).collect()
        };
        let is_spare = |feature: &&str| {
            let is_open = !asked.contains(feature) && *feature != "std" && !is_named(feature);
            is_open
                && self.values(package, feature).next().is_some()
                && !lost(&kept.iter().copied().filter(|it| it != feature).collect()).is_empty()
        };
        let spare: Vec<&str> = kept.iter().copied().filter(is_spare).collect();
        kept.retain(|feature| !spare.contains(feature));
        (!spare.is_empty()).then(|| Trim { spared: lost(&kept), kept, spare })
    }
}

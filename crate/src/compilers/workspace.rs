//! What is known of the user's crates beyond one profile.

use crate::profile::{Condition, SourceItem};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Where a crate's source starts, and what of it was compiled.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CrateRoot {
    pub name: String,
    /// As the command line gives it.
    pub file: String,
    /// Such as `test` or `feature="std"`. Those of the target are not among them.
    pub settings: Vec<String>,
    /// Empty if it is unknown.
    pub target: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Workspace {
    /// The user's libraries, apart from the profile's own crate.
    pub libraries: Vec<CrateRoot>,
    /// By path, as the compiler would give it.
    pub files: BTreeMap<String, Arc<Vec<SourceItem>>>,
}

impl CrateRoot {
    fn is_set(&self, setting: &str) -> Option<bool> {
        let (name, value) = setting.split_once('=').unwrap_or((setting, ""));
        let (value, has) =
            (value.trim_matches('"'), |word: &str| self.target.split('-').any(|it| it == word));
        let system = ["android", "linux", "darwin", "windows"].into_iter().find(|it| has(it));
        let system = system.map(|it| if it == "darwin" { "macos" } else { it });
        let family = system.map(|it| if it == "windows" { it } else { "unix" });
        let processor = ["x86_64", "aarch64"].into_iter().find(|it| has(it));
        match name {
            "true" => Some(true),
            "unix" | "windows" => Some(family? == name),
            "target_family" => Some(family? == value),
            "target_os" => Some(system? == value),
            "target_arch" => Some(processor? == value),
            "target_pointer_width" => processor.map(|_| value == "64"),
            _ if name.starts_with("target_") || name == "panic" => None,
            _ => Some(self.settings.iter().any(|it| it == setting)),
        }
    }

    /// Whether all the conditions hold, if that can be told.
    pub fn holds(&self, conditions: &[Condition]) -> Option<bool> {
        self.decides(conditions, false)
    }

    /// One condition with the value `decisive` gives that to all.
    fn decides(&self, conditions: &[Condition], decisive: bool) -> Option<bool> {
        let value = |condition: &Condition| match condition {
            Condition::Set(setting) => self.is_set(setting),
            Condition::Not(inner) => self.holds(inner).map(|it| !it),
            Condition::All(inner) => self.holds(inner),
            Condition::Any(inner) => self.decides(inner, true),
        };
        let values = Vec::from_iter(conditions.iter().map(value));
        match values.contains(&Some(decisive)) {
            true => Some(decisive),
            false => (!values.contains(&None)).then_some(!decisive),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_condition_holds_fails_or_is_unknown() {
        let set = |name: &str| Condition::Set(name.to_owned());
        let root = |target: &str| CrateRoot {
            settings: vec!["test".into()],
            target: target.into(),
            ..CrateRoot::default()
        };
        let (linux, unknown) = (root("x86_64-unknown-linux-gnu"), root(""));
        let cases = [
            (set("unix"), Some(true), None),
            (set("target_os=\"macos\""), Some(false), None),
            (Condition::Any(vec![set("windows"), set("test")]), Some(true), Some(true)),
            (Condition::All(vec![set("unix"), set("feature=\"a\"")]), Some(false), Some(false)),
            (Condition::Not(vec![set("target_env=\"gnu\"")]), None, None),
        ];
        for (condition, on_linux, elsewhere) in cases {
            let all = [condition];
            assert_eq!((linux.holds(&all), unknown.holds(&all)), (on_linux, elsewhere), "{all:?}");
        }
    }
}

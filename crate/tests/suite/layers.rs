//! Imports point one way: between the crate's folders, and between the files of each.

use crate::support::{files_under, text};
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};

/// A module's path from the crate's root.
type Module = Vec<String>;

struct Source {
    /// Without its tests.
    code: String,
    /// The names that it defines.
    items: BTreeSet<String>,
}

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|it| !it.is_empty())
        .map(str::to_owned)
        .collect()
}

fn sources() -> BTreeMap<Module, Source> {
    let root = format!("{}/src", env!("CARGO_MANIFEST_DIR"));
    let item = Regex::new(r"(?m)^pub\S* (?:const fn|fn|struct|enum|trait|type|const|static) (\w+)")
        .unwrap();
    let source = |path: String| {
        let mut module = words(path.strip_prefix(&root)?.strip_suffix(".rs")?);
        module.pop_if(|name| name == "mod" || name == "lib");
        let code = text(&path).split("#[cfg(test)]\nmod tests {").next()?.to_owned();
        let items = item.captures_iter(&code).map(|it| it[1].to_owned()).collect();
        module
            .last()
            .is_none_or(|name| !name.starts_with("test"))
            .then_some((module, Source { code, items }))
    };
    files_under(&root).into_iter().filter_map(source).collect()
}

/// The modules that define what a module imports, wherever that is exported again.
fn imports(module: &Module, sources: &BTreeMap<Module, Source>) -> BTreeSet<Module> {
    let mut imports = BTreeSet::new();
    for statement in Regex::new(r"(?m)^use ([^;]*);").unwrap().captures_iter(&sources[module].code)
    {
        let mut folder = module.clone();
        let mut names = words(&statement[1]).into_iter().peekable();
        while let Some(name) = names.next_if(|name| {
            name == "crate"
                || name == "super"
                || sources.contains_key(&[&folder[..], std::slice::from_ref(name)].concat())
        }) {
            match name.as_str() {
                "crate" => folder.clear(),
                "super" => drop(folder.pop()),
                _ => folder.push(name),
            }
            // What follows a brace is a list, not a longer path.
            if statement[1]
                .contains(&format!("{}::{{", folder.last().map_or("crate", String::as_str)))
            {
                break;
            }
        }
        if folder == *module {
            continue;
        }
        let names: Vec<String> = names.collect();
        let inside = sources.iter().filter(|(path, _)| path.starts_with(&folder));
        let is_named = |(path, source): &(&Module, &Source)| {
            names.is_empty() && **path == folder
                || names.iter().any(|name| source.items.contains(name) || path.last() == Some(name))
        };
        imports.extend(
            inside.filter(is_named).map(|(path, _)| path.clone()).filter(|path| path != module),
        );
    }
    imports
}

#[test]
fn a_folder_imports_only_those_that_are_declared_before_it() {
    let sources = sources();
    let declaration = Regex::new(r"mod (\w+);").unwrap();
    let order: Vec<String> =
        declaration.captures_iter(&sources[&vec![]].code).map(|it| it[1].to_owned()).collect();
    let rank = |name: &str| order.iter().position(|it| it == name);
    let mention = Regex::new(r"\bcrate::(\w+)").unwrap();
    for (module, source) in sources.iter().filter(|(module, _)| !module.is_empty()) {
        for used in mention.captures_iter(&source.code.replace("[`crate", "")) {
            assert!(
                rank(&used[1]).unwrap() <= rank(&module[0]).unwrap_or(0),
                "{module:?} uses {}",
                &used[1]
            );
        }
    }
}

#[test]
fn no_files_import_each_other() {
    let sources = sources();
    let mut left: BTreeMap<Module, BTreeSet<Module>> =
        sources.keys().map(|it| (it.clone(), imports(it, &sources))).collect();
    assert!(left[&words("cli/commands")].contains(&words("report/comparison")));
    // What imports nothing that is left is in no circle, and neither is what nothing imports.
    while let Some(free) = left
        .keys()
        .find(|module| {
            left[*module].iter().all(|used| !left.contains_key(used))
                || left.values().all(|used| !used.contains(*module))
        })
        .cloned()
    {
        left.remove(&free);
    }
    assert_eq!(left.keys().map(|module| module.join("/")).collect::<Vec<_>>(), [""; 0]);
}

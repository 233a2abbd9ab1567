//! How much a package's source needs a crate. Apart from imports it goes by words, which is enough to
//! tell two lines from two hundred.

use crate::import::parse_rust;
use foldhash::HashSet;
use std::path::{Path, PathBuf};
use syn::visit::Visit;
use syn::{ItemExternCrate, ItemUse, UseTree, Visibility};

pub struct Sources {
    files: Vec<SourceFile>,
    words: HashSet<String>,
}

struct SourceFile {
    /// From the workspace's root.
    path: String,
    text: String,
    /// Nothing if it does not parse.
    imports: Option<Vec<Import>>,
}

struct Import {
    /// The first segment of its path.
    from: String,
    /// Nothing for a glob, and for `#[macro_use]`.
    name: Option<String>,
    /// Other files can use it too.
    is_shared: bool,
}

#[derive(Default)]
struct Imports(Vec<Import>);

impl Imports {
    fn add(&mut self, tree: &UseTree, path: &[String], is_shared: bool) {
        let longer = |last: &syn::Ident| [path, &[last.to_string()]].concat();
        let (path, name) = match tree {
            UseTree::Path(it) => return self.add(&it.tree, &longer(&it.ident), is_shared),
            UseTree::Group(it) => {
                return it.items.iter().for_each(|it| self.add(it, path, is_shared));
            }
            UseTree::Name(it) if it.ident == "self" => (path.to_vec(), path.last().cloned()),
            UseTree::Name(it) => (longer(&it.ident), Some(it.ident.to_string())),
            UseTree::Rename(it) => (longer(&it.ident), Some(it.rename.to_string())),
            UseTree::Glob(_) => (path.to_vec(), None),
        };
        self.0.extend(path.into_iter().next().map(|from| Import { from, name, is_shared }));
    }
}

impl Visit<'_> for Imports {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add(&item.tree, &[], !matches!(item.vis, Visibility::Inherited));
    }

    fn visit_item_extern_crate(&mut self, item: &ItemExternCrate) {
        let takes_macros = item.attrs.iter().any(|it| it.path().is_ident("macro_use"));
        let name = item.rename.as_ref().map_or(&item.ident, |it| &it.1).to_string();
        let (from, name) = (item.ident.to_string(), (!takes_macros).then_some(name));
        self.0.push(Import { from, name, is_shared: true });
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|it| !it.is_empty())
}

fn code_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(str::trim_start)).filter(|it| !it.1.starts_with("//"))
}

impl SourceFile {
    fn new(path: String, text: String) -> Self {
        let imports = parse_rust(&text, |file| {
            let mut imports = Imports::default();
            imports.visit_file(file);
            imports.0
        });
        Self { path, text, imports: imports.ok() }
    }

    fn imports_from(&self, name: &str) -> impl Iterator<Item = &Import> {
        self.imports.iter().flatten().filter(move |it| it.from == name)
    }

    /// The lines that name a crate, or something from it. `shared` are the imports of other files.
    fn uses(&self, name: &str, shared: &[&Import]) -> Vec<usize> {
        let mentions = |name: &str| words(&self.text).filter(|word| *word == name).count();
        // What is imported and never named again is a trait, whose methods any line may call.
        let is_hidden = |it: &Import| {
            it.name.as_ref().is_none_or(|it| it == "_" || it != name && mentions(it) == 1)
        };
        let may_be_anywhere = self.imports.is_none() && mentions(name) > 0
            || self.imports_from(name).any(|it| !it.is_shared && is_hidden(it))
            || shared.iter().any(|it| it.name.is_none());
        let imports = self.imports_from(name).chain(shared.iter().copied());
        let (names, path) = (Vec::from_iter(imports.flat_map(|it| &it.name)), format!("{name}::"));
        let is_use = |line: &str| {
            let is_name =
                |word| word == name && line.contains(&path) || names.iter().any(|it| *it == word);
            may_be_anywhere || words(line).any(is_name)
        };
        code_lines(&self.text).filter(|line| is_use(line.1)).map(|line| line.0).collect()
    }
}

/// With slashes on every system.
pub fn relative(path: &Path, root: &Path) -> String {
    path.strip_prefix(root).unwrap_or(path).display().to_string().replace('\\', "/")
}

/// Those of one package, without any that lies inside it.
pub fn rust_files(package: &Path) -> impl Iterator<Item = PathBuf> {
    let is_own = |entry: &walkdir::DirEntry| {
        let is_other = ["Cargo.toml", "CACHEDIR.TAG"].map(|it| entry.path().join(it).exists());
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        entry.depth() == 0 || !is_other.contains(&true) && !is_hidden
    };
    let entries =
        walkdir::WalkDir::new(package).sort_by_file_name().into_iter().filter_entry(is_own);
    let paths = entries.flatten().map(walkdir::DirEntry::into_path);
    paths.filter(|path| path.extension().is_some_and(|it| it == "rs") && path.is_file())
}

impl Sources {
    pub fn read(package: &Path, root: &Path) -> Self {
        let read = |path: PathBuf| {
            Some(SourceFile::new(relative(&path, root), std::fs::read_to_string(path).ok()?))
        };
        let files: Vec<SourceFile> = rust_files(package).filter_map(read).collect();
        let lines = files.iter().flat_map(|file| code_lines(&file.text));
        let words = lines.flat_map(|line| words(line.1)).map(str::to_lowercase).collect();
        Self { files, words }
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.words.contains(&word.to_lowercase())
    }

    /// Each as `file:line`.
    pub fn uses(&self, name: &str) -> Vec<String> {
        let imports = self.files.iter().flat_map(|file| file.imports_from(name));
        let shared = Vec::from_iter(imports.filter(|it| it.is_shared));
        let files = self.files.iter().filter(|file| !shared.is_empty() || file.text.contains(name));
        let places = files.flat_map(|file| {
            file.uses(name, &shared).into_iter().map(move |line| format!("{}:{line}", file.path))
        });
        places.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn uses(texts: &[&str]) -> String {
        let file = |(name, text): (char, &&str)| SourceFile::new(name.into(), text.to_string());
        let files = ('a'..).zip(texts).map(file).collect();
        Sources { files, words: HashSet::default() }.uses("regex").join(" ")
    }

    #[test]
    fn a_line_uses_a_crate_by_its_path_or_through_an_import() {
        let text = "use regex::{bytes::{self}, Regex as Pattern};\n// Pattern\nfn f(_: Pattern) {\n\
            my_regex::g(Regex);\nregex::escape(bytes::X)\n}";
        assert_eq!(uses(&[text]), "a:1 a:3 a:5");
        assert_eq!(uses(&["use regex as re;\nfn f() {\nre::g()\n}"]), "a:1 a:3");
        assert_eq!(uses(&["use {std::fs, regex::Regex};\nstruct A(Regex);\nstruct B;"]), "a:1 a:2");
        assert_eq!(
            uses(&["pub use regex::Regex;", "struct B;\nstruct A(crate::Regex);"]),
            "a:1 b:2"
        );
        assert_eq!(uses(&["fn regex() {}"]), "");
    }

    #[test]
    fn any_line_may_use_a_glob_a_trait_or_macros() {
        for import in
            ["use regex::*;", "use regex::Trait;", "#[macro_use] extern crate regex;", "use regex"]
        {
            assert_eq!(uses(&[&format!("{import}\nfn f() {{}}")]), "a:1 a:2");
        }
    }
}

//! How much a package's source needs a crate. It goes by words, which is enough to tell two lines from
//! two hundred.

use foldhash::HashSet;
use std::path::Path;

pub struct Sources {
    /// Each file's path from the workspace's root, and its text.
    files: Vec<(String, String)>,
    words: HashSet<String>,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|it| !it.is_empty())
}

fn code_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(str::trim_start)).filter(|it| !it.1.starts_with("//"))
}

/// The names that a file imports from a crate. Nothing if it takes all that there are.
fn imports<'a>(text: &'a str, name: &str) -> Option<Vec<&'a str>> {
    let opening = format!("use {name}::");
    let paths = text.split(&opening).skip(1).filter_map(|rest| rest.split(';').next());
    let names = paths.flat_map(|paths| paths.split(',')).map(|path| match path.contains('*') {
        true => None,
        false => Some(words(path).filter(|word| *word != "self").last().unwrap_or_default()),
    });
    names.collect::<Option<_>>().filter(|_| !text.contains(&format!("extern crate {name}")))
}

/// The lines that name a crate or one of its imports. With a glob, any line may.
fn uses(text: &str, name: &str) -> Vec<usize> {
    let (imported, path) = (imports(text, name), format!("{name}::"));
    let is_use = |line: &str| {
        let names_crate = line.contains(&path) && words(line).any(|word| word == name);
        names_crate || imported.as_ref().is_none_or(|it| words(line).any(|word| it.contains(&word)))
    };
    code_lines(text).filter(|line| is_use(line.1)).map(|line| line.0).collect()
}

/// With slashes on every system.
pub fn relative(path: &Path, root: &Path) -> String {
    path.strip_prefix(root).unwrap_or(path).display().to_string().replace('\\', "/")
}

impl Sources {
    pub fn read(package: &Path, root: &Path) -> Self {
        let is_own = |entry: &walkdir::DirEntry| {
            let is_other = ["Cargo.toml", "CACHEDIR.TAG"].map(|it| entry.path().join(it).exists());
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            entry.depth() == 0 || !is_other.contains(&true) && !is_hidden
        };
        let entries =
            walkdir::WalkDir::new(package).sort_by_file_name().into_iter().filter_entry(is_own);
        let read = |entry: walkdir::DirEntry| {
            entry.path().extension().filter(|it| *it == "rs")?;
            Some((relative(entry.path(), root), std::fs::read_to_string(entry.path()).ok()?))
        };
        let files: Vec<(String, String)> = entries.flatten().filter_map(read).collect();
        let lines = files.iter().flat_map(|file| code_lines(&file.1));
        let words = lines.flat_map(|line| words(line.1)).map(str::to_lowercase).collect();
        Self { files, words }
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.words.contains(&word.to_lowercase())
    }

    /// Each as `file:line`.
    pub fn uses(&self, name: &str) -> Vec<String> {
        let files = self.files.iter().filter(|file| file.1.contains(name));
        let places = files.flat_map(|(path, text)| {
            uses(text, name).into_iter().map(move |line| format!("{path}:{line}"))
        });
        places.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_uses_a_crate_by_its_path_or_through_an_import() {
        let text = "use regex::{bytes::{self}, Regex as Pattern};\n// Pattern\nfn f(_: Pattern) {\n\
            my_regex::g(Regex);\nregex::escape(bytes::X)\n}";
        assert_eq!(uses(text, "regex"), [1, 3, 5]);
        assert_eq!(uses("use rayon::prelude::*;\nfn f() {}", "rayon"), [1, 2]);
        assert!(uses(text, "serde").is_empty());
    }
}

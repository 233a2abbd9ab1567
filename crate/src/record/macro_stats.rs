//! No event says which declarative macro is being expanded. `-Zmacro-stats` says how much each produced,
//! but doubles the time of expansion. So a crate is expanded a second time for it, and only if that was slow.

use super::step::profile_in;
use crate::import::{Content, ImportOptions, Input};
use crate::inputs::importer;
use crate::sort::SharedSort;
use std::ffi::OsStr;
use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};

const LEAST_NS: u64 = 100_000_000;
/// Of the compilation's duration. Below it, most of that time is for parsing the files of modules.
const LEAST_SHARE: f64 = 0.05;
const MOST_MACROS: usize = 50;

/// `folder` has the compilation's profile.
pub fn is_expansion_slow(folder: &Path) -> bool {
    let Some(Ok(mut file)) = profile_in(folder).map(File::open) else { return false };
    let entry = importer(ImportOptions::default()).read("", Input::Pipe(&mut file)).pop();
    let Some(Content::Profile(profile)) = entry.map(|it| it.content) else { return false };
    let (stacks, Some(trace)) = (&profile.stacks, profile.trace()) else { return false };
    let Some((expansion, ..)) = stacks.tree.iter().find(|it| stacks.name(it.0) == "expand_crate")
    else {
        return false;
    };
    let (mut whole, mut inside) = (0, 0);
    for span in trace.threads.iter().flat_map(|thread| thread.spans.iter()) {
        whole += if span.node == expansion { span.duration() } else { 0 };
        inside += if stacks.tree.parent(span.node) == expansion { span.duration() } else { 0 };
    }
    let own = whole.saturating_sub(inside);
    own >= LEAST_NS && own as f64 >= LEAST_SHARE * (trace.end - trace.start) as f64
}

/// From lines such as `macro-stats count!  2_501  253_347  101.3  19_273_893  7_706.5`. A long name has its
/// figures on the next line.
fn bytes_by_macro(output: &str) -> Vec<(String, u64)> {
    let rows = output.lines().filter_map(|line| line.strip_prefix("macro-stats "));
    let words = Vec::from_iter(
        rows.skip_while(|it| !it.starts_with("--")).skip(1).flat_map(str::split_whitespace),
    );
    let mut all: Vec<(String, u64)> = Vec::new();
    for row in words.chunks_exact(6) {
        // Derives and attributes are named by their own events.
        let name = if row[0].ends_with('!') { row[0].trim_start_matches("$crate::") } else { "" };
        let bytes: u64 = row[4].replace('_', "").parse().unwrap_or(0);
        match all.iter_mut().find(|it| it.0 == name) {
            Some(known) => known.1 += bytes,
            None => all.push((name.to_owned(), bytes)),
        }
    }
    all.order_by(|it| !it.1);
    all.truncate(MOST_MACROS);
    all
}

/// Empty if the compiler is older than the flag. Nothing is written outside `folder`.
pub fn measure(rustc: &OsStr, arguments: &[String], folder: &Path) -> Vec<(String, u64)> {
    let (mut command, mut words) = (Command::new(rustc), arguments.iter().peekable());
    while let Some(word) = words.next() {
        if word == "--out-dir"
            || word == "-C" && words.peek().is_some_and(|it| it.starts_with("incremental="))
        {
            words.next();
        } else if !["--emit", "--json", "--error-format"].iter().any(|it| word.starts_with(it)) {
            command.arg(word);
        }
    }
    command
        .env("RUSTC_BOOTSTRAP", "1")
        .args(["-Zmacro-stats", "--emit=dep-info", "--out-dir"])
        .arg(folder);
    let output = command.stdin(Stdio::null()).output();
    output.map(|it| bytes_by_macro(&String::from_utf8_lossy(&it.stderr))).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_macro_has_one_row_under_any_path_of_its_crate() {
        let output = "warning\nmacro-stats Macro Name Uses\nmacro-stats ------\nmacro-stats #[derive(Clone)] 1 11 11.0 265 265.0\n\
            macro-stats $crate::count!\nmacro-stats    2 5 1.0 1_200 600.0\nmacro-stats count! 1 1 1.0 34 34.0\nmacro-stats =====";
        assert_eq!(bytes_by_macro(output), [("count!".to_owned(), 1234), (String::new(), 265)]);
    }
}

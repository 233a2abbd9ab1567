//! A project's folder is dropped for its source. Reading the gigabytes of its build cache would take minutes.

use crate::profile::path::{components, file_name};
use foldhash::HashSet;

/// For each path in a folder: whether it is worth reading. Of cargo's `target`, only the compiler's
/// recordings are, the tag that then says so, and beside a perf.data the programs.
pub fn are_worth_reading(paths: &[String]) -> Vec<bool> {
    let all = HashSet::from_iter(paths.iter().map(String::as_str));
    let cache = |tag: &&str| {
        let folder = tag.strip_suffix("CACHEDIR.TAG")?;
        let own_name = file_name(folder.get(..folder.len().checked_sub(1)?)?);
        let above = &folder[..folder.len() - own_name.len() - 1];
        all.contains(&*format!("{above}Cargo.toml")).then(|| folder.to_owned())
    };
    let caches: Vec<String> = all.iter().filter_map(cache).collect();
    let needs_programs = paths.iter().any(|it| file_name(it).starts_with("perf.data"));
    let is_program = |inside: &str| {
        let is_output =
            !components(inside).any(|it| it.starts_with('.') || it == "deps" || it == "build");
        is_output
            && components(inside).count() <= 3
            && !file_name(inside).trim_end_matches(".so").contains('.')
    };
    let is_worth_reading = |path: &String| match caches.iter().find_map(|it| path.strip_prefix(it))
    {
        Some(inside) => {
            inside == "CACHEDIR.TAG"
                || inside.contains(".mm_profdata")
                || inside.contains(".llvm_timings.json")
                || needs_programs && is_program(inside)
        }
        None => !components(path).any(|it| it == ".git"),
    };
    paths.iter().map(is_worth_reading).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_cache_of_a_cargo_project_is_passed_over() {
        let cases = [
            ("a/Cargo.toml", true),
            ("a/.git/HEAD", false),
            ("a/target/CACHEDIR.TAG", true),
            ("a/target/debug/a", false),
            ("a/target/profiles/a-1.mm_profdata", true),
            ("b/CACHEDIR.TAG", true),
            ("b/perf.txt", true),
        ];
        assert_eq!(are_worth_reading(&cases.map(|it| it.0.to_owned())), cases.map(|it| it.1));
    }
}

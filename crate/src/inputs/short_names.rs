//! What tells the files of a group apart.

use super::files::OpenProfile;
use super::paths::common_folder;
use foldhash::HashMap;

/// The paths without the folder and the extensions that all of them have.
fn distinct_parts<'a>(paths: &[&'a str]) -> Vec<&'a str> {
    let root = common_folder(paths.iter().copied()).len();
    let mut parts: Vec<&str> = paths.iter().map(|path| &path[root..]).collect();
    while let Some(extension) = parts.first().and_then(|it| Some(&it[it.rfind('.')?..])) {
        let stem = |part: &&'a str| part.strip_suffix(extension).filter(|it| !it.is_empty());
        match parts.iter().map(stem).collect() {
            Some(stems) => parts = stems,
            None => break,
        }
    }
    parts
}

/// A crate goes by its own name, unless another profile is of that crate too.
pub fn short_names<'a>(profiles: &[OpenProfile<'a>]) -> Vec<&'a str> {
    let crate_name = |profile: &OpenProfile<'a>| {
        profile
            .outline
            .compilation
            .as_ref()
            .filter(|it| !it.goes_by_file_name && !it.is_probe)?
            .name
            .as_deref()
    };
    let mut counts: HashMap<&str, usize> = HashMap::default();
    profiles.iter().filter_map(crate_name).for_each(|name| *counts.entry(name).or_default() += 1);
    let parts = distinct_parts(&profiles.iter().map(|it| it.name).collect::<Vec<_>>());
    let short_name =
        |(profile, part)| crate_name(profile).filter(|name| counts[name] == 1).unwrap_or(part);
    profiles.iter().zip(parts).map(short_name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_all_paths_share_is_left_off() {
        assert_eq!(distinct_parts(&["ci/a.cpp.json.gz", "ci/x/b.cpp.json.gz"]), ["a", "x/b"]);
        assert_eq!(distinct_parts(&["run.1.txt", "run.2.txt"]), ["run.1", "run.2"]);
        assert_eq!(distinct_parts(&[".txt", "a.txt"]), [".txt", "a.txt"]);
    }
}

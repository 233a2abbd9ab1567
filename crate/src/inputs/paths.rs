//! What the paths of files say.

use super::roles::Role;
use crate::profile::path::{SEPARATORS, components, file_name};

const BASE_WORDS: &[&str] = &["before", "base", "baseline", "old"];
const CHANGE_WORDS: &[&str] = &["after", "change", "new"];

/// With its final separator; empty for a bare name.
pub fn folder(path: &str) -> &str {
    &path[..path.len() - file_name(path).len()]
}

/// The innermost folder that holds all the paths, with its final separator.
pub fn common_folder<'a>(paths: impl IntoIterator<Item = &'a str>) -> &'a str {
    let shorten = |mut common: &'a str, path: &'a str| {
        while !path.starts_with(common) {
            common = folder(&common[..common.len() - 1]);
        }
        common
    };
    paths.into_iter().map(folder).reduce(shorten).unwrap_or_default()
}

pub fn without_final_separator(folder: &str) -> &str {
    folder.trim_end_matches(SEPARATORS)
}

/// The side that a path names. Its outermost such part counts, and within that the last word.
pub fn named_role(path: &str) -> Option<Role> {
    let role = |word: &str| {
        let is_among = |words: &[&str]| words.iter().any(|it| it.eq_ignore_ascii_case(word));
        is_among(BASE_WORDS)
            .then_some(Role::Base)
            .or(is_among(CHANGE_WORDS).then_some(Role::Change))
    };
    components(path).find_map(|part| part.rsplit(|c: char| !c.is_alphabetic()).find_map(role))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_common_folder_ends_at_a_separator() {
        assert_eq!(common_folder(["ci/run1/a", "ci/run12/a"]), "ci/");
        assert_eq!(common_folder(["/tmp/é/a", "/var/a"]), "/");
        assert_eq!(common_folder(["ci\\a\\1", "ci\\a\\2"]), "ci\\a\\");
        assert_eq!(common_folder(["ci/a", "b"]), "");
    }

    #[test]
    fn only_whole_words_name_a_side() {
        let cases = [
            ("shop-Before.mm_profdata", Some(Role::Base)),
            ("run2/after3.txt", Some(Role::Change)),
            ("old/new_probe.txt", Some(Role::Base)),
            ("base-new.folded", Some(Role::Change)),
            ("database/golden.folded", None),
        ];
        for (path, role) in cases {
            assert_eq!(named_role(path), role, "{path}");
        }
    }
}

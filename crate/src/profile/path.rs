//! Takes paths apart as text, since a recording may be from another system.

use std::borrow::Cow;

pub const SEPARATORS: [char; 2] = ['/', '\\'];

pub fn components(path: &str) -> std::str::Split<'_, [char; 2]> {
    path.split(SEPARATORS)
}

pub fn file_name(path: &str) -> &str {
    components(path).next_back().unwrap_or_default()
}

/// On any system, and with `~` for a home folder.
pub fn is_relative(path: &str) -> bool {
    !path.starts_with(['/', '\\', '~']) && !path.contains(':')
}

/// The path of a `file:` URL. Any other text stays as it is.
pub fn of_url(url: &str) -> Cow<'_, str> {
    let Some(path) = url.strip_prefix("file://") else { return url.into() };
    // That of Windows is `file:///C:/a.js`.
    let path = path.strip_prefix('/').filter(|it| it.get(1..3) == Some(":/")).unwrap_or(path);
    percent_encoding::percent_decode_str(path).decode_utf8_lossy()
}

/// Whether a name reads as a path, whose end says most.
pub fn is_path(name: &str) -> bool {
    name.contains(SEPARATORS) && !name.contains(['(', '<', ',', '→'])
}

/// `a/./b/../c` becomes `a/c`.
pub fn without_dots(path: &str) -> String {
    let mut kept = Vec::new();
    for part in components(path) {
        match (part, kept.last()) {
            (".", _) | ("", Some(_)) => {}
            ("..", Some(&last)) if !matches!(last, "" | ".." | "~") => _ = kept.pop(),
            _ => kept.push(part),
        }
    }
    kept.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_file_has_one_spelling() {
        let paths =
            ["/usr/lib/gcc/../../include/a.h", "./a.h", "../x/..//b.h", r"C:\a\..\b.h", "~/../b.h"];
        assert_eq!(
            paths.map(without_dots),
            ["/usr/include/a.h", "a.h", "../b.h", "C:/b.h", "~/../b.h"]
        );
    }
}

//! Takes paths apart as text, since a recording may be from another system.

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

//! Finds the source item, macro or function that a key names.

use super::keys;
use super::keys::SEPARATOR;
use crate::profile::demangle::{Parameters, demangle, without_parameters};
use crate::profile::function_name;

fn first_argument(key: &str) -> &str {
    key.split(SEPARATOR).next().unwrap_or_default()
}

/// The item that a query is about, and whether it is of `local_crate`.
pub fn of_query(key: &str, local_crate: &str) -> Option<(String, bool)> {
    if let Some((path, is_local)) = keys::instance(key) {
        return Some((item(&keys::stable(path)), is_local));
    }
    // Of a key with several parts, the first is the owner.
    let path = first_argument(key).trim_start_matches('(');
    let path = keys::stable(&path[..keys::value_length(path)]);
    let is_local = path.split_once("::")?.0 == local_crate;
    (!path.contains(' ')).then(|| (item(&path), is_local))
}

/// A procedural macro as it was written, and the `file:line` of the use.
pub fn of_macro(key: &str) -> (&str, &str) {
    let (name, span) = key.split_once(SEPARATOR).unwrap_or((key, ""));
    let start = span.split(": ").next().unwrap_or_default();
    (name, start.rsplit_once(':').map_or(start, |(place, _column)| place))
}

/// Whether the key of an LLVM pass is a symbol, or a cycle of them.
pub fn is_mangled(key: &str) -> bool {
    key.trim_start_matches('(').starts_with('_')
}

/// The function that an LLVM pass ran on, generic arguments and all. A symbol is one by its mangling.
pub fn function(key: &str) -> Option<String> {
    let key = first_argument(key);
    // A pass over a cycle of functions names it `(f, g)`.
    let key =
        key.strip_prefix("(_").map_or(key, |_| key[1..].split([',', ')']).next().unwrap_or(key));
    match demangle(key, Parameters::Omit) {
        Some(name) => Some(keys::stable(&name)),
        None => key.contains("::").then(|| keys::stable(without_parameters(key))),
    }
}

/// What a user wrote: the generic function or constant, with its closures and inner constants.
pub fn item(path: &str) -> String {
    let mut item = function_name::generic(path);
    while let Some((outer, last)) = item.rsplit_once("::")
        && last.starts_with('{')
        && last.ends_with('}')
        && !last.starts_with("{impl")
    {
        item.truncate(outer.len());
    }
    item
}

/// The `a::{impl#3}` that an item is inside.
pub fn enclosing_impl(item: &str) -> Option<&str> {
    let start = item.rfind("{impl#")?;
    Some(&item[..start + item[start..].find('}')? + 1])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn functions_become_items_and_modules() {
        let cases = [
            (
                "a[8ed872671c626741]::b::row::<a[8ed872671c626741]::A, fn() -> u8>::{closure#0}",
                "a::b::row",
                "a::b",
            ),
            (
                "<a::b::Van<u8> as core::fmt::Display>::fmt",
                "<a::b::Van as core::fmt::Display>::fmt",
                "a::b",
            ),
            ("<&[u8] as a::Parse>::parse", "<&[u8] as a::Parse>::parse", "a"),
            ("<a::Van>::load", "<a::Van>::load", "a"),
            (
                "core::ptr::drop_in_place::h0123456789abcdef",
                "core::ptr::drop_in_place",
                "core::ptr",
            ),
            ("_ZN5store5TableIljEclEl", "store::Table::operator()", "store"),
        ];
        for (key, item, module) in cases {
            assert_eq!(super::item(&super::function(key).unwrap()), item);
            assert_eq!(function_name::module(item), module);
        }
        assert_eq!(super::function("<unnamed loop>"), None);
    }
}

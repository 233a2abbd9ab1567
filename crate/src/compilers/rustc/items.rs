//! Finds the source item, macro or function that a key names.

use super::keys;
use super::keys::SEPARATOR;
use super::mangling::{self, Parent};
use super::method::Method;
use crate::profile::demangle::{Parameters, demangle, without_parameters};
use crate::profile::function_name;

pub fn first_argument(key: &str) -> &str {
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

/// The item that a symbol's function is in, and the numbered impl around that if the symbol tells.
pub fn of_symbol(key: &str, function: &str) -> (String, Option<String>) {
    let generic = function_name::generic(function);
    let Some((method, _)) = Method::parse(&generic) else { return (item(&generic), None) };
    match (mangling::parent(key), method.enclosing()) {
        (Some(Parent::Trait), _) => (format!("{}::{}", method.of_trait, method.member), None),
        (Some(Parent::Impl(path, false)), _) => (method.spelling(), Some(path)),
        (Some(Parent::Impl(path, true)), Some(outer)) => (outer.spelling(), Some(path)),
        (_, outer) => (outer.unwrap_or(method).spelling(), None),
    }
}

/// What a user wrote: the generic function or constant with its closures, or the method with all that
/// is defined inside it.
pub fn item(path: &str) -> String {
    let (generic, mut segments) = (function_name::generic(path), Vec::<String>::new());
    for segment in generic.split("::") {
        let is_unnamed = segment.starts_with('{') && !segment.starts_with("{impl");
        if is_unnamed && !segments.is_empty()
            || segments.iter().rev().nth(1).is_some_and(|it| it.starts_with("{impl"))
        {
            break;
        }
        // The second `_` of a module is `_[1]` in some keys, and `_#1` in others.
        let numbered = segment.split_once('#').filter(|_| !segment.starts_with('{'));
        segments.push(
            numbered.map_or(segment.to_owned(), |(name, number)| format!("{name}[{number}]")),
        );
    }
    segments.join("::")
}

/// The first of the user's items that a function's name mentions. For a type or a closure inside a method,
/// that is the method, with the generic arguments that tell its impl.
pub fn first_own(function: &str, own_crates: &[String]) -> Option<String> {
    let is_in_path = |it: char| it.is_alphanumeric() || matches!(it, '_' | ':');
    let first = |name: &String| {
        let found = function.match_indices(name.as_str()).map(|it| it.0);
        found.into_iter().find(|&at| {
            !function[..at].ends_with(is_in_path) && function[at + name.len()..].starts_with("::")
        })
    };
    let (before, rest) = function.split_at(own_crates.iter().filter_map(first).min()?);
    let opens_heading =
        before.strip_suffix('<').is_some_and(|it| !it.is_empty() && !it.ends_with(is_in_path));
    let method = opens_heading
        .then(|| function_name::leading_method(&function[before.len() - 1..]))
        .flatten();
    Some(
        method
            .or_else(|| Some(rest.split(|it| !is_in_path(it)).next()?.trim_end_matches(':')))?
            .to_owned(),
    )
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
            ("<a::Van>::load::inner", "<a::Van>::load", "a"),
            (
                "core::ptr::drop_in_place::h0123456789abcdef",
                "core::ptr::drop_in_place",
                "core::ptr",
            ),
            ("_ZN5store5TableIljEclEl", "store::Table::operator()", "store"),
        ];
        for (key, item, module) in cases {
            assert_eq!(of_symbol(key, &function(key).unwrap()).0, item);
            assert_eq!(function_name::module(item), module);
        }
        assert_eq!(function("<unnamed loop>"), None);
        assert_eq!(item("a::_#7::{impl#0}::de::{impl#2}::visit"), "a::_[7]::{impl#0}::de");
    }

    #[test]
    fn an_instance_is_for_the_first_own_item_in_its_name() {
        let cases = [
            ("core::ptr::drop_glue::<alloc::vec::Vec<shop::Order<u8>>>", Some("shop::Order")),
            (
                "<shop::Order as alloc::string::ToString>::to_string::{closure#0}",
                Some("shop::Order"),
            ),
            ("core::iter::map::<shop::sum<u8>::{closure#0}>", Some("shop::sum")),
            (
                "json::read::<<shop::Order as serde::De>::de::Visitor>",
                Some("<shop::Order as serde::De>::de"),
            ),
            ("json::read::<workshop::Order, a::shop::B>", None),
        ];
        for (function, expected) in cases {
            assert_eq!(
                first_own(function, &["shop".to_owned()]).as_deref(),
                expected,
                "{function}"
            );
        }
    }
}

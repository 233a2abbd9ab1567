//! Makes keys short, and the same from one build to the next.

use crate::profile::demangle::{Parameters, demangle};
use crate::profile::function_name::{byte_set, scan, split_qualified};

/// Between the arguments of one event.
pub const SEPARATOR: char = '\u{1e}';

/// The length of the first value in `text`: up to a comma or closing bracket outside any bracket.
pub fn value_length(text: &str) -> usize {
    scan(text, ",")
}

fn leading(text: &str, test: impl Fn(u8) -> bool) -> usize {
    text.bytes().take_while(|&byte| test(byte)).count()
}

fn is_hex(byte: u8) -> bool {
    matches!(byte, b'0'..=b'9' | b'a'..=b'f')
}

const IS_MARK: [bool; 256] = byte_set(b"[{(.");

/// Drops what differs between builds, and gives each path one spelling:
/// `DefId(0:34 ~ shop[8ed8]::{impl#3})` and `shop::{{impl}}[3]` both become `shop::{impl#3}`.
pub fn stable(key: &str) -> String {
    let mut text = String::with_capacity(key.len());
    push_stable(key, false, &mut text);
    text
}

/// `is_path` says that brackets hold no array's length.
fn push_stable(key: &str, is_path: bool, text: &mut String) {
    let mut rest = key;
    while let Some(at) = rest.bytes().position(|byte| IS_MARK[usize::from(byte)]) {
        text.push_str(&rest[..at]);
        let (mark, after) = (rest.as_bytes()[at], &rest[at + 1..]);
        let hash = leading(after, is_hex);
        let follows_name = text.ends_with(|c: char| c.is_alphanumeric() || c == '_');
        // The length in `char[1024]` is all digits, and no path goes on after it.
        let is_crate_hash = || {
            let is_number = leading(after, |byte| byte.is_ascii_digit()) == hash;
            let rest = after[hash..].strip_prefix(']');
            rest.is_some_and(|rest| is_path || !is_number || rest.starts_with("::"))
        };
        rest = match mark {
            b'[' if follows_name && matches!(hash, 4 | 12..=16) && is_crate_hash() => {
                &after[hash + 1..]
            }
            b'.' if hash >= 12 && after[hash..].starts_with("-cgu") => &after[hash..],
            b'(' if text.ends_with("DefId") && after.starts_with(|c: char| c.is_ascii_digit()) => {
                let number = leading(after, |byte| byte.is_ascii_digit() || byte == b':');
                let path = after[number..].strip_prefix(" ~ ").unwrap_or(&after[number..]);
                let end = leading(path, |byte| !matches!(byte, b')' | b'('));
                if end > 0 {
                    text.truncate(text.len() - "DefId".len());
                    push_stable(&path[..end], true, text);
                }
                path[end..].strip_prefix(')').unwrap_or(&path[end..])
            }
            b'{' if after.starts_with('{') => {
                braced_segment(&after[1..], text).unwrap_or_else(|| {
                    text.push('{');
                    after
                })
            }
            _ => {
                text.push(mark.into());
                after
            }
        };
    }
    text.push_str(rest);
}

/// Writes `impl}}[3]` as `{impl#3}`, and returns what follows it.
fn braced_segment<'a>(after_braces: &'a str, text: &mut String) -> Option<&'a str> {
    let (kind, rest) = after_braces.split_at(leading(after_braces, |byte| {
        byte.is_ascii_alphabetic() || matches!(byte, b'-' | b'_')
    }));
    let rest = rest.strip_prefix("}}")?;
    let numbered = rest.strip_prefix('[').and_then(|inside| {
        let (number, rest) = inside.split_at(leading(inside, |byte| byte.is_ascii_digit()));
        Some((number, rest.strip_prefix(']')?))
    });
    let (number, rest) = numbered.unwrap_or(("0", rest));
    text.extend(["{", kind, "#", number, "}"]);
    Some(rest)
}

/// The item that an `Instance { def: Item(DefId(…)), … }` is of, and whether it is of this crate.
/// Other ids in the key are types that are merely mentioned.
pub fn instance(key: &str) -> Option<(&str, bool)> {
    let kind = after(key, "Instance { def: ", 9)?;
    // Newer compilers wrap some kinds, as in `Shim(DropGlue(DefId(`.
    let (kinds, id) =
        kind.split_at(leading(kind, |byte| byte.is_ascii_alphabetic() || byte == b'('));
    kinds.ends_with("(DefId(").then_some(())?;
    let (number, path) = id.split_once(')')?.0.split_once(" ~ ")?;
    Some((path, number.starts_with("0:")))
}

/// What follows the first `marker`. Every key of a large profile comes through here, and setting up
/// a search for a whole text would cost more than the search. `rare` is the position of a rare byte.
#[inline]
fn after<'a>(text: &'a str, marker: &str, rare: usize) -> Option<&'a str> {
    let found = memchr::memchr_iter(marker.as_bytes()[rare], text.as_bytes());
    found
        .filter_map(|at| text.get(at.checked_sub(rare)?..))
        .find_map(|rest| rest.strip_prefix(marker))
}

/// What a query is asked, without the environment that it is asked in.
fn question(key: &str) -> Option<&str> {
    let (bounds, mut depth) = (after(key, "caller_bounds: [", 15)?, 1);
    let end = memchr::memchr2_iter(b'[', b']', bounds.as_bytes()).find(|&at| {
        depth += if bounds.as_bytes()[at] == b'[' { 1 } else { -1 };
        depth == 0
    })?;
    let value = after(&bounds[end..], "value: ", 0)?;
    let value = value.strip_prefix("Binder { value: ").unwrap_or(value);
    Some(value[..value_length(value)].trim_end())
}

/// The type and the trait of `TraitPredicate(<T as Trait>, …)`, which newer compilers call `TraitClause`.
pub fn goal(key: &str) -> Option<(&str, &str)> {
    predicate(question(key).unwrap_or(key))
}

/// The type of `ImpliedOutlivesBounds { ty: T }`.
pub fn assumed_type(key: &str) -> Option<&str> {
    let written = question(key)?.strip_prefix("ImpliedOutlivesBounds { ty: ")?;
    Some(written[..value_length(written)].trim_end())
}

fn predicate(asked: &str) -> Option<(&str, &str)> {
    split_qualified(
        ["TraitPredicate(<", "TraitClause(<"].iter().find_map(|it| asked.strip_prefix(it))?,
    )
}

/// The whole key, readable.
pub fn whole(key: &str) -> String {
    // The key of a query that has only one.
    if key == "()" {
        return String::new();
    }
    let mut text = String::with_capacity(key.len());
    for (position, argument) in key.split(SEPARATOR).enumerate() {
        text.push_str(if position > 0 { ", " } else { "" });
        push_stable(
            demangle(argument, Parameters::Keep).as_deref().unwrap_or(argument),
            false,
            &mut text,
        );
    }
    text
}

/// The point of a key that may be thousands of characters long.
pub fn point(key: &str) -> String {
    let asked = question(key).unwrap_or(key);
    if let Some((subject, bound)) = predicate(asked) {
        return stable(&[subject, ": ", bound].concat());
    }
    whole(instance(asked).map_or(asked, |(path, _)| path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_cut_to_their_point() {
        let environment = "ParamEnv { caller_bounds: [Binder { value: TraitPredicate(<T as Sized>, polarity:Positive) }] }";
        let cases = [
        (format!("Canonical {{ value: ParamEnvAnd {{ param_env: {environment}, value: Binder {{ value: TraitPredicate(<fn() -> Vec<T> as Into<U>>, polarity:Positive), bound_vars: [] }} }} }}"), "fn() -> Vec<T>: Into<U>"),
        (format!("Input {{ typing_env: TypingEnv {{ param_env: {environment} }}, value: [u8; 4] }}"), "[u8; 4]"),
        ("(Instance { def: Item(DefId(0:34 ~ shop[8ed8]::{impl#3}::restock)), args: [DefId(2:1 ~ core[667c]::X)] }, UsedItems)".to_owned(), "shop::{impl#3}::restock"),
        ("shop::{{impl}}[1000]::f::{{closure}}".to_owned(), "shop::{impl#1000}::f::{closure#0}"),
        ("LocalModDefId(DefId(0:26 ~ courier[5adf]::show))".to_owned(), "LocalModDefId(courier::show)"),
        ("(DefId(0:0 ~ shop[1234]), core[5678]::X, a::B<char[1024]>)".to_owned(), "(shop, core::X, a::B<char[1024]>)"),
        ("shop.8ed872671c626741-cgu.0\u{1e}255".to_owned(), "shop-cgu.0, 255"),
    ];
        for (key, expected) in cases {
            assert_eq!(point(&key), expected);
        }
    }
}

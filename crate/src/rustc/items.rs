//! Finds the source item, macro or function that a key names.

use super::keys::{self, SEPARATOR, scan};
use crate::profile::demangle::{Parameters, demangle, without_parameters};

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

/// `<Vec<u8> as Drop>::drop::<A>` becomes `<Vec as Drop>::drop`.
pub fn generic(function: &str) -> String {
    replace_generic_arguments(function, "")
}

fn replace_generic_arguments(function: &str, replacement: &str) -> String {
    let (mut name, mut rest) = (String::new(), function);
    while let Some((before, inside)) = rest.split_once('<') {
        name.push_str(before);
        let follows_name =
            name.ends_with(|c: char| c.is_alphanumeric() || matches!(c, '_' | ':' | '}'));
        let is_operator = name.trim_end_matches('<').ends_with("operator");
        rest = if follows_name && !is_operator && !inside.starts_with("impl ") {
            name.truncate(name.trim_end_matches(':').len());
            name.push_str(replacement);
            inside.get(scan(inside, |_| false) + 1..).unwrap_or_default()
        } else {
            name.push('<');
            inside
        };
    }
    name + rest
}

/// For where a function's name has no room: `Map<K, V>::find(K const&)` becomes `Map<…>::find(…)`.
/// Cutting out its middle instead would mostly leave a namespace and the last parameter.
pub fn brief(function: &str) -> String {
    let name = without_parameters(function);
    let parameters = &function[name.len()..];
    replace_generic_arguments(name, "<…>")
        + if parameters.len() > "(int)".len() { "(…)" } else { parameters }
}

/// What a user wrote: the generic function or constant, with its closures and inner constants.
pub fn item(path: &str) -> String {
    let mut item = generic(path);
    while let Some((outer, last)) = item.rsplit_once("::")
        && last.starts_with('{')
        && last.ends_with('}')
        && !last.starts_with("{impl")
    {
        item.truncate(outer.len());
    }
    item
}

/// The module of an item or macro. A method that LLVM names by its type goes with that type.
pub fn module(item: &str) -> &str {
    let path = match item.strip_prefix('<').map(|inside| (inside, keys::split_qualified(inside))) {
        Some((_, Some((subject, bound)))) => {
            if subject.contains("::") {
                subject
            } else {
                bound
            }
        }
        Some((inside, None)) => &inside[..scan(inside, |_| false)],
        None => item,
    };
    let is_path = |c: char| c.is_alphanumeric() || matches!(c, '_' | ':' | '{' | '}' | '#');
    let Some(path) = path.split(|c| !is_path(c)).find(|word| word.contains("::")) else {
        return if item.starts_with('<') { "(primitive types)" } else { "(no module)" };
    };
    let mut ends = path.match_indices("::").map(|(at, _)| at);
    let is_module =
        |end: &usize| path[end + 2..].starts_with(|c: char| c.is_lowercase() || c == '_');
    let end = ends.clone().find(|end| !is_module(end)).or_else(|| ends.by_ref().last());
    &path[..end.unwrap_or(path.len())]
}

/// The `a::{impl#3}` that an item is inside.
pub fn enclosing_impl(item: &str) -> Option<&str> {
    let start = item.rfind("{impl#")?;
    Some(&item[..start + item[start..].find('}')? + 1])
}

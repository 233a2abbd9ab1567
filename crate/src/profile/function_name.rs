//! Takes the names of Rust and C++ functions apart.

use super::demangle::without_parameters;

/// By byte: whether it is one of these.
pub const fn byte_set(mut bytes: &[u8]) -> [bool; 256] {
    let mut set = [false; 256];
    while let [first, rest @ ..] = bytes {
        (set[*first as usize], bytes) = (true, rest);
    }
    set
}

/// Where `stop` first stands outside any bracket, or the enclosing bracket closes. It starts with a
/// comma or a space, or is empty and stands nowhere.
pub fn scan(text: &str, stop: &str) -> usize {
    const MATTERS: [[bool; 256]; 2] = [byte_set(b"()[]{}<>, "), byte_set(b"()[]{}<>")];
    let (bytes, mut depth) = (text.as_bytes(), 0usize);
    for (at, &byte) in bytes.iter().enumerate() {
        match byte {
            _ if !MATTERS[usize::from(depth > 0)][usize::from(byte)] => {}
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b'>' if bytes[..at].ends_with(b"-") => {}
            b')' | b']' | b'}' | b'>' if depth == 0 => return at,
            b')' | b']' | b'}' | b'>' => depth -= 1,
            _ if !stop.is_empty() && bytes[at..].starts_with(stop.as_bytes()) => return at,
            _ => {}
        }
    }
    bytes.len()
}

/// The two halves of `T as Trait>`.
pub fn split_qualified(inside: &str) -> Option<(&str, &str)> {
    let (subject, rest) = inside.split_at(scan(inside, " as "));
    let rest = rest.strip_prefix(" as ")?;
    Some((subject, &rest[..scan(rest, "")]))
}

/// `<Vec<u8> as Drop>::drop::<A>` becomes `<Vec as Drop>::drop`.
pub fn generic(function: &str) -> String {
    replace_generic_arguments(function, "")
}

/// The `<Type<A> as Trait<B>>::method` that a text starts with.
pub fn leading_method(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('<')?;
    let member = inside[scan(inside, "")..].strip_prefix(">::")?;
    let rest = member.trim_start_matches(|it: char| it.is_alphanumeric() || it == '_');
    Some(&text[..text.len() - rest.len()])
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
            inside.get(scan(inside, "") + 1..).unwrap_or_default()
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

/// The module of an item or macro. A method that LLVM names by its type goes with that type.
pub fn module(item: &str) -> &str {
    let path = match item.strip_prefix('<').map(|inside| (inside, split_qualified(inside))) {
        Some((_, Some((subject, bound)))) => {
            if subject.contains("::") {
                subject
            } else {
                bound
            }
        }
        Some((inside, None)) => &inside[..scan(inside, "")],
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_brief_name_keeps_the_function_itself() {
        assert_eq!(
            brief("std::map<int, std::pair<A, B> >::find(Key const&) const"),
            "std::map<…>::find(…)"
        );
        assert_eq!(brief("<Vec<u8> as Drop>::drop"), "<Vec<…> as Drop>::drop");
    }
}

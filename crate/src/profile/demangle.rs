//! Readable names for Rust and C++ symbols.

use cpp_demangle::DemangleOptions;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Parameters {
    Keep,
    Omit,
}

/// The readable name, if `symbol` is mangled or is Rust's old scheme half demangled as C++.
pub fn demangle(symbol: &str, parameters: Parameters) -> Option<String> {
    if !symbol.trim_start_matches('_').starts_with(['Z', 'R']) || !symbol.starts_with('_') {
        return finish_old_rust(symbol);
    }
    let (mangled, version) = symbol.split_at(symbol.find('@').unwrap_or(symbol.len()));
    // A C++ name without parameters is also a valid old Rust name, and reads the same.
    let name = rust(mangled).or_else(|| cpp(mangled, parameters))?;
    Some(name + version)
}

/// The same, or else the symbol as it is.
pub fn readable(symbol: &str, parameters: Parameters) -> String {
    demangle(symbol, parameters).unwrap_or_else(|| symbol.to_owned())
}

fn rust(symbol: &str) -> Option<String> {
    rustc_demangle::try_demangle(symbol).ok().map(|name| format!("{name:#}"))
}

/// Substitutions let a short symbol stand for an exponentially long name.
struct Bounded(String);

impl std::fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.0.push_str(text);
        if self.0.len() > 1 << 18 { Err(std::fmt::Error) } else { Ok(()) }
    }
}

fn cpp(symbol: &str, parameters: Parameters) -> Option<String> {
    let options = match parameters {
        Parameters::Keep => DemangleOptions::new(),
        Parameters::Omit => DemangleOptions::new().no_params().no_return_type(),
    };
    let mut name = Bounded(String::new());
    cpp_demangle::Symbol::new(symbol).ok()?.structured_demangle(&mut name, &options).ok()?;
    Some(name.0)
}

/// `a::_$LT$T$GT$::f::h0123456789abcdef` is mangled again, for the library to decode.
fn finish_old_rust(name: &str) -> Option<String> {
    let (path, hash) = name.split_at_checked(name.len().saturating_sub(19)).unwrap_or((name, ""));
    let has_hash = !path.is_empty()
        && hash.strip_prefix("::h").is_some_and(|hex| hex.bytes().all(|b| b.is_ascii_hexdigit()));
    let path = if has_hash { path } else { name };
    let has_escapes = path.contains('$') && (has_hash || path.contains("$LT$"));
    if !has_escapes {
        return has_hash.then(|| path.to_owned());
    }
    let segments: String = path.split("::").map(|part| format!("{}{part}", part.len())).collect();
    rust(&format!("_ZN{segments}E")).or_else(|| has_hash.then(|| path.to_owned()))
}

/// `Table<int>::operator()(long) const` becomes `Table<int>::operator()`.
pub fn without_parameters(name: &str) -> &str {
    let mut end = name;
    while let Some(rest) =
        [" const", " volatile", " &&", " &"].iter().find_map(|word| end.strip_suffix(word))
    {
        end = rest;
    }
    match last_parenthesis(end.as_bytes()).map(|open| &end[..open]) {
        Some(rest) if !rest.is_empty() && !rest.ends_with([' ', ':', '.']) => {
            if rest.ends_with("::operator") || rest == "operator" { name } else { rest }
        }
        _ => name,
    }
}

/// Where the `(` stands that the text's final `)` closes.
pub fn last_parenthesis(text: &[u8]) -> Option<usize> {
    let inside = text.strip_suffix(b")")?;
    let mut depth = 1usize;
    memchr::memrchr2_iter(b'(', b')', inside).find(|&at| {
        depth = if inside[at] == b')' { depth + 1 } else { depth - 1 };
        depth == 0
    })
}

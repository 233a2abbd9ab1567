//! Only a verbose cargo says why it rebuilds a package. This takes that from its output, and passes on
//! what it would have printed anyway.

use std::io::{self, BufReader, Read, Write};

#[derive(Debug, PartialEq)]
pub struct Reason {
    pub package: String,
    pub version: String,
    pub text: String,
}

/// Of a line such as ``Dirty app v0.1.0 (/w/app): the file `a.rs` has changed (17.1s, 3s after…)``.
fn reason(line: &str) -> Option<Reason> {
    let (package, text) = line.strip_prefix("Dirty ")?.split_once(": ")?;
    let mut words = package.split(' ');
    let (package, version) = (words.next()?, words.next()?.strip_prefix('v')?);
    // Times follow in brackets. The old and the new value of a variable are nobody's business.
    let text = text.split(" (").next()?.split(": ").next()?;
    Some(Reason { package: package.into(), version: version.into(), text: text.into() })
}

/// With `is_verbose`, the user has asked for all lines.
pub fn pass_on(
    output: impl Read,
    is_verbose: bool,
    out: &mut dyn Write,
) -> io::Result<Vec<Reason>> {
    let (mut line, mut reasons) = (Vec::new(), Vec::new());
    for byte in BufReader::new(output).bytes() {
        line.push(byte?);
        // The progress bar ends in a carriage return.
        if !matches!(line.last(), Some(b'\n' | b'\r')) {
            continue;
        }
        let text = String::from_utf8_lossy(&line).replace("\x1b[K", "");
        let text = console::strip_ansi_codes(&text);
        reasons.extend(reason(text.trim()));
        let is_extra =
            ["       Fresh ", "       Dirty ", "     Running `"].map(|it| text.starts_with(it));
        if is_verbose || !is_extra.contains(&true) {
            // cargo must not be stopped by a reader that has gone.
            let _ = out.write_all(&line);
        }
        line.clear();
    }
    let _ = out.write_all(&line);
    Ok(reasons)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reasons_are_kept_and_the_rest_of_the_verbose_lines_dropped() {
        let output = "       Fresh log v0.4.1\n\x1b[1m\x1b[32m       Dirty\x1b[0m app v0.1.0 (/w): the \
            file `a.rs` has changed (17.1s, 3s after last build)\n   Compiling app v0.1.0 (/w)\n     \
            Running `rustc a.rs`\n    Building [=> ]\rwarning: unused";
        let mut out = Vec::new();
        let reasons = pass_on(output.as_bytes(), false, &mut out).unwrap();
        assert_eq!(out, b"   Compiling app v0.1.0 (/w)\n    Building [=> ]\rwarning: unused");
        let text = "the file `a.rs` has changed".into();
        assert_eq!(reasons, [Reason { package: "app".into(), version: "0.1.0".into(), text }]);
    }
}

//! Keeps text from a profile from acting on a terminal or a spreadsheet.

use std::borrow::Cow;

/// Spells out what a terminal would act on, or what would break a line or turn it around.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_harmful = |c: char| {
        c.is_control()
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
    };
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) || !text.contains(is_harmful) {
        return text.into();
    }
    text.chars()
        .map(|c| if is_harmful(c) { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

/// Keeps a spreadsheet from running a name as a formula.
pub fn inert(text: &str) -> Cow<'_, str> {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}").into()
    } else {
        text
    }
}

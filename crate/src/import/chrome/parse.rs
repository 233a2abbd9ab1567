//! Parses events, with the mistakes that real writers make in them.

use super::event::Event;
use super::fields::Fill;
use crate::import::json::{Nesting, Parsed, parse_with};

/// Within one invalid event, so many objects are tried as the next event.
const MOST_TRIES: usize = 64;

/// Calls `found` with the object at the start of `bytes`.
#[inline]
pub fn parse_event<T>(bytes: &[u8], found: impl FnOnce(&Event) -> T) -> Parsed<T> {
    let mut event = Event::default();
    if bytes.trim_ascii_start().first() != Some(&b'{') {
        return Parsed::Invalid;
    }
    parse_with(bytes, Fill(&mut event)).then(|(), length| Parsed::Value(found(&event), length))
}

/// The length of an invalid item of a list. A stray quote or a missing brace must not cost the events
/// after it, so it ends before the next of those at the latest.
pub fn invalid_length(bytes: &[u8]) -> Option<usize> {
    let (mut nesting, mut tries) = (Nesting::default(), 0);
    for (at, &byte) in bytes.iter().enumerate() {
        let before = || bytes[..at].trim_ascii_end();
        // Only a quote too many or too few puts the end of one line and the start of the next in a string.
        let follows_line = || before().len() < at && bytes[before().len()..at].contains(&b'\n');
        if at > 0 && byte == b'{' && !before().ends_with(b":") {
            let follows_event =
                before().strip_suffix(b",").is_some_and(|it| it.trim_ascii_end().ends_with(b"}"));
            if nesting.is_in_string && follows_event && bytes.get(at + 1) == Some(&b'"') {
                return Some(at);
            }
            tries += 1;
            match (tries <= MOST_TRIES)
                .then(|| parse_event(&bytes[at..], |event| event.phase().is_some()))
            {
                Some(Parsed::Value(true, _)) => return Some(at),
                Some(Parsed::NeedsMore) if !nesting.is_in_string => return None,
                _ => {}
            }
        }
        let ends_list = || {
            before().ends_with(b"}")
                && (follows_line() || matches!(bytes.get(at + 1), Some(b',' | b'}') | None))
        };
        if byte == b']' && nesting.is_in_string && ends_list() || nesting.advance(byte) {
            return Some(at.max(1));
        }
        if byte == b'}' && nesting == Nesting::default() {
            return Some(at + 1);
        }
    }
    None
}

/// An event as its writer meant it, who did not escape its strings or had no number to write.
pub fn mended(event: &[u8]) -> String {
    let text = String::from_utf8_lossy(event);
    let (mut json, mut rest, mut is_in_string) = (String::new(), &*text, false);
    while let Some(character) = rest.chars().next() {
        let mut length = character.len_utf8();
        let code =
            rest.strip_prefix("\\u").and_then(|it| u32::from_str_radix(it.get(..4)?, 16).ok());
        let no_number = ["NaN", "-nan", "nan", "-Infinity", "Infinity", "-inf", "inf", "undefined"];
        match (is_in_string, character) {
            (true, '\\') if rest[1..].starts_with(['"', '\\']) => {
                length = 2;
                json.push_str(&rest[..2]);
            }
            // In such an event, `\t` is more likely the start of a folder's name than a tab.
            (true, '\\') if code.and_then(char::from_u32).is_none() => json.push_str("\\\\"),
            (true, ..' ') => json.push_str(&format!("\\u{:04x}", u32::from(character))),
            (false, ',') if rest[1..].trim_start().starts_with(['}', ']']) => {}
            (false, _) if no_number.iter().any(|word| rest.starts_with(word)) => {
                length =
                    rest.bytes().take_while(|it| it.is_ascii_alphabetic() || *it == b'-').count();
                json.push_str("null");
            }
            _ => {
                is_in_string ^= character == '"';
                json.push(character);
            }
        }
        rest = &rest[length..];
    }
    json
}

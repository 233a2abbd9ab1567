use super::strings::Strings;
use crate::profile::Unit;
use measureme::{file_header::FILE_HEADER_SIZE, stringtable::FIRST_REGULAR_STRING_ID};
use serde::Deserialize;
use std::time::{Duration, UNIX_EPOCH};

/// Each part is absent if the file has lost it.
#[derive(Default)]
pub struct Metadata {
    process: Option<decodeme::Metadata>,
    counter: Option<String>,
}

#[derive(Deserialize)]
struct WithCounter {
    counter: Counter,
}

#[derive(Deserialize)]
struct Counter {
    name: String,
}

/// Spells out the escapes that Rust has and JSON lacks: `\'` and `\u{e9}`.
fn with_json_escapes(text: &str) -> String {
    let (mut json, mut rest) = (String::new(), text);
    while let Some((before, escape)) = rest.split_once('\\') {
        json.push_str(before);
        let code = escape.strip_prefix("u{").and_then(|it| it.split_once('}'));
        let character = code.and_then(|it| char::from_u32(u32::from_str_radix(it.0, 16).ok()?));
        rest = match code.zip(character) {
            Some(((_, after), character)) => {
                json.extend(
                    character.encode_utf16(&mut [0; 2]).iter().map(|it| format!("\\u{it:04x}")),
                );
                after
            }
            None if escape.starts_with('\\') => {
                json.push_str("\\\\");
                &escape[1..]
            }
            None => {
                json.extend((!escape.starts_with('\'')).then_some('\\'));
                escape
            }
        };
    }
    json + rest
}

pub fn read(strings: &mut Strings) -> Metadata {
    // It is the first string, so it can be found even if the index was never written.
    let id = strings.metadata_id.unwrap_or(FIRST_REGULAR_STRING_ID + FILE_HEADER_SIZE as u64);
    let json = strings.text(id).unwrap_or_default();
    // measureme escapes the command line as Rust does, which JSON does not always allow. The
    // counter comes after it, and must not be lost with it.
    let counter = json.rfind("\"counter\"").map(|at| format!("{{{}", &json[at..]));
    let counter = counter.and_then(|json| serde_json::from_str::<WithCounter>(&json).ok());
    Metadata {
        process: serde_json::from_str(&with_json_escapes(&json)).ok(),
        counter: counter.map(|it| it.counter.name),
    }
}

impl Metadata {
    pub fn unit(&self) -> Unit {
        match self.counter.as_deref() {
            None | Some("wall-time") => Unit::nanoseconds(),
            Some(counter) => Unit::count(counter),
        }
    }

    pub fn command(&self) -> Option<String> {
        self.process.as_ref().map(|process| process.cmd.trim().to_owned())
    }

    pub fn process(&self) -> Option<u32> {
        self.process.as_ref().map(|process| process.process_id)
    }

    pub fn started_us(&self, first_event_ns: u64) -> Option<u64> {
        let start = self.process.as_ref().filter(|_| self.unit().is_time())?.start_time;
        let start = start.duration_since(UNIX_EPOCH).ok()? + Duration::from_nanos(first_event_ns);
        Some(start.as_micros() as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_line_comes_back_as_it_was() {
        let command = "rustc café.rs C:\\u{1}\\'a' \"🦀\"\t\u{1}";
        let json = with_json_escapes(&format!("\"{}\"", command.escape_default()));
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), command);
    }
}

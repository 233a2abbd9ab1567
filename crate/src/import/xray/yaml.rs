//! What `llvm-xray convert -f yaml` and `llvm-xray extract` write. Both are lists of flat
//! mappings, so each is taken as it ends and no document is ever built.

use super::calls::Calls;
use super::program::symbol_name;
use crate::error::{Error, Result, fail};
use crate::import::content::Content;
use crate::import::feeder::record_too_long;
use crate::import::format::ImportOptions;
use crate::profile::{Notice, Symbol, Symbols, counted};
use saphyr_parser::{Event, Parser};
use std::io::{BufRead, BufReader, Read};

#[derive(Default)]
struct Fields {
    frequency: Option<u64>,
    kind: String,
    tick: Option<u64>,
    function_id: u64,
    thread: u64,
    process: u64,
    argument: Option<u64>,
    sled_id: Option<u64>,
    function_address: u64,
    function_name: String,
}

fn number(text: &str) -> Option<u64> {
    text.strip_prefix("0x").map_or_else(|| text.parse(), |hex| u64::from_str_radix(hex, 16)).ok()
}

impl Fields {
    fn set(&mut self, key: &str, value: &str) {
        let integer = || number(value).unwrap_or(0);
        match key {
            "cycle-frequency" => self.frequency = number(value),
            "kind" => value.clone_into(&mut self.kind),
            "tsc" => self.tick = number(value),
            "func-id" => self.function_id = integer(),
            "thread" => self.thread = integer(),
            "process" => self.process = integer(),
            "args" => self.argument = self.argument.or(number(value)),
            "id" => self.sled_id = number(value),
            "function" | "function-name" => {
                self.function_address = number(value).unwrap_or(self.function_address);
                if number(value).is_none() {
                    value.clone_into(&mut self.function_name);
                }
            }
            _ => {}
        }
    }
}

struct Document {
    calls: Calls,
    symbols: Symbols,
    frequency: Option<u64>,
    unusable: u64,
}

impl Document {
    fn mapping(&mut self, fields: Fields) -> Result<()> {
        self.frequency = self.frequency.or(fields.frequency);
        if let Some(id) = fields.sled_id {
            let name = Some(fields.function_name.as_str()).filter(|name| !name.is_empty());
            let symbol =
                || Symbol { name: symbol_name(name, fields.function_address), place: None };
            self.symbols.functions.entry(id as u32).or_insert_with(symbol);
            return Ok(());
        }
        let (function, name) = (fields.function_id as u32, fields.function_name);
        // Without `--symbolize`, or where that finds nothing, it is an id or an address.
        if !name.is_empty()
            && !name.starts_with("@(")
            && Symbols::id_of_placeholder(&name).is_none()
        {
            let symbol = || Symbol { name: symbol_name(Some(&name), 0), place: None };
            self.symbols.functions.entry(function).or_insert_with(symbol);
        }
        self.calls.on_thread(fields.thread as u32, fields.process as u32);
        match (fields.kind.as_str(), fields.tick) {
            ("", None) => {}
            ("function-enter" | "function-enter-arg", Some(tick)) => {
                self.calls.enter(function, tick)?;
                fields.argument.inspect(|&value| self.calls.argument(None, value));
            }
            ("function-exit" | "function-tail-exit", Some(tick)) => {
                self.calls.exit(function, tick)?
            }
            ("custom-event" | "typed-event", _) => self.calls.event(),
            _ => self.unusable += 1,
        }
        Ok(())
    }
}

/// The parser pulls characters and cannot fail on input, so a failure waits in `failure`.
fn characters(reader: &mut dyn Read, failure: &mut Option<Error>) -> impl Iterator<Item = char> {
    let mut reader = BufReader::new(reader);
    let lines = std::iter::from_fn(move || {
        let mut line = Vec::new();
        let limit = crate::limits::RECORD_BYTES;
        match reader.by_ref().take(limit as u64).read_until(b'\n', &mut line) {
            Ok(0) => return None,
            Ok(length) if length < limit => {
                return Some(String::from_utf8_lossy(&line).chars().collect::<Vec<_>>());
            }
            Ok(_) => *failure = Some(record_too_long()),
            Err(error) => *failure = Some(error.into()),
        }
        None
    });
    lines.fuse().flatten()
}

pub fn read_yaml(reader: &mut dyn Read, options: ImportOptions) -> Result<Content> {
    let mut document = Document {
        calls: Calls::new(options),
        symbols: Symbols::default(),
        frequency: None,
        unusable: 0,
    };
    let (mut failure, mut broken) = (None, None);
    let (mut fields, mut key) = (Fields::default(), None::<String>);
    // For each open collection, whether it is a mapping.
    let mut open = Vec::new();
    for event in Parser::new_from_iter(characters(reader, &mut failure)) {
        match event.map(|(event, _)| event) {
            Ok(Event::MappingStart(..)) => {
                open.push(true);
                (fields, key) = (Fields::default(), None);
            }
            Ok(Event::SequenceStart(..)) => open.push(false),
            Ok(Event::Scalar(text, ..)) => match (open.last(), &key) {
                (Some(true), None) => key = Some(text.into_owned()),
                (Some(true), Some(_)) => fields.set(&key.take().unwrap_or_default(), &text),
                (_, Some(key)) => fields.set(key, &text),
                (_, None) => {}
            },
            Ok(Event::MappingEnd | Event::SequenceEnd) => {
                key = None;
                if open.pop() == Some(true) {
                    document.mapping(std::mem::take(&mut fields))?;
                }
            }
            Ok(_) => {}
            Err(error) => {
                broken = Some(format!(
                    "The YAML is cut short or broken at line {}: {}.",
                    error.marker().line(),
                    error.info()
                ));
                break;
            }
        }
    }
    failure.map_or(Ok(()), Err)?;
    let Some(frequency) = document.frequency else {
        return match broken {
            Some(broken) => fail!(Unreadable, "{broken} Write it again with `llvm-xray`."),
            None if document.symbols.functions.is_empty() => {
                fail!(NotAProfile, "This YAML is neither an XRay trace nor an instrumentation map.")
            }
            None => Ok(Content::Symbols(document.symbols)),
        };
    };
    let unusable = format!(
        "Skipped {} with no time or an unknown kind.",
        counted(document.unusable, "record")
    );
    let notices = [
        broken.map(Notice::incomplete),
        (document.unusable > 0).then(|| Notice::skipped(unusable)),
    ];
    let mut profile = document.calls.finish(frequency, notices.into_iter().flatten().collect())?;
    profile.origin.symbols = Some(document.symbols).filter(|it| !it.functions.is_empty());
    Ok(profile.into())
}

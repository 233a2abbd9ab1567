//! HHVM's raw form: each sample as `COMM EVENT N`, then N lines of `0xADDRESS NAME`, leaf first.
//! It is written as the text is read, and no profile is built.

use super::printable;
use crate::error::Result;
use crate::import::perf::{FrameLine, Header, SampleSink, Scanner};
use crate::import::{Content, Feeder, Kind, Layers, unwrap_layers};
use crate::profile::demangle::without_parameters;
use crate::profile::{NameId, Names, Notice};
use std::io::Write;

struct Raw<'a> {
    out: &'a mut dyn Write,
    /// A frame's token is its line of output.
    lines: Names,
    heading: String,
}

fn word(bytes: &[u8]) -> String {
    if bytes.is_empty() {
        "unknown".to_owned()
    } else {
        printable(&String::from_utf8_lossy(bytes)).into_owned()
    }
}

impl SampleSink for Raw<'_> {
    const KEEPS_ADDRESSES: bool = true;

    fn frame(&mut self, frame: &FrameLine) -> u32 {
        let name = word(frame.symbol.unwrap_or_default());
        self.lines.intern(&format!("0x{} {}\n", word(frame.address), without_parameters(&name))).0
    }

    fn inlined(&mut self, token: u32) -> u32 {
        token
    }

    fn header(&mut self, header: &Header) {
        self.heading = format!("{} {}", word(header.comm), word(header.event));
    }

    fn frames(&mut self, tokens: &[u32]) -> Result<()> {
        if !tokens.is_empty() {
            writeln!(self.out, "{} {}", self.heading, tokens.len())?;
        }
        Ok(tokens
            .iter()
            .try_for_each(|&token| self.out.write_all(self.lines[NameId(token)].as_bytes()))?)
    }
}

/// Converts all `perf script` text in the input.
pub fn write(name: &str, input: Layers, out: &mut dyn Write) -> Result<Vec<Notice>> {
    let (mut notices, mut converted) = (Vec::new(), false);
    let entries = unwrap_layers(name, input, &mut |kind, reader| {
        if kind != Kind::Perf {
            let advice = if let Kind::Unsupported(advice) = kind {
                advice
            } else {
                "The raw form is made from `perf script` text, and this is none."
            };
            return Ok(Content::Other(advice.to_owned()));
        }
        let raw = Raw { out, lines: Names::default(), heading: String::new() };
        notices.extend(Feeder::new(Box::new(Scanner::new(raw))).drain(reader)?.notices());
        converted = true;
        // Any damage to a container around the text is added to this.
        Ok(Content::Other(String::new()))
    });
    for entry in entries {
        match entry.content {
            Content::Failed(error) => return Err(error),
            Content::Other(reason) if !converted => return Err(crate::error::Error(reason)),
            Content::Other(reason) if !reason.is_empty() => {
                notices.push(Notice::remark(format!("{}: {}", entry.name, reason.trim_end())))
            }
            _ => {}
        }
    }
    Ok(notices)
}

//! HHVM's raw form: each sample as `COMM EVENT N`, then N lines of `0xADDRESS NAME`, leaf first.
//! It is written as the text is read, and no profile is built.

use super::escape::printable;
use crate::error::Result;
use crate::import::{FrameLine, Header, Input, SampleSink, scan_samples};
use crate::profile::demangle::without_parameters;
use crate::profile::{NameId, Names, Notice, without_home};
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
        self.lines
            .intern(&format!(
                "0x{} {}\n",
                word(frame.address),
                without_home(without_parameters(&name))
            ))
            .0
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
pub fn write(name: &str, input: Input, out: &mut dyn Write) -> Result<Vec<Notice>> {
    scan_samples(name, input, Raw { out, lines: Names::default(), heading: String::new() })
}

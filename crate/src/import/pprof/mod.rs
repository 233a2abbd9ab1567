//! pprof's protocol buffers, as Go and many other profilers write them.

mod events;
mod messages;
mod records;
mod stacks;

use super::content::Content;
use super::feeder::Sink;
use super::format::{Decoder, Format, Reader};
use super::head::Head;
use crate::error::{Error, ErrorKind, Result};
use crate::profile::{Notice, grouped};
use messages::{Field, Value, field, tag};
use records::Records;

pub const FORMAT: Format = Format { detect, read: Reader::Pushed(|_| Box::new(Pprof::default())) };

/// It has no magic number, and its fields may be in any order. But they have to fit, up to any damage.
fn detect(head: &Head) -> bool {
    let (mut rest, mut records, mut count) = (head.bytes, Records::default(), 0);
    while let Field::Whole(tag, value, length) = field(rest) {
        let has_bytes = tag <= tag::STRING || [tag::PERIOD_TYPE, tag::COMMENT].contains(&tag);
        let fits = tag <= tag::LAST && (has_bytes || matches!(value, Value::Number(_)));
        if !fits || !matches!(records.add(tag, value), Ok(true)) {
            break;
        }
        (rest, count) = (&rest[length..], count + 1);
    }
    // Text has none of the bytes that number the first field of a message.
    let is_binary = head.bytes[..head.bytes.len() - rest.len()].contains(&0x08);
    let is_undamaged = matches!(field(rest), Field::Cut);
    records.has_types() && is_binary && (is_undamaged || count >= 10)
        || is_undamaged && head.is_cut() && count >= 100 && !head.is_plain_text()
}

#[derive(Default)]
struct Pprof {
    records: Records,
    offset: u64,
    /// Why the rest of the file is not read.
    damage: Option<String>,
}

impl Sink for Pprof {
    fn consume(&mut self, bytes: &[u8], last: bool) -> Result<usize> {
        let mut used = 0;
        while used < bytes.len() && self.damage.is_none() {
            match field(&bytes[used..]) {
                Field::Whole(tag, value, length) if self.records.add(tag, value)? => used += length,
                Field::Cut if last => self.damage = Some("cut short".to_owned()),
                Field::Cut => break,
                _ => {
                    self.damage =
                        Some(format!("damaged at byte {}", grouped(self.offset + used as u64)))
                }
            }
        }
        self.offset += used as u64;
        Ok(if self.damage.is_some() { bytes.len() } else { used })
    }
}

impl Decoder for Pprof {
    fn finish(mut self: Box<Self>) -> Result<Content> {
        let Some(damage) = self.damage else { return events::content(&self.records, Vec::new()) };
        // The strings usually come last. Those that are left may still name most of the frames.
        self.records.lacks_strings = true;
        let text = format!(
            "This pprof profile is {damage}. The names and samples after that are missing."
        );
        events::content(&self.records, vec![Notice::incomplete(text)]).map_err(|_| {
            let text = format!("This pprof profile is {damage}. Fetch or record it again.");
            Error::new(ErrorKind::Unreadable, text)
        })
    }
}

//! Basic mode: 32-byte records. Each thread's are in order, though the file's are not.

use super::calls::Calls;
use super::log::{Damage, HEADER_BYTES, Header};
use crate::error::Result;
use crate::import::content::Content;
use crate::import::feeder::Sink;
use crate::import::format::{Decoder, ImportOptions};
use crate::import::source::integer;

const RECORD_BYTES: usize = 32;

pub struct Basic {
    header: Option<Header>,
    calls: Calls,
    offset: u64,
    damage: Damage,
}

impl Basic {
    pub fn new(options: ImportOptions) -> Self {
        Self { header: None, calls: Calls::new(options), offset: 0, damage: Damage::default() }
    }

    #[inline(never)]
    fn records(&mut self, records: &[[u8; RECORD_BYTES]], has_process: bool) -> Result<()> {
        for record in records {
            let word = |offset| integer::<4>(record, offset) as u32;
            let process = |offset| if has_process { word(offset) } else { 0 };
            match (integer::<2>(record, 0), record[3]) {
                (0, kind @ 0..=3) => {
                    self.calls.on_thread(word(16), process(20));
                    match kind {
                        0 | 3 => self.calls.enter(word(4), integer::<8>(record, 8))?,
                        _ => self.calls.exit(word(4), integer::<8>(record, 8))?,
                    }
                }
                (1, _) => {
                    self.calls.on_thread(word(8), process(12));
                    self.calls.argument(Some(word(4)), integer::<8>(record, 16));
                }
                _ => self.damage.add(self.offset),
            }
            self.offset += RECORD_BYTES as u64;
        }
        Ok(())
    }
}

impl Sink for Basic {
    fn consume(&mut self, bytes: &[u8], last: bool) -> Result<usize> {
        let mut body = bytes;
        if self.header.is_none() {
            self.header = Header::read(bytes, last)?;
            (body, self.offset) =
                (bytes.get(HEADER_BYTES..).unwrap_or_default(), HEADER_BYTES as u64);
        }
        let Some(header) = self.header else { return Ok(0) };
        let (records, rest) = body.as_chunks();
        for block in records.chunks(4096) {
            self.records(block, header.version >= 3)?;
        }
        self.damage.is_cut = last && !rest.is_empty();
        Ok(bytes.len() - rest.len())
    }
}

impl Decoder for Basic {
    fn finish(self: Box<Self>) -> Result<Content> {
        let ticks_per_second = self.header.map_or(0, |header| header.ticks_per_second);
        self.calls.finish(ticks_per_second, self.damage.notices("record")).map(Content::from)
    }
}

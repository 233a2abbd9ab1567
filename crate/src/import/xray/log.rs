//! What both binary forms of log share.

use crate::error::{Result, fail};
use crate::import::source::integer;
use crate::profile::{Notice, counted, grouped};

pub const HEADER_BYTES: usize = 32;

#[derive(Clone, Copy)]
pub struct Header {
    pub version: u64,
    pub ticks_per_second: u64,
    pub buffer_bytes: u64,
}

impl Header {
    /// XRay has no magic number, so the clock's frequency has to be believable too.
    pub fn is_believable(bytes: &[u8]) -> bool {
        bytes.len() < 16 || integer::<8>(bytes, 8) < 1 << 40
    }

    /// Nothing if more bytes are needed.
    pub fn read(bytes: &[u8], last: bool) -> Result<Option<Self>> {
        match bytes.get(..HEADER_BYTES) {
            None if last => {
                fail!(
                    Unreadable,
                    "This XRay log is cut short inside its header. Copy or record it again."
                )
            }
            header => Ok(header.map(|header| Self {
                version: integer::<2>(header, 0),
                ticks_per_second: integer::<8>(header, 8),
                buffer_bytes: integer::<8>(header, 16),
            })),
        }
    }
}

/// Stretches of a log that could not be decoded.
#[derive(Default)]
pub struct Damage {
    places: u64,
    first_offset: u64,
    pub is_cut: bool,
}

impl Damage {
    pub fn add(&mut self, offset: u64) {
        self.first_offset = if self.places == 0 { offset } else { self.first_offset.min(offset) };
        self.places += 1;
    }

    pub fn notices(&self, noun: &str) -> Vec<Notice> {
        let (places, offset) = (counted(self.places, noun), grouped(self.first_offset));
        let broken = format!(
            "{places} could not be read to the end, the first at byte {offset}. The rest is shown."
        );
        let cut = "The log is cut short. The calls after the cut are missing.".to_owned();
        let texts = [self.is_cut.then_some(cut), (self.places > 0).then_some(broken)];
        texts.into_iter().flatten().map(Notice::incomplete).collect()
    }
}

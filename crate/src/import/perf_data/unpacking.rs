//! `perf record -z` writes one zstd frame in pieces, and never ends it.

use crate::error::{Error, ErrorKind, Result};
use crate::import::source::integer;
use crate::limits;
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

const LONGEST_FRAME_HEADER: usize = 18;
const LAST_BLOCK: [u8; 3] = [1, 0, 0];

#[derive(Default)]
pub struct Unpacker {
    decoder: Option<FrameDecoder>,
    packed: Vec<u8>,
    used: usize,
    /// Until the frame ends, the decoder holds back at most this much.
    pub window_bytes: u64,
    pub unpacked_bytes: u64,
}

fn damaged<T>(_: T) -> Error {
    Error::new(ErrorKind::Unreadable, "The compressed records of this perf.data file are damaged.")
}

impl Unpacker {
    pub fn push(&mut self, bytes: &[u8]) {
        self.packed.drain(..std::mem::take(&mut self.used));
        self.packed.extend_from_slice(bytes);
    }

    /// Has the decoder give up what it holds back. Returns whether a block was cut short.
    pub fn end(&mut self) -> bool {
        let is_cut = self.used < self.packed.len();
        // The zeros stand for a checksum, in case the frame has one.
        (self.packed, self.used) = ([&LAST_BLOCK[..], &[0; 4]].concat(), 0);
        is_cut
    }

    /// Appends what the next block gives. Returns whether there was a whole one.
    pub fn next_block(&mut self, out: &mut Vec<u8>) -> Result<bool> {
        let mut rest = &self.packed[self.used..];
        let decoder = match &mut self.decoder {
            Some(decoder) if !decoder.is_finished() => decoder,
            _ if rest.len() < LONGEST_FRAME_HEADER => return Ok(false),
            idle => {
                self.window_bytes = 1 << (11 + (rest[5] >> 3));
                let decoder = idle.insert(FrameDecoder::new());
                decoder.set_max_window_size(limits::ZSTD_WINDOW_BYTES);
                decoder.reset(&mut rest).map_err(damaged)?;
                self.used = self.packed.len() - rest.len();
                decoder
            }
        };
        let length = |header: u64| if header >> 1 & 3 == 1 { 1 } else { header as usize >> 3 };
        if rest.len() < 3 || rest.len() - 3 < length(integer::<3>(rest, 0)) {
            return Ok(false);
        }
        decoder.decode_blocks(&mut rest, BlockDecodingStrategy::UptoBlocks(1)).map_err(damaged)?;
        self.used = self.packed.len() - rest.len();
        self.unpacked_bytes += decoder.collect_to_writer(out)? as u64;
        Ok(true)
    }
}

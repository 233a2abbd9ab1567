use super::gzip::ends_after_padding;
use crate::error::{Error, ErrorKind};
use crate::limits;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use std::io::{self, BufReader, Read};

/// ruzstd reads one frame, but `zstd -T` and `cat` make files of several.
pub struct ZstdFrames<R> {
    reader: BufReader<R>,
    frame: FrameDecoder,
}

impl<R: Read> ZstdFrames<R> {
    pub fn new(reader: R) -> Self {
        Self { reader: BufReader::new(reader), frame: FrameDecoder::new() }
    }
}

impl<R: Read> Read for ZstdFrames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.frame.can_collect() == 0 {
            if !self.frame.is_finished() {
                let step = BlockDecodingStrategy::UptoBlocks(1);
                self.frame.decode_blocks(&mut self.reader, step).map_err(io::Error::other)?;
                continue;
            }
            let stored = self.frame.get_checksum_from_data();
            if stored.is_some() && stored != self.frame.get_calculated_checksum() {
                return Err(io::Error::other("wrong checksum"));
            }
            if ends_after_padding(&mut self.reader)? {
                return Ok(0);
            }
            // A decoder that is used again would reserve the whole window at once.
            self.frame = FrameDecoder::new();
            self.frame.set_max_window_size(limits::ZSTD_WINDOW_BYTES);
            match self.frame.reset(&mut self.reader) {
                Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                    length,
                    ..
                })) => {
                    io::copy(&mut (&mut self.reader).take(length.into()), &mut io::sink())?;
                }
                Err(FrameDecoderError::WindowSizeTooBig { .. }) => {
                    let limit = bytesize::ByteSize(limits::ZSTD_WINDOW_BYTES);
                    let text = format!(
                        "This file needs a zstd window of over {limit}, which is the limit. Unpack it first."
                    );
                    return Err(io::Error::other(Error::new(ErrorKind::Limit, text)));
                }
                result => result.map_err(io::Error::other)?,
            }
        }
        self.frame.read(buffer)
    }
}

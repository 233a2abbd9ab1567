use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use std::io::{self, BufRead, BufReader, Read};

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
            if self.reader.fill_buf()?.is_empty() {
                return Ok(0);
            }
            match self.frame.reset(&mut self.reader) {
                Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                    length,
                    ..
                })) => {
                    io::copy(&mut (&mut self.reader).take(length.into()), &mut io::sink())?;
                }
                result => result.map_err(io::Error::other)?,
            }
        }
        self.frame.read(buffer)
    }
}

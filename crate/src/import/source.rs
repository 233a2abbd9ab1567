use crate::error::{Result, fail};
use crate::limits;
use std::io::{self, Read, Seek, SeekFrom};
use std::rc::Rc;

/// For going through a file. A browser takes milliseconds for each read, and natively the bytes should stay in the cache.
pub const READ_BYTES: u64 = if cfg!(target_arch = "wasm32") { 8 << 20 } else { 1 << 20 };

/// A file that can be read at any position, again and again.
pub trait Source {
    fn size(&self) -> u64;
    /// Fills `buffer`, which ends within the file.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;
}

impl Source for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        (&self[offset as usize..]).read_exact(buffer)
    }
}

pub struct SourceReader {
    source: Rc<dyn Source>,
    position: u64,
}

impl SourceReader {
    pub fn new(source: Rc<dyn Source>) -> Self {
        Self { source, position: 0 }
    }
}

impl Read for SourceReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.size().saturating_sub(self.position).min(buffer.len() as u64);
        if length > 0 {
            self.source.read_at(self.position, &mut buffer[..length as usize])?;
            self.position += length;
        }
        Ok(length as usize)
    }
}

impl Seek for SourceReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.source.size().checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

pub fn read_whole(reader: &mut dyn Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(limits::WHOLE_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limits::WHOLE_FILE_BYTES {
        fail!(
            Limit,
            "This file has to be read whole, and is over the limit of 1.5 GiB for that. \
             Unpack it, or save it if it comes through a pipe."
        );
    }
    Ok(bytes)
}

/// The little-endian integer of `N` bytes at `offset`.
#[inline(always)]
pub fn integer<const N: usize>(bytes: &[u8], offset: usize) -> u64 {
    let mut wide = [0; 8];
    wide[..N].copy_from_slice(&bytes[offset..offset + N]);
    u64::from_le_bytes(wide)
}

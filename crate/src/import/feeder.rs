use crate::error::{Error, ErrorKind, Result};
use crate::limits;
use std::io::Read;

/// Takes a file piece by piece.
pub trait Sink {
    /// Uses the whole records at the start of `bytes`, and returns their length. The rest comes
    /// again, with more behind it. With `last`, the file ends here.
    fn consume(&mut self, bytes: &[u8], last: bool) -> Result<usize>;
}

/// Feeds a sink from chunks of any size, and copies only the records that straddle two of them.
pub struct Feeder<S: ?Sized> {
    unused: Vec<u8>,
    /// The sink sees `unused` again when it has doubled, which keeps a long record linear.
    retry_at: usize,
    sink: Box<S>,
}

impl<S: Sink + ?Sized> Feeder<S> {
    pub fn new(sink: Box<S>) -> Self {
        Self { unused: Vec::new(), retry_at: 0, sink }
    }

    pub fn push(&mut self, mut bytes: &[u8]) -> Result<()> {
        while !self.unused.is_empty() {
            let held = self.unused.len();
            let (taken, rest) = bytes.split_at(bytes.len().min(self.retry_at - held));
            self.unused.extend_from_slice(taken);
            if self.unused.len() < self.retry_at {
                return Ok(());
            }
            let used = self.sink.consume(&self.unused, false)?;
            if used >= held {
                bytes = &bytes[used - held..];
                self.unused.clear();
            } else {
                bytes = rest;
                self.unused.drain(..used);
                self.plan_retry()?;
            }
        }
        let used = self.sink.consume(bytes, false)?;
        self.unused.extend_from_slice(&bytes[used..]);
        self.plan_retry()
    }

    fn plan_retry(&mut self) -> Result<()> {
        let held = self.unused.len();
        if held > limits::RECORD_BYTES {
            return Err(record_too_long());
        }
        self.retry_at = (held + held.max(1024)).min(limits::RECORD_BYTES + 1);
        Ok(())
    }

    pub fn close(mut self) -> Result<Box<S>> {
        self.sink.consume(&self.unused, true)?;
        Ok(self.sink)
    }

    /// Pushes all that `reader` has, and closes.
    pub fn drain(mut self, reader: &mut dyn Read) -> Result<Box<S>> {
        let mut buffer = vec![0; 1 << 18];
        loop {
            match reader.read(&mut buffer)? {
                0 => return self.close(),
                length => self.push(&buffer[..length])?,
            }
        }
    }
}

pub fn record_too_long() -> Error {
    Error::new(ErrorKind::Limit, "A line or record is longer than 64 MiB, which is the limit.")
}

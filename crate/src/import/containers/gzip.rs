use flate2::bufread::GzDecoder;
use std::io::{self, BufRead, BufReader, Read};

/// Passes over zeros, with which macOS's tar fills its last block. Returns whether the input has ended.
pub fn ends_after_padding(reader: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let bytes = reader.fill_buf()?;
        match bytes.iter().take_while(|&&byte| byte == 0).count() {
            0 => return Ok(bytes.is_empty()),
            zeros => reader.consume(zeros),
        }
    }
}

/// The members of a gzip file. flate2's own reader of several takes padding for damage.
pub struct GzipMembers<R>(Option<GzDecoder<BufReader<R>>>);

impl<R: Read> GzipMembers<R> {
    pub fn new(reader: R) -> Self {
        Self(Some(GzDecoder::new(BufReader::with_capacity(32 << 10, reader))))
    }
}

impl<R: Read> Read for GzipMembers<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = self.0.as_mut().filter(|_| !buffer.is_empty()) {
            if let length @ 1.. = member.read(buffer)? {
                return Ok(length);
            }
            let has_ended = ends_after_padding(member.get_mut())?;
            if !has_ended && member.get_mut().fill_buf()?[0] != 0x1f {
                return Err(io::Error::new(io::ErrorKind::UnexpectedEof, "other data follows it"));
            }
            self.0 = self.0.take().filter(|_| !has_ended).map(|it| GzDecoder::new(it.into_inner()));
        }
        Ok(0)
    }
}

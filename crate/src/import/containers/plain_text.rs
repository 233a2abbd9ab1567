//! Text as a terminal or an old Mac leaves it, made plain.

use crate::import::head::Head;
use regex::bytes::Regex;
use std::io::{self, BufRead, Read};
use std::sync::LazyLock;

/// Those that set a colour, and the one that `grep` adds to each.
static COLOUR_CODE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?-u)\x1b\[[0-9;:]{0,40}[mK]").ok());
const LONGEST_CODE: usize = 43;

fn has_bare_returns(text: &[u8]) -> bool {
    let count = |byte| memchr::memchr_iter(byte, text.trim_ascii()).count();
    count(b'\r') > 2 * count(b'\n')
}

pub fn is_needed(bytes: &[u8]) -> bool {
    let has_colour = memchr::memchr(0x1b, bytes).is_some()
        && COLOUR_CODE.as_ref().is_some_and(|code| code.is_match(bytes));
    (has_colour || has_bare_returns(bytes)) && Head::is_printable(bytes)
}

/// Drops colour codes, and makes line feeds of carriage returns where those end the lines.
pub struct PlainText<R> {
    reader: R,
    has_bare_returns: bool,
    /// What may be the start of a code.
    held: Vec<u8>,
    ready: io::Cursor<Vec<u8>>,
}

impl<R: BufRead> PlainText<R> {
    pub fn new(head: &[u8], reader: R) -> Self {
        let has_bare_returns = has_bare_returns(head);
        Self { reader, has_bare_returns, held: Vec::new(), ready: io::Cursor::default() }
    }
}

impl<R: BufRead> Read for PlainText<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.ready.fill_buf()?.is_empty() {
            let more = self.reader.fill_buf()?;
            let (length, mut text) = (more.len(), [&self.held, more].concat());
            self.reader.consume(length);
            if text.is_empty() {
                break;
            }
            let end =
                if length == 0 { text.len() } else { text.len().saturating_sub(LONGEST_CODE) };
            self.held = text
                .split_off(memchr::memrchr(0x1b, &text[end..]).map_or(text.len(), |at| end + at));
            if let Some(code) = &*COLOUR_CODE {
                text = code.replace_all(&text, &[][..]).into_owned();
            }
            for byte in text.iter_mut().filter(|byte| self.has_bare_returns && **byte == b'\r') {
                *byte = b'\n';
            }
            self.ready = io::Cursor::new(text);
        }
        self.ready.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_dropped_wherever_a_read_ends() {
        let text = b"\x1b[01;31m\x1b[Kmain\x1b[m;a 1\rb\x1b 2\x1b[0m\r";
        for size in 1..text.len() {
            let reader = io::BufReader::with_capacity(size, &text[..]);
            assert_eq!(
                io::read_to_string(PlainText::new(text, reader)).unwrap(),
                "main;a 1\nb\x1b 2\n"
            );
        }
    }
}

//! The start of a file, from which its format is told.

use super::text::{is_comment, whole_lines};
use memchr::memmem;
use std::io::{self, Read};

/// As much as it takes to tell what a file is.
pub const HEAD_BYTES: usize = 64 << 10;

pub fn read_head(reader: impl Read) -> io::Result<Vec<u8>> {
    // `read_to_end` alone would start with tiny reads, and each is slow in a browser.
    let mut head = Vec::new();
    io::BufReader::with_capacity(HEAD_BYTES, reader.take(HEAD_BYTES as u64))
        .read_to_end(&mut head)?;
    Ok(head)
}

pub struct Head<'a> {
    pub bytes: &'a [u8],
    /// Where JSON starts, if it does so at once or below a title.
    pub json_start: Option<usize>,
    /// The first lines that are neither blank nor comments. None for binary data, or for JSON
    /// without a title.
    pub lines: Vec<&'a [u8]>,
    pub is_text: bool,
}

fn starts_as_json(text: &[u8]) -> bool {
    match text.trim_ascii_start().split_first() {
        Some((b'{', rest)) => rest.trim_ascii_start().starts_with(b"\""),
        Some((b'[', rest)) => {
            matches!(rest.trim_ascii_start(), [b'{', ..] | [b']'] | [b']', b'\n'])
        }
        _ => false,
    }
}

impl<'a> Head<'a> {
    /// Whether it is surely text: the binary formats all have a zero or small numbers among their first bytes.
    pub fn is_printable(bytes: &[u8]) -> bool {
        let first = &bytes[..bytes.len().min(64)];
        let is_binary =
            first.contains(&0) || first.iter().filter(|&&byte| byte < b'\t').count() > 2;
        !is_binary && Head::new(bytes).is_text
    }

    pub fn new(bytes: &'a [u8]) -> Self {
        let is_text = memchr::memchr_iter(0, bytes).count() <= 8 + bytes.len() / 100;
        let line_starts = memchr::memchr_iter(b'\n', bytes).map(|at| at + 1).take(10);
        let json_start =
            [0].into_iter().chain(line_starts).find(|&at| is_text && starts_as_json(&bytes[at..]));
        let text = if is_text && json_start != Some(0) { bytes } else { &[] };
        let lines = whole_lines(text, bytes.len() < HEAD_BYTES)
            .split(|&byte| byte == b'\n')
            .map(<[u8]>::trim_ascii_end)
            .filter(|line| !line.is_empty() && !is_comment(line));
        Self { bytes, json_start, lines: lines.take(200).collect(), is_text }
    }

    /// Whether it has no control characters, other than blanks.
    pub fn is_plain_text(&self) -> bool {
        self.bytes.iter().all(|byte| *byte >= b' ' || byte.is_ascii_whitespace())
    }

    /// Whether the file may go on after the head.
    pub fn is_cut(&self) -> bool {
        self.bytes.len() == HEAD_BYTES
    }

    pub fn has_text(&self, text: &str) -> bool {
        self.is_text && memmem::find(self.bytes, text.as_bytes()).is_some()
    }

    /// Whether it is JSON with this key or string.
    pub fn has_json_string(&self, text: &str) -> bool {
        self.json_start.is_some() && self.has_text(&format!("\"{text}\""))
    }

    pub fn has_json_key(&self, key: &str) -> bool {
        let quoted = format!("\"{key}\"");
        let is_key =
            |at: usize| self.bytes[at + quoted.len()..].trim_ascii_start().starts_with(b":");
        self.json_start.is_some() && memmem::find_iter(self.bytes, &quoted).any(is_key)
    }

    pub fn is_json_object(&self) -> bool {
        self.json_start.is_some_and(|at| self.bytes[at..].trim_ascii_start().starts_with(b"{"))
    }

    /// The share of the lines that pass a test, from 0 to 1.
    pub fn share_of_lines(&self, test: impl Fn(&[u8]) -> bool) -> f64 {
        self.lines.iter().filter(|line| test(line)).count() as f64 / self.lines.len().max(1) as f64
    }
}

//! What the importers of line-based text share.

use crate::error::{Result, fail};
use crate::profile::{Notice, counted, grouped};
use wide::u8x16;

/// The part of `bytes` that holds whole lines.
pub fn whole_lines(bytes: &[u8], last: bool) -> &[u8] {
    if last { bytes } else { &bytes[..memchr::memrchr(b'\n', bytes).map_or(0, |at| at + 1)] }
}

/// Whether the file's last bytes are a line without its line feed.
pub fn is_unended(last_bytes: &[u8]) -> bool {
    !last_bytes[whole_lines(last_bytes, false).len()..].trim_ascii().is_empty()
}

/// The length of the first line, with its line feed.
#[inline]
pub fn line_length(bytes: &[u8]) -> usize {
    memchr::memchr(b'\n', bytes).map_or(bytes.len(), |at| at + 1)
}

/// How many bytes the two start with alike. wasm's own `memcmp` goes byte by byte.
#[inline(always)]
pub fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    let length = left.len().min(right.len());
    let (left, right) = (&left[..length], &right[..length]);
    let (Some(left_end), Some(right_end)) = (left.last_chunk(), right.last_chunk()) else {
        return left.iter().zip(right).take_while(|(left, right)| left == right).count();
    };
    let alike = |left: &[u8; 16], right: &[u8; 16]| {
        u8x16::from(*left).simd_eq(u8x16::from(*right)).to_bitmask()
    };
    for (at, (left, right)) in left.as_chunks().0.iter().zip(right.as_chunks().0).enumerate() {
        if let bits @ ..0xFFFF = alike(left, right) {
            return 16 * at + bits.trailing_ones() as usize;
        }
    }
    // The last block overlaps the one before it.
    length - 16 + alike(left_end, right_end).trailing_ones() as usize
}

/// A whole number that fits 64 bits.
#[inline(always)]
pub fn decimal(digits: &[u8]) -> Option<u64> {
    let digit = |byte: &u8| Some(u64::from(byte.wrapping_sub(b'0'))).filter(|&digit| digit < 10);
    match digits.len() {
        0 => None,
        // These cannot overflow, and checking for that is slow in wasm.
        1..20 => digits.iter().try_fold(0, |number, byte| Some(number * 10 + digit(byte)?)),
        _ => digit(&digits[0]).and_then(|_| str::from_utf8(digits).ok()?.parse().ok()),
    }
}

/// The start of a line, for a message.
pub fn quoted(line: &[u8]) -> String {
    let line = line.trim_ascii();
    let more = if line.len() > 80 { "…" } else { "" };
    format!("{}{more}", String::from_utf8_lossy(&line[..line.len().min(80)]))
}

/// Each of several files that were joined may have brought one.
#[inline]
pub fn byte_order_mark_length(line: &[u8]) -> usize {
    if line.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 }
}

/// Lines that could not be read: all are counted, and the first few shown.
#[derive(Default)]
pub struct Unread {
    count: u64,
    /// Those that are neither a title nor a tool's message.
    may_be_data: u64,
    examples: Vec<(u64, String)>,
}

impl Unread {
    pub fn add(&mut self, number: u64, line: &[u8], may_hold_data: bool) {
        self.count += 1;
        self.may_be_data += u64::from(may_hold_data);
        let at = self.examples.partition_point(|example| example.0 < number);
        if at < 3 {
            self.examples.insert(at, (number, quoted(line)));
            self.examples.truncate(3);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    fn examples(&self) -> String {
        self.examples
            .iter()
            .map(|(number, line)| format!("\nline {}: {line}", grouped(*number)))
            .collect()
    }

    /// Refuses a file that is mostly such lines. It is of some other format.
    pub fn check(&self, lines_read: u64, format: &str) -> Result<()> {
        if self.may_be_data > lines_read {
            let (unread, all) = (grouped(self.count), counted(self.count + lines_read, "line"));
            fail!(
                NotAProfile,
                "This is not {format}: {unread} of its {all} cannot be read.{}",
                self.examples()
            );
        }
        Ok(())
    }

    pub fn notice(&self) -> Option<Notice> {
        let lines = counted(self.count, "line");
        let text = format!("Skipped {lines} that could not be read.{}", self.examples());
        let notice = if self.may_be_data > 0 { Notice::skipped } else { Notice::remark };
        (self.count > 0).then(|| notice(text))
    }
}

pub fn is_comment(line: &[u8]) -> bool {
    matches!(line, [b'#'] | [b'#', b' ' | b'\t', ..])
}

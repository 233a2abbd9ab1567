//! What the importers of line-based text share.

use super::source::integer;
use crate::profile::{Notice, counted, grouped, spread};
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use std::hash::{BuildHasher, Hasher};

/// The part of `bytes` that holds whole lines.
pub fn whole_lines(bytes: &[u8], last: bool) -> &[u8] {
    if last { bytes } else { &bytes[..memchr::memrchr(b'\n', bytes).map_or(0, |at| at + 1)] }
}

/// The length of the first line, with its line feed.
#[inline]
pub fn line_length(bytes: &[u8]) -> usize {
    memchr::memchr(b'\n', bytes).map_or(bytes.len(), |at| at + 1)
}

/// How many bytes the two start with alike. wasm's own `memcmp` goes byte by byte.
#[inline]
pub fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    let length = left.len().min(right.len());
    let (left, right) = (&left[..length], &right[..length]);
    let difference = |at: usize| integer::<8>(left, at) ^ integer::<8>(right, at);
    let mut at = 0;
    for (left, right) in left.as_chunks::<32>().0.iter().zip(right.as_chunks::<32>().0) {
        let word = |at: usize| integer::<8>(left, at) ^ integer::<8>(right, at);
        if word(0) | word(8) | word(16) | word(24) != 0 {
            break;
        }
        at += 32;
    }
    if length < 8 {
        return left.iter().zip(right).take_while(|(left, right)| left == right).count();
    }
    while at < length {
        // The last word overlaps the one before it.
        let start = at.min(length - 8);
        match difference(start) {
            0 => at = start + 8,
            bits => return start + bits.trailing_zeros() as usize / 8,
        }
    }
    length
}

/// A whole number that fits 64 bits.
#[inline]
pub fn decimal(digits: &[u8]) -> Option<u64> {
    if digits.is_empty() {
        return None;
    }
    digits.iter().try_fold(0u64, |number, byte| {
        let digit = byte.checked_sub(b'0').filter(|&digit| digit < 10)?;
        number.checked_mul(10)?.checked_add(digit.into())
    })
}

/// A map from raw bytes, for text that repeats endlessly and is parsed once.
pub struct Seen<T> {
    text: Vec<u8>,
    entries: Vec<(u32, u32, T)>,
    index: HashTable<(u32, u32)>,
    hasher: RandomState,
}

impl<T> Default for Seen<T> {
    fn default() -> Self {
        let hasher = RandomState::default();
        Self { text: Vec::new(), entries: Vec::new(), index: HashTable::new(), hasher }
    }
}

impl<T> Seen<T> {
    /// It is a cache: forgetting costs time, and keeps memory from following the file's size.
    const MOST_BYTES: usize = 24 << 20;

    #[inline]
    fn hash(&self, text: &[u8]) -> u32 {
        let mut hasher = self.hasher.build_hasher();
        hasher.write(text);
        hasher.finish() as u32
    }

    /// The entry's position, which holds until the next [`Self::insert`]; or the hash to insert it with.
    #[inline]
    pub fn find(&self, text: &[u8]) -> Result<usize, u32> {
        let hash = self.hash(text);
        let is_it = |&(position, entry_hash): &(u32, u32)| {
            entry_hash == hash && self.prefix_of(position as usize, text) == Some(text.len())
        };
        self.index.find(spread(hash), is_it).map(|entry| entry.0 as usize).ok_or(hash)
    }

    /// The length of the entry at `position`, if there is one and `bytes` start with it.
    #[inline]
    pub fn prefix_of(&self, position: usize, bytes: &[u8]) -> Option<usize> {
        let &(start, end, _) = self.entries.get(position)?;
        let text = &self.text[start as usize..end as usize];
        (common_prefix(text, bytes) == text.len()).then_some(text.len())
    }

    pub fn insert(&mut self, text: &[u8], hash: u32, value: T) -> usize {
        if self.text.len() + self.entries.len() * 32 > Self::MOST_BYTES {
            self.text.clear();
            self.entries.clear();
            self.index.clear();
        }
        let (position, start) = (self.entries.len(), self.text.len());
        self.text.extend_from_slice(text);
        self.entries.push((start as u32, self.text.len() as u32, value));
        self.index.insert_unique(spread(hash), (position as u32, hash), |entry| spread(entry.1));
        position
    }

    #[inline]
    pub fn get_mut(&mut self, position: usize) -> Option<&mut T> {
        self.entries.get_mut(position).map(|entry| &mut entry.2)
    }

    #[inline]
    pub fn value(&self, position: usize) -> &T {
        &self.entries[position].2
    }

    #[inline]
    pub fn get_or_insert(&mut self, text: &[u8], make: impl FnOnce() -> T) -> &T {
        let position = self.find(text).unwrap_or_else(|hash| self.insert(text, hash, make()));
        self.value(position)
    }
}

/// Lines that could not be read: all are counted, and the first few shown.
#[derive(Default)]
pub struct Unread {
    count: u64,
    examples: Vec<String>,
}

impl Unread {
    pub fn add(&mut self, number: u64, line: &[u8]) {
        self.count += 1;
        if self.examples.len() < 3 {
            let line = line.trim_ascii();
            let shown = String::from_utf8_lossy(&line[..line.len().min(80)]);
            let more = if line.len() > 80 { "…" } else { "" };
            self.examples.push(format!("line {}: {shown}{more}", grouped(number)));
        }
    }

    pub fn notice(&self) -> Option<Notice> {
        let (lines, examples) = (counted(self.count, "line"), self.examples.join("\n"));
        let text = format!("Skipped {lines} that could not be read.\n{examples}");
        (self.count > 0).then(|| Notice::remark(text))
    }
}

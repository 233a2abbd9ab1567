//! A map from raw bytes, for text that repeats endlessly and is parsed once.

use super::text::common_prefix;
use crate::error::Result;
use crate::profile::spread;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use std::hash::{BuildHasher, Hasher};

/// It is a cache: forgetting costs time, and keeps memory from following the file's size.
const MOST_BYTES: usize = 24 << 20;

/// A key has `PARTS` parts, which saves joining them for each lookup.
pub struct Seen<T, const PARTS: usize = 1> {
    text: Vec<u8>,
    entries: Vec<Entry<T, PARTS>>,
    /// Positions in `entries`, with their hashes.
    index: HashTable<(u32, u32)>,
    hasher: RandomState,
}

struct Entry<T, const PARTS: usize> {
    start: u32,
    lengths: [u32; PARTS],
    value: T,
}

impl<T, const PARTS: usize> Default for Seen<T, PARTS> {
    fn default() -> Self {
        let hasher = RandomState::default();
        Self { text: Vec::new(), entries: Vec::new(), index: HashTable::new(), hasher }
    }
}

impl<T, const PARTS: usize> Seen<T, PARTS> {
    /// The entry's position, which holds until the next [`Self::insert`]; or the hash to insert it with.
    #[inline]
    pub fn find(&self, key: [&[u8]; PARTS]) -> Result<usize, u32> {
        let mut hasher = self.hasher.build_hasher();
        key.iter().for_each(|part| hasher.write(part));
        let hash = hasher.finish() as u32;
        let is_it = |&(position, entry_hash): &(u32, u32)| {
            entry_hash == hash && self.has_key(&self.entries[position as usize], key)
        };
        self.index.find(spread(hash), is_it).map(|entry| entry.0 as usize).ok_or(hash)
    }

    #[inline]
    fn has_key(&self, entry: &Entry<T, PARTS>, key: [&[u8]; PARTS]) -> bool {
        let mut text = &self.text[entry.start as usize..];
        key.iter().zip(entry.lengths).all(|(part, length)| {
            let is_same = part.len() == length as usize && common_prefix(text, part) == part.len();
            text = &text[length as usize..];
            is_same
        })
    }

    pub fn insert(&mut self, key: [&[u8]; PARTS], hash: u32, value: T) -> usize {
        if self.text.len() + self.entries.len() * 32 > MOST_BYTES {
            self.text.clear();
            self.entries.clear();
            self.index.clear();
        }
        let (position, start) = (self.entries.len(), self.text.len() as u32);
        key.iter().for_each(|part| self.text.extend_from_slice(part));
        self.entries.push(Entry { start, lengths: key.map(|part| part.len() as u32), value });
        self.index.insert_unique(spread(hash), (position as u32, hash), |entry| spread(entry.1));
        position
    }

    #[inline]
    pub fn get_mut(&mut self, position: usize) -> Option<&mut T> {
        self.entries.get_mut(position).map(|entry| &mut entry.value)
    }

    #[inline]
    pub fn value(&self, position: usize) -> &T {
        &self.entries[position].value
    }

    #[inline]
    pub fn get_or_insert(&mut self, key: [&[u8]; PARTS], make: impl FnOnce() -> T) -> &T {
        let position = self.find(key).unwrap_or_else(|hash| self.insert(key, hash, make()));
        self.value(position)
    }
}

impl<T> Seen<T> {
    /// The length of the key at `position`, if there is one and `bytes` start with it.
    #[inline(always)]
    pub fn prefix_of(&self, position: usize, bytes: &[u8]) -> Option<usize> {
        let entry = self.entries.get(position)?;
        let text = &self.text[entry.start as usize..][..entry.lengths[0] as usize];
        (common_prefix(text, bytes) == text.len()).then_some(text.len())
    }
}

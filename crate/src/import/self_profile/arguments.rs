//! The arguments of activities and LLVM passes. Unlike the keys of queries, they are few, and lie
//! scattered over half the file, so keeping them as they pass saves reading that half again.

use crate::profile::{Id, KeyId};
use foldhash::HashMap;
use measureme::stringtable::{STRING_REF_TAG, TERMINATOR};

/// Any beyond this are read from the file like other keys.
const MOST_BYTES: usize = 32 << 20;
const LONGEST_BYTES: usize = 8 << 10;
const BLOCK_BYTES: usize = u16::MAX as usize;
const RECENT: usize = 256;

pub struct Arguments {
    /// In blocks, since a buffer that doubles would strand as much again.
    blocks: Vec<Vec<u8>>,
    /// Block, start and end.
    places: HashMap<KeyId, [u16; 3]>,
    /// For an event with several arguments, such as a pass over a cycle of functions, the first.
    pub firsts: HashMap<KeyId, KeyId>,
    /// Passes run on one function many times in a row.
    recent: Box<[KeyId; RECENT]>,
}

impl Default for Arguments {
    fn default() -> Self {
        Self {
            blocks: Vec::new(),
            places: HashMap::default(),
            firsts: HashMap::default(),
            recent: Box::new([KeyId::NONE; RECENT]),
        }
    }
}

impl Arguments {
    #[inline]
    pub fn is_new(&mut self, key: KeyId) -> bool {
        !key.is_none()
            && std::mem::replace(&mut self.recent[key.index() % RECENT], key) != key
            && self.blocks.len() * BLOCK_BYTES + (self.places.len() + self.firsts.len()) * 16
                < MOST_BYTES
            && !self.places.contains_key(&key)
    }

    /// Keeps the string at the start of `bytes`, if it is there whole and refers to no other.
    pub fn keep(&mut self, key: KeyId, bytes: &[u8]) {
        let bytes = &bytes[..bytes.len().min(LONGEST_BYTES)];
        if let Some(end) = memchr::memchr2(TERMINATOR, STRING_REF_TAG, bytes)
            && bytes[end] == TERMINATOR
        {
            if self.blocks.last().is_none_or(|block| block.len() + end > BLOCK_BYTES) {
                self.blocks.push(Vec::with_capacity(BLOCK_BYTES));
            }
            let last = self.blocks.len() - 1;
            let start = self.blocks[last].len();
            self.blocks[last].extend_from_slice(&bytes[..end]);
            self.places.insert(key, [last, start, start + end].map(|number| number as u16));
        }
    }

    pub fn get(&self, key: KeyId) -> Option<String> {
        let [block, start, end] = self.places.get(&key)?.map(usize::from);
        Some(String::from_utf8_lossy(&self.blocks[block][start..end]).into_owned())
    }
}

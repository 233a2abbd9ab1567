//! The arguments of activities and LLVM passes. Unlike the keys of queries, they are few, and lie
//! scattered over half the file, so keeping them as they pass saves reading that half again.

use crate::profile::{Id, KeyId};
use foldhash::HashMap;
use measureme::stringtable::{STRING_REF_TAG, TERMINATOR};
use std::ops::Range;

/// Any beyond this are read from the file like other keys.
const MOST_BYTES: usize = 32 << 20;
const LONGEST_BYTES: usize = 8 << 10;
const RECENT: usize = 256;

pub struct Arguments {
    text: Vec<u8>,
    places: HashMap<KeyId, Range<u32>>,
    /// Passes run on one function many times in a row.
    recent: Box<[KeyId; RECENT]>,
}

impl Default for Arguments {
    fn default() -> Self {
        Self {
            text: Vec::new(),
            places: HashMap::default(),
            recent: Box::new([KeyId::NONE; RECENT]),
        }
    }
}

impl Arguments {
    #[inline]
    pub fn is_new(&mut self, key: KeyId) -> bool {
        !key.is_none()
            && std::mem::replace(&mut self.recent[key.index() % RECENT], key) != key
            && self.text.len() + self.places.len() * 16 < MOST_BYTES
            && !self.places.contains_key(&key)
    }

    /// Keeps the string at the start of `bytes`, if it is there whole and refers to no other.
    pub fn keep(&mut self, key: KeyId, bytes: &[u8]) {
        let bytes = &bytes[..bytes.len().min(LONGEST_BYTES)];
        if let Some(end) = memchr::memchr2(TERMINATOR, STRING_REF_TAG, bytes)
            && bytes[end] == TERMINATOR
        {
            let start = self.text.len() as u32;
            self.text.extend_from_slice(&bytes[..end]);
            self.places.insert(key, start..self.text.len() as u32);
        }
    }

    pub fn get(&self, key: KeyId) -> Option<String> {
        let Range { start, end } = *self.places.get(&key)?;
        Some(String::from_utf8_lossy(&self.text[start as usize..end as usize]).into_owned())
    }
}

use super::ids::{Id, NameId};
use crate::error::Result;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::hash::BuildHasher;
use unicode_width::UnicodeWidthChar;

/// Texts, each stored once.
#[derive(Clone, Default)]
pub struct Names {
    text: String,
    ends: Vec<usize>,
    /// The stored hash saves reading every text again when the table grows.
    index: HashTable<(NameId, u32)>,
    hasher: RandomState,
}

/// hashbrown takes a bucket from a hash's low bits and a tag from its high ones.
pub fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Names {
    pub fn intern(&mut self, name: &str) -> NameId {
        let hash = self.hasher.hash_one(name) as u32;
        self.find_hashed(name, hash).unwrap_or_else(|| {
            let id = NameId::at(self.ends.len());
            self.text.push_str(name);
            self.ends.push(self.text.len());
            self.index.insert_unique(spread(hash), (id, hash), |entry| spread(entry.1));
            id
        })
    }

    pub fn find(&self, name: &str) -> Option<NameId> {
        self.find_hashed(name, self.hasher.hash_one(name) as u32)
    }

    #[inline]
    fn find_hashed(&self, name: &str, hash: u32) -> Option<NameId> {
        let is_it = |entry: &(NameId, u32)| entry.1 == hash && &self[entry.0] == name;
        self.index.find(spread(hash), is_it).map(|entry| entry.0)
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn text_bytes(&self) -> usize {
        self.text.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len()).map(|index| &self[NameId::at(index)])
    }
}

impl std::ops::Index<NameId> for Names {
    type Output = str;

    /// `NameId::NONE` reads as the empty text.
    #[inline]
    fn index(&self, id: NameId) -> &str {
        let Some(&end) = self.ends.get(id.index()) else { return "" };
        &self.text[id.index().checked_sub(1).map_or(0, |before| self.ends[before])..end]
    }
}

impl std::hash::Hash for Names {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.text.hash(hasher);
        self.ends.iter().for_each(|&end| hasher.write_usize(end));
    }
}

impl Serialize for Names {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Names {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut names = Self::default();
        for name in Vec::<&str>::deserialize(deserializer)? {
            names.intern(name);
        }
        Ok(names)
    }
}

/// At most `most` columns. A path loses its front, and any other name its middle.
pub fn shorten(name: &str, most: usize) -> std::borrow::Cow<'_, str> {
    if fits(name, most) {
        return name.into();
    }
    let front = if super::path::is_path(name) { 0 } else { most / 2 };
    let tail = name.len() - bytes_within(name.chars().rev(), most.saturating_sub(1 + front));
    format!("{}…{}", leading(name, front), &name[tail..]).into()
}

/// A character that takes no column counts as one, so that a name of such characters is cut too.
fn bytes_within(characters: impl Iterator<Item = char>, mut columns: usize) -> usize {
    let bytes = characters.map_while(|character| {
        columns = columns.checked_sub(character.width().unwrap_or(1).max(1))?;
        Some(character.len_utf8())
    });
    bytes.sum()
}

/// The start of a text, as far as it fits so many columns.
pub fn leading(text: &str, columns: usize) -> &str {
    &text[..bytes_within(text.chars(), columns)]
}

pub fn fits(text: &str, columns: usize) -> bool {
    text.len() <= columns || leading(text, columns).len() == text.len()
}

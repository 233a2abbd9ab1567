//! What each event id stands for, in eight bytes an id.

use crate::profile::{Column, Id, KeyId, NameId};
use measureme::stringtable::METADATA_STRING_ID;

// measureme's own spellings.
pub const UNKNOWN: &str = "<unknown>";
pub const PARSE_ERROR: &str = "<parse error>";

#[derive(Clone, Copy)]
pub struct Meaning {
    /// Absent until the id's text has arrived.
    pub label: NameId,
    /// The string after the label. Until there is a proper label, the whole text.
    pub rest: KeyId,
}

impl Meaning {
    pub const UNMAPPED: Self = Self { label: NameId::NONE, rest: KeyId::NONE };
}

/// Where an id's [`Meaning`] is: a virtual id itself, or above those a place in a list.
pub type Slot = u32;
const FIRST_LISTED: Slot = METADATA_STRING_ID as Slot;
const BLOCK: usize = 256;

#[derive(Default)]
pub struct Meanings {
    /// By virtual id, in blocks that are made on use, so that one large id costs little.
    blocks: Vec<Option<Box<[Meaning; BLOCK]>>>,
    listed: Column<Meaning>,
}

impl Meanings {
    pub fn is_virtual(id: u64) -> bool {
        id < u64::from(FIRST_LISTED)
    }

    #[inline]
    pub fn get(&self, slot: Slot) -> Meaning {
        if let Some(listed) = slot.checked_sub(FIRST_LISTED) {
            return self.listed[listed as usize];
        }
        match self.blocks.get(slot as usize / BLOCK) {
            Some(Some(block)) => block[slot as usize % BLOCK],
            _ => Meaning::UNMAPPED,
        }
    }

    #[inline(always)]
    pub fn set(&mut self, slot: Slot, meaning: Meaning) {
        if let Some(listed) = slot.checked_sub(FIRST_LISTED) {
            self.listed[listed as usize] = meaning;
        } else if let Some(Some(block)) = self.blocks.get_mut(slot as usize / BLOCK) {
            block[slot as usize % BLOCK] = meaning;
        } else {
            self.add_block(slot as usize / BLOCK)[slot as usize % BLOCK] = meaning;
        }
    }

    #[cold]
    fn add_block(&mut self, index: usize) -> &mut [Meaning; BLOCK] {
        self.blocks.resize(self.blocks.len().max(index + 1), None);
        self.blocks[index].insert(Box::new([Meaning::UNMAPPED; BLOCK]))
    }

    #[inline]
    pub fn list(&mut self, meaning: Meaning) -> Slot {
        self.listed.push(meaning);
        FIRST_LISTED + (self.listed.len() - 1) as Slot
    }

    /// Once spans have their labels, only virtual ids are still looked up.
    pub fn forget_listed(&mut self) {
        self.listed = Column::default();
    }
}

/// Fits 64-bit string ids into a [`KeyId`]. Only a file of several gigabytes needs the list.
#[derive(Default)]
pub struct WideIds(Column<u64>);

impl WideIds {
    const FIRST: u32 = 0xC000_0000;

    #[inline]
    pub fn pack(&mut self, id: u64) -> KeyId {
        if id < Self::FIRST.into() {
            return KeyId(id as u32);
        }
        self.0.push(id);
        KeyId(Self::FIRST + (self.0.len() - 1) as u32)
    }

    #[inline]
    pub fn unpack(&self, key: KeyId) -> u64 {
        key.0.checked_sub(Self::FIRST).map_or(key.0.into(), |index| self.0[index as usize])
    }
}

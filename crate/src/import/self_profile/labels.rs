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
const BLOCK: usize = 64;

#[derive(Default)]
pub struct Meanings {
    /// By virtual id, in blocks that are made on use, so that one large id costs little.
    block_of: Vec<u32>,
    blocks: Column<Meaning>,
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
        match self.block_of.get(slot as usize / BLOCK) {
            Some(&block) if block != u32::MAX => {
                self.blocks[block as usize + slot as usize % BLOCK]
            }
            _ => Meaning::UNMAPPED,
        }
    }

    #[inline]
    pub fn get_mut(&mut self, slot: Slot) -> &mut Meaning {
        if let Some(listed) = slot.checked_sub(FIRST_LISTED) {
            return &mut self.listed[listed as usize];
        }
        let index = slot as usize / BLOCK;
        if self.block_of.get(index).is_none_or(|&block| block == u32::MAX) {
            self.add_block(index);
        }
        &mut self.blocks[self.block_of[index] as usize + slot as usize % BLOCK]
    }

    fn add_block(&mut self, index: usize) {
        self.block_of.resize(self.block_of.len().max(index + 1), u32::MAX);
        self.block_of[index] = self.blocks.len() as u32;
        (0..BLOCK).for_each(|_| self.blocks.push(Meaning::UNMAPPED));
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

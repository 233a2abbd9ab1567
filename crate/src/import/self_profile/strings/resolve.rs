//! Finds an id's label as soon as its text has arrived, while the page is still in memory. Its key
//! is left as a string id.

use super::expand::Stop;
use super::table::{SEPARATOR, Strings};
use crate::error::Result;
use crate::import::self_profile::labels::{Meaning, Meanings, PARSE_ERROR, Slot};
use crate::import::source::integer;
use crate::profile::*;
use measureme::stringtable::{FIRST_REGULAR_STRING_ID, METADATA_STRING_ID};
use measureme::stringtable::{STRING_REF_TAG, TERMINATOR};
use std::{cell::RefCell, collections::VecDeque};

/// Two references, a separator and a terminator.
const USUAL_BYTES: usize = 20;

impl Strings {
    pub fn add_page(&mut self, piece: &[u8], missing: usize, file_offset: u64) -> Result<()> {
        self.pages.push(piece, missing, file_offset)?;
        self.resolve_available()
    }

    #[inline(never)]
    pub fn add_index<const ID: usize>(&mut self, records: &[u8]) {
        for record in records.chunks_exact(2 * ID) {
            let id = integer::<ID>(record, 0);
            let target = integer::<ID>(record, ID).saturating_add(FIRST_REGULAR_STRING_ID);
            if Meanings::is_virtual(id) {
                let meaning = self.meaning_or_wait(target);
                self.meanings.set(id as Slot, meaning);
                if meaning.label.is_none() {
                    self.waiting.push_back(id as Slot);
                }
            } else if id == METADATA_STRING_ID {
                self.metadata_id = Some(target);
            }
        }
    }

    #[inline(always)]
    fn meaning_or_wait(&mut self, id: u64) -> Meaning {
        self.usual_meaning(id)
            .unwrap_or_else(|| Meaning { label: NameId::NONE, rest: self.wide.pack(id) })
    }

    /// Where the meaning of an event's id will be.
    #[inline(always)]
    pub fn slot(&mut self, id: u64) -> Slot {
        match Meanings::is_virtual(id) {
            true => id as Slot,
            false => self.recent_slots.get(id).unwrap_or_else(|| self.new_slot(id)),
        }
    }

    fn new_slot(&mut self, id: u64) -> Slot {
        let meaning = self.meaning_or_wait(id);
        let slot = self.meanings.list(meaning);
        if meaning.label.is_none() {
            self.waiting.push_back(slot);
        } else {
            self.keep_argument(meaning.rest);
        }
        self.recent_slots.set(id, slot)
    }

    #[inline]
    fn keep_argument(&mut self, key: KeyId) {
        if self.arguments.is_new(key) {
            self.keep_new_argument(key);
        }
    }

    fn keep_new_argument(&mut self, key: KeyId) {
        let width = self.id_bytes;
        let (wide, pages) = (&mut self.wide, &mut self.pages);
        let address = |id: u64| id.checked_sub(FIRST_REGULAR_STRING_ID).unwrap_or(u64::MAX);
        let bytes = pages.resident_from(address(wide.unpack(key)));
        if bytes.first() != Some(&STRING_REF_TAG) || bytes.get(width + 1) != Some(&SEPARATOR) {
            return self.arguments.keep(key, bytes);
        }
        let id = read_id(&bytes[1..], width);
        let first = wide.pack(id);
        self.arguments.firsts.insert(key, first);
        if self.arguments.is_new(first) {
            self.arguments.keep(first, pages.resident_from(address(id)));
        }
    }

    pub fn resolve_available(&mut self) -> Result<()> {
        while self.resolve_some()? {}
        Ok(())
    }

    /// Returns whether there may be more to do.
    #[inline(never)]
    fn resolve_some(&mut self) -> Result<bool> {
        // Without keys, all calls of a query map to one string.
        let mut previous = (KeyId::NONE, Meaning::UNMAPPED);
        for _ in 0..4096 {
            let Some(&slot) = self.waiting.front() else { return Ok(false) };
            let Meaning { label, rest } = self.meanings.get(slot);
            if label.is_none() {
                if rest != previous.0 {
                    previous = match self.meaning(self.wide.unpack(rest)) {
                        Ok(meaning) => (rest, meaning),
                        Err(Stop::NotYet) => return Ok(false),
                        Err(stop) => return Err(stop.into_error()),
                    };
                }
                self.meanings.set(slot, previous.1);
                if !Meanings::is_virtual(slot.into()) {
                    self.keep_argument(previous.1.rest);
                }
            }
            self.waiting.pop_front();
        }
        Ok(true)
    }

    pub fn resolve_rest(&mut self) -> Result<()> {
        self.is_complete = true;
        self.resolve_available()?;
        self.waiting = VecDeque::new();
        Ok(())
    }

    /// What rustc writes: a reference to a label that has been seen, a separator, and references to
    /// arguments. Nothing for any other string, or if its page is not at hand.
    #[inline(always)]
    fn usual_meaning(&mut self, id: u64) -> Option<Meaning> {
        let width = self.id_bytes;
        let bytes = self.pages.resident_from(id.checked_sub(FIRST_REGULAR_STRING_ID)?);
        let bytes: &[u8; USUAL_BYTES] = bytes.first_chunk()?;
        if (bytes[0], bytes[width + 1]) != (STRING_REF_TAG, SEPARATOR) {
            return None;
        }
        let label = read_id(&bytes[1..], width);
        let label = NameId(match self.recent_labels.get(label) {
            Some(known) => known,
            None => self.recent_labels.set(label, self.labels.get(&label)?.0),
        });
        let key = match (bytes[width + 2], bytes[2 * width + 3]) {
            (STRING_REF_TAG, TERMINATOR) => read_id(&bytes[width + 3..], width),
            _ => id + width as u64 + 2,
        };
        Some(Meaning { label, rest: self.wide.pack(key) })
    }

    #[inline]
    fn meaning(&mut self, id: u64) -> Result<Meaning, Stop> {
        if let Some(meaning) = self.usual_meaning(id) {
            return Ok(meaning);
        }
        match self.labels.get(&id) {
            Some(&label) => Ok(Meaning { label, rest: KeyId::NONE }),
            None => self.new_meaning(id),
        }
    }

    #[cold]
    fn new_meaning(&mut self, id: u64) -> Result<Meaning, Stop> {
        let address = id.checked_sub(FIRST_REGULAR_STRING_ID);
        if self.is_complete && address.is_some_and(|address| address >= self.pages.end) {
            self.has_dangling_ids = true;
            return Ok(Meaning { label: self.label("<unnamed activity>"), rest: KeyId::NONE });
        }
        let mut text = Vec::new();
        let separator = self.expand(id, &mut text, true)?;
        let is_control = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
        if text.is_empty() || text.iter().any(is_control) {
            return Ok(Meaning { label: self.label(PARSE_ERROR), rest: self.wide.pack(id) });
        }
        let label = self.label(&String::from_utf8_lossy(&text));
        let Some(after) = separator else {
            self.labels.insert(id, label);
            return Ok(Meaning { label, rest: KeyId::NONE });
        };
        let first = self.pages.bytes_from(id - FIRST_REGULAR_STRING_ID)?;
        if first.len() > self.id_bytes
            && first[0] == STRING_REF_TAG
            && after == id + self.id_bytes as u64 + 2
        {
            self.labels.insert(read_id(&first[1..], self.id_bytes), label);
        }
        Ok(self.usual_meaning(id).unwrap_or_else(|| Meaning { label, rest: self.wide.pack(after) }))
    }

    pub fn label(&mut self, text: &str) -> NameId {
        self.label_text.intern(text)
    }

    pub fn key(&mut self, key: KeyId) -> Result<String> {
        self.arguments.get(key).map_or_else(|| self.text(self.wide.unpack(key)), Ok)
    }

    pub fn end_pass(&mut self) {
        self.pages.release();
        self.spent = 0;
    }
}

#[inline]
fn read_id(bytes: &[u8], width: usize) -> u64 {
    if width == 8 { integer::<8>(bytes, 0) } else { integer::<4>(bytes, 0) }
}

impl KeyText for RefCell<Strings> {
    fn text(&self, key: KeyId) -> Result<String> {
        self.borrow_mut().key(key)
    }

    fn first_argument(&self, key: KeyId) -> KeyId {
        self.borrow().arguments.firsts.get(&key).copied().unwrap_or(key)
    }

    fn end_pass(&self) {
        self.borrow_mut().end_pass();
    }
}

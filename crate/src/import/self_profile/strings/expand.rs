//! Spells out a string, following its references to others.

use super::table::{SEPARATOR, Strings};
use crate::error::{Error, ErrorKind, Result};
use crate::import::self_profile::labels::{Meaning, Meanings, PARSE_ERROR, Slot, UNKNOWN};
use crate::limits;
use crate::profile::Id;
use measureme::stringtable::{FIRST_REGULAR_STRING_ID, STRING_REF_TAG, TERMINATOR};

/// Why a string has no text.
pub(super) enum Stop {
    NotYet,
    Cycle,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// What is left to do of a string that refers to others.
enum Pending {
    Id(u64),
    Address(u64),
}

impl Strings {
    /// Appends a string's text. With `label_only`, stops at the first separator and returns the id
    /// of what follows it.
    pub(super) fn expand(
        &mut self,
        id: u64,
        text: &mut Vec<u8>,
        label_only: bool,
    ) -> Result<Option<u64>, Stop> {
        let mut pending = vec![Pending::Id(id)];
        let start = text.len();
        while let Some(next) = pending.pop() {
            self.spent += 8;
            if pending.len() > limits::STRING_NESTING {
                return Err(Stop::Cycle);
            }
            if text.len() - start > limits::STRING_BYTES
                || self.spent > limits::STRING_ALLOWANCE + self.pages.end * limits::STRING_EXPANSION
            {
                return Err(too_much_text().into());
            }
            let address = match next {
                Pending::Address(address) => address,
                Pending::Id(id @ FIRST_REGULAR_STRING_ID..) => id - FIRST_REGULAR_STRING_ID,
                Pending::Id(id) => {
                    let is_virtual = Meanings::is_virtual(id);
                    let meaning =
                        if is_virtual { self.meanings.get(id as Slot) } else { Meaning::UNMAPPED };
                    let rest = (!meaning.rest.is_none()).then(|| self.wide.unpack(meaning.rest));
                    match &self.label_text[meaning.label] {
                        "" if rest.is_none() && is_virtual && !self.is_complete => {
                            return Err(Stop::NotYet);
                        }
                        "" if rest.is_none() => text.extend(UNKNOWN.as_bytes()),
                        "" | PARSE_ERROR => {}
                        label => {
                            text.extend(label.as_bytes());
                            if label_only && rest.is_some() {
                                return Ok(rest);
                            }
                            text.extend(rest.map(|_| SEPARATOR));
                        }
                    }
                    pending.extend(rest.map(Pending::Id));
                    continue;
                }
            };
            let bytes = self.pages.bytes_from(address)?;
            if bytes.is_empty() {
                self.meet_end(text)?;
                continue;
            }
            let separator = if label_only { SEPARATOR } else { TERMINATOR };
            let length = memchr::memchr3(TERMINATOR, STRING_REF_TAG, separator, bytes);
            let (literal, rest) = bytes.split_at(length.unwrap_or(bytes.len()));
            text.extend_from_slice(literal);
            self.spent += literal.len() as u64;
            let after = address + literal.len() as u64 + 1;
            match rest.first().copied() {
                None => pending.push(Pending::Address(after - 1)),
                Some(TERMINATOR) => {}
                Some(SEPARATOR) => return Ok(Some(after + FIRST_REGULAR_STRING_ID)),
                Some(_) => match self.reference_at(after)? {
                    Some(id) => pending
                        .extend([Pending::Address(after + self.id_bytes as u64), Pending::Id(id)]),
                    None => self.meet_end(text)?,
                },
            }
        }
        Ok(None)
    }

    fn meet_end(&mut self, text: &mut Vec<u8>) -> Result<(), Stop> {
        if !self.is_complete {
            return Err(Stop::NotYet);
        }
        self.has_dangling_ids = true;
        text.extend(UNKNOWN.as_bytes());
        Ok(())
    }

    /// The id at `address`, which may straddle pages.
    fn reference_at(&mut self, address: u64) -> Result<Option<u64>> {
        let (mut id, mut filled) = ([0; 8], 0);
        while filled < self.id_bytes {
            let bytes = self.pages.bytes_from(address + filled as u64)?;
            let length = bytes.len().min(self.id_bytes - filled);
            if length == 0 {
                return Ok(None);
            }
            id[filled..filled + length].copy_from_slice(&bytes[..length]);
            filled += length;
        }
        Ok(Some(u64::from_le_bytes(id)))
    }

    pub fn text(&mut self, id: u64) -> Result<String> {
        let mut bytes = Vec::new();
        self.expand(id, &mut bytes, false).map_err(Stop::into_error)?;
        Ok(String::from_utf8(bytes)
            .unwrap_or_else(|e| String::from_utf8_lossy(e.as_bytes()).into_owned()))
    }
}

fn too_much_text() -> Error {
    Error::new(
        ErrorKind::Limit,
        format!(
            "The strings of this self-profile expand past the limit: 16 MiB for one, and 128 MiB plus \
         {} times their size for all. The file is damaged; record it again.",
            limits::STRING_EXPANSION
        ),
    )
}

impl Stop {
    pub fn into_error(self) -> Error {
        match self {
            Self::Failed(error) => error,
            Self::Cycle | Self::NotYet => Error::new(
                ErrorKind::Unreadable,
                "The strings of this self-profile refer to each other in a cycle. \
                 The file is damaged; record it again.",
            ),
        }
    }
}

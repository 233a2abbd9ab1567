//! Takes numbers and texts from a report's columns, each in the order in which they were written.

use super::layout::{Field, MAGIC, VERSION};
use crate::error::{Error, ErrorKind, Result, fail};
use crate::limits;
use integer_encoding::VarInt;
use serde_json::Value;
use std::rc::Rc;

#[cold]
pub fn damaged(field: Field) -> Error {
    let name = Field::NAMES[field as usize];
    let message =
        format!("This saved report is damaged: its column {name} makes no sense. Save it again.");
    Error::new(ErrorKind::Unreadable, message)
}

/// Fails unless what was read from `field` is as it has to be.
#[inline]
pub fn check(holds: bool, field: Field) -> Result<()> {
    if holds { Ok(()) } else { Err(damaged(field)) }
}

pub struct Columns<'a> {
    /// By field: what is left of it, and the position of its last text.
    rest: Vec<(&'a [u8], usize)>,
    texts: Vec<Rc<str>>,
    /// A text may be used again and again, so a small file could otherwise fill the memory.
    text_allowance: u64,
}

impl<'a> Columns<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self> {
        let cut = || {
            Error::new(
                ErrorKind::Unreadable,
                "This saved report is cut short. Fetch or save it again.",
            )
        };
        let end = memchr::memchr(b'\n', bytes).ok_or_else(cut)?;
        let header: Value = serde_json::from_slice(&bytes[MAGIC.len()..end]).unwrap_or_default();
        let (Some(version), columns) = (header["version"].as_u64(), &header["columns"]) else {
            fail!(Unreadable, "This saved report is damaged: it has no version. Save it again.");
        };
        if version != VERSION {
            fail!(
                Unreadable,
                "This report was saved in format {version}, and this selftime reads format {VERSION}. \
                 Open it with a newer selftime."
            );
        }
        let (mut rest, mut data) = (vec![(&[][..], 0); Field::NAMES.len()], &bytes[end + 1..]);
        for column in columns.as_array().into_iter().flatten() {
            let length = usize::try_from(column[1].as_u64().unwrap_or(0)).unwrap_or(usize::MAX);
            let content = data.split_off(..length).ok_or_else(cut)?;
            // Any other column is of a later selftime, and adds to what these say.
            if let Some(field) = Field::NAMES.iter().position(|name| column[0] == *name) {
                rest[field].0 = content;
            }
        }
        let text_allowance =
            limits::STRING_EXPANSION * bytes.len() as u64 + limits::STRING_ALLOWANCE;
        let mut columns = Self { rest, texts: Vec::new(), text_allowance };
        let text = std::mem::take(&mut columns.rest[Field::TextBytes as usize].0);
        let mut text = str::from_utf8(text).map_err(|_| damaged(Field::TextBytes))?;
        while !columns.rest[Field::TextLength as usize].0.is_empty() {
            let length = columns.below(Field::TextLength, text.len() + 1)?;
            let (first, later) =
                text.split_at_checked(length).ok_or_else(|| damaged(Field::TextLength))?;
            columns.texts.push(first.into());
            text = later;
        }
        Ok(columns)
    }

    /// Every list takes a number for each item, so no count can outlast the file.
    pub fn number(&mut self, field: Field) -> Result<u64> {
        let rest = &mut self.rest[field as usize].0;
        let (number, length) = u64::decode_var(rest).ok_or_else(|| damaged(field))?;
        *rest = &rest[length..];
        Ok(number)
    }

    /// A report from before a column was added has nothing in it.
    pub fn is_spent(&self, field: Field) -> bool {
        self.rest[field as usize].0.is_empty()
    }

    /// 0 in such a report.
    pub fn number_if_any(&mut self, field: Field) -> Result<u64> {
        if self.is_spent(field) { Ok(0) } else { self.weight(field) }
    }

    /// `from`, and a difference that may be negative.
    pub fn moved(&mut self, field: Field, from: u64) -> Result<u64> {
        let zigzag = self.number(field)?;
        Ok(from.wrapping_add(zigzag >> 1 ^ (zigzag & 1).wrapping_neg()))
    }

    pub fn up_to(&mut self, field: Field, most: u64) -> Result<u64> {
        Some(self.number(field)?).filter(|&number| number <= most).ok_or_else(|| damaged(field))
    }

    pub fn below(&mut self, field: Field, count: usize) -> Result<usize> {
        let number = self.number(field)?;
        check(number < count as u64, field)?;
        Ok(number as usize)
    }

    pub fn weight(&mut self, field: Field) -> Result<u64> {
        self.up_to(field, limits::TOTAL_WEIGHT)
    }

    pub fn flag(&mut self, field: Field) -> Result<bool> {
        Ok(self.number(field)? != 0)
    }

    pub fn one_of<T: Copy>(&mut self, field: Field, values: &[T]) -> Result<T> {
        Ok(values[self.below(field, values.len())?])
    }

    /// For a text that is not copied or read again for each use.
    pub fn shared_text(&mut self, field: Field) -> Result<Rc<str>> {
        let position = self.moved(field, self.rest[field as usize].1 as u64)?;
        check(position < self.texts.len() as u64, field)?;
        self.rest[field as usize].1 = position as usize;
        Ok(self.texts[position as usize].clone())
    }

    pub fn text(&mut self, field: Field) -> Result<Rc<str>> {
        let text = self.shared_text(field)?;
        self.spend(text.len(), field)?;
        Ok(text)
    }

    pub fn string(&mut self, field: Field) -> Result<String> {
        Ok(self.text(field)?.as_ref().to_owned())
    }

    /// Counts a copy of so many bytes of text.
    pub fn spend(&mut self, bytes: usize, field: Field) -> Result<()> {
        self.text_allowance =
            self.text_allowance.checked_sub(bytes as u64).ok_or_else(|| damaged(field))?;
        Ok(())
    }
}

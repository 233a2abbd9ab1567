//! One value at the start of some bytes, which may end within it.

use serde::de::{DeserializeSeed, IgnoredAny};
use std::marker::PhantomData;

pub enum Parsed<T> {
    /// With its length.
    Value(T, usize),
    NeedsMore,
    Invalid,
}

impl<T> Parsed<T> {
    pub fn then<U>(self, next: impl FnOnce(T, usize) -> Parsed<U>) -> Parsed<U> {
        match self {
            Self::Value(value, length) => next(value, length),
            Self::NeedsMore => Parsed::NeedsMore,
            Self::Invalid => Parsed::Invalid,
        }
    }
}

#[inline]
pub fn parse_with<'a, Seed: DeserializeSeed<'a>>(
    bytes: &'a [u8],
    seed: Seed,
) -> Parsed<Seed::Value> {
    let mut json = serde_json::Deserializer::from_slice(bytes);
    match seed.deserialize(&mut json) {
        Ok(value) => Parsed::Value(value, json.into_iter::<IgnoredAny>().byte_offset()),
        Err(error) if error.is_eof() => Parsed::NeedsMore,
        Err(_) => Parsed::Invalid,
    }
}

/// A key, and where its value starts.
pub fn parse_key(bytes: &[u8]) -> Parsed<String> {
    parse_with(bytes, PhantomData).then(|key, length| {
        match bytes[length..].trim_ascii_start().split_first() {
            Some((b':', value)) => Parsed::Value(key, bytes.len() - value.len()),
            Some(_) => Parsed::Invalid,
            None => Parsed::NeedsMore,
        }
    })
}

/// Follows strings and brackets through a value of any length, valid or not.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Nesting {
    depth: usize,
    pub is_in_string: bool,
    is_escaped: bool,
}

impl Nesting {
    /// Returns whether the byte comes after the value.
    pub fn advance(&mut self, byte: u8) -> bool {
        match (self.is_in_string, byte) {
            _ if std::mem::take(&mut self.is_escaped) => {}
            (true, b'\\') => self.is_escaped = true,
            (_, b'"') => self.is_in_string ^= true,
            (false, b',' | b'}' | b']') if self.depth == 0 => return true,
            (false, b'{' | b'[') => self.depth += 1,
            (false, b'}' | b']') => self.depth -= 1,
            _ => {}
        }
        false
    }

    /// Where the value ends, if it does so within these bytes.
    pub fn skip(&mut self, bytes: &[u8]) -> Option<usize> {
        bytes.iter().position(|&byte| self.advance(byte))
    }
}

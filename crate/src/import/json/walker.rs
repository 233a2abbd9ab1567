//! Walks JSON as it is read. Where the text ends or breaks, every list and object ends too, so that
//! a reader keeps what it has and asks for the cause once.

use super::slices::{Nesting, Parsed, parse_key, parse_with};
use crate::error::{Error, Result};
use crate::import::feeder::record_too_long;
use crate::limits;
use crate::profile::{Notice, grouped};
use serde::de::DeserializeOwned;
use std::io::Read;
use std::marker::PhantomData;

const CHUNK_BYTES: usize = 1 << 20;

enum Stop {
    Cut,
    /// At this byte.
    Broken(u64),
    Failed(Error),
}

pub struct Json<'a> {
    reader: &'a mut dyn Read,
    buffer: Vec<u8>,
    /// The part of the buffer that is yet to be used.
    at: usize,
    end: usize,
    /// The bytes before the buffer.
    passed: u64,
    stop: Option<Stop>,
}

impl<'a> Json<'a> {
    pub fn new(reader: &'a mut dyn Read, passed: u64) -> Self {
        Self { reader, buffer: Vec::new(), at: 0, end: 0, passed, stop: None }
    }

    pub fn offset(&self) -> u64 {
        self.passed + self.at as u64
    }

    #[inline]
    fn rest(&self) -> &[u8] {
        &self.buffer[self.at..self.end]
    }

    fn stop(&mut self, cause: Stop) {
        self.stop.get_or_insert(cause);
        self.at = self.end;
    }

    /// Reads as much again as is left, which keeps a long value linear. Returns whether there was any more.
    #[cold]
    fn fill(&mut self) -> bool {
        let held = self.end - self.at;
        if held > limits::RECORD_BYTES {
            self.stop(Stop::Failed(record_too_long()));
        }
        if self.stop.is_some() {
            return false;
        }
        self.buffer.copy_within(self.at..self.end, 0);
        (self.passed, self.at, self.end) = (self.offset(), 0, held);
        // Most files of a project's folder are small.
        let usual = (2 * self.buffer.len()).clamp(1 << 16, CHUNK_BYTES);
        self.buffer.resize(self.buffer.len().max(usual).max(2 * held), 0);
        while self.end <= held || self.end < 2 * held {
            match self.reader.read(&mut self.buffer[self.end..]) {
                Ok(0) if self.end > held => break,
                Ok(0) => self.stop(Stop::Cut),
                Ok(length) => self.end += length,
                Err(error) => self.stop(Stop::Failed(error.into())),
            }
            if self.stop.is_some() {
                return false;
            }
        }
        true
    }

    /// The next byte that is no blank or comma.
    #[inline]
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            match self.rest().first() {
                Some(b',' | b' ' | b'\n' | b'\r' | b'\t') => self.at += 1,
                Some(&byte) => return Some(byte),
                None => self.fill().then_some(())?,
            }
        }
    }

    pub fn starts_list_of_objects(&mut self) -> bool {
        loop {
            let Some(inside) = self.rest().strip_prefix(b"[") else { return false };
            match inside.trim_ascii_start().first().copied() {
                Some(byte) => return byte == b'{',
                None if self.fill() => {}
                None => return false,
            }
        }
    }

    /// Passes over one value.
    pub fn skip(&mut self) {
        let (start, mut nesting) = (self.offset(), Nesting::default());
        loop {
            if let Some(length) = nesting.skip(self.rest()) {
                self.at += length;
                break;
            }
            self.at = self.end;
            if !self.fill() {
                break;
            }
        }
        if self.offset() == start {
            self.stop(Stop::Broken(start));
        }
    }

    /// Goes into a list or an object. Any other value is passed over.
    #[inline]
    pub fn enter(&mut self, bracket: u8) -> bool {
        let is_there = self.peek() == Some(bracket);
        if is_there {
            self.at += 1
        } else {
            self.skip()
        }
        is_there
    }

    /// Whether something comes before this closing bracket.
    #[inline]
    fn goes_on(&mut self, bracket: u8) -> bool {
        let next = self.peek();
        self.at += usize::from(next == Some(bracket));
        next.is_some_and(|byte| byte != bracket)
    }

    /// The next key of the object that was entered.
    pub fn key(&mut self) -> Option<String> {
        self.goes_on(b'}').then_some(())?;
        loop {
            match parse_key(self.rest()) {
                Parsed::Value(key, length) => {
                    self.at += length;
                    return self.peek().map(|_| key);
                }
                Parsed::NeedsMore => self.fill().then_some(())?,
                Parsed::Invalid => {
                    self.stop(Stop::Broken(self.offset()));
                    return None;
                }
            }
        }
    }

    /// Passes over the next value, unless `read` takes it.
    #[inline]
    pub fn offer(&mut self, read: impl FnOnce(&mut Self)) {
        let start = self.offset();
        read(self);
        if self.offset() == start {
            self.skip();
        }
    }

    pub fn members(&mut self, mut read: impl FnMut(&mut Self, &str)) {
        if self.enter(b'{') {
            while let Some(key) = self.key() {
                self.offer(|json| read(json, &key));
            }
        }
    }

    #[inline]
    pub fn items(&mut self, mut read: impl FnMut(&mut Self)) {
        if self.enter(b'[') {
            while self.goes_on(b']') {
                self.offer(&mut read);
            }
        }
    }

    /// Nothing if the value is of another type, or cut.
    #[inline]
    pub fn value<T: DeserializeOwned>(&mut self) -> Option<T> {
        loop {
            match parse_with(self.rest(), PhantomData) {
                // A number may go on.
                Parsed::Value(value, length) if self.at + length < self.end => {
                    self.at += length;
                    return Some(value);
                }
                Parsed::Invalid if Nesting::default().skip(self.rest()).is_some() => {
                    self.skip();
                    return None;
                }
                _ => self.fill().then_some(())?,
            }
        }
    }

    /// A list in which an item that cannot be read has its default, so that the others keep their positions.
    pub fn list<T: DeserializeOwned + Default>(&mut self) -> Vec<T> {
        let mut all = Vec::new();
        self.items(|json| {
            let item = json.value();
            all.extend(item.or_else(|| json.stop.is_none().then(T::default)));
        });
        all
    }

    /// A list of numbers, with NaN for any other item.
    #[inline]
    pub fn numbers(&mut self, mut found: impl FnMut(f64)) {
        if !self.enter(b'[') {
            return;
        }
        loop {
            self.at += whole_numbers(self.rest(), &mut found);
            if !self.goes_on(b']') {
                return;
            }
            match self.value::<Option<f64>>() {
                None if self.stop.is_some() => return,
                number => found(number.flatten().unwrap_or(f64::NAN)),
            }
        }
    }

    /// Whether the text has ended or broken.
    pub fn has_stopped(&self) -> bool {
        self.stop.is_some()
    }

    /// What is yet to be read.
    pub fn into_rest(self) -> impl Read + 'a {
        std::io::Cursor::new(self.rest().to_vec()).chain(self.reader)
    }

    /// Says so if part of the file was not read.
    pub fn finish(mut self) -> Result<Option<Notice>> {
        let is_whole = self.stop.is_none();
        let follows = is_whole && self.peek().is_some();
        let text = match self.stop {
            Some(Stop::Failed(error)) => return Err(error),
            _ if follows => "More follows the end of the JSON, and is left out.".to_owned(),
            Some(Stop::Cut) if !is_whole => "The file is cut short.".to_owned(),
            Some(Stop::Broken(at)) => {
                format!("The JSON is broken at byte {}; the rest is left out.", grouped(at))
            }
            _ => return Ok(None),
        };
        Ok(Some(Notice::incomplete(text)))
    }
}

/// Most of a profile's text is small whole numbers in lists. This takes those at the start of `bytes` in a third
/// of the library's time, and returns their length.
#[inline(never)]
fn whole_numbers(bytes: &[u8], found: &mut impl FnMut(f64)) -> usize {
    let (mut start, mut number) = (0, 0u32);
    for (at, &byte) in bytes.iter().enumerate() {
        match byte {
            b'0'..=b'9' if at - start < 9 => number = number * 10 + u32::from(byte - b'0'),
            b',' | b' ' | b']' => {
                if at > start {
                    found(std::mem::take(&mut number).into());
                }
                if byte == b']' {
                    return at;
                }
                start = at + 1;
            }
            _ => break,
        }
    }
    start
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::seeded;
    use proptest::prelude::*;

    /// Gives so many bytes at a time.
    struct Slow<'a>(&'a [u8], usize);

    impl Read for Slow<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            let length = buffer.len().min(self.1);
            self.0.read(&mut buffer[..length])
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn numbers_are_read_whole_or_not_at_all(
            numbers in prop::collection::vec(prop_oneof![
                (0..2000u32).prop_map(f64::from),
                any::<i32>().prop_map(|it| f64::from(it) * 1000.0),
                any::<i16>().prop_map(|it| f64::from(it) / 8.0),
            ], 0..30),
            separator in prop::sample::select(vec![",", ", ", ",\r\n\t"]),
            (step, cut) in (1..40usize, 0..200usize),
        ) {
            let list = Vec::from_iter(numbers.iter().map(f64::to_string)).join(separator);
            let text = format!(r#"{{"skipped":{{"a":["]"]}}, "list" : [{list}]}}"#);
            for text in [&text[..], &text[..cut.min(text.len() - 1)]] {
                let (mut reader, mut found) = (Slow(text.as_bytes(), step), Vec::new());
                let mut json = Json::new(&mut reader, 0);
                json.members(|json, key| {
                    if key == "list" {
                        json.numbers(|it| found.push(it));
                    }
                });
                let is_whole = json.finish().unwrap().is_none();
                prop_assert_eq!(is_whole, text.ends_with("]}") && text.contains("list"));
                prop_assert!(numbers.starts_with(&found) && (!is_whole || found == numbers));
            }
        }
    }
}

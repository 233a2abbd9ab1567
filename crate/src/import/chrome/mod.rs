//! Chrome trace JSON. Real ones are a gigabyte on one line, so this walks the outer array or
//! object itself, and hands the JSON library one value at a time.

mod event;
mod overlaps;
mod tracks;

pub use event::Event;

use super::content::Content;
use super::feeder::Sink;
use super::format::{Decoder, Format, Reader};
use super::head::Head;
use crate::error::{Result, fail};
use crate::profile::{Notice, grouped};
use serde::{Deserialize, de::IgnoredAny};
use tracks::Tracks;

/// How a trace starts that selftime has written from another profile.
pub const EXPORT_OPENING: &str =
    "{\"traceEvents\":[\n{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":1,";

pub const FORMAT: Format =
    Format { detect, read: Reader::Pushed(|context| Box::new(Chrome::new(context.head))) };

fn detect(head: &Head) -> bool {
    // In an object, the events may follow a long preamble.
    let may_follow =
        head.is_cut() && head.json_start == Some(0) && head.bytes.trim_ascii_start()[0] == b'{';
    head.has_json_string("traceEvents") || head.has_json_string("ph") || may_follow
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum At {
    /// This many bytes of a title are still to come.
    Title(usize),
    /// In the outer object, before a key.
    Key,
    /// After `"traceEvents":`.
    List,
    Events,
    End,
    Broken,
}

struct Chrome {
    at: At,
    is_object: bool,
    has_list: bool,
    offset: u64,
    tracks: Tracks,
    beginning_us: Option<u64>,
    is_export: bool,
    notices: Vec<Notice>,
}

enum Parsed<T> {
    Value(T, usize),
    NeedsMore,
    Invalid,
}

impl<T> Parsed<T> {
    fn then<U>(self, next: impl FnOnce(T, usize) -> Parsed<U>) -> Parsed<U> {
        match self {
            Self::Value(value, length) => next(value, length),
            Self::NeedsMore => Parsed::NeedsMore,
            Self::Invalid => Parsed::Invalid,
        }
    }
}

fn parse<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Parsed<T> {
    let mut values = serde_json::Deserializer::from_slice(bytes).into_iter();
    match values.next() {
        Some(Ok(value)) => Parsed::Value(value, values.byte_offset()),
        Some(Err(error)) if !error.is_eof() => Parsed::Invalid,
        _ => Parsed::NeedsMore,
    }
}

impl Chrome {
    fn new(head: &Head) -> Self {
        let (title, mut notices) = (head.json_start.unwrap_or(0), Vec::new());
        let mut opening = head.bytes[title..].iter().filter(|&&byte| byte != b'\r');
        if title > 0 {
            notices.push(Notice::remark("Skipped the text above the JSON."));
        }
        Self {
            at: At::Title(title),
            is_object: false,
            has_list: false,
            offset: 0,
            tracks: Tracks::default(),
            beginning_us: None,
            is_export: EXPORT_OPENING.as_bytes().iter().all(|byte| opening.next() == Some(byte)),
            notices,
        }
    }

    /// Reads one piece from the start of `bytes`, which is no blank or comma.
    #[inline(never)]
    fn step(&mut self, bytes: &[u8]) -> Parsed<At> {
        let next = match (self.at, bytes[0]) {
            (At::Events, b']') => {
                if self.is_object {
                    At::Key
                } else {
                    At::End
                }
            }
            (At::Events, _) => return self.event(bytes),
            (At::Title(0), b'{') => {
                self.is_object = true;
                At::Key
            }
            (At::Title(0) | At::List, b'[') => {
                self.has_list = true;
                At::Events
            }
            (At::Key, b'}') => At::End,
            (At::Key, _) => return self.member(bytes),
            _ => return Parsed::Invalid,
        };
        Parsed::Value(next, 1)
    }

    #[inline]
    fn event(&mut self, bytes: &[u8]) -> Parsed<At> {
        match parse::<Event>(bytes) {
            Parsed::Value(event, length) => {
                self.tracks.add(&event);
                Parsed::Value(At::Events, length)
            }
            Parsed::NeedsMore => Parsed::NeedsMore,
            // It may still be JSON, with a stray byte in a string or a field of an odd type.
            Parsed::Invalid => parse(bytes).then(|IgnoredAny, length| {
                match serde_json::from_str(&String::from_utf8_lossy(&bytes[..length])) {
                    Ok(event) => self.tracks.add(&event),
                    Err(_) => self.tracks.skip(tracks::MALFORMED),
                }
                Parsed::Value(At::Events, length)
            }),
        }
    }

    /// A key of the outer object, with its value unless that is the list of events.
    fn member(&mut self, bytes: &[u8]) -> Parsed<At> {
        parse(bytes).then(|key: String, length| {
            let value = match bytes[length..].trim_ascii_start().split_first() {
                Some((b':', value)) => value,
                Some(_) => return Parsed::Invalid,
                None => return Parsed::NeedsMore,
            };
            let start = bytes.len() - value.len();
            if key == "traceEvents" {
                return Parsed::Value(At::List, start);
            }
            parse(value).then(|IgnoredAny, length| {
                // A number at the very end may have more digits to come.
                if length == value.len() {
                    return Parsed::NeedsMore;
                }
                if key == "beginningOfTime" {
                    self.beginning_us = serde_json::from_slice(&value[..length]).ok();
                }
                Parsed::Value(At::Key, start + length)
            })
        })
    }
}

impl Sink for Chrome {
    fn consume(&mut self, bytes: &[u8], last: bool) -> Result<usize> {
        // The library would call a number that is cut after its `.` or `e` invalid, not unfinished.
        let is_unfinished = |byte: &&u8| !last && matches!(byte, b'.' | b'e' | b'E' | b'+' | b'-');
        let bytes =
            &bytes[..bytes.len() - bytes.iter().rev().take(2).take_while(is_unfinished).count()];
        let mut used = 0;
        if let At::Title(title) = &mut self.at {
            used = bytes.len().min(*title);
            *title -= used;
        }
        while self.at != At::Broken {
            used += bytes[used..]
                .iter()
                .take_while(|&&byte| byte == b',' || byte.is_ascii_whitespace())
                .count();
            if used == bytes.len() {
                break;
            }
            match self.step(&bytes[used..]) {
                Parsed::Value(at, length) => (self.at, used) = (at, used + length),
                Parsed::NeedsMore => break,
                Parsed::Invalid => {
                    let at = grouped(self.offset + used as u64);
                    let text = format!(
                        "The JSON is broken in the value at byte {at}; the rest is left out."
                    );
                    self.notices.push(Notice::incomplete(text));
                    self.at = At::Broken;
                }
            }
        }
        // The format lets the array form end without its bracket.
        let may_end =
            matches!(self.at, At::End | At::Broken) || !self.is_object && used == bytes.len();
        if last && !may_end {
            self.notices.push(Notice::incomplete(
                "The trace is cut short. The events after the cut are missing.",
            ));
        }
        self.offset += used as u64;
        Ok(if self.at == At::Broken { bytes.len() } else { used })
    }
}

impl Decoder for Chrome {
    fn finish(self: Box<Self>) -> Result<Content> {
        if !self.has_list {
            fail!(NotAProfile, "This JSON has no `traceEvents`, so it is not a Chrome trace.");
        }
        let profile = self.tracks.finish(self.beginning_us, self.is_export, self.notices)?;
        if profile.trace().is_some_and(|trace| trace.threads.is_empty()) {
            let notices: String =
                profile.notices.iter().map(|notice| format!(" {}", notice.text)).collect();
            fail!(Unreadable, "This Chrome trace has no events with a duration.{notices}");
        }
        Ok(profile.into())
    }
}

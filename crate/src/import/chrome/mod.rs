//! Chrome trace JSON. Real ones are a gigabyte on one line, so this walks the outer array or
//! object itself, and hands the JSON library one value at a time.

mod event;
mod fields;
mod overlaps;
mod pairs;
mod parse;
mod recording;
mod samples;
mod scripts;
mod spans;

use super::content::Content;
use super::feeder::{Feeder, Sink};
use super::format::{Decoder, Format, Reader};
use super::head::Head;
use super::json::{Nesting, Parsed, TITLE_REMARK, parse_key};
use super::unsupported;
use crate::error::{Result, fail};
use crate::profile::{Notice, counted, grouped};
use event::Event;
use parse::{invalid_length, mended, parse_event};
use recording::{Document, Recording};
use std::io::Read;

/// How a trace starts that selftime has written from another profile.
pub const EXPORT_OPENING: &str =
    "{\"traceEvents\":[\n{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":1,";

pub const FORMAT: Format =
    Format { detect, read: Reader::Pushed(|context| Box::new(Chrome::of(context.head))) };

fn detect(head: &Head) -> bool {
    match head.is_json_object() {
        true => head.has_json_key("traceEvents") || head.has_json_key("stackFrames"),
        false => head.has_json_string("ph"),
    }
}

/// For a trace whose events follow a long preamble.
pub fn read_rest(reader: &mut dyn Read, offset: u64, notices: Vec<Notice>) -> Result<Content> {
    let chrome = Chrome { offset, ..Chrome::new(0, Document { notices, ..Document::default() }) };
    Feeder::new(Box::new(chrome)).drain(reader)?.finish()
}

/// The members of the outer object that are read item by item.
#[derive(Clone, Copy, PartialEq, Eq)]
enum List {
    Events,
    Samples,
    Frames,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum At {
    /// This many bytes of a title are still to come.
    Title(usize),
    /// In the outer object, before a key.
    Key,
    Before(List),
    In(List),
    /// In a member that is of no use.
    Other(Nesting),
    End,
    Broken,
}

struct Chrome {
    at: At,
    is_object: bool,
    /// The outer object has the list of events, or that of frames.
    has_list: bool,
    offset: u64,
    mended: u64,
    recording: Recording,
    document: Document,
}

impl Chrome {
    fn of(head: &Head) -> Self {
        let (title, mut document) = (head.json_start.unwrap_or(0), Document::default());
        let mut opening = head.bytes[title..].iter().filter(|&&byte| byte != b'\r');
        document.is_export =
            EXPORT_OPENING.as_bytes().iter().all(|byte| opening.next() == Some(byte));
        if !head.bytes[..title].trim_ascii().is_empty() {
            document.notices.push(Notice::remark(TITLE_REMARK));
        }
        Self::new(title, document)
    }

    fn new(title: usize, document: Document) -> Self {
        Self {
            at: At::Title(title),
            is_object: false,
            has_list: false,
            offset: 0,
            mended: 0,
            recording: Recording::default(),
            document,
        }
    }

    /// Reads one piece from the start of `bytes`, which is no blank or comma.
    #[inline(never)]
    fn step(&mut self, bytes: &[u8]) -> Parsed<At> {
        let next = match (self.at, bytes[0]) {
            (At::In(List::Events | List::Samples), b']') | (At::In(List::Frames), b'}') => {
                if self.is_object { At::Key } else { At::End }
            }
            (At::In(List::Frames), _) => return self.frame(bytes),
            (At::In(list), _) => return self.item(list, bytes),
            (At::Title(0), b'{') => {
                self.is_object = true;
                At::Key
            }
            (At::Title(0), b'[') => At::In(List::Events),
            (At::Before(list @ (List::Events | List::Samples)), b'[')
            | (At::Before(list @ List::Frames), b'{') => {
                self.has_list |= list != List::Samples;
                At::In(list)
            }
            (At::Before(_), _) => return Parsed::Value(At::Other(Nesting::default()), 0),
            (At::Key, b'}') => At::End,
            (At::Key, _) => return self.member(bytes),
            _ => return Parsed::Invalid,
        };
        Parsed::Value(next, 1)
    }

    #[inline]
    fn add(&mut self, list: List, event: &Event, text: &[u8]) {
        match list {
            List::Events => self.recording.add(event, text),
            _ => self.recording.add_sample(event),
        }
    }

    #[inline]
    fn item(&mut self, list: List, bytes: &[u8]) -> Parsed<At> {
        match parse_event(bytes, |event| self.add(list, event, bytes)) {
            Parsed::Invalid => self.invalid_item(list, bytes),
            parsed => parsed.then(|(), length| Parsed::Value(self.at, length)),
        }
    }

    #[cold]
    fn invalid_item(&mut self, list: List, bytes: &[u8]) -> Parsed<At> {
        let Some(length) = invalid_length(bytes) else { return Parsed::NeedsMore };
        let text = mended(&bytes[..length]).into_bytes();
        match parse_event(&text, |event| self.add(list, event, &text)) {
            Parsed::Value(..) => self.mended += 1,
            _ => self.recording.lose("invalid JSON"),
        }
        Parsed::Value(self.at, length)
    }

    fn frame(&mut self, bytes: &[u8]) -> Parsed<At> {
        parse_key(bytes).then(|id, start| {
            let Some(length) = Nesting::default().skip(&bytes[start..]) else {
                return Parsed::NeedsMore;
            };
            let value = &bytes[start..start + length];
            let mut add = |json: &[u8]| {
                matches!(
                    parse_event(json, |it| self.recording.samples.add_frame(&id, it)),
                    Parsed::Value(..)
                )
            };
            if !add(value) && !add(mended(value).as_bytes()) {
                self.recording.lose("invalid frames");
            }
            Parsed::Value(self.at, start + length)
        })
    }

    /// A key of the outer object.
    fn member(&mut self, bytes: &[u8]) -> Parsed<At> {
        parse_key(bytes).then(|key, start| {
            let list = match key.as_str() {
                "traceEvents" => List::Events,
                "samples" => List::Samples,
                "stackFrames" => List::Frames,
                key => {
                    if key == "beginningOfTime" {
                        let Some(length) = Nesting::default().skip(&bytes[start..]) else {
                            return Parsed::NeedsMore;
                        };
                        self.document.beginning_us =
                            serde_json::from_slice(&bytes[start..start + length]).ok();
                    }
                    return Parsed::Value(At::Other(Nesting::default()), start);
                }
            };
            Parsed::Value(At::Before(list), start)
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
            if let At::Other(nesting) = &mut self.at {
                match nesting.skip(&bytes[used..]) {
                    Some(length) => (self.at, used) = (At::Key, used + length),
                    None => used = bytes.len(),
                }
            }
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
                    self.document.notices.push(Notice::incomplete(text));
                    self.at = At::Broken;
                }
            }
        }
        // The format lets the array form end without its bracket.
        let may_end =
            matches!(self.at, At::End | At::Broken) || !self.is_object && used == bytes.len();
        if last && !may_end {
            self.document.notices.push(Notice::incomplete(
                "The trace is cut short. The events after the cut are missing.",
            ));
        }
        self.offset += used as u64;
        Ok(if self.at == At::Broken { bytes.len() } else { used })
    }
}

impl Decoder for Chrome {
    fn finish(mut self: Box<Self>) -> Result<Content> {
        if !self.has_list && !self.recording.has_phases {
            fail!(NotAProfile, "{}", unsupported::UNKNOWN);
        }
        if self.mended > 0 {
            let events = counted(self.mended, "event");
            self.document
                .notices
                .push(Notice::remark(format!("Mended the invalid JSON of {events}.")));
        }
        self.document.is_closed = self.at == At::End;
        Ok(self.recording.finish(self.document)?.into())
    }
}

//! rustc self-profiles, versions 8 and 9: pages of three interleaved streams.

mod arguments;
mod ending;
mod events;
mod labels;
mod metadata;
mod pages;
mod strings;

use super::content::Content;
use super::feeder::Sink;
use super::format::{Decoder, Format, Reader};
use super::source::{Source, integer};
use crate::error::{Result, fail};
use crate::profile::*;
use ending::Ending;
use events::Events;
use measureme::PageTag;
use measureme::file_header::{CURRENT_FILE_FORMAT_VERSION, FILE_HEADER_SIZE};
use std::{cell::RefCell, rc::Rc};
use strings::Strings;

const OLDEST_VERSION: u32 = 8;
const PAGE_HEADER_BYTES: usize = 5;
const PAGE_BYTES: usize = 256 << 10;

pub const FORMAT: Format = Format {
    detect: |head| head.bytes.starts_with(b"MMPD"),
    read: Reader::Pushed(|context| Box::new(SelfProfile::new(context.file))),
};

struct SelfProfile {
    /// The width of an id: 4 bytes in version 8, 8 in version 9, and 0 before the header.
    id_bytes: usize,
    offset: u64,
    strings: Strings,
    events: Events,
    event_records: Records,
    index_records: Records,
    /// The stream of the page that is being read, and how much of it is yet to come.
    open_page: Option<(PageTag, usize)>,
    ending: Ending,
    /// Why reading stopped early.
    damage: Option<String>,
}

/// One stream of fixed-size records, which may straddle pages.
#[derive(Default)]
struct Records {
    bytes_seen: u64,
    partial: Vec<u8>,
}

impl Records {
    fn page(
        &mut self,
        page: &[u8],
        size: usize,
        mut read: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let header = (FILE_HEADER_SIZE as u64).saturating_sub(self.bytes_seen) as usize;
        self.bytes_seen += page.len() as u64;
        let mut page = page.get(header..).unwrap_or_default();
        if !self.partial.is_empty() {
            let missing;
            (missing, page) = page.split_at(page.len().min(size - self.partial.len()));
            self.partial.extend_from_slice(missing);
            if self.partial.len() == size {
                read(&std::mem::take(&mut self.partial))?;
            }
        }
        let (whole, rest) = page.split_at(page.len() - page.len() % size);
        self.partial.extend_from_slice(rest);
        read(whole)
    }
}

impl SelfProfile {
    /// With a `file`, key text is left in it.
    fn new(file: Option<Rc<dyn Source>>) -> Self {
        Self {
            id_bytes: 0,
            offset: 0,
            strings: Strings::new(file),
            events: Events::default(),
            event_records: Records::default(),
            index_records: Records::default(),
            open_page: None,
            ending: Ending::default(),
            damage: None,
        }
    }

    fn header(&mut self, header: &[u8]) -> Result<()> {
        let readable =
            format!("selftime reads versions {OLDEST_VERSION} and {CURRENT_FILE_FORMAT_VERSION}");
        self.id_bytes = match integer::<4>(header, 4) as u32 {
            OLDEST_VERSION => 4,
            CURRENT_FILE_FORMAT_VERSION => 8,
            version @ ..OLDEST_VERSION => fail!(
                Unreadable,
                "This self-profile is of the old format version {version}; {readable}. \
                 Record again with a current nightly rustc."
            ),
            version => fail!(
                Unreadable,
                "This self-profile is of format version {version}, which is newer than this \
                 reader; {readable}. Update selftime, or record with an older nightly rustc."
            ),
        };
        self.strings.id_bytes = self.id_bytes;
        Ok(())
    }

    /// Returns its own length.
    fn page_header(&mut self, header: &[u8; PAGE_HEADER_BYTES], offset: u64) -> usize {
        let length = integer::<4>(header, 1) as usize;
        match PageTag::try_from(header[0]).ok().filter(|_| length <= PAGE_BYTES) {
            Some(tag) => {
                self.open_page = (length > 0).then_some((tag, length));
                self.ending.add(tag, PAGE_BYTES - length);
            }
            None => {
                self.damage = Some(format!(
                    "The file is damaged at byte {}; the rest is left out.",
                    grouped(offset)
                ))
            }
        }
        PAGE_HEADER_BYTES
    }

    fn page(&mut self, tag: PageTag, page: &[u8], file_offset: u64) -> Result<()> {
        let (strings, events, id_bytes) = (&mut self.strings, &mut self.events, self.id_bytes);
        match tag {
            PageTag::StringData => {
                strings.add_page(page, self.open_page.map_or(0, |open| open.1), file_offset)
            }
            PageTag::Events => self.event_records.page(page, 16 + 2 * id_bytes, |records| {
                match id_bytes {
                    4 => events.read::<4>(records, strings),
                    _ => events.read::<8>(records, strings),
                }
                strings.resolve_available()
            }),
            PageTag::StringIndex => self.index_records.page(page, 2 * id_bytes, |records| {
                match id_bytes {
                    4 => strings.add_index::<4>(records),
                    _ => strings.add_index::<8>(records),
                }
                strings.resolve_available()
            }),
        }
    }

    /// What a compiler that did not finish, or a cut file, has lost.
    fn loss(&self, trace: &Trace, stacks: &Stacks) -> Option<String> {
        let unfinished = "rustc did not finish this recording";
        let running = "Whatever was still running, usually the culprit, is missing too.";
        // A finished build has a few nameless queries too, but they are short.
        let nameless = stacks.frames.names.find(labels::UNKNOWN);
        let top_level = stacks.tree.iter().filter(|node| node.1 == NodeId::ROOT);
        let nameless_roots: Vec<NodeId> = top_level
            .map(|node| node.0)
            .filter(|&node| Some(stacks.frame(node).name) == nameless)
            .collect();
        let stopped_early = !nameless_roots.is_empty()
            && trace.threads.iter().flat_map(|thread| thread.spans.iter()).any(|span| {
                nameless_roots.contains(&span.node)
                    && span.duration() * 20 > trace.end - trace.start
            });
        Some(if self.strings.is_empty() {
            format!("{unfinished}: it has times and nesting, but no names. {running}")
        } else if self.index_records.bytes_seen == 0 {
            format!("{unfinished}: queries and the last activities have no names. {running}")
        } else if self.ending.is_abrupt(self.id_bytes) || self.strings.has_dangling_ids {
            format!("{unfinished}, it seems: the last events or names are missing. {running}")
        } else if stopped_early {
            format!(
                "Compilation stopped early, at an error or an interrupt. The queries that were \
                 running then have no names, and show as {}.",
                labels::UNKNOWN
            )
        } else {
            return None;
        })
    }
}

impl Sink for SelfProfile {
    fn consume(&mut self, bytes: &[u8], last: bool) -> Result<usize> {
        let mut used = 0;
        if self.id_bytes == 0 {
            let Some(header) = bytes.get(..FILE_HEADER_SIZE) else { return Ok(0) };
            self.header(header)?;
            used = FILE_HEADER_SIZE;
        }
        while used < bytes.len() && self.damage.is_none() {
            let (rest, offset) = (&bytes[used..], self.offset + used as u64);
            used += match self.open_page.take() {
                // A page is taken in pieces, as it comes, which saves copying it together.
                Some((tag, missing)) => {
                    let length = missing.min(rest.len());
                    self.open_page = (length < missing).then_some((tag, missing - length));
                    self.page(tag, &rest[..length], offset)?;
                    length
                }
                None => match rest.first_chunk() {
                    Some(header) => self.page_header(header, offset),
                    None => break,
                },
            };
        }
        if last && self.damage.is_none() && (used < bytes.len() || self.open_page.is_some()) {
            self.damage = Some("The file is cut short, in the middle of a page.".to_owned());
        }
        self.offset += used as u64;
        Ok(if self.damage.is_some() { bytes.len() } else { used })
    }
}

impl Decoder for SelfProfile {
    fn finish(mut self: Box<Self>) -> Result<Content> {
        if self.events.count == 0 {
            match self.damage {
                Some(damage) => {
                    fail!(
                        Unreadable,
                        "{damage} No event comes before that. Copy or record it again."
                    )
                }
                None => fail!(
                    Unreadable,
                    "This is a self-profile header with no events: rustc probably did not finish. \
                     Record again, and let the build run to its end."
                ),
            }
        }
        self.strings.resolve_rest()?;
        let metadata = metadata::read(&mut self.strings);
        let built = self.events.build(&mut self.strings, metadata.unit())?;
        let events::Built { mut trace, stacks, artifacts } = built;

        let loss = [self.damage.clone(), self.loss(&trace, &stacks)];
        let loss: Vec<String> = loss.into_iter().flatten().collect();
        let mut notices = Vec::new();
        if !loss.is_empty() {
            notices.push(Notice::incomplete(loss.join(" ")));
        }
        if self.events.backwards > 0 {
            let events = counted(self.events.backwards, "event");
            notices.push(Notice::skipped(format!("Skipped {events} that ended before starting.")));
        }
        notices.extend(Notice::of_shortened(self.events.shortened));
        let origin = Origin {
            producer: Some(Producer::Rustc),
            command: metadata.command(),
            process: metadata.process(),
            started_us: metadata.started_us(trace.start),
            ..Origin::new("rustc self-profile")
        };
        if self.events.has_keys {
            self.strings.end_pass();
            trace.keys = Some(Box::new(RefCell::new(self.strings)));
        }
        let profile = Profile::new(origin, stacks, Body::Traced(trace), notices);
        Ok(Profile { artifacts, ..profile }.into())
    }
}

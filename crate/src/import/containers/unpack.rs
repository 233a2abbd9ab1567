use super::archives::Archive;
use super::budget::{Budget, Counting, Ending, Salvage};
use super::gzip::GzipMembers;
use super::page;
use super::plain_text::{self, PlainText};
use super::unpacked::Unpacked;
use super::zstd::ZstdFrames;
use crate::error::{Error, ErrorKind, Result, fail};
use crate::import::head::{Head, read_head};
use crate::import::source::{READ_BYTES, Source, SourceReader, read_whole};
use crate::limits;
use std::cell::Cell;
use std::io::{self, BufReader, Read};
use std::rc::Rc;

/// So much is unpacked of a file that is no profile, to see whether it is damaged.
const OTHER_FILE_BYTES: u64 = 1 << 20;

pub enum Input<'a> {
    File(Rc<dyn Source>),
    /// Can be read only once.
    Pipe(&'a mut dyn Read),
}

pub enum Container {
    Gzip,
    Zstd,
    Snappy,
    Bzip2,
    Zip,
    Tar,
    /// The page, with a saved report inside.
    Page,
    /// Text that starts with a byte order mark.
    MarkedText,
    /// Text with colour codes, or whose lines end in carriage returns.
    TerminalText,
}

impl Container {
    pub fn of(head: &[u8]) -> Option<Self> {
        Some(match head {
            [0x1f, 0x8b, ..] => Self::Gzip,
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Self::Zstd,
            [0xff, 6, 0, 0, b's', b'N', b'a', b'P', b'p', b'Y', ..] => Self::Snappy,
            [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => Self::Bzip2,
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Self::Zip,
            _ if head.get(257..262) == Some(b"ustar") && head[..257].contains(&0) => Self::Tar,
            [0xef, 0xbb, 0xbf, ..] | [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Self::MarkedText,
            _ if page::is_page(head) => Self::Page,
            _ if plain_text::is_needed(head) => Self::TerminalText,
            _ => return None,
        })
    }
}

type ReadBare<'a> = dyn FnMut(&str, &Head, &mut dyn Read) -> Result<usize> + 'a;

/// Calls `read_bare` for each file that is found inside `input`.
pub fn unpack(name: &str, input: Input, read_bare: &mut ReadBare) -> Vec<Unpacked> {
    let budget = Budget::default();
    let mut unpacker = Unpacker { read_bare, budget: &budget, depth: 0 };
    let files = match input {
        Input::File(source) => {
            budget.packed.set(source.size());
            let capacity = source.size().min(READ_BYTES) as usize;
            let mut reader = BufReader::with_capacity(capacity, SourceReader::new(source.clone()));
            unpacker.layer(name, &mut reader, Some(source))
        }
        Input::Pipe(reader) => unpacker.layer(name, &mut Counting(reader, &budget.packed), None),
    };
    budget.check().map_or_else(|error| vec![Unpacked::new(name, Err(error))], |()| files)
}

struct Unpacker<'a, 'b> {
    read_bare: &'a mut ReadBare<'b>,
    budget: &'a Budget,
    depth: usize,
}

impl Unpacker<'_, '_> {
    /// `file` has the same bytes as `reader`, if they can be read at any position.
    fn layer(
        &mut self,
        name: &str,
        reader: &mut dyn Read,
        file: Option<Rc<dyn Source>>,
    ) -> Vec<Unpacked> {
        self.depth += 1;
        let files = self.try_layer(name, reader, file);
        self.depth -= 1;
        files.unwrap_or_else(|error| vec![Unpacked::new(name, Err(error))])
    }

    fn try_layer(
        &mut self,
        name: &str,
        reader: &mut dyn Read,
        file: Option<Rc<dyn Source>>,
    ) -> Result<Vec<Unpacked>> {
        if self.depth > limits::CONTAINER_NESTING + 1 {
            let limit = limits::CONTAINER_NESTING;
            fail!(
                Limit,
                "Archives are nested more than {limit} deep, which is the limit. Unpack them."
            );
        }
        let (head, has_ended) = (read_head(&mut *reader)?, Cell::new(false));
        let mut reader = head.as_slice().chain(reader);
        let reader = &mut Ending(&mut reader, &has_ended) as &mut dyn Read;
        let mut archive = Archive::new(name, self.budget);
        Ok(match Container::of(&head) {
            Some(Container::Gzip) => self.decoded(name, &mut GzipMembers::new(reader), &has_ended),
            Some(Container::Zstd) => self.decoded(name, &mut ZstdFrames::new(reader), &has_ended),
            Some(Container::Snappy) => {
                self.decoded(name, &mut snap::read::FrameDecoder::new(reader), &has_ended)
            }
            Some(Container::Bzip2) => {
                self.decoded(name, &mut bzip2::read::MultiBzDecoder::new(reader), &has_ended)
            }
            Some(Container::MarkedText) => {
                let mut builder = encoding_rs_io::DecodeReaderBytesBuilder::new();
                self.layer(
                    name,
                    &mut builder.utf8_passthru(true).strip_bom(true).build(reader),
                    None,
                )
            }
            Some(Container::TerminalText) => self.layer(
                name,
                &mut PlainText::new(&head, BufReader::with_capacity(1 << 18, reader)),
                None,
            ),
            Some(Container::Page) => {
                self.layer(name, &mut &page::data_of(&read_whole(reader)?)?[..], None)
            }
            Some(Container::Tar) => {
                let reading =
                    archive.read_tar(reader, &mut |path, file| self.layer(path, file, None));
                archive.finish(reading)
            }
            Some(Container::Zip) => {
                let file =
                    file.map_or_else(|| read_whole(reader).map(|it| Rc::new(it) as _), Ok)?;
                let reader = &mut BufReader::with_capacity(1 << 18, SourceReader::new(file));
                let reading = archive
                    .read_zip(reader, &mut |path, file| self.decoded(path, file, &has_ended));
                archive.finish(reading)
            }
            None => vec![Unpacked::new(name, (self.read_bare)(name, &Head::new(&head), reader))],
        })
    }

    /// What is cut short gives what it holds. What is damaged may have wrong bytes anywhere, and gives nothing.
    fn decoded(
        &mut self,
        name: &str,
        decoder: &mut dyn Read,
        has_ended: &Cell<bool>,
    ) -> Vec<Unpacked> {
        let budget = self.budget;
        let mut salvage =
            Salvage { decoder: Counting(decoder, &budget.unpacked), budget, failure: None };
        let mut files = self.layer(name, &mut salvage, None);
        // The checksum comes last. Damage can also make a profile look like any other file.
        let is_other =
            |it: &Unpacked| it.outcome.as_ref().is_err_and(|it| it.kind == ErrorKind::NotAProfile);
        let most = if files.iter().all(is_other) { OTHER_FILE_BYTES } else { u64::MAX };
        let _ = io::copy(&mut (&mut salvage).take(most), &mut io::sink());
        let Some(failure) = salvage.failure else { return files };
        let is_cut = has_ended.get() || failure.kind() == io::ErrorKind::UnexpectedEof;
        let failure = Error::from(failure);
        if is_cut {
            let text = format!("The compressed data is cut short or damaged ({failure}).");
            // Only the last that was read can have lost something.
            let last = files.iter().rposition(|file| file.outcome.is_ok()).unwrap_or(0);
            files[last].cuts.push(text);
            return files;
        }
        let text = format!("The compressed data is damaged ({failure}). Fetch or pack it again.");
        let is_limit = failure.kind == ErrorKind::Limit;
        vec![Unpacked::new(
            name,
            Err(if is_limit { failure } else { Error::new(ErrorKind::Unreadable, text) }),
        )]
    }
}

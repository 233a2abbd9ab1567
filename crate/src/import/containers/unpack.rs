use super::budget::{Budget, Counting, Salvage};
use super::zstd::ZstdFrames;
use crate::error::{Error, ErrorKind, Result, fail};
use crate::import::head::{Head, read_head};
use crate::import::source::{Source, SourceReader, read_whole};
use crate::limits;
use std::cell::Cell;
use std::io::{self, BufReader, Read, Seek};
use std::rc::Rc;

/// With one type of reader, the page has one copy of the zip library.
trait ReadSeek: Read + Seek {}

impl<T: Read + Seek> ReadSeek for T {}

pub enum Input<'a> {
    File(Rc<dyn Source>),
    /// Can be read only once.
    Pipe(&'a mut dyn Read),
}

/// One file that was found in an input.
pub struct Unpacked {
    pub name: String,
    pub archived_at: u64,
    /// Whether it was read.
    pub outcome: Result<()>,
    /// What each container around it has lost.
    pub cuts: Vec<String>,
}

impl Unpacked {
    fn new(name: &str, outcome: Result<()>) -> Self {
        Self { name: name.to_owned(), archived_at: 0, outcome, cuts: Vec::new() }
    }
}

pub enum Container {
    Gzip,
    Zstd,
    Snappy,
    Zip,
    Tar,
    /// Text that starts with a byte order mark.
    MarkedText,
}

impl Container {
    pub fn of(head: &[u8]) -> Option<Self> {
        Some(match head {
            [0x1f, 0x8b, ..] => Self::Gzip,
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Self::Zstd,
            [0xff, 6, 0, 0, b's', b'N', b'a', b'P', b'p', b'Y', ..] => Self::Snappy,
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Self::Zip,
            _ if head.get(257..262) == Some(b"ustar") && head[..257].contains(&0) => Self::Tar,
            [0xef, 0xbb, 0xbf, ..] | [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Self::MarkedText,
            _ => return None,
        })
    }
}

type ReadBare<'a> = dyn FnMut(&Head, &mut dyn Read) -> Result<()> + 'a;

/// Calls `read_bare` for each file that is found inside `input`.
pub fn unpack(name: &str, input: Input, read_bare: &mut ReadBare) -> Vec<Unpacked> {
    let budget = Budget::default();
    let mut unpacker = Unpacker { entries: Vec::new(), read_bare, budget: &budget };
    match input {
        Input::File(source) => {
            budget.packed.set(source.size());
            let mut reader = BufReader::with_capacity(1 << 21, SourceReader::new(source.clone()));
            unpacker.layer(name, &mut reader, Some(source), 0);
        }
        Input::Pipe(reader) => {
            unpacker.layer(name, &mut Counting(reader, &budget.packed), None, 0);
        }
    }
    match budget.check() {
        Ok(()) => unpacker.entries,
        Err(error) => vec![Unpacked::new(name, Err(error))],
    }
}

struct Unpacker<'a, 'b> {
    entries: Vec<Unpacked>,
    read_bare: &'a mut ReadBare<'b>,
    budget: &'a Budget,
}

impl Unpacker<'_, '_> {
    /// `file` has the same bytes as `reader`, if they can be read at any position.
    fn layer(
        &mut self,
        name: &str,
        reader: &mut dyn Read,
        file: Option<Rc<dyn Source>>,
        depth: usize,
    ) {
        if let Err(error) = self.try_layer(name, reader, file, depth + 1) {
            self.add(name, Err(error));
        }
    }

    fn add(&mut self, name: &str, outcome: Result<()>) {
        self.entries.push(Unpacked::new(name, outcome));
    }

    fn try_layer(
        &mut self,
        name: &str,
        reader: &mut dyn Read,
        file: Option<Rc<dyn Source>>,
        depth: usize,
    ) -> Result<()> {
        if depth > limits::CONTAINER_NESTING + 1 {
            let limit = limits::CONTAINER_NESTING;
            fail!(
                Limit,
                "Archives are nested more than {limit} deep, which is the limit. Unpack them."
            );
        }
        let head = read_head(&mut *reader)?;
        let mut reader = head.as_slice().chain(reader);
        match Container::of(&head) {
            Some(Container::Gzip) => {
                self.decoded(name, &mut flate2::read::MultiGzDecoder::new(reader), depth)
            }
            Some(Container::Zstd) => self.decoded(name, &mut ZstdFrames::new(reader), depth),
            Some(Container::Snappy) => {
                self.decoded(name, &mut snap::read::FrameDecoder::new(reader), depth)
            }
            Some(Container::MarkedText) => {
                let mut builder = encoding_rs_io::DecodeReaderBytesBuilder::new();
                let mut text = builder.utf8_passthru(true).strip_bom(true).build(reader);
                self.layer(name, &mut text, None, depth);
            }
            Some(Container::Tar) => self.tar(name, &mut reader, depth).map_err(broken_archive)?,
            Some(Container::Zip) => match file {
                Some(file) => self.zip(
                    name,
                    &mut BufReader::with_capacity(1 << 18, SourceReader::new(file)),
                    depth,
                )?,
                None => self.zip(name, &mut io::Cursor::new(read_whole(&mut reader)?), depth)?,
            },
            None => {
                (self.read_bare)(&Head::new(&head), &mut reader)?;
                self.add(name, Ok(()));
            }
        }
        Ok(())
    }

    fn decoded(&mut self, name: &str, decoder: &mut dyn Read, depth: usize) {
        let budget = self.budget;
        let mut salvage =
            Salvage { decoder: Counting(decoder, &budget.unpacked), budget, failure: None };
        let first = self.entries.len();
        self.layer(name, &mut salvage, None, depth);
        if let Some(failure) = salvage.failure {
            self.mark_cut(
                first,
                &format!("The compressed data is cut short or damaged ({failure})."),
            );
        }
    }

    /// Only the entry that was being read has lost something.
    fn mark_cut(&mut self, first: usize, text: &str) {
        if let Some(entry) = self.entries[first..].last_mut() {
            entry.cuts.push(text.to_owned());
        }
    }

    fn set_archived_at(&mut self, first: usize, time: u64) {
        self.entries[first..].iter_mut().for_each(|entry| entry.archived_at = time);
    }

    fn count_entry(&self) -> Result<()> {
        self.budget.entries.set(self.budget.entries.get() + 1);
        self.budget.check()
    }

    fn tar(&mut self, name: &str, reader: &mut dyn Read, depth: usize) -> Result<()> {
        let before = self.entries.len();
        for entry in tar::Archive::new(reader).entries()? {
            let mut entry = entry?;
            self.count_entry()?;
            if entry.header().entry_type().is_file() {
                let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
                let (first, size, read) = (self.entries.len(), entry.size(), Cell::new(0));
                let modified = entry.header().mtime().unwrap_or(0);
                let mut counted = Counting(&mut entry, &read);
                let path = format!("{name}/{}", path.trim_start_matches("./"));
                self.layer(&path, &mut counted, None, depth);
                self.set_archived_at(first, modified);
                io::copy(&mut counted, &mut io::sink())?;
                if read.get() < size {
                    self.mark_cut(first, "The archive ends inside this file.");
                    break;
                }
            }
        }
        self.note_if_empty(name, before);
        Ok(())
    }

    fn zip(&mut self, name: &str, reader: &mut dyn ReadSeek, depth: usize) -> Result<()> {
        let mut archive = zip::ZipArchive::new(reader).map_err(broken_archive)?;
        let before = self.entries.len();
        for index in 0..archive.len() {
            self.count_entry()?;
            let path = archive.name_for_index(index).and_then(Result::ok).unwrap_or_default();
            let path = format!("{name}/{path}");
            match archive.by_index(index) {
                Ok(entry) if entry.is_dir() => {}
                Ok(mut entry) => {
                    let (first, modified) =
                        (self.entries.len(), entry.last_modified().unwrap_or_default());
                    self.decoded(&path, &mut entry, depth);
                    self.set_archived_at(
                        first,
                        u64::from(modified.datepart()) << 16 | u64::from(modified.timepart()),
                    );
                }
                Err(error) => self.add(&path, Err(broken_archive(error))),
            }
        }
        self.note_if_empty(name, before);
        Ok(())
    }

    fn note_if_empty(&mut self, name: &str, before: usize) {
        if self.entries.len() == before {
            self.add(name, Err(Error::new(ErrorKind::NotAProfile, "This archive holds no files.")));
        }
    }
}

fn broken_archive(cause: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorKind::Unreadable,
        format!("The archive cannot be read to its end ({cause}). Fetch or pack it again."),
    )
}

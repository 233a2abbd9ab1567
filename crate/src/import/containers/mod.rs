//! Takes compression, archives and text encodings off an input, layer by layer.

mod budget;
mod zstd;

use super::detect::{self, Kind};
use super::{Content, Entry, Source, SourceReader, source::read_whole};
use crate::error::{Error, Result, fail};
use crate::{limits, profile::Notice};
use budget::{Budget, Counting, Salvage};
use std::cell::Cell;
use std::io::{self, BufReader, Read, Seek};
use std::rc::Rc;
use zstd::ZstdFrames;

pub enum Layers<'a> {
    File(Rc<dyn Source>),
    /// Can be read only once.
    Pipe(&'a mut dyn Read),
}

type ReadBare<'a> = dyn FnMut(Kind, &mut dyn Read) -> Result<Content> + 'a;

/// Calls `read_bare` for each file that is found inside `input`.
pub fn unwrap_layers(name: &str, input: Layers, read_bare: &mut ReadBare) -> Vec<Entry> {
    let budget = Budget::default();
    let mut unwrapper = Unwrapper { entries: Vec::new(), read_bare, budget: &budget };
    match input {
        Layers::File(source) => {
            budget.packed.set(source.size());
            let mut reader = BufReader::with_capacity(1 << 21, SourceReader::new(source.clone()));
            unwrapper.layer(name, &mut reader, Some(source), 0);
        }
        Layers::Pipe(reader) => {
            unwrapper.layer(name, &mut Counting(reader, &budget.packed), None, 0);
        }
    }
    match budget.check() {
        Ok(()) => unwrapper.entries,
        Err(error) => vec![Entry { name: name.to_owned(), content: Content::Failed(error) }],
    }
}

struct Unwrapper<'a, 'b> {
    entries: Vec<Entry>,
    read_bare: &'a mut ReadBare<'b>,
    budget: &'a Budget,
}

impl Unwrapper<'_, '_> {
    /// `file` has the same bytes as `reader`, if they can be read at any position.
    fn layer(
        &mut self,
        name: &str,
        reader: &mut dyn Read,
        file: Option<Rc<dyn Source>>,
        depth: usize,
    ) {
        if let Err(error) = self.try_layer(name, reader, file, depth + 1) {
            self.add(name, Content::Failed(error));
        }
    }

    fn add(&mut self, name: &str, content: Content) {
        self.entries.push(Entry { name: name.to_owned(), content });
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
            fail!("Archives are nested more than {limit} deep, which is the limit. Unpack them.");
        }
        let head = detect::read_head(&mut *reader)?;
        let mut reader = head.as_slice().chain(reader);
        match detect::kind(&head) {
            Kind::Gzip => self.decoded(name, &mut flate2::read::MultiGzDecoder::new(reader), depth),
            Kind::Zstd => self.decoded(name, &mut ZstdFrames::new(reader), depth),
            Kind::Snappy => self.decoded(name, &mut snap::read::FrameDecoder::new(reader), depth),
            Kind::Marked => {
                let mut builder = encoding_rs_io::DecodeReaderBytesBuilder::new();
                let mut text = builder.utf8_passthru(true).strip_bom(true).build(reader);
                self.layer(name, &mut text, None, depth);
            }
            Kind::Tar => self.tar(name, &mut reader, depth).map_err(broken_archive)?,
            Kind::Zip => match file {
                Some(file) => self.zip(
                    name,
                    BufReader::with_capacity(1 << 18, SourceReader::new(file)),
                    depth,
                )?,
                None => self.zip(name, io::Cursor::new(read_whole(&mut reader)?), depth)?,
            },
            kind => {
                let content = (self.read_bare)(kind, &mut reader)?;
                self.add(name, content);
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
            entry.content.add_notice(&Notice::incomplete(text));
        }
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
                let mut counted = Counting(&mut entry, &read);
                let path = format!("{name}/{}", path.trim_start_matches("./"));
                self.layer(&path, &mut counted, None, depth);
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

    fn zip(&mut self, name: &str, reader: impl Read + Seek, depth: usize) -> Result<()> {
        let mut archive = zip::ZipArchive::new(reader).map_err(broken_archive)?;
        let before = self.entries.len();
        for index in 0..archive.len() {
            self.count_entry()?;
            let path = archive.name_for_index(index).and_then(Result::ok).unwrap_or_default();
            let path = format!("{name}/{path}");
            match archive.by_index(index) {
                Ok(entry) if entry.is_dir() => {}
                Ok(mut entry) => self.decoded(&path, &mut entry, depth),
                Err(error) => self.add(&path, Content::Failed(broken_archive(error))),
            }
        }
        self.note_if_empty(name, before);
        Ok(())
    }

    fn note_if_empty(&mut self, name: &str, before: usize) {
        if self.entries.len() == before {
            self.add(name, Content::Other("This archive holds no files.".to_owned()));
        }
    }
}

fn broken_archive(cause: impl std::fmt::Display) -> Error {
    Error(format!("The archive cannot be read to its end ({cause}). Fetch or pack it again."))
}

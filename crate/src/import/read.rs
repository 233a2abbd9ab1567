//! Takes a file to the reader of its format.

use super::containers::{Container, Input, Unpacked, unpack};
use super::content::{Content, Entry};
use super::feeder::Feeder;
use super::format::{Context, Decoder, ImportOptions, Reader};
use super::head::{Head, read_head};
use super::machine::Machine;
use super::source::{Source, SourceReader, read_whole};
use super::{folded, perf, registry, source_code};
use crate::error::{Result, fail};
use std::{io::Read, rc::Rc};

/// A plain file that the caller reads from start to end, so that reading can overlap decoding.
pub struct Stream(Feeder<dyn Decoder>);

impl Stream {
    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        self.0.push(bytes)
    }

    pub fn finish(self) -> Content {
        self.0.close().and_then(Decoder::finish).unwrap_or_else(Content::Failed)
    }
}

pub enum Opened {
    Stream(Stream),
    Done(Vec<Entry>),
}

#[derive(Clone, Copy)]
pub struct Importer<'a> {
    pub options: ImportOptions,
    pub machine: &'a dyn Machine,
    /// Rule files arrive as profiles do, but their language is not known here.
    pub is_rule: fn(&[u8]) -> bool,
}

const RULE_FILE: Reader = Reader::Pulled(|reader, _| read_rules(reader));

/// A profile may have any name, such as `perf.c`. But code does not consist of stacks, or start as JSON.
fn is_source(name: &str, head: &Head) -> bool {
    source_code::is_named_as_source(name)
        && head.json_start != Some(0)
        && head.share_of_lines(folded::is_stack) < 0.9
        && !((perf::FORMAT.detect)(head) && head.share_of_lines(ends_as_code) < 0.05)
        && !head.bytes.starts_with(b"---")
        && Head::is_printable(head.bytes)
}

fn ends_as_code(line: &[u8]) -> bool {
    matches!(line.last(), Some(b';' | b'{' | b'}' | b','))
}

impl Importer<'_> {
    fn reader(&self, head: &Head) -> Result<&'static Reader> {
        // `drop 404` is a folded stack too, and perf's lines may start with a thread called `drop`.
        if head.share_of_lines(self.is_rule) >= 0.5
            && head.share_of_lines(folded::is_stack) < 1.0
            && !(perf::FORMAT.detect)(head)
        {
            return Ok(&RULE_FILE);
        }
        Ok(&registry::detect(head)?.read)
    }

    fn context<'a>(&'a self, head: &'a Head, file: Option<Rc<dyn Source>>) -> Context<'a> {
        Context { head, file, options: self.options, machine: self.machine }
    }

    /// Starts on a file that can be read at any position.
    pub fn open(&self, name: &str, file: Rc<dyn Source>) -> Opened {
        let bytes = read_head(SourceReader::new(file.clone())).unwrap_or_default();
        let head = Head::new(&bytes);
        let is_plain = Container::of(&bytes).is_none() && !is_source(name, &head);
        let context = self.context(&head, Some(file.clone()));
        match self.reader(&head) {
            Ok(Reader::Pushed(start)) if is_plain => {
                Opened::Stream(Stream(Feeder::new(start(context))))
            }
            Ok(Reader::Seeking(read)) if is_plain => Opened::Done(vec![Entry::new(
                name,
                read(file, context).unwrap_or_else(Content::Failed),
            )]),
            _ => Opened::Done(self.read(name, Input::File(file))),
        }
    }

    /// Reads everything in an input, through any compression and archives.
    pub fn read(&self, name: &str, input: Input) -> Vec<Entry> {
        read_entries(name, input, &|name, head, reader| {
            if is_source(name, head) {
                return source_code::read(name, reader);
            }
            let context = self.context(head, None);
            match self.reader(head)? {
                Reader::Pushed(start) => Feeder::new(start(context)).drain(reader)?.finish(),
                Reader::Pulled(read) => read(reader, context),
                Reader::Seeking(read) => read(Rc::new(read_whole(reader)?), context),
            }
        })
    }
}

type ReadContent<'a> = dyn Fn(&str, &Head, &mut dyn Read) -> Result<Content> + 'a;

fn read_entries(name: &str, input: Input, read: &ReadContent) -> Vec<Entry> {
    let mut contents = Vec::new();
    let files = unpack(name, input, &mut |name, head, reader| {
        contents.push(read(name, head, reader)?);
        Ok(contents.len() - 1)
    });
    for Unpacked { outcome, cuts, .. } in &files {
        outcome.iter().for_each(|&at| cuts.iter().for_each(|cut| contents[at].mark_cut(cut)));
    }
    let entry = |Unpacked { name, archived_at, outcome, cuts }| {
        let failure = |error| {
            let mut content = Content::Failed(error);
            cuts.iter().for_each(|cut| content.mark_cut(cut));
            content
        };
        Entry {
            name,
            archived_at,
            content: outcome.map_or_else(failure, |at| contents[at].clone()),
        }
    };
    files.into_iter().map(entry).collect()
}

fn read_rules(reader: &mut dyn Read) -> Result<Content> {
    Ok(Content::Rules(String::from_utf8_lossy(&read_whole(reader)?).into_owned()))
}

/// The text of a file that is known to hold rules, whatever it looks like.
pub fn read_text(input: Input) -> Result<String> {
    match read_entries("", input, &|_, _, reader| read_rules(reader))
        .pop()
        .map(|entry| entry.content)
    {
        Some(Content::Rules(text)) => Ok(text),
        Some(Content::Failed(error)) => Err(error),
        _ => fail!(NotAProfile, "This is no rule file."),
    }
}

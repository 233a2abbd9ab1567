//! Picks the programs and lists of symbols out of what the user has opened.

use super::file::{Storage, identify, identify_by_head, is_program, parse};
use super::lists;
use crate::error::{Result, fail};
use crate::import::containers::{Container, Input, unpack};
use crate::import::head::{Head, read_head};
use crate::import::machine::GivenFile;
use crate::import::source::{Source, SourceReader, read_whole};
use crate::profile::Program;
use std::rc::Rc;

fn of_binary(head: &[u8], source: Rc<dyn Source>) -> Result<(Program, Rc<dyn Source>)> {
    let by_parsing = || parse(source.clone(), &Storage::default()).map(|it| identify(&it));
    Ok((identify_by_head(head).map_or_else(by_parsing, Ok)?, source))
}

/// The file itself, or those that it has packed.
pub fn given_files(name: &str, file: Rc<dyn Source>) -> Vec<GivenFile> {
    let given = |name, (program, source)| GivenFile { name, program, source };
    let head = read_head(SourceReader::new(file.clone())).unwrap_or_default();
    if is_program(&head) {
        return Vec::from_iter(of_binary(&head, file).map(|it| given(name.to_owned(), it)));
    }
    if Container::of(&head).is_none() && lists::kind_of(&Head::new(&head)).is_none() {
        return Vec::new();
    }
    let mut all = Vec::new();
    let entries = unpack(name, Input::File(file), &mut |_, head: &Head, reader| {
        all.push(match lists::kind_of(head) {
            Some(kind) => {
                let text = read_whole(reader)?;
                (lists::identify(kind, &text), Rc::new(text) as _)
            }
            None if is_program(head.bytes) => of_binary(head.bytes, Rc::new(read_whole(reader)?))?,
            None => fail!(NotAProfile, "This is no program."),
        });
        Ok(all.len() - 1)
    });
    let whole = entries.into_iter().filter(|it| it.cuts.is_empty());
    whole.filter_map(|it| Some(given(it.name, all[it.outcome.ok()?].clone()))).collect()
}

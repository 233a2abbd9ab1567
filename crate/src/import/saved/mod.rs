//! Reports that selftime has saved.

mod bodies;
mod columns;
pub mod layout;
mod profiles;
mod steps;
mod traces;

use super::content::Content;
use super::format::{Format, Reader};
use super::source::read_whole;
use crate::profile::SourceFile;
use columns::Columns;
use layout::Field;

pub const FORMAT: Format = Format {
    detect: |head| head.bytes.starts_with(layout::MAGIC),
    read: Reader::Pulled(|reader, _| {
        let bytes = read_whole(reader)?;
        let (mut columns, mut sources) = (Columns::new(&bytes)?, Vec::new());
        while !columns.is_spent(Field::SourcePath) {
            let (path, text) =
                (columns.string(Field::SourcePath)?, columns.text(Field::SourceText)?);
            // Its items have their names already.
            sources
                .push((path, SourceFile { text: text.as_ref().into(), ..SourceFile::default() }));
        }
        Ok(Content::Report(profiles::read(&mut columns)?, sources))
    }),
};

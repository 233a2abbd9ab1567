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
use columns::Columns;

pub const FORMAT: Format = Format {
    detect: |head| head.bytes.starts_with(layout::MAGIC),
    read: Reader::Pulled(|reader, _| {
        let bytes = read_whole(reader)?;
        Ok(Content::Report(profiles::read(&mut Columns::new(&bytes)?)?))
    }),
};

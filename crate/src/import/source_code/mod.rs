//! Source files. Nothing in their text tells them from prose, so they alone go by their names.

mod attributes;
mod headings;
mod nesting;
mod outline;

pub use nesting::parse_rust;

use super::content::Content;
use crate::error::{Result, fail};
use crate::limits;
use crate::profile::SourceFile;
use std::io::Read;

const EXTENSIONS: &[&str] = &[
    "rs", "c", "cc", "cpp", "cxx", "h", "hh", "hpp", "hxx", "go", "py", "js", "mjs", "cjs", "jsx",
    "ts", "tsx", "java", "kt", "rb", "swift", "zig",
];

pub fn is_named_as_source(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|it| EXTENSIONS.contains(&it.1))
}

pub fn source_file(name: &str, text: &str) -> SourceFile {
    let items = if name.ends_with(".rs") { parse_rust(text, outline::of) } else { Ok(Vec::new()) };
    let problem = items.as_ref().err().cloned();
    SourceFile { text: text.into(), items: items.unwrap_or_default().into(), problem }
}

pub fn read(name: &str, reader: &mut dyn Read) -> Result<Content> {
    let mut bytes = Vec::new();
    if reader.take(limits::SOURCE_BYTES + 1).read_to_end(&mut bytes)? as u64 > limits::SOURCE_BYTES
    {
        fail!(NotAProfile, "A source file may have {} MiB.", limits::SOURCE_BYTES >> 20);
    }
    Ok(Content::Source(source_file(name, &String::from_utf8_lossy(&bytes))))
}

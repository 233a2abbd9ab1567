//! Compression, archives and the ways of saving text, in any nesting.

mod archives;
mod budget;
mod gzip;
pub mod page;
mod plain_text;
mod unpack;
mod unpacked;
mod zstd;

pub use unpack::{Container, Input, unpack};
pub use unpacked::Unpacked;

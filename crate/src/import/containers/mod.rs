//! Takes compression, archives and text encodings off an input, layer by layer.

mod budget;
mod unpack;
mod zstd;

pub use unpack::{Container, Input, Unpacked, unpack};

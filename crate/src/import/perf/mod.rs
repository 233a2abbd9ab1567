//! The text of `perf script`. It has no version and does not describe its columns, so each line
//! is known by its shape.

mod builder;
mod callers;
mod frame;
mod header;
mod inlined;
mod recording;
mod scanner;
mod sink;
mod trailer;
mod warnings;

pub use frame::FrameLine;
pub use header::Header;
pub use recording::Recording;
pub use scanner::{Scanner, is_recognised};
pub use sink::SampleSink;
pub use warnings::Losses;

use super::format::{Format, Reader};
use builder::Builder;

pub const FORMAT: Format = Format {
    detect: |head| {
        head.share_of_lines(is_recognised) >= 1.0 / 3.0 || head.has_text("# captured on")
    },
    read: Reader::Pushed(|_| Box::new(Scanner::new(Builder::default()))),
};

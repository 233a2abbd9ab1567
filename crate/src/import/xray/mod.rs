//! LLVM XRay: logs in basic, flight-data-recorder and YAML form, and instrumentation maps.

mod basic;
mod calls;
mod fdr;
mod log;
mod program;
mod yaml;

use super::format::{Format, Reader};
use basic::Basic;
use fdr::Fdr;
use log::Header;
pub use program::instrumentation_map;
use yaml::read_yaml;

pub const BASIC_LOG: Format = Format {
    detect: |head| matches!(head.bytes, [1..=3, 0, 0, 0, ..]) && Header::is_believable(head.bytes),
    read: Reader::Pushed(|context| Box::new(Basic::new(context.options))),
};

pub const FLIGHT_RECORDER_LOG: Format = Format {
    detect: |head| matches!(head.bytes, [1..=5, 0, 1, 0, ..]) && Header::is_believable(head.bytes),
    read: Reader::Pushed(|context| Box::new(Fdr::new(context.options))),
};

/// A log or a map.
pub const YAML: Format = Format {
    detect: |head| head.has_text("cycle-frequency:") || head.has_text("always-instrument:"),
    read: Reader::Pulled(|reader, context| read_yaml(reader, context.options)),
};

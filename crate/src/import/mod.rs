//! Bytes in, profiles out. What a file is depends on its content, and only for source code on its name.

mod chrome;
mod containers;
mod content;
mod feeder;
mod folded;
mod format;
mod head;
mod perf;
mod read;
mod registry;
mod sample_scan;
mod saved;
mod seen;
mod self_profile;
mod source;
mod source_code;
mod summary;
mod text;
mod unsupported;
mod xray;

pub use chrome::EXPORT_OPENING;
pub use containers::{Input, page};
pub use content::{Content, Entry};
pub use format::ImportOptions;
pub use head::HEAD_BYTES;
pub use perf::{FrameLine, Header, SampleSink};
pub use read::{Importer, Opened, Stream, read_text};
pub use registry::is_named_as_profile;
pub use sample_scan::scan_samples;
pub use saved::layout;
pub use source::Source;
pub use source_code::{is_named_as_source, parse_rust};

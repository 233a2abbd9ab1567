//! Every format that is read.

use super::content::Content;
use super::format::{Format, Reader};
use super::head::Head;
use super::json::{ObjectReader, read_object};
use super::text::quoted;
use super::{
    chrome, firefox, folded, perf, perf_data, pprof, programs, saved, self_profile, speedscope,
    summary, unsupported, v8, xray,
};
use crate::error::{Result, fail};
use crate::profile::Program;

/// The first that detects a file reads it, so those with a magic number come before those that are
/// told by the look of their text.
static FORMATS: &[Format] = &[
    saved::FORMAT,
    self_profile::FORMAT,
    xray::BASIC_LOG,
    xray::FLIGHT_RECORDER_LOG,
    PROGRAM,
    perf_data::FORMAT,
    pprof::FORMAT,
    summary::FORMAT,
    chrome::FORMAT,
    JSON_OBJECT,
    xray::YAML,
    programs::KERNEL_SYMBOLS,
    programs::JIT_MAP,
    perf::FORMAT,
    folded::FORMAT,
];

/// It names the addresses of a recording, and may name the ids of an XRay log too.
const PROGRAM: Format = Format {
    detect: |head| programs::is_program(head.bytes),
    read: Reader::Seeking(|source, _| {
        let storage = programs::Storage::default();
        let file = programs::parse(source, &storage)?;
        let xray_map = xray::instrumentation_map(&file, &storage);
        Ok(Content::Program(Program { xray_map, ..programs::identify(&file) }))
    }),
};

/// The formats that are one JSON object, and that only reading on tells apart.
fn object_readers() -> Vec<Box<dyn ObjectReader>> {
    vec![
        Box::<v8::CpuProfile>::default(),
        Box::<speedscope::Speedscope>::default(),
        Box::<firefox::Firefox>::default(),
    ]
}

const JSON_OBJECT: Format = Format {
    // A line of folded stacks may look like the start of an object too.
    detect: |head| {
        head.is_json_object()
            && head.share_of_lines(folded::is_stack) < 0.5
            && !(perf::FORMAT.detect)(head)
    },
    read: Reader::Pulled(|reader, context| {
        read_object(reader, context, object_readers(), chrome::read_rest)
    }),
};

/// Whether a file's name says that it is a profile, whatever it turns out to hold.
pub fn is_named_as_profile(file_name: &str) -> bool {
    let is_extension = |word| {
        matches!(
            word,
            "mm_profdata" | "folded" | "collapsed" | "xray" | "selftime" | "pprof" | "cpuprofile"
        )
    };
    let name = [".gz", ".zst", ".xz", ".bz2"].iter().find_map(|end| file_name.strip_suffix(end));
    let name = name.unwrap_or(file_name);
    name.starts_with("xray-log.") || name.rsplit_once('.').is_some_and(|it| is_extension(it.1))
}

/// The format of a file that starts with `head`, or why it has none.
pub fn detect(head: &Head) -> Result<&'static Format> {
    if head.bytes.trim_ascii().is_empty() && !head.is_cut() {
        fail!(Empty, "The file is empty. Check that the recording ran, and record again.");
    }
    if head.bytes.starts_with(b"Signature: 8a477f597d28d172789f06886806bc55") {
        fail!(
            NotAProfile,
            "This marks a build cache. Of cargo's, only the compiler's recordings are read."
        );
    }
    if let Some(advice) = unsupported::advice(head) {
        fail!(Unsupported, "{advice}");
    }
    if let Some(line) = unsupported::line_of_log(head) {
        fail!(
            Unsupported,
            "Its lines start with a timestamp, as in a CI log: “{}”. Open the profile's own file, or cut \
             the timestamps off.",
            quoted(line)
        );
    }
    match FORMATS.iter().find(|format| (format.detect)(head)) {
        Some(format) => Ok(format),
        None => fail!(NotAProfile, "{}", unsupported::UNKNOWN),
    }
}

//! Every format that is read.

use super::format::Format;
use super::head::Head;
use super::{chrome, folded, perf, self_profile, summary, unsupported, xray};
use crate::error::{Result, fail};

/// The first that detects a file reads it, so those with a magic number come before those that are
/// told by the look of their text.
static FORMATS: &[Format] = &[
    self_profile::FORMAT,
    xray::BASIC_LOG,
    xray::FLIGHT_RECORDER_LOG,
    xray::PROGRAM,
    summary::FORMAT,
    chrome::FORMAT,
    xray::YAML,
    perf::FORMAT,
    folded::FORMAT,
];

/// The format of a file that starts with `head`, or why it has none.
pub fn detect(head: &Head) -> Result<&'static Format> {
    if head.bytes.trim_ascii().is_empty() && !head.is_cut() {
        fail!(Empty, "The file is empty. Check that the recording ran, and record again.");
    }
    if let Some(advice) = unsupported::advice(head) {
        fail!(NotAProfile, "{advice}");
    }
    match FORMATS.iter().find(|format| (format.detect)(head)) {
        Some(format) => Ok(format),
        None => fail!(
            NotAProfile,
            "This is not a profile that selftime knows. It reads rustc self-profiles, \
             `perf script` text, folded stacks, XRay logs and Chrome traces."
        ),
    }
}

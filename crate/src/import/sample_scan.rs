//! Reads `perf script` text sample by sample, and builds no profile.

use super::containers::{Input, Unpacked, unpack};
use super::feeder::Feeder;
use super::perf::{SampleSink, Scanner};
use super::{perf, unsupported};
use crate::error::{ErrorKind, Result, fail};
use crate::profile::Notice;

/// Hands `sink` the samples of all such text in an input. Returns what the user should know.
pub fn scan_samples(name: &str, input: Input, sink: impl SampleSink) -> Result<Vec<Notice>> {
    let (mut notices, mut idle_sink) = (Vec::new(), Some(sink));
    let files = unpack(name, input, &mut |_, head, reader| {
        if !(perf::FORMAT.detect)(head) {
            let other = "The raw form is made from `perf script` text, and this is none.";
            fail!(NotAProfile, "{}", unsupported::advice(head).unwrap_or(other));
        }
        let Some(sink) = idle_sink.take() else { fail!(Io, "An earlier file failed.") };
        let scanner = Feeder::new(Box::new(Scanner::new(sink))).drain(reader)?;
        notices.extend(scanner.notices());
        idle_sink = Some(scanner.sink);
        Ok(0)
    });
    let has_samples = files.iter().any(|file| file.outcome.is_ok());
    for Unpacked { name, outcome, cuts, .. } in files {
        notices.extend(cuts.into_iter().map(Notice::incomplete));
        match outcome {
            Err(error) if has_samples && error.kind == ErrorKind::NotAProfile => {
                notices.push(Notice::remark(error.in_file(&name).message))
            }
            Err(error) => return Err(error),
            Ok(_) => {}
        }
    }
    Ok(notices)
}

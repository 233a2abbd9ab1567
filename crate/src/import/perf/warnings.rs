//! What perf and its helpers say on standard error, which `2>&1` puts among the samples.

use crate::import::text::{decimal, quoted};
use crate::profile::{Notice, counted};

const OPENINGS: &[&str] = &[
    "Warning:",
    "WARNING:",
    "[ perf record:",
    "Failed to open ",
    "no symbols found in ",
    "Kernel address maps ",
    "Check /proc/sys/kernel/",
    "Check IO/CPU overload",
    "As no suitable kallsyms ",
    "Samples in kernel modules ",
    "can't be resolved.",
    "addr2line:",
    "addr2line /",
    "addr2line configuration ",
    "Error:",
    "BFD: ",
];

const ENDINGS: &[&str] =
    &[" out of order events recorded.", " not found, continuing without symbols"];

/// What perf says of records that it could not write in time.
#[derive(Default)]
pub struct Losses {
    pub records: u64,
    /// The first warning that tells of some.
    warning: Option<String>,
}

impl Losses {
    /// Returns whether the line tells of a loss.
    pub fn read(&mut self, line: &[u8]) -> bool {
        let has = |text: &str| memchr::memmem::find(line, text.as_bytes()).is_some();
        if has("PERF_RECORD_LOST") {
            let last = line.trim_ascii_end().rsplit(|byte| !byte.is_ascii_digit()).next();
            self.records = self.records.saturating_add(last.and_then(decimal).unwrap_or(1));
        } else if line.starts_with(b"Processed ") && has(" and lost ") {
            self.warning.get_or_insert_with(|| quoted(line));
        } else {
            return false;
        }
        true
    }

    pub fn notice(&self) -> Option<Notice> {
        let loss = match self.records {
            0 => format!("perf lost samples: “{}”", self.warning.as_ref()?),
            records => format!("perf lost {}.", counted(records, "record")),
        };
        let advice = "Record at a lower frequency, or with a larger buffer (`perf record -m`).";
        Some(Notice::incomplete(format!("{loss} {advice}")))
    }
}

pub fn is_warning(line: &[u8]) -> bool {
    let line = line.trim_ascii_start();
    OPENINGS.iter().any(|opening| line.starts_with(opening.as_bytes()))
        || ENDINGS.iter().any(|ending| line.ends_with(ending.as_bytes()))
}

//! What perf and its helpers say on standard error, which `2>&1` puts among the samples.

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
    "addr2line",
    "BFD: ",
];

const ENDINGS: &[&str] =
    &[" out of order events recorded.", " not found, continuing without symbols"];

pub fn is_warning(line: &[u8]) -> bool {
    OPENINGS.iter().any(|opening| line.starts_with(opening.as_bytes()))
        || ENDINGS.iter().any(|ending| line.ends_with(ending.as_bytes()))
}

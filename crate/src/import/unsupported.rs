//! Formats that are recognised but not read, each with what to do about it.

use super::head::Head;
use super::perf;
use super::text::decimal;

pub const UNKNOWN: &str = "This is not a profile that selftime knows. It reads rustc self-profiles, \
    perf.data and its text, folded stacks, XRay logs, Chrome traces, pprof, V8, speedscope and Firefox profiles.";
const THREE_FILES: &str = "This is one of the three files that measureme 0.7 and older wrote. \
    Record again with a current nightly rustc, which writes one .mm_profdata file.";
const PPROF_TEXT: &str = "This is one of pprof's older formats, which selftime does not read. \
    Convert it: `go tool pprof -proto -output profile.pb.gz [PROGRAM] FILE`.";
const V8_TREE: &str = "This is a heap profile of V8, or a CPU profile in its form from before 2016, which \
    selftime does not read. Convert it: open it with `npx speedscope FILE`, and choose Export.";
const FIREFOX_BINARY: &str = "This is the binary form of a Firefox profile, which selftime does not \
    read. Save the profile as JSON.";
const CALLGRIND: &str = "This is the output of callgrind or cachegrind, which has no stacks, and which \
    selftime does not read. speedscope estimates them: run `npx speedscope FILE`, and choose Export.";
const JFR: &str = "This is a Java Flight Recorder file, which selftime does not read. Convert it with \
    async-profiler's `jfrconv -o collapsed FILE stacks.txt`.";
const XCTRACE: &str = "This is an export of Instruments, which selftime does not read. Convert it: \
    `inferno-collapse-xctrace FILE > stacks.txt`.";
const DEEP_COPY: &str = "This is a call tree that was copied from Instruments, which selftime does not \
    read. Convert it: open it with `npx speedscope FILE`, and choose Export.";
const DTRACE: &str = "This is the output of dtrace, which selftime does not read. Convert it: \
    `inferno-collapse-dtrace FILE > stacks.txt`.";
const GHC: &str = "This is a profile of GHC, which selftime does not read. Convert a time profile to \
    folded stacks with ghc-prof-flamegraph.";
const OTHER_COMPRESSION: &str = "This is compressed with xz, LZ4 or 7-Zip. Unpack it first: \
    selftime opens gzip, zstd, bzip2, Snappy, zip and tar.";
const ZEROS: &str = "This file starts with nothing but zeros, as after a crash or a download that \
    failed. Copy or record it again.";
const LFS_POINTER: &str =
    "This is a Git LFS pointer, not the file itself. Fetch that with `git lfs pull`.";
const UNMARKED_UTF16: &str =
    "This looks like UTF-16 text without a byte order mark. Save it as UTF-8.";

/// What to tell the user, if the file is of such a format.
pub fn advice(head: &Head) -> Option<&'static str> {
    let bytes = head.bytes;
    let has_line = |start: &str| head.lines.iter().any(|line| line.starts_with(start.as_bytes()));
    Some(match bytes {
        [b'M', b'M', b'E', b'S', ..] | [b'M', b'M', b'S', b'D' | b'I', ..] => THREE_FILES,
        [0xfd, b'7', b'z', ..] | [b'7', b'z', 0xbc, ..] => OTHER_COMPRESSION,
        [0x04, 0x22, 0x4d, 0x18, ..] => OTHER_COMPRESSION,
        _ if bytes.starts_with(b"version https://git-lfs.") => LFS_POINTER,
        _ if bytes.iter().all(|&byte| byte == 0) => ZEROS,
        [b'F', b'L', b'R', 0, ..] => JFR,
        [0xdc, 0xdf, b'J', b'S', b'L', b'B', ..] => FIREFOX_BINARY,
        // The header of gperftools: five words, of which the second is 3.
        [0, 0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0, ..] => PPROF_TEXT,
        [a, 0, b, 0, c, 0, d, 0, ..] | [0, a, 0, b, 0, c, 0, d, ..]
            if ![a, b, c, d].contains(&&0) =>
        {
            UNMARKED_UTF16
        }
        _ if head.json_start == Some(0) => return None,
        _ if ["heap profile: ", "goroutine profile: total ", "--- contention:", "--- mutex:"]
            .iter()
            .any(|it| bytes.starts_with(it.as_bytes())) =>
        {
            PPROF_TEXT
        }
        _ if bytes.starts_with(b"<") && head.has_text("<trace-query-result") => XCTRACE,
        _ if head.lines.first().is_some_and(|line| {
            line.ends_with(b"\tSymbol Name") || line.ends_with(b"\tSymbol Names")
        }) =>
        {
            DEEP_COPY
        }
        _ if is_dtrace(head) => DTRACE,
        _ if has_line("events: ") && (has_line("fn=") || has_line("positions: ")) => CALLGRIND,
        _ if head.has_text("Time and Allocation Profiling Report") && has_line("COST CENTRE") => {
            GHC
        }
        _ if has_line("JOB \"") && has_line("BEGIN_SAMPLE") => GHC,
        _ => return None,
    })
}

/// The same for JSON whose outer object has this key, however far in.
pub fn json_with_key(key: &str) -> Option<&'static str> {
    (key == "head").then_some(V8_TREE)
}

/// Its stacks have a frame such as ``libc`read+0x14`` on each line, and their count on one of its own.
fn is_dtrace(head: &Head) -> bool {
    let is_indented = |line: &[u8]| line.starts_with(b"  ");
    head.share_of_lines(|line| is_indented(line) && line.contains(&b'`')) > 0.3
        && head.lines.iter().any(|line| is_indented(line) && decimal(line.trim_ascii()).is_some())
}

/// Whether a text starts as `shape` does, in which a 0 stands for any digit.
fn starts_like(text: &[u8], shape: &str) -> bool {
    let fits = |(&byte, wanted): (&u8, u8)| {
        if wanted == b'0' { byte.is_ascii_digit() } else { byte == wanted }
    };
    text.len() >= shape.len() && text.iter().zip(shape.bytes()).all(fits)
}

/// A line that starts with the time at which a log got it, if most lines do. Those times would
/// become part of the names.
pub fn line_of_log<'a>(head: &Head<'a>) -> Option<&'a [u8]> {
    let is_stamped = |line: &[u8]| {
        let start = line.strip_prefix(b"[").unwrap_or(line);
        // `perf script -F tod` has this form.
        let is_perf = starts_like(line, "0000-00-00 00:00:00.000000") && perf::is_recognised(line);
        // `gh run view --log` puts the job and the step first.
        let mut fields = start.split(|&byte| byte == b'\t').take(3);
        starts_like(start, "00:00:00")
            || starts_like(start, "0000-00-00 00:00:00") && !is_perf
            || fields.any(|field| starts_like(field, "0000-00-00T00:00:00"))
    };
    head.lines
        .iter()
        .copied()
        .rfind(|line| is_stamped(line))
        .filter(|_| head.share_of_lines(is_stamped) > 0.5)
}

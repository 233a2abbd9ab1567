//! Formats that are recognised but not read, each with what to do about it.

use super::head::Head;
use super::perf;

pub const UNKNOWN: &str = "This is not a profile that selftime knows. It reads rustc self-profiles, \
    `perf script` text, folded stacks, XRay logs and Chrome traces.";
const THREE_FILES: &str = "This is one of the three files that measureme 0.7 and older wrote. \
    Record again with a current nightly rustc, which writes one .mm_profdata file.";
const PERF_DATA: &str = "This is a binary perf.data file. Convert it where it was recorded, and \
    open the text: `perf script -i perf.data > perf.txt`.";
const PPROF: &str = "This looks like a pprof profile, which selftime does not read. Convert it to \
    folded stacks: `go tool pprof -raw FILE | stackcollapse-go.pl`.";
const SPEEDSCOPE: &str = "This is speedscope's own JSON, which selftime does not read. \
    Open the recording that it was made from, or have the profiler write folded stacks.";
const FIREFOX: &str = "This is a Firefox Profiler (or samply) profile, which selftime does not \
    read. Record with `perf record -g`, and open the text that `perf script` prints.";
const V8: &str = "This is a V8 .cpuprofile, which selftime does not read. Record with \
    `perf record -g node --perf-basic-prof`, and open the text that `perf script` prints.";
const CALLGRIND: &str = "This is the output of callgrind or cachegrind, which has no stacks, and which \
    selftime does not read. Open it in KCachegrind, or record with `perf record -g`.";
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
    let (bytes, has) = (head.bytes, |text| head.has_json_string(text));
    let has_line = |start: &str| head.lines.iter().any(|line| line.starts_with(start.as_bytes()));
    Some(match bytes {
        [b'M', b'M', b'E', b'S', ..] | [b'M', b'M', b'S', b'D' | b'I', ..] => THREE_FILES,
        [0xfd, b'7', b'z', ..] | [b'7', b'z', 0xbc, ..] => OTHER_COMPRESSION,
        [0x04, 0x22, 0x4d, 0x18, ..] => OTHER_COMPRESSION,
        _ if bytes.starts_with(b"PERFILE2") || bytes.starts_with(b"2ELIFREP") => PERF_DATA,
        _ if bytes.starts_with(b"version https://git-lfs.") => LFS_POINTER,
        _ if bytes.iter().all(|&byte| byte == 0) => ZEROS,
        // Protocol buffers: a sample type, or the time in nanoseconds since 1970.
        [0x0a, 2..=8, 0x08, ..] => PPROF,
        [0x48, time @ ..]
            if time.get(..8).is_some_and(|time| time.iter().all(|&byte| byte >= 0x80))
                && bytes.contains(&0x08) =>
        {
            PPROF
        }
        [a, 0, b, 0, c, 0, d, 0, ..] | [0, a, 0, b, 0, c, 0, d, ..]
            if ![a, b, c, d].contains(&&0) =>
        {
            UNMARKED_UTF16
        }
        _ if has("traceEvents") || has("ph") || has("query_data") => return None,
        _ if has("shared") && has("frames") => SPEEDSCOPE,
        _ if has("$schema") && head.has_text("speedscope.app/file-format") => SPEEDSCOPE,
        _ if has("meta") && (has("interval") || has("categories")) => FIREFOX,
        _ if has("nodes") && has("callFrame") => V8,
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
    match key {
        "activeProfileIndex" | "exporter" => Some(SPEEDSCOPE),
        "pausedRanges" | "profilerOverhead" | "libs" => Some(FIREFOX),
        "timeDeltas" => Some(V8),
        _ => None,
    }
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

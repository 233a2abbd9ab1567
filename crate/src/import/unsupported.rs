//! Formats that are recognised but not read, each with what to do about it.

use super::head::Head;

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
const OTHER_COMPRESSION: &str = "This is compressed with xz, bzip2 or 7-Zip. Unpack it first: \
    selftime opens gzip, zstd, Snappy, zip and tar.";
const ZEROS: &str = "This file starts with nothing but zeros, as after a crash or a download that \
    failed. Copy or record it again.";
const LFS_POINTER: &str =
    "This is a Git LFS pointer, not the file itself. Fetch that with `git lfs pull`.";
const UNMARKED_UTF16: &str =
    "This looks like UTF-16 text without a byte order mark. Save it as UTF-8.";
const CARRIAGE_RETURNS: &str =
    "The lines of this text end in a bare carriage return. Save it with LF or CRLF line ends.";

/// What to tell the user, if the file is of such a format.
pub fn advice(head: &Head) -> Option<&'static str> {
    let (bytes, has) = (head.bytes, |text| head.has_json_string(text));
    Some(match bytes {
        [b'M', b'M', b'E', b'S', ..] | [b'M', b'M', b'S', b'D' | b'I', ..] => THREE_FILES,
        [0xfd, b'7', b'z', ..] | [b'7', b'z', 0xbc, ..] => OTHER_COMPRESSION,
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => OTHER_COMPRESSION,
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
        _ if head.is_text
            && head.json_start.is_none()
            && !bytes.contains(&b'\n')
            && bytes.trim_ascii().contains(&b'\r') =>
        {
            CARRIAGE_RETURNS
        }
        _ => return None,
    })
}

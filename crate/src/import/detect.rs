//! Tells what a file is from its first bytes.

use super::{folded, perf, source::integer};
use memchr::memmem;
use std::io::{self, Read};

/// As much as it takes to tell what a file is.
pub const HEAD_BYTES: usize = 64 << 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Gzip,
    Zstd,
    Snappy,
    Zip,
    Tar,
    /// Text that starts with a byte order mark.
    Marked,
    SelfProfile,
    Perf,
    Folded,
    XrayBasic,
    XrayFdr,
    XrayYaml,
    Program,
    /// `title` is the length of any lines above the JSON.
    Chrome {
        title: usize,
    },
    Summary {
        title: usize,
    },
    Rules,
    Empty,
    /// Known, but not read; with what to do about it.
    Unsupported(&'static str),
    Unknown,
}

impl Kind {
    pub fn advice(&self) -> &'static str {
        match self {
            Self::Unsupported(advice) => advice,
            _ => {
                "This is not a profile that selftime knows. It reads rustc self-profiles, \
                 `perf script` text, folded stacks, XRay logs and Chrome traces."
            }
        }
    }
}

const THREE_FILES: Kind = Kind::Unsupported(
    "This is one of the three files that measureme 0.7 and older wrote. \
     Record again with a current nightly rustc, which writes one .mm_profdata file.",
);
const PERF_DATA: Kind = Kind::Unsupported(
    "This is a binary perf.data file. Convert it where it was recorded, and open the text: \
     `perf script -i perf.data > perf.txt`.",
);
const PPROF: Kind = Kind::Unsupported(
    "This looks like a pprof profile, which selftime does not read. Convert it to folded stacks: \
     `go tool pprof -raw FILE | stackcollapse-go.pl`.",
);
const SPEEDSCOPE: Kind = Kind::Unsupported(
    "This is speedscope's own JSON, which selftime does not read. \
     Open the recording that it was made from, or have the profiler write folded stacks.",
);
const FIREFOX: Kind = Kind::Unsupported(
    "This is a Firefox Profiler (or samply) profile, which selftime does not read. \
     Record with `perf record -g`, and open the text that `perf script` prints.",
);
const OTHER_COMPRESSION: Kind = Kind::Unsupported(
    "This is compressed with xz, bzip2 or 7-Zip. Unpack it first: \
     selftime opens gzip, zstd, Snappy, zip and tar.",
);
const UNMARKED_UTF16: Kind =
    Kind::Unsupported("This looks like UTF-16 text without a byte order mark. Save it as UTF-8.");
const CARRIAGE_RETURNS: Kind = Kind::Unsupported(
    "The lines of this text end in a bare carriage return. Save it with LF or CRLF line ends.",
);

pub fn read_head(reader: impl Read) -> io::Result<Vec<u8>> {
    // `read_to_end` alone would start with tiny reads, and each is slow in a browser.
    let mut head = Vec::new();
    io::BufReader::with_capacity(HEAD_BYTES, reader.take(HEAD_BYTES as u64))
        .read_to_end(&mut head)?;
    Ok(head)
}

pub fn kind(head: &[u8]) -> Kind {
    match head {
        [0x1f, 0x8b, ..] => Kind::Gzip,
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Kind::Zstd,
        [0xff, 6, 0, 0, b's', b'N', b'a', b'P', b'p', b'Y', ..] => Kind::Snappy,
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Kind::Zip,
        _ if head.get(257..262) == Some(b"ustar") && head[..257].contains(&0) => Kind::Tar,
        [0xef, 0xbb, 0xbf, ..] | [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Kind::Marked,
        [b'M', b'M', b'P', b'D', ..] => Kind::SelfProfile,
        [b'M', b'M', b'E', b'S', ..] | [b'M', b'M', b'S', b'D' | b'I', ..] => THREE_FILES,
        [1..=3, 0, 0, 0, ..] if is_xray_header(head) => Kind::XrayBasic,
        [1..=5, 0, 1, 0, ..] if is_xray_header(head) => Kind::XrayFdr,
        [0x7f, b'E', b'L', b'F', ..] | [0xce | 0xcf, 0xfa, 0xed, 0xfe, ..] => Kind::Program,
        [0xfd, b'7', b'z', ..] | [b'7', b'z', 0xbc, ..] => OTHER_COMPRESSION,
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => OTHER_COMPRESSION,
        _ if head.starts_with(b"PERFILE2") || head.starts_with(b"2ELIFREP") => PERF_DATA,
        // Protocol buffers: a sample type, or the time in nanoseconds since 1970.
        [0x0a, 2..=8, 0x08, ..] => PPROF,
        [0x48, time @ ..]
            if time.get(..8).is_some_and(|time| time.iter().all(|&byte| byte >= 0x80))
                && head.contains(&0x08) =>
        {
            PPROF
        }
        [a, 0, b, 0, c, 0, d, 0, ..] | [0, a, 0, b, 0, c, 0, d, ..]
            if ![a, b, c, d].contains(&&0) =>
        {
            UNMARKED_UTF16
        }
        _ if head.trim_ascii().is_empty() && head.len() < HEAD_BYTES => Kind::Empty,
        _ if memchr::memchr_iter(0, head).count() > 8 + head.len() / 100 => Kind::Unknown,
        _ => json_kind(head).unwrap_or_else(|| text_kind(head)),
    }
}

/// XRay has no magic number, so the clock's frequency has to be believable too.
fn is_xray_header(head: &[u8]) -> bool {
    head.len() < 16 || integer::<8>(head, 8) < 1 << 40
}

fn json_kind(head: &[u8]) -> Option<Kind> {
    let is_json = |text: &[u8]| match text.trim_ascii_start().split_first() {
        Some((b'{', rest)) => rest.trim_ascii_start().starts_with(b"\""),
        Some((b'[', rest)) => {
            matches!(rest.trim_ascii_start(), [b'{', ..] | [b']'] | [b']', b'\n'])
        }
        _ => false,
    };
    let line_starts = memchr::memchr_iter(b'\n', head).map(|at| at + 1).take(10);
    let title = [0].into_iter().chain(line_starts).find(|&start| is_json(&head[start..]))?;
    let has = |text: &str| memmem::find(&head[title..], text.as_bytes()).is_some();
    Some(if has("\"traceEvents\"") || has("\"ph\"") {
        Kind::Chrome { title }
    } else if has("\"query_data\"") {
        Kind::Summary { title }
    } else if has("speedscope.app/file-format") || has("\"shared\"") && has("\"frames\"") {
        SPEEDSCOPE
    } else if has("\"meta\"") && (has("\"interval\"") || has("\"categories\"")) {
        FIREFOX
    } else if title > 0 {
        return None;
    } else if head.len() == HEAD_BYTES {
        // The events may follow a long preamble.
        Kind::Chrome { title }
    } else {
        Kind::Unknown
    })
}

fn text_kind(head: &[u8]) -> Kind {
    if !head.contains(&b'\n') && head.trim_ascii().contains(&b'\r') {
        return CARRIAGE_RETURNS;
    }
    let is_cut = head.len() == HEAD_BYTES;
    let whole = super::text::whole_lines(head, !is_cut);
    let lines: Vec<&[u8]> = (whole.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end))
        .filter(|line| !line.is_empty() && !super::folded::is_comment(line))
        .take(200)
        .collect();
    let count = |test: &dyn Fn(&[u8]) -> bool| lines.iter().filter(|line| test(line)).count();
    let is_mostly = |test: &dyn Fn(&[u8]) -> bool| count(test) * 2 >= lines.len().max(1);
    let has = |text: &str| memmem::find(head, text.as_bytes()).is_some();

    if has("cycle-frequency:") || has("always-instrument:") {
        Kind::XrayYaml
    } else if count(&perf::is_recognised) * 3 >= lines.len().max(1) || has("# captured on") {
        Kind::Perf
    } else if is_mostly(&is_rule) && count(&folded::is_stack) < lines.len() {
        Kind::Rules
    } else if is_mostly(&folded::is_stack)
        || count(&|line| folded::is_stack(line) && line.contains(&b';')) * 4 >= lines.len().max(1)
        || is_cut && lines.len() < 4 && memchr::memchr_iter(b';', &head[whole.len()..]).count() > 3
    {
        Kind::Folded
    } else {
        Kind::Unknown
    }
}

fn is_rule(line: &[u8]) -> bool {
    let word = line.trim_ascii().split(u8::is_ascii_whitespace).next().unwrap_or_default();
    str::from_utf8(word).ok().and_then(crate::rules::Verb::of_word).is_some()
}

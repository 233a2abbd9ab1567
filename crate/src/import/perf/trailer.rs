//! The fields that perf prints after a sample's frames: registers, branches, instruction bytes, the
//! physical address, page sizes and IPC. Below a stack they stand where its blank line would.

use memchr::memmem;

const OPENINGS: [&[u8]; 6] = [b" ABI:", b" 0x", b" ilen: ", b" insn: ", b"\t IPC: ", b" brcntr: "];
/// Unlike a frame's address, it has no blank of its own before it.
const PHYSICAL_ADDRESS_FIELD: usize = 16;

fn is_page_size(word: &[u8]) -> bool {
    word == b"N/A"
        || matches!(word, [digits @ .., b'B' | b'K' | b'M' | b'G'] if (1..=4).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit))
}

/// Where `from/to/P/-/-/0`, the first of the last branches, starts.
fn branch_start(text: &[u8]) -> Option<usize> {
    let flags = text.windows(7).position(|it| {
        matches!(it, [b'/', b'P' | b'M' | b'-', b'/', b'X' | b'-', b'/', b'A' | b'-', b'/'])
    })?;
    let after_module = memmem::find(&text[..flags], b") ").map(|at| at + 1);
    after_module.or_else(|| text[..flags].iter().rposition(|&byte| byte == b' '))
}

#[inline(never)]
pub fn without_trailer(text: &[u8]) -> &[u8] {
    let starts = OPENINGS.iter().filter_map(|opening| memmem::find(text, opening));
    let mut text = &text[..starts.chain(branch_start(text)).min().unwrap_or(text.len())];
    for _ in ["data", "code"] {
        let space = text.iter().rposition(|&byte| byte == b' ');
        text = &text[..space.filter(|&at| is_page_size(&text[at + 1..])).unwrap_or(text.len())];
    }
    let digits = text.iter().rev().take_while(|byte| byte.is_ascii_hexdigit()).count();
    let before = text[..text.len() - digits].trim_ascii_end();
    let is_physical = digits > 0 && text.len() - before.len() == PHYSICAL_ADDRESS_FIELD;
    if is_physical && digits < PHYSICAL_ADDRESS_FIELD { before } else { text }
}

/// Whether a line has nothing but such fields, or is one of those that follow a sample: a line of
/// source, or a tracepoint's fields as simpleperf lists them.
#[inline]
pub fn is_trailer(line: &[u8]) -> bool {
    match line {
        [b'|', b'0'..=b'9', ..] => true,
        [b'\t', b' ', b'I', b'P', b'C', b':', ..] => true,
        [b'\t', b'\t', ..] => memmem::find(line, b" : ").is_some(),
        [b'\t', ..] => {
            line == b"\ttracing data:" || line.get(17..).is_some_and(|it| it.starts_with(b"\ti"))
        }
        // A sample on one line starts with many blanks too, and is the common case.
        [b' ', rest @ ..] => {
            let first =
                rest.trim_ascii_start().split(|&byte| byte == b' ').next().unwrap_or_default();
            let may_be = !rest.starts_with(b" ") || first.iter().all(u8::is_ascii_hexdigit);
            may_be && without_trailer(line).is_empty()
        }
        _ => false,
    }
}

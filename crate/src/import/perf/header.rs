//! A sample's first line: `comm pid/tid [cpu] misc time: period event: rest`. Any field may be
//! missing, and the comm can imitate any other, so parsing starts at the time or the event.

use super::trailer::without_trailer;
use crate::import::text::decimal;

/// The kernel cuts thread names to this many bytes.
const COMM_BYTES: usize = 15;
/// perf pads its numbers. These are the least widths, with the space before each.
const ID_FIELD: usize = 6;
const ADDRESS_FIELD: usize = 17;
const PERIOD_FIELD: usize = 11;
/// This one has its padding after it.
const MISC_FIELD: usize = 6;
const SECOND_NS: u64 = 1_000_000_000;

#[derive(Default)]
pub struct Header<'a> {
    pub comm: &'a [u8],
    pub process: Option<&'a [u8]>,
    pub thread: Option<&'a [u8]>,
    pub time_ns: Option<u64>,
    pub period: Option<u64>,
    pub event: &'a [u8],
    /// A tracepoint's payload, a data address, a frame: whatever follows the event.
    pub rest: &'a [u8],
}

/// simpleperf has tabs between some fields.
#[inline]
fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

/// The text before the last word, untrimmed, and that word.
#[inline]
fn last_word(text: &[u8]) -> (&[u8], &[u8]) {
    let text = text.trim_ascii_end();
    text.split_at(text.iter().rposition(|&byte| is_blank(byte)).map_or(0, |space| space + 1))
}

/// The first word, and the text after it.
#[inline]
fn first_word(text: &[u8]) -> (&[u8], &[u8]) {
    let text = text.trim_ascii_start();
    text.split_at(text.iter().position(|&byte| is_blank(byte)).unwrap_or(text.len()))
}

fn is_digits(word: &[u8]) -> bool {
    !word.is_empty() && word.iter().all(u8::is_ascii_digit)
}

pub fn is_numbers(line: &[u8]) -> bool {
    line.iter().all(|byte| byte.is_ascii_digit() || b" /[]".contains(byte))
}

fn is_id(word: &[u8]) -> bool {
    is_digits(word) || word == b"-1"
}

/// The colons that end a word.
fn word_colons(line: &[u8]) -> impl Iterator<Item = usize> {
    memchr::memchr_iter(b':', line)
        .filter(|&at| matches!(line.get(at + 1), None | Some(b' ' | b'\t')))
}

/// Where each right-aligned field of an address's width starts, with its padding.
fn wide_fields(text: &[u8]) -> impl Iterator<Item = usize> {
    let mut field = 0;
    std::iter::from_fn(move || {
        while field + ADDRESS_FIELD <= text.len() {
            let (start, (word, rest)) = (field, first_word(&text[field..]));
            field = text.len() - rest.len();
            if field - start >= ADDRESS_FIELD
                && (1..=16).contains(&word.len())
                && word.iter().all(u8::is_ascii_hexdigit)
            {
                return Some(field - ADDRESS_FIELD);
            }
        }
        None
    })
}

/// Where the frame's address starts, with its padding. One before it is a data address or a weight.
pub fn last_address_field(text: &[u8]) -> Option<usize> {
    let first = wide_fields(text).next()?;
    // Symbols are long, and one search rules out another such field: it has padding, or is the kernel's.
    let rest = &text[first + ADDRESS_FIELD..];
    let may_be_field = |at: usize| matches!(rest[at..], [_, b' ', ..] | [_, b'f', b'f', ..]);
    match memchr::memchr_iter(b' ', rest).any(may_be_field) {
        true => wide_fields(text).last(),
        false => Some(first),
    }
}

/// The text without the date and time of `-F +tod` at its end.
#[cold]
fn without_time_of_day(text: &[u8]) -> &[u8] {
    let (before, time) = last_word(text);
    if !matches!(time, [_, _, b':', _, _, b':', _, _, b'.', ..]) {
        return text;
    }
    let (earlier, date) = last_word(before);
    if matches!(date, [_, _, _, _, b'-', _, _, b'-', _, _]) { earlier } else { text }
}

/// The text without the period at its end, and that period. Only its padding tells it from an id.
fn split_period(text: &[u8]) -> (&[u8], Option<u64>) {
    let (shorter, word) = last_word(text);
    let width = text.trim_ascii_end().len() - shorter.trim_ascii_end().len();
    let is_padded = width + usize::from(shorter.trim_ascii().is_empty()) >= PERIOD_FIELD;
    decimal(word).filter(|_| is_padded).map_or((text, None), |period| (shorter, Some(period)))
}

impl<'a> Header<'a> {
    #[inline]
    pub fn timed(line: &'a [u8]) -> Option<Self> {
        let (before, time_ns, after) = word_colons(line).take(8).find_map(|colon| {
            let (before, word) = last_word(&line[..colon]);
            let (seconds, fraction) = word.split_at(word.iter().position(|&byte| byte == b'.')?);
            let scale = match fraction.len() - 1 {
                6 => 1000,
                9 => 1,
                // Old versions of simpleperf leave out the zeros before the microseconds.
                1..6 if line.get(colon + 1) == Some(&b'\t') => 1000,
                _ => return None,
            };
            let seconds = decimal(seconds).filter(|&seconds| seconds < u64::MAX / SECOND_NS)?;
            Some((
                before,
                seconds * SECOND_NS + decimal(&fraction[1..])? * scale,
                &line[colon + 1..],
            ))
        })?;
        let mut header = Self { time_ns: Some(time_ns), rest: after, ..Self::before_time(before) };
        let (word, rest) = first_word(after);
        if after.len() - rest.len() < ADDRESS_FIELD || first_word(rest).0.ends_with(b":") {
            header.period = decimal(word);
        }
        let after = if header.period.is_some() { rest } else { after };
        let (event, rest) = match first_word(after) {
            (b"raw", rest) => first_word(rest),
            event_and_rest => event_and_rest,
        };
        (header.event, header.rest) =
            event.strip_suffix(b":").map_or((&[][..], after), |event| (event, rest));
        Some(header)
    }

    /// A header with an event but no time.
    pub fn untimed(line: &'a [u8]) -> Option<Self> {
        let mut candidates = word_colons(line).take(8).filter_map(|colon| {
            let (before, event) = last_word(&line[..colon]);
            let (shorter, word) = last_word(before);
            let before = if word == b"raw" { shorter } else { before };
            let (before, period) = split_period(before);
            let header = Self::of_thread(before);
            let is_event = event.first().is_some_and(u8::is_ascii_alphanumeric)
                && !matches!(event, b"ilen" | b"insn" | b"IPC");
            is_event.then_some(Self { period, event, rest: &line[colon + 1..], ..header })
        });
        // A colon in the comm looks like an event too. It is in the comm if a later one fits.
        let first = candidates.next().filter(|first| first.comm.len() <= 4 * COMM_BYTES)?;
        let later = candidates.take_while(|later| later.comm.len() <= COMM_BYTES).last();
        later.or(Some(first))
    }

    /// A header with neither time nor event.
    pub fn bare(text: &'a [u8]) -> Self {
        let end = wide_fields(text).find(|&at| at > 0).unwrap_or(text.len());
        let (before, period) = split_period(&text[..end]);
        Self { period, ..Self::of_thread(before) }
    }

    /// What stands before the period, where there is no time. Such fields often lack the ids too, so
    /// a number that is not padded as perf pads an id is the end of the comm.
    fn of_thread(text: &'a [u8]) -> Self {
        let text = without_time_of_day(text);
        let (header, comm) = (Self::before_time(text), text.trim_ascii());
        let id_field =
            comm[header.comm.len()..].split(|&byte| byte == b'/').next().unwrap_or_default();
        let is_comm = !header.comm.is_empty()
            && header.thread.is_some()
            && comm.len() <= COMM_BYTES
            && id_field.len() < ID_FIELD;
        if is_comm { Self { comm, ..Self::default() } } else { header }
    }

    /// `comm pid/tid [cpu] misc`
    #[inline]
    fn before_time(text: &'a [u8]) -> Self {
        let is_cpu = |word: &[u8]| matches!(word, [b'[', digits @ .., b']'] if digits.len() >= 3 && is_digits(digits));
        let ids = |word: &'a [u8]| match word.iter().position(|&byte| byte == b'/') {
            Some(slash) => Some((Some(&word[..slash]), &word[slash + 1..]))
                .filter(|(_, thread)| is_id(&word[..slash]) && is_id(thread)),
            None => is_id(word).then_some((None, word)),
        };
        let mut text = text;
        let (mut before, mut word) = last_word(text);
        if word.get(2) == Some(&b':') {
            text = without_time_of_day(text);
            (before, word) = last_word(text);
        }
        if (1..=4).contains(&word.len()) && word.iter().all(|byte| b"KUHGgMESp".contains(byte)) {
            let (earlier, previous) = last_word(before);
            let is_padded = text.len() - before.len() >= MISC_FIELD;
            if is_cpu(previous) || ids(previous).is_some() || is_padded {
                (text, before, word) = (before, earlier, previous);
            }
        }
        if is_cpu(word) {
            text = before;
            (before, word) = last_word(before);
        }
        match ids(word) {
            Some((process, thread)) => {
                Self { comm: before.trim_ascii(), process, thread: Some(thread), ..Self::default() }
            }
            None => Self { comm: text.trim_ascii(), ..Self::default() },
        }
    }

    /// A sample on one line with neither time nor event, or with nothing but its frame.
    pub fn bare_with_frame(line: &'a [u8]) -> Option<Self> {
        let (before, rest) = line.split_at(last_address_field(without_trailer(line))?);
        // An address that is indented further belongs to a pasted stack.
        let is_flat = !before.trim_ascii().is_empty()
            || line.len() - first_word(line).1.len() <= ADDRESS_FIELD + 1;
        is_flat.then(|| Self { rest, ..Self::bare(before) })
    }

    pub fn is_side_band(&self) -> bool {
        const START: &[u8] = b"PERF_RECORD_";
        self.event.starts_with(START)
            || self.event == b"metric"
            || self.event.is_empty() && self.rest.trim_ascii_start().starts_with(START)
    }

    /// The frame in this line, from its address on.
    #[inline]
    pub fn frame_text(&self) -> Option<&'a [u8]> {
        if self.rest.is_empty() {
            return None;
        }
        let ends_in_module =
            self.rest.ends_with(b")") && memchr::memchr(b'\t', self.rest).is_none();
        let text = if ends_in_module { self.rest } else { without_trailer(self.rest) };
        // Pasting may have taken the padding away.
        let unpadded = || Some(0).filter(|_| text.ends_with(b")"));
        Some(&text[last_address_field(text).or_else(unpadded)?..])
    }
}

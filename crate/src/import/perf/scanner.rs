//! Tells headers from frames, line by line, and hands each sample to a sink.

use super::callers::Callers;
use super::frame::{FrameLine, Place};
use super::header::Header;
use super::sink::SampleSink;
use super::warnings::Losses;
use super::{frame, header, trailer, warnings};
use crate::error::Result;
use crate::import::feeder::Sink;
use crate::import::text::{
    Unread, byte_order_mark_length, is_comment, is_unended, line_length, whole_lines,
};
use crate::profile::{Notice, check_depth};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Open {
    Nothing,
    /// Frames follow on lines of their own.
    Stack,
    /// The header was indented or had a frame in it, as without `-g`.
    Flat,
    /// Frames with no header, from `-F ip,sym`.
    Headless,
}

pub struct Scanner<S> {
    pub sink: S,
    callers: Callers,
    open: Open,
    tokens: Vec<u32>,
    /// The frame in the header's line. It is a data address if a stack follows.
    flat_token: Option<u32>,
    /// A line that could be anything, and its number. It is a header only if a frame follows.
    candidate: Option<(u64, Vec<u8>)>,
    has_samples: bool,
    has_times: bool,
    has_samples_without_event: bool,
    has_bare_headers: bool,
    after_blank: bool,
    pub has_stacks: bool,
    line_number: u64,
    unread: Unread,
    losses: Losses,
    /// Headers and frames.
    lines_read: u64,
    is_cut: bool,
    pub is_unended: bool,
}

/// Whether a line is unmistakably perf's.
pub fn is_recognised(line: &[u8]) -> bool {
    if line.starts_with(b"\t") {
        return FrameLine::parse(line).is_some();
    }
    let has_frame = |text: &[u8]| header::last_address_field(text).is_some();
    let is_frame =
        FrameLine::parse(line).is_some_and(|it| it.address.len() >= 4 && it.module.is_some());
    Header::timed(line).is_some()
        || is_frame
        || has_frame(line) && !line.contains(&b';')
        || Header::untimed(line)
            .is_some_and(|it| it.rest.is_empty() && (it.thread.is_some() || line[0] == b' '))
}

impl<S: SampleSink> Scanner<S> {
    pub fn new(sink: S) -> Self {
        Self {
            sink,
            callers: Callers::default(),
            open: Open::Nothing,
            tokens: Vec::new(),
            flat_token: None,
            candidate: None,
            has_samples: false,
            has_times: false,
            has_samples_without_event: false,
            has_bare_headers: false,
            after_blank: false,
            has_stacks: false,
            line_number: 0,
            unread: Unread::default(),
            losses: Losses::default(),
            lines_read: 0,
            is_cut: false,
            is_unended: false,
        }
    }

    pub fn notices(&self) -> Vec<Notice> {
        let cut = "The file ends in the middle of a line, so its last sample may be incomplete.";
        self.is_cut
            .then(|| Notice::incomplete(cut))
            .into_iter()
            .chain(self.losses.notice())
            .chain(self.unread.notice())
            .collect()
    }

    fn token(&mut self, text: &[u8]) -> Option<u32> {
        Some(self.sink.frame(&FrameLine::parse(text)?))
    }

    /// `raw` has its line end.
    fn line(&mut self, raw: &[u8]) -> Result<()> {
        self.line_number += 1;
        let raw = &raw[byte_order_mark_length(raw)..];
        let line = raw.trim_ascii_end();
        if line.is_empty() || trailer::is_trailer(line) {
            return self.blank();
        }
        if line[0] == b'\t' {
            return self.frame_line(raw);
        }
        if let Some(header) = Header::timed(line) {
            return self.header_line(&header, raw);
        }
        if is_comment(line) || self.losses.read(line) || line.starts_with(b"PERF_RECORD_") {
            return Ok(());
        }
        if warnings::is_warning(line) {
            self.unread.add(self.line_number, line, false);
            return Ok(());
        }
        // The fields after the frames go on in the line of `-F +srcline`.
        let source = Some(line)
            .filter(|it| matches!(it, [b' ', b' ', b'!'..=255, ..]))
            .map(trailer::without_trailer);
        let line = source.filter(|it| frame::is_source(it)).unwrap_or(line);
        // Only the blank that perf puts after a field tells a lone id or period from a pasted address.
        let starts_sample = self.after_blank || self.open == Open::Nothing;
        if starts_sample && raw.get(line.len()) == Some(&b' ') && header::is_numbers(line) {
            return self.header_line(&Header::bare(line), raw);
        }
        let (indented, address) =
            (line[0] == b' ', FrameLine::parse(line).map(|it| it.address.len()));
        let in_stack =
            self.candidate.is_some() || matches!(self.open, Open::Stack | Open::Headless);
        let is_unmistakable = |digits| digits >= 8 || line.ends_with(b")") && !self.after_blank;
        if in_stack && address.is_some_and(|digits| indented || is_unmistakable(digits)) {
            return self.frame_line(raw);
        }
        if let Some(header) = Header::untimed(line).or_else(|| Header::bare_with_frame(line)) {
            // A title above the text may have a colon too.
            let may_be_title = !self.has_samples && !indented && header.frame_text().is_none();
            if !may_be_title {
                return self.header_line(&header, raw);
            }
        }
        if indented && address.is_some() {
            return self.frame_line(raw);
        }
        if indented
            && (!self.tokens.is_empty() || self.flat_token.is_some())
            && frame::is_source(line)
        {
            if let Some(token) = self.tokens.last_mut().or(self.flat_token.as_mut()) {
                *token = self.sink.placed(*token, &Place::parse(line));
            }
            return Ok(());
        }
        self.reject_candidate();
        if self.after_blank || self.open == Open::Nothing {
            self.candidate = Some((self.line_number, raw.to_vec()));
        } else {
            self.unread.add(self.line_number, line, self.has_samples);
        }
        self.after_blank = false;
        Ok(())
    }

    /// What is left of a cut header lacks fields that the others have, and is no sample.
    fn header_line(&mut self, header: &Header, raw: &[u8]) -> Result<()> {
        if !raw.ends_with(b"\n") && !header.is_side_band() {
            let lacks_event = header.event.is_empty() && header.frame_text().is_none();
            if lacks_event && !self.has_samples_without_event
                || header.time_ns.is_none() && self.has_times
            {
                self.is_cut = true;
                return Ok(());
            }
        }
        self.header(header, raw)
    }

    /// Where samples have headers, a blank line ends nothing: pasted text has stray ones.
    fn blank(&mut self) -> Result<()> {
        self.after_blank = true;
        if self.has_bare_headers {
            self.accept_candidate()?;
        }
        // A first header may have a stray blank line before its frames. A title has no frames at all.
        if self
            .candidate
            .as_ref()
            .is_some_and(|(_, line)| Header::untimed(line.trim_ascii_end()).is_none())
        {
            self.reject_candidate();
        }
        if self.open == Open::Headless { self.close() } else { Ok(()) }
    }

    fn accept_candidate(&mut self) -> Result<()> {
        let Some((_, line)) = self.candidate.take() else { return Ok(()) };
        let header = Header::untimed(line.trim_ascii_end()).unwrap_or_else(|| Header::bare(&line));
        self.has_bare_headers |= header.event.is_empty();
        self.header(&header, &line)
    }

    fn reject_candidate(&mut self) {
        if let Some((number, line)) = self.candidate.take() {
            self.unread.add(number, &line, self.has_samples);
        }
    }

    fn frame_line(&mut self, raw: &[u8]) -> Result<()> {
        let Some(token) = self.token(raw) else {
            self.unread.add(self.line_number, raw, self.has_samples);
            return Ok(());
        };
        self.accept_candidate()?;
        if self.open == Open::Nothing {
            self.sink.header(&Header::default());
            self.open = Open::Headless;
        }
        self.after_blank = false;
        self.tokens.push(token);
        Ok(())
    }

    fn header(&mut self, header: &Header, line: &[u8]) -> Result<()> {
        self.reject_candidate();
        self.close()?;
        self.after_blank = false;
        if header.is_side_band() {
            self.losses.read(line);
            return Ok(());
        }
        self.sink.header(header);
        self.has_samples = true;
        self.has_times |= header.time_ns.is_some();
        self.has_samples_without_event |= header.event.is_empty();
        if let Some(text) = header.frame_text() {
            self.flat_token = self.token(text);
        }
        self.open =
            if line[0] == b' ' || self.flat_token.is_some() { Open::Flat } else { Open::Stack };
        Ok(())
    }

    fn close(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.open, Open::Nothing) == Open::Nothing {
            return Ok(());
        }
        check_depth(self.tokens.len())?;
        self.lines_read += 1 + self.tokens.len() as u64;
        self.has_stacks |= !self.tokens.is_empty();
        let flat = self.flat_token.take();
        let result =
            self.sink.frames(if self.tokens.is_empty() { flat.as_slice() } else { &self.tokens });
        self.tokens.clear();
        result
    }
}

impl<S: SampleSink> Sink for Scanner<S> {
    fn consume(&mut self, bytes: &[u8], last: bool) -> Result<usize> {
        let text = whole_lines(bytes, last);
        let mut used = 0;
        while used < text.len() {
            if text[used] == b'\t' && !self.tokens.is_empty() && self.candidate.is_none() {
                let count = self.tokens.len();
                let length = self.callers.read(&text[used..], &mut self.sink, &mut self.tokens);
                self.line_number += (self.tokens.len() - count) as u64;
                if length > 0 {
                    (used, self.after_blank) = (used + length, false);
                    continue;
                }
            }
            let length = line_length(&text[used..]);
            self.line(&text[used..used + length])?;
            used += length;
        }
        check_depth(self.tokens.len())?;
        if last {
            let unended = &text[whole_lines(text, false).len()..];
            let opens = |byte| unended.iter().filter(|&&it| it == byte).count();
            self.is_cut |= opens(b'(') > opens(b')');
            self.is_unended = is_unended(text);
            self.blank()?;
            self.reject_candidate();
            self.close()?;
            self.unread.check(self.lines_read, "the text of `perf script`")?;
        }
        Ok(used)
    }
}

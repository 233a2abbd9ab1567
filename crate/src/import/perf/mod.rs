//! The text of `perf script`. It has no version and does not describe its columns, so each line
//! is known by its shape.

mod builder;
mod callers;
mod frame;
mod header;

pub use builder::Builder;
pub use frame::FrameLine;
pub use header::Header;

use super::Sink;
use super::text::{Unread, line_length, whole_lines};
use crate::error::Result;
use crate::profile::{Notice, check_depth};
use callers::Callers;

/// Receives what a [`Scanner`] reads.
pub trait SampleSink {
    /// Whether two frames in user space are told apart by their addresses alone.
    const KEEPS_ADDRESSES: bool;

    /// Gives a frame a token. For a line that repeats, the scanner may not ask again.
    fn frame(&mut self, frame: &FrameLine) -> u32;
    /// The token for the same frame, inlined.
    fn inlined(&mut self, token: u32) -> u32;
    /// Starts a sample.
    fn header(&mut self, header: &Header);
    /// Ends it, with its frames leaf first.
    fn frames(&mut self, tokens: &[u32]) -> Result<()>;
}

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
    has_bare_headers: bool,
    after_blank: bool,
    has_stacks: bool,
    line_number: u64,
    unread: Unread,
    is_cut: bool,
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
            has_bare_headers: false,
            after_blank: false,
            has_stacks: false,
            line_number: 0,
            unread: Unread::default(),
            is_cut: false,
        }
    }

    pub fn notices(&self) -> Vec<Notice> {
        let cut = "The file ends in the middle of a line, so its last sample may lack its callers.";
        self.is_cut
            .then(|| Notice::incomplete(cut))
            .into_iter()
            .chain(self.unread.notice())
            .collect()
    }

    fn token(&mut self, text: &[u8]) -> Option<u32> {
        Some(self.sink.frame(&FrameLine::parse(text)?))
    }

    /// `raw` has its line end.
    fn line(&mut self, raw: &[u8]) -> Result<()> {
        self.line_number += 1;
        let line = raw.trim_ascii_end();
        if line.is_empty() || header::is_extras(line) {
            return self.blank();
        }
        if line[0] == b'\t' {
            return self.frame_line(raw);
        }
        if let Some(header) = Header::timed(line) {
            return self.header(&header, line);
        }
        if line.starts_with(b"PERF_RECORD_") || super::folded::is_comment(line) {
            return Ok(());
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
                return self.header(&header, line);
            }
        }
        if indented && address.is_some() {
            return self.frame_line(raw);
        }
        if indented
            && (!self.tokens.is_empty() || self.flat_token.is_some())
            && frame::is_source(line)
        {
            if line.ends_with(b" (inlined)")
                && let Some(token) = self.tokens.last_mut().or(self.flat_token.as_mut())
            {
                *token = self.sink.inlined(*token);
            }
            return Ok(());
        }
        self.reject_candidate();
        if self.after_blank || self.open == Open::Nothing {
            self.candidate = Some((self.line_number, line.to_vec()));
        } else {
            self.unread.add(self.line_number, line);
        }
        self.after_blank = false;
        Ok(())
    }

    /// Where samples have headers, a blank line ends nothing: pasted text has stray ones.
    fn blank(&mut self) -> Result<()> {
        self.after_blank = true;
        if self.has_bare_headers {
            self.accept_candidate()?;
        }
        // A first header may have a stray blank line before its frames. A title has no frames at all.
        if self.candidate.as_ref().is_some_and(|(_, line)| Header::untimed(line).is_none()) {
            self.reject_candidate();
        }
        if self.open == Open::Headless { self.close() } else { Ok(()) }
    }

    fn accept_candidate(&mut self) -> Result<()> {
        let Some((_, line)) = self.candidate.take() else { return Ok(()) };
        let header = Header::untimed(&line).unwrap_or_else(|| Header::bare(&line));
        self.has_bare_headers |= header.event.is_empty();
        self.header(&header, &line)
    }

    fn reject_candidate(&mut self) {
        if let Some((number, line)) = self.candidate.take() {
            self.unread.add(number, &line);
        }
    }

    fn frame_line(&mut self, raw: &[u8]) -> Result<()> {
        let Some(token) = self.token(raw) else {
            self.unread.add(self.line_number, raw);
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
            return Ok(());
        }
        self.sink.header(header);
        self.has_samples = true;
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
            self.is_cut = opens(b'(') > opens(b')');
            self.blank()?;
            self.reject_candidate();
            self.close()?;
        }
        Ok(used)
    }
}

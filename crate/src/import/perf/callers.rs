//! Reads the frame lines below a stack's leaf. A leaf is at any instruction, but callers repeat
//! endlessly, so each is parsed once.

use super::frame::{ADDRESS_END, FrameLine, padded_address};
use super::sink::SampleSink;
use crate::import::seen::Seen;
use crate::import::text::line_length;

struct KnownLine {
    token: u32,
    /// The line that followed this one last time. That is usually right again, and one comparison
    /// then replaces both the search for the line's end and the lookup.
    next: u32,
}

const NO_LINE: u32 = u32::MAX;

#[derive(Default)]
pub struct Callers {
    known: Seen<KnownLine>,
    /// By a leaf's token, the line that followed it last time.
    after_leaf: Vec<u32>,
}

impl Callers {
    /// Adds the frame lines at the start of `text` to `tokens`, and returns their length.
    #[inline(never)]
    pub fn read<S: SampleSink>(
        &mut self,
        text: &[u8],
        sink: &mut S,
        tokens: &mut Vec<u32>,
    ) -> usize {
        let leaf = tokens.last().map_or(0, |&token| token as usize);
        if self.after_leaf.len() <= leaf {
            self.after_leaf.resize(leaf + 1, NO_LINE);
        }
        let (mut used, mut previous, mut guess) = (0, NO_LINE as usize, self.after_leaf[leaf]);
        while text.get(used) == Some(&b'\t') {
            let line = &text[used..];
            // Stacks without frame pointers are mostly stray addresses, with the same text after each.
            let is_in_user_space = padded_address(line).is_some_and(|start| start > 1);
            let skipped = if is_in_user_space && !S::KEEPS_ADDRESSES { ADDRESS_END } else { 0 };
            let (position, length) = match self.known.prefix_of(guess as usize, &line[skipped..]) {
                Some(length) => (guess as usize, skipped + length),
                None => {
                    let line = &line[..line_length(line)];
                    let Some(position) = self.position(line, skipped, sink) else { break };
                    let next = self.known.get_mut(previous).map(|previous| &mut previous.next);
                    *next.unwrap_or(&mut self.after_leaf[leaf]) = position as u32;
                    (position, line.len())
                }
            };
            let known = self.known.value(position);
            tokens.push(known.token);
            (used, previous, guess) = (used + length, position, known.next);
        }
        used
    }

    /// Where a line is among the known ones; nothing if it is no frame.
    fn position(
        &mut self,
        line: &[u8],
        skipped: usize,
        sink: &mut impl SampleSink,
    ) -> Option<usize> {
        // Only a whole line can be recognised by its start alone.
        let key = [line.get(skipped..).filter(|key| key.ends_with(b"\n"))?];
        self.known.find(key).map_or_else(
            |hash| {
                let token = sink.frame(&FrameLine::parse(line)?);
                Some(self.known.insert(key, hash, KnownLine { token, next: NO_LINE }))
            },
            Some,
        )
    }
}

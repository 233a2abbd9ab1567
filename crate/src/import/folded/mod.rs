//! Folded stacks: `root;caller;leaf WEIGHT`, or with two weights from `difffolded`.

mod weights;

use super::content::Content;
use super::feeder::Sink;
use super::format::{Decoder, Format, Reader};
use super::head::Head;
use super::seen::Seen;
use super::text::{Unread, common_prefix, is_comment, is_unended, line_length, whole_lines};
use crate::error::{Result, fail};
use crate::profile::*;
use weights::{Weight, Weights, split_weight};

pub const FORMAT: Format = Format { detect, read: Reader::Pushed(|_| Box::new(Folded::default())) };

fn detect(head: &Head) -> bool {
    // One line may be longer than the whole head.
    let unended = &head.bytes[whole_lines(head.bytes, false).len()..];
    let has_long_line =
        head.is_cut() && head.is_text && head.json_start.is_none() && head.lines.len() < 4;
    head.share_of_lines(is_stack) >= 0.5
        || head.share_of_lines(|line| is_stack(line) && line.contains(&b';')) >= 0.25
        || has_long_line && memchr::memchr_iter(b';', unended).count() > 3
}

#[derive(Default)]
struct Folded {
    frames: Frames,
    known: Seen<FrameId>,
    tree: TreeBuilder<FrameId>,
    weights: Weights,
    /// The previous stack up to its last separator, and where each frame of that ends.
    previous: Vec<u8>,
    callers: Vec<(usize, NodeId)>,
    /// While every line has ended in two numbers, the first may be a weight or part of a name.
    undecided: Vec<TwoNumbers>,
    has_one_column: bool,
    line_number: u64,
    unread: Unread,
    is_unended: bool,
}

struct TwoNumbers {
    caller: NodeId,
    leaf_and_number: Box<[u8]>,
    last: Weight,
}

pub fn is_stack(line: &[u8]) -> bool {
    split_weight(line).is_some()
}

/// The length of the first name. The `;` of `[T; N]` is no separator.
#[inline]
fn name_length(stack: &[u8]) -> usize {
    let (mut open_brackets, mut counted) = (0isize, 0);
    for at in memchr::memchr_iter(b';', stack) {
        if stack.get(at + 1) != Some(&b' ') {
            return at;
        }
        for &byte in &stack[counted..at] {
            open_brackets += isize::from(byte == b'[') - isize::from(byte == b']');
        }
        counted = at;
        if open_brackets <= 0 {
            return at;
        }
    }
    stack.len()
}

impl Folded {
    fn child(&mut self, caller: NodeId, name: &[u8]) -> NodeId {
        let frame = *self.known.get_or_insert([name], || {
            let kind = match name.last_chunk::<4>() {
                Some(b"_[k]") => FrameKind::Kernel,
                Some(b"_[j]") => FrameKind::Jit,
                Some(b"_[i]") => FrameKind::Inlined,
                _ => FrameKind::Plain,
            };
            self.frames.named(&String::from_utf8_lossy(name), kind)
        });
        self.tree.child(caller, frame)
    }

    /// Reads the first line of `text`, and returns its length.
    fn line(&mut self, text: &[u8]) -> Result<usize> {
        self.line_number += 1;
        let indent = text.iter().take_while(|&&byte| byte == b' ' || byte == b'\t').count();
        let text = &text[indent..];
        // Sorted files repeat most of the previous line, which is then neither searched nor parsed.
        let shared = common_prefix(&self.previous, text);
        let length = shared + line_length(&text[shared..]);
        let line = text[..length].trim_ascii_end();
        if !line.is_empty() && !is_comment(line) {
            match split_weight(line) {
                Some((stack, weight)) => self.stack(stack, shared, weight)?,
                None => {
                    let is_first = self.weights.is_empty() && self.undecided.is_empty();
                    let is_title = is_first
                        && !line
                            .split(|&byte| byte == b';')
                            .skip(1)
                            .any(|name| !name.starts_with(b" "));
                    self.unread.add(self.line_number, line, !is_title);
                }
            }
        }
        Ok(indent + length)
    }

    fn stack(&mut self, stack: &[u8], shared: usize, weight: Weight) -> Result<()> {
        // A frame is reused if the byte after its `;` is the same too, since that decides `[T; N]`.
        let kept = self.callers.partition_point(|&(end, _)| end < shared.min(stack.len()));
        self.callers.truncate(kept);
        let (mut start, mut caller) = self.callers.last().copied().unwrap_or((0, NodeId::ROOT));
        self.previous.truncate(start);
        let reused = start;
        loop {
            let end = start + name_length(&stack[start..]);
            if end + 1 >= stack.len() {
                break;
            }
            if end > start {
                caller = self.child(caller, &stack[start..end]);
                self.callers.push((end + 1, caller));
                check_depth(self.callers.len() + 1)?;
            }
            start = end + 1;
        }
        self.previous.extend_from_slice(&stack[reused..stack.len().min(start + 1)]);

        let leaf = &stack[start..];
        if !self.has_one_column && is_stack(leaf) {
            self.undecided.push(TwoNumbers { caller, leaf_and_number: leaf.into(), last: weight });
            return Ok(());
        }
        if !std::mem::replace(&mut self.has_one_column, true) {
            for line in std::mem::take(&mut self.undecided) {
                self.weigh(line.caller, &line.leaf_and_number, line.last);
            }
        }
        self.weigh(caller, leaf, weight);
        Ok(())
    }

    fn weigh(&mut self, caller: NodeId, leaf: &[u8], weight: Weight) -> NodeId {
        let node = self.child(caller, leaf.strip_suffix(b";").unwrap_or(leaf));
        self.weights.add(node, weight);
        node
    }
}

impl Sink for Folded {
    fn consume(&mut self, bytes: &[u8], last: bool) -> Result<usize> {
        let text = whole_lines(bytes, last);
        let mut used = 0;
        while used < text.len() {
            used += self.line(&text[used..])?;
        }
        self.is_unended |= last && is_unended(text);
        Ok(used)
    }
}

impl Decoder for Folded {
    fn finish(mut self: Box<Self>) -> Result<Content> {
        let mut notices: Vec<Notice> = self.unread.notice().into_iter().collect();
        let mut base = Weights::default();
        for line in std::mem::take(&mut self.undecided) {
            if let Some((leaf, first)) = split_weight(&line.leaf_and_number) {
                base.add(self.weigh(line.caller, leaf, line.last), first);
            }
        }
        if self.weights.is_empty() {
            fail!(Unreadable, "No line is a folded stack, which reads like `main;parse;lex 12`.");
        }
        let stacks = Stacks { frames: self.frames, tree: self.tree.finish() };
        let origin = Origin {
            derived: Derived::Usually,
            is_unended: self.is_unended,
            ..Origin::new("folded stacks")
        };
        let profile = |stacks: Stacks, weights: Weights, notices| -> Result<Profile> {
            let events = vec![weights.finish(stacks.tree.size())?];
            let body = Body::Sampled(Samples { events, threads: Vec::new(), extent: None });
            Ok(Profile::new(origin.clone(), stacks, body, notices))
        };
        if base.is_empty() {
            return Ok(profile(stacks, self.weights, notices)?.into());
        }
        let base = profile(stacks.clone(), base, Vec::new())?;
        notices.push(Notice::routine("Every line ends in two numbers, read as before and after."));
        Ok(Content::Pair(Box::new([base, profile(stacks, self.weights, notices)?])))
    }
}

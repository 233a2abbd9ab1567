//! Folded stacks: `root;caller;leaf WEIGHT`, or with two weights from `difffolded`.

mod titles;
mod weights;

use super::content::Content;
use super::feeder::Sink;
use super::format::{Decoder, Format, Reader};
use super::head::Head;
use super::seen::Seen;
use super::text::{
    Unread, byte_order_mark_length, common_prefix, is_comment, is_unended, line_length, quoted,
    whole_lines,
};
use crate::error::{Result, fail};
use crate::profile::*;
use std::rc::Rc;
use titles::Verdict;
use weights::{Weight, Weights, ends_in_short_number, has_separated_weight, split_weight, weight};

/// The frame of a line that has a weight and nothing else, as py-spy writes for an idle interpreter.
const NO_STACK: &str = "[no stack]";

pub const FORMAT: Format = Format { detect, read: Reader::Pushed(|_| Box::new(Folded::default())) };

fn detect(head: &Head) -> bool {
    // One line may be longer than the whole head.
    let unended = &head.bytes[whole_lines(head.bytes, false).len()..];
    let has_long_line =
        head.is_cut() && head.is_text && head.json_start.is_none() && head.lines.len() < 4;
    head.share_of_lines(is_stack) >= 0.5
        || head.share_of_lines(|line| {
            (is_stack(line) || has_separated_weight(line)) && line.contains(&b';')
        }) >= 0.25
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
    /// The lines at the top that have one frame, with their numbers. They may be titles.
    leading: Vec<(u64, Box<[u8]>)>,
    /// Some semicolon has no blank after it, as none in prose has.
    has_tight_separator: bool,
    lines_read: u64,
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
    #[inline(always)]
    fn child(&mut self, caller: NodeId, name: &[u8]) -> NodeId {
        let position = self.known.find([name]).unwrap_or_else(|hash| self.add_frame(name, hash));
        self.tree.child(caller, *self.known.value(position))
    }

    /// Returns the frame's position among those that are known.
    #[inline(never)]
    fn add_frame(&mut self, spelled: &[u8], hash: u32) -> usize {
        let name = spelled.trim_ascii();
        let kind = match name.last_chunk::<4>() {
            Some(b"_[k]") => FrameKind::Kernel,
            Some(b"_[j]") => FrameKind::Jit,
            Some(b"_[i]") => FrameKind::Inlined,
            _ => FrameKind::Plain,
        };
        let frame = self.frames.named(&String::from_utf8_lossy(name), kind);
        self.known.insert([spelled], hash, frame)
    }

    /// Reads the first line of `text`, and returns its length.
    fn line(&mut self, text: &[u8]) -> Result<usize> {
        self.line_number += 1;
        let mark = byte_order_mark_length(text);
        let indent = text[mark..].iter().take_while(|&&byte| byte == b' ' || byte == b'\t').count();
        let text = &text[mark + indent..];
        // Sorted files repeat most of the previous line, which is then neither searched nor parsed.
        let shared = common_prefix(&self.previous, text);
        let length = shared + line_length(&text[shared..]);
        let line = text[..length].trim_ascii_end();
        let is_usual =
            indent == 0 && self.lines_read > 0 && !matches!(line, [.., b' ', b'0', _, _]);
        match split_weight(line).filter(|_| is_usual && !is_comment(line)) {
            Some((stack, weight)) if !stack.ends_with(b":") => self.stack(stack, shared, weight)?,
            _ => self.unusual_line(line, indent > 0)?,
        }
        Ok(mark + indent + length)
    }

    #[cold]
    fn unusual_line(&mut self, line: &[u8], is_indented: bool) -> Result<()> {
        if line.is_empty() || is_comment(line) {
            return Ok(());
        }
        let has_callers = line.split(|&byte| byte == b';').skip(1).any(|it| !it.starts_with(b" "));
        let words = || line.split(u8::is_ascii_whitespace);
        if has_separated_weight(line)
            && (has_callers || self.lines_read > 0 && words().count() == 2 && !line.contains(&b':'))
        {
            fail!(
                Unreadable,
                "The weight in line {} has a thousands separator or a decimal comma, which is ambiguous: \
                 “{}”. Write weights as 1234 or 12.5.",
                grouped(self.line_number),
                quoted(&line[line.len().saturating_sub(80)..])
            );
        }
        let most_weights = if self.has_one_column { 1 } else { 2 };
        if is_indented && words().count() <= most_weights && words().all(|it| weight(it).is_some())
        {
            return self.unusual_line(&[NO_STACK.as_bytes(), b" ", line].concat(), false);
        }
        let is_alone = !line.contains(&b';');
        // `Total: 100` is no stack wherever it stands.
        match split_weight(line).filter(|(stack, _)| !(is_alone && stack.ends_with(b":"))) {
            Some(_)
                if is_alone && self.lines_read == 0 && self.leading.len() < titles::MOST_LINES =>
            {
                self.leading.push((self.line_number, line.into()))
            }
            Some((stack, weight)) => {
                self.unusual_stack(stack, common_prefix(&self.previous, line), weight)?
            }
            None => {
                let is_prose = !has_callers && (self.lines_read == 0 || is_stack(line));
                self.unread.add(self.line_number, line, !is_prose);
            }
        }
        Ok(())
    }

    /// Reads the lines that were held back, but for the titles among them.
    fn read_leading(&mut self, notices: &mut Vec<Notice>) -> Result<()> {
        let has_two_columns = !self.has_one_column && self.undecided.len() > 1;
        let judge = |line: &[u8]| {
            let name = split_weight(line).map_or(line, |it| it.0);
            let name = match split_weight(name).filter(|_| has_two_columns) {
                None if has_two_columns
                    && !self.frames.names.iter().any(|it| it.as_bytes() == name) =>
                {
                    return Verdict::Title;
                }
                shorter => shorter.map_or(name, |it| it.0),
            };
            titles::judge(&String::from_utf8_lossy(name), &self.frames, self.tree.tree())
        };
        let verdicts: Vec<Verdict> = self.leading.iter().map(|(_, line)| judge(line)).collect();
        for ((number, line), verdict) in std::mem::take(&mut self.leading).into_iter().zip(verdicts)
        {
            match split_weight(&line).filter(|_| verdict != Verdict::Title) {
                Some((stack, weight)) => self.unusual_stack(stack, 0, weight)?,
                None => self.unread.add(number, &line, false),
            }
            if verdict == Verdict::Doubtful {
                notices.push(Notice::remark(format!(
                    "Line {number} counts as a stack: “{}”. If it is a title, put “# ” before it.",
                    quoted(&line)
                )));
            }
        }
        Ok(())
    }

    /// Keeps the one inlined copy of [`Self::stack`] on the path of usual lines.
    #[inline(never)]
    fn unusual_stack(&mut self, stack: &[u8], shared: usize, weight: Weight) -> Result<()> {
        self.stack(stack, shared, weight)
    }

    #[inline(always)]
    fn stack(&mut self, stack: &[u8], shared: usize, weight: Weight) -> Result<()> {
        self.lines_read += 1;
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
            if stack[start..end].iter().any(|&byte| byte > b' ') {
                caller = self.child(caller, &stack[start..end]);
                self.callers.push((end + 1, caller));
                check_depth(self.callers.len() + 1)?;
            }
            start = end + 1;
        }
        self.has_tight_separator |= start > 0 && stack[start] != b' ';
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

    #[inline(always)]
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
        let mut notices = Vec::new();
        self.read_leading(&mut notices)?;
        self.unread.check(self.lines_read, "a file of folded stacks")?;
        notices.extend(self.unread.notice());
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
        let has_paths = stacks.frames.names.iter().any(|name| name.contains("::"));
        let origin = Origin {
            derived: Derived::Usually,
            is_unended: self.is_unended,
            may_be_prose: !(self.has_tight_separator || has_paths && self.unread.is_empty()),
            ..Origin::new("folded stacks")
        };
        let profile = |stacks: Stacks, event: Event, notices| {
            let body = Body::Sampled(Samples { events: vec![event], ..Samples::default() });
            Rc::new(Profile::new(origin.clone(), stacks, body, notices))
        };
        let (nodes, has_base) = (stacks.tree.size(), !base.is_empty());
        let base = has_base.then(|| base.finish(nodes, &mut notices)).transpose()?;
        let change = self.weights.finish(nodes, &mut notices)?;
        if change.total == 0 && base.as_ref().is_none_or(|base| base.total == 0) {
            fail!(Empty, "Every stack in this file has the weight 0, so there is nothing to show.");
        }
        let Some(base) = base else {
            notices.extend(spaced_thousands(&stacks, &change));
            return Ok(Content::Profile(profile(stacks, change, notices)));
        };
        notices.push(Notice::routine("Every line ends in two numbers, read as before and after."));
        Ok(Content::Pair([
            profile(stacks.clone(), base, Vec::new()),
            profile(stacks, change, notices),
        ]))
    }
}

/// `main;f 1 234` may weigh 1,234, if no weight has four digits, and each that follows a number has three.
fn spaced_thousands(stacks: &Stacks, event: &Event) -> Option<Notice> {
    let EventWeights::ByStack(weights) = &event.weights else { return None };
    weights.iter().all(|&weight| weight < 1000).then_some(())?;
    let weighted = stacks.tree.iter().map(|it| (it.0, weights[it.0.index()])).filter(|it| it.1 > 0);
    let numbered: Vec<_> =
        weighted.filter(|it| ends_in_short_number(stacks.name(it.0).as_bytes())).collect();
    let &(node, weight) = numbered.first().filter(|_| numbered.iter().all(|it| it.1 >= 100))?;
    let name = stacks.name(node);
    Some(Notice::remark(format!(
        "“{name} {weight}” is read as “{name}” with the weight {weight}. If the blank is a thousands separator, take it out."
    )))
}

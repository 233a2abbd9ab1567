//! Tells a title that ends in a number, such as `Profile of build 4711`, from a stack of one frame.

use crate::profile::{FrameId, Frames, NodeId, Tree};

/// So many lines at the top may be titles.
pub const MOST_LINES: usize = 5;

#[derive(PartialEq, Eq)]
pub enum Verdict {
    Title,
    Stack,
    /// It reads like a title, but so do other roots.
    Doubtful,
}

fn is_words(name: &str) -> bool {
    name.contains(' ') || name.ends_with(':')
}

/// As `<module> (app.py:3)` does, and a sentence does not.
fn looks_like_code(name: &str) -> bool {
    name.contains(['(', '<', '[']) || name.contains("::")
}

/// `frames` and `tree` are those of the other lines.
pub fn judge(name: &str, frames: &Frames, tree: &Tree<FrameId>) -> Verdict {
    let has_callers = tree.iter().any(|(_, parent, _)| parent != NodeId::ROOT);
    if !is_words(name) || frames.names.find(name).is_some() || !has_callers {
        return Verdict::Stack;
    }
    let roots = tree.iter().filter(|it| it.1 == NodeId::ROOT).map(|it| frames.name(it.2));
    let mut alike = roots.filter(|it| is_words(it) && looks_like_code(it) == looks_like_code(name));
    match alike.next() {
        None => Verdict::Title,
        Some(_) if looks_like_code(name) => Verdict::Stack,
        Some(_) => Verdict::Doubtful,
    }
}

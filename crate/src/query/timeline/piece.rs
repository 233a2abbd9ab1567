use crate::profile::{KeyId, NodeId};
use std::ops::Range;

/// A stretch of one row: a span, a run of samples, or several that are too narrow to draw.
#[derive(Clone, Copy)]
pub struct Piece {
    pub row: usize,
    pub start: u64,
    pub end: u64,
    /// Of the tree after the rules.
    pub node: NodeId,
    /// Its own time is waiting.
    pub is_waiting: bool,
    pub key: KeyId,
    pub is_merged: bool,
}

/// The window on one thread, in its timestamps.
pub struct Region {
    pub from: u64,
    pub to: u64,
    /// Narrower pieces are merged. With 0, none is.
    pub narrowest: f64,
    pub rows: Range<usize>,
}

/// One thread's pieces.
pub struct Track<Content> {
    /// Its position among the profile's threads.
    pub thread: usize,
    pub start: u64,
    pub end: u64,
    pub depth: usize,
    pub content: Content,
}

impl<Content> Track<Content> {
    pub fn map<Other>(self, wrap: fn(Content) -> Other) -> Track<Other> {
        let Self { thread, start, end, depth, content } = self;
        Track { thread, start, end, depth, content: wrap(content) }
    }
}

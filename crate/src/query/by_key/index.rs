//! Which row each span's key belongs to. Keys that differ in the file often read the same once they are
//! cut to their point, so each has to be read. That is done once, and when it is first needed.

use crate::error::Result;
use crate::profile::{FrameId, Id, KeyId, NameId, Names, POOLED_KEYS, Span, pair};
use crate::query::filtered_profile::FilteredProfile;
use foldhash::HashMap;
use std::sync::Arc;

const UNREAD: u32 = u32::MAX;

/// A span whose key has not been read yet.
#[derive(Clone, Copy)]
pub(super) struct Unread {
    pub key: KeyId,
    /// As it was recorded.
    pub frame: FrameId,
    pub span: u32,
}

#[derive(Default)]
pub struct KeyIndex {
    whole_keys: bool,
    pub(crate) texts: Arc<Names>,
    /// By row: its text, and a key that reads so.
    pub(super) rows: Vec<(NameId, KeyId)>,
    /// By frame and text.
    row_of_text: HashMap<u64, u32>,
    /// By a span's position among those of all threads.
    row_of_span: Vec<u32>,
    /// The spans whose keys are yet to be read, the next one last.
    pub(super) queued: Vec<Unread>,
    is_complete: bool,
}

impl KeyIndex {
    /// Starts anew if the keys are wanted in the other form.
    pub(super) fn prepare(&mut self, filtered: &FilteredProfile, whole_keys: bool) {
        if self.row_of_span.is_empty() || self.whole_keys != whole_keys {
            let spans = filtered.all_threads().iter().map(|thread| thread.spans.len()).sum();
            *self = Self { whole_keys, row_of_span: vec![UNREAD; spans], ..Self::default() };
        }
    }

    #[inline(always)]
    pub(super) fn row(&self, span: u32) -> Option<u32> {
        Some(self.row_of_span[span as usize]).filter(|&row| row != UNREAD)
    }

    /// The text of a span's key, if it has one that has been read.
    #[inline]
    pub(crate) fn text(&self, span: usize) -> Option<NameId> {
        self.row(span as u32).map(|row| self.rows[row as usize].0)
    }

    /// Reads the keys of all spans.
    pub(crate) fn read_all(&mut self, filtered: &FilteredProfile, whole_keys: bool) -> Result<()> {
        self.prepare(filtered, whole_keys);
        if self.is_complete {
            return Ok(());
        }
        let (mut unread, mut first) = (Vec::new(), 0);
        for chunk in filtered.all_threads().iter().flat_map(|thread| thread.spans.chunks()) {
            for (span, Span { key, node, .. }) in (first..).zip(chunk.iter()) {
                if !key.is_none() && self.row(span).is_none() {
                    unread.push(Unread { key, frame: filtered.recorded.tree.label(node), span });
                }
            }
            first += chunk.iter().len() as u32;
        }
        self.queue(unread);
        self.read(filtered, usize::MAX)?;
        self.is_complete = true;
        Ok(())
    }

    pub(super) fn queue(&mut self, unread: Vec<Unread>) {
        // In the order of the file, which is then read once.
        self.queued = unread;
        self.queued.sort_unstable_by_key(|span| !span.key.0);
    }

    /// Reads the keys of so many of the queued spans.
    pub(super) fn read(&mut self, filtered: &FilteredProfile, count: usize) -> Result<()> {
        let mut queued = std::mem::take(&mut self.queued);
        let first = queued.len().saturating_sub(count);
        for spans in queued[first..].chunk_by(|a, b| a.key == b.key).rev() {
            self.read_key(filtered, spans)?;
        }
        if first > 0 {
            queued.truncate(first);
            self.queued = queued;
        }
        Ok(())
    }

    #[inline(never)]
    fn read_key(&mut self, filtered: &FilteredProfile, spans: &[Unread]) -> Result<()> {
        let key = spans[0].key;
        let text = match filtered.profile.condensed() {
            // A key of one form stands for several of the other.
            Some(it) if it.keys.are_whole != self.whole_keys => POOLED_KEYS.to_owned(),
            _ => filtered.spelled_key(key, self.whole_keys)?,
        };
        let text = Arc::make_mut(&mut self.texts).intern(&text);
        let mut recent = (FrameId::NONE, UNREAD);
        for &Unread { frame, span, .. } in spans {
            if frame != recent.0 {
                let row = self.row_of_text.entry(pair(text, frame)).or_insert_with(|| {
                    self.rows.push((text, key));
                    self.rows.len() as u32 - 1
                });
                recent = (frame, *row);
            }
            self.row_of_span[span as usize] = recent.1;
        }
        Ok(())
    }
}

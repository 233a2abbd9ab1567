//! What a saved report keeps of a trace that is too large to keep whole.
//!
//! The calls of a thread that have one stack, and keys that no table tells apart, become one span of
//! their summed duration. Such spans nest as real ones do, so every query runs on them unchanged.
//!
//! ```text
//! [ a ──────── ]  [ a ──── ]   ─▶   [ a × 2 ───────────── ]
//!   [ b ] [ b ]     [ b ]           [ b × 3 ─── ]
//! ```

use super::ids::{Id, KeyId};
use super::stable_hash::{short_hash, stable_hash};
use super::thread::Thread;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// The key of the row that holds all of a name's keys that are not listed.
pub const POOLED_KEYS: &str = "other keys";

/// Which of a condensed trace's spans are looked at. Any other trace has only the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layer {
    #[default]
    Whole,
    SavedRange,
    LongSpans,
}

/// The trace's own threads have the sums of its whole time.
pub struct Condensed {
    /// The sums of the range that was selected when it was saved.
    pub range: Option<((u64, u64), Vec<Thread>)>,
    /// The real spans that took at least [`Self::least_duration`].
    pub long_spans: Vec<Thread>,
    pub least_duration: u64,
    pub keys: KeptKeys,
}

/// The costliest keys are listed. Of the rest, one stands for all that name the same item or function.
pub struct KeptKeys {
    /// They were told apart as whole keys, not by their points.
    pub are_whole: bool,
    /// The sorted digests of the keys that are listed if they occur. Any other may have been pooled.
    pub listed: Rc<[u64]>,
    /// By key.
    pub is_pooled: Vec<bool>,
    /// No pooled key took longer in all.
    pub most_pooled: u64,
    /// The crate whose items the keys name. The key that told it may have been pooled.
    pub local_crate: String,
}

impl KeptKeys {
    /// `text` is a key as a row spells it.
    pub fn digest(text: &str) -> u64 {
        short_hash(stable_hash(text))
    }

    pub fn pools(&self, key: KeyId) -> bool {
        self.is_pooled.get(key.index()) == Some(&true)
    }
}

/// What sums cannot tell of a set of calls.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Percentiles {
    /// The same wherever a row holds exactly these calls, whatever it is named.
    pub calls_id: u64,
    /// The least duration, the median, 90p and 99p.
    pub ranks: [u64; 4],
    /// The count, the sum and the longest, where only the calls of recursions count.
    pub of_recursions: Option<[u64; 3]>,
    /// The buckets of the histogram from the first that is used, and its position.
    pub histogram: (usize, Vec<u64>),
}

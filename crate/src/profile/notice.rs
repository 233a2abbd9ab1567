use super::wording::counted;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NoticeKind {
    /// Most files of the format give it, so it is no cause for doubt.
    Routine,
    Remark,
    /// Some of the file was passed over, and may have been part of the recording.
    Skipped,
    /// Part of the recording is missing, so the figures are too low.
    Incomplete,
}

/// Something that the user should know about a result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notice {
    pub text: String,
    pub kind: NoticeKind,
}

impl Notice {
    pub fn routine(text: impl Into<String>) -> Self {
        Self { text: text.into(), kind: NoticeKind::Routine }
    }

    pub fn remark(text: impl Into<String>) -> Self {
        Self { text: text.into(), kind: NoticeKind::Remark }
    }

    pub fn skipped(text: impl Into<String>) -> Self {
        Self { text: text.into(), kind: NoticeKind::Skipped }
    }

    /// Nothing if no span was shortened.
    pub fn of_shortened(count: usize) -> Option<Self> {
        let spans = counted(count, "span");
        let text = format!("Shortened {spans} that overlapped another without nesting in it.");
        (count > 0).then(|| Self::routine(text))
    }

    pub fn incomplete(text: impl Into<String>) -> Self {
        Self { text: text.into(), kind: NoticeKind::Incomplete }
    }
}

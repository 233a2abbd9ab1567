use serde::{Deserialize, Serialize};

/// Something that the user should know about a result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notice {
    pub text: String,
    /// Part of the recording is missing, so the figures are too low.
    pub incomplete: bool,
}

impl Notice {
    pub fn remark(text: impl Into<String>) -> Self {
        Self { text: text.into(), incomplete: false }
    }

    pub fn incomplete(text: impl Into<String>) -> Self {
        Self { text: text.into(), incomplete: true }
    }
}

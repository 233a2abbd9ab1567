use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Verb {
    Keep,
    Drop,
    StartAt,
    StopAt,
    Hide,
    Only,
    Rename,
    CollapseRecursion,
    /// It acts before all other rules, since keys belong to calls and not to stacks.
    SplitByKey,
}

/// How a verb is written, offered in a menu and explained.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct VerbHelp {
    pub word: &'static str,
    pub verb: Verb,
    pub label: &'static str,
    /// With its result on the stack `A B C B D`, root first.
    pub example: &'static str,
    pub result: &'static str,
}

impl Verb {
    pub const ALL: [Self; 9] = [
        Self::Keep,
        Self::Drop,
        Self::StartAt,
        Self::StopAt,
        Self::Hide,
        Self::Only,
        Self::Rename,
        Self::CollapseRecursion,
        Self::SplitByKey,
    ];

    pub fn help(self) -> VerbHelp {
        let (word, label, example, result) = match self {
            Self::Keep => (
                "keep",
                "Keep only stacks through this",
                "keep C",
                "the stack, whole; others are dropped",
            ),
            Self::Drop => ("drop", "Drop stacks through this", "drop C", "dropped"),
            Self::StartAt => ("start-at", "Start stacks here", "start-at B", "B C B D"),
            Self::StopAt => ("stop-at", "Fold what it calls into it", "stop-at B", "A B"),
            Self::Hide => ("hide", "Fold it into its caller", "hide B", "A C D"),
            Self::Only => ("only", "Show this frame alone", "only B", "B B"),
            Self::Rename => ("rename", "Rename…", "rename /^[BC]$/ \"X\"", "A X X X D"),
            Self::CollapseRecursion => (
                "collapse-recursion",
                "Collapse all direct recursion",
                "collapse-recursion",
                "equal neighbours become one",
            ),
            Self::SplitByKey => {
                ("split-by-key", "Split by key", "split-by-key C", "A B C(its key) B D")
            }
        };
        VerbHelp { word, verb: self, label, example, result }
    }

    pub fn word(self) -> &'static str {
        self.help().word
    }

    pub fn of_word(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|verb| verb.word() == word)
    }
}

use super::binary::Binary;
use super::build_step::BuildStep;
use super::saved::Saved;
use super::symbols::Symbols;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The compiler whose labels and keys a profile has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Producer {
    Rustc,
    /// clang, or the linker of its build.
    Clang,
    /// Any other writer of time traces.
    Llvm,
}

impl Producer {
    /// The one whose labels and keys both have.
    pub fn shared_with(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Clang, Self::Llvm) | (Self::Llvm, Self::Clang) => Some(Self::Llvm),
            _ => (self == other).then_some(self),
        }
    }
}

/// How often a file like this is made from a recording, which may then lie beside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Derived {
    #[default]
    Never,
    Sometimes,
    Usually,
    Always,
}

/// Where a profile came from, and what its format can hold.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Origin {
    /// The format's title, for people.
    pub format: String,
    /// Absent for a profile of a running program.
    pub producer: Option<Producer>,
    /// The profiled program's command line.
    pub command: Option<String>,
    /// When the first span began, in microseconds since 1970. It puts a build's files on one clock.
    pub started_us: Option<u64>,
    /// The id of the compiler's process, by which LLVM's trace of it is found.
    pub process: Option<u32>,
    pub derived: Derived,
    /// Frames are function ids, until [`super::Symbols`] name them.
    pub needs_symbols: bool,
    /// The names that the file itself gives those ids.
    pub symbols: Option<Symbols>,
    /// Its names come from the files of these, and it is read again when more of those are at hand.
    pub binaries: Vec<Binary>,
    /// Of the text of source files, by their paths, where the compiler has written any.
    pub checksums: BTreeMap<String, u64>,
    /// Its frames can name their program or library.
    pub has_modules: bool,
    /// Its frames can name their source file and line.
    pub has_lines: bool,
    /// The file has each frame's address, which the raw export reads from it.
    pub has_addresses: bool,
    /// Its last line has no line feed, so it may have been cut there.
    pub is_unended: bool,
    /// Its stacks look like sentences.
    pub may_be_prose: bool,
    /// It was recorded by `cargo selftime`.
    pub step: Option<Box<BuildStep>>,
    /// It was read from a saved report.
    pub saved: Option<Saved>,
}

impl Origin {
    pub fn new(format: &str) -> Self {
        Self { format: format.to_owned(), ..Self::default() }
    }
}

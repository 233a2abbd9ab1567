use serde::{Deserialize, Serialize};
use std::{fmt, io};

/// What callers decide by. They never look at a message.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ErrorKind {
    /// The file is of no format that selftime reads.
    NotAProfile,
    /// It may hold a profile, but in a form that selftime does not read, or none of it has arrived.
    Unsupported,
    /// A program that gives no names: it is not instrumented, not linked, or damaged.
    NoSymbols,
    /// The file has no bytes, or only blanks.
    Empty,
    /// The format is known, but the content is cut short, broken or of another version.
    Unreadable,
    /// An XRay exit matches no call, and the user has asked for strictness.
    UnmatchedExit,
    /// The input is past one of the [`crate::limits`].
    Limit,
    /// The system could not read or write.
    Io,
    /// The worker that held the file has ended.
    Crashed,
    /// A rule or a search pattern is not valid.
    Syntax,
    /// The profiles do not hold what was asked for.
    Unavailable,
    /// The request is wrong in itself, or leaves open something that only the user can decide.
    Usage,
}

/// Why something could not be done.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error {
    pub kind: ErrorKind,
    /// For the user: the cause, then the next step.
    pub message: String,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// The same error, with the name of its file in front.
    pub fn in_file(self, name: &str) -> Self {
        Self { message: format!("{name}: {self}"), ..self }
    }
}

/// Returns an [`Error`] of a kind, with a formatted message.
macro_rules! fail {
    ($kind:ident, $($message:tt)*) => {
        return Err($crate::error::Error::new($crate::error::ErrorKind::$kind, format!($($message)*)))
    };
}
pub(crate) use fail;

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    /// An error of ours keeps its kind on its way through a reader.
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| Self::new(ErrorKind::Io, error.to_string()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kind_survives_a_reader() {
        let limit = Error::new(ErrorKind::Limit, "too large");
        assert_eq!(Error::from(io::Error::other(limit.clone())), limit);
        assert_eq!(Error::from(io::Error::from(io::ErrorKind::NotFound)).kind, ErrorKind::Io);
    }
}

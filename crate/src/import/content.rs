use crate::error::{Error, ErrorKind};
use crate::profile::{Notice, Profile, Program, SourceFile, Symbols};
use std::rc::Rc;

/// One thing found in a file. An archive has many.
pub struct Entry {
    /// The file's name, followed by the path inside any archives.
    pub name: String,
    /// When it was written, if its archive says. It orders the entries of one archive only.
    pub archived_at: u64,
    pub content: Content,
}

impl Entry {
    pub fn new(name: &str, content: Content) -> Self {
        Self { name: name.to_owned(), archived_at: 0, content }
    }
}

#[derive(Clone)]
pub enum Content {
    Profile(Rc<Profile>),
    /// Base and change, from one file.
    Pair([Rc<Profile>; 2]),
    /// The profiles of a saved report, and any source files with their paths.
    Report(Vec<Rc<Profile>>, Vec<(String, SourceFile)>),
    Source(SourceFile),
    Symbols(Symbols),
    Program(Program),
    Rules(String),
    Failed(Error),
}

impl From<Profile> for Content {
    fn from(profile: Profile) -> Self {
        Self::Profile(Rc::new(profile))
    }
}

impl Content {
    /// Records that the container around it was cut short. It must not have been cloned yet.
    pub(super) fn mark_cut(&mut self, text: &str) {
        let profiles = match self {
            Self::Profile(profile) => std::slice::from_mut(profile),
            Self::Pair(pair) => &mut pair[..],
            Self::Failed(error) => return error.message = format!("{text} {error}"),
            // Half a map or half the rules would give wrong results that look right, and a report
            // has lost its checksum.
            Self::Symbols(_)
            | Self::Program(_)
            | Self::Rules(_)
            | Self::Source(_)
            | Self::Report(..) => {
                return *self = Self::Failed(Error::new(ErrorKind::Unreadable, text));
            }
        };
        for profile in profiles.iter_mut().filter_map(Rc::get_mut) {
            profile.notices.insert(0, Notice::incomplete(text));
        }
    }
}

//! What a compiler is given to name a profile's source items.

use super::workspace::{CrateRoot, Workspace};
use crate::profile::Profile;

/// An item as keys spell it. Several may be one item in the source.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct KeyedItem<'a> {
    pub name: &'a str,
    /// The `file:line` of a macro's use, or the numbered impl that a symbol is in.
    pub context: &'a str,
}

impl KeyedItem<'_> {
    /// What a saved report knows it by.
    pub fn spelling(&self) -> String {
        format!("{}\u{1e}{}", self.name, self.context)
    }
}

#[derive(Clone, Copy)]
pub struct Naming<'a> {
    /// Its other keys help. A saved report no longer has those.
    pub recording: Option<&'a Profile>,
    pub local_crate: &'a str,
    /// The user's crates, which may include the local one.
    pub own_crates: &'a [String],
    /// With the root of the local crate.
    pub sources: Option<(&'a Workspace, &'a CrateRoot)>,
}

//! Where the files lie that can name a recording's addresses.

use super::source::Source;
use crate::profile::Program;
use std::rc::Rc;

/// One that the user has opened beside the recording.
pub struct GivenFile {
    pub name: String,
    pub program: Program,
    pub source: Rc<dyn Source>,
}

/// A browser has only what it is given.
pub trait Machine {
    fn given(&self) -> &[GivenFile];

    fn disk(&self) -> Option<&dyn Disk> {
        None
    }
}

pub trait Disk {
    /// Nothing unless it is a regular file. A recording may name any path.
    fn open(&self, path: &str) -> Option<Rc<dyn Source>>;
    /// For the kernel's own files, which have no size.
    fn read(&self, path: &str) -> Option<Vec<u8>>;
    /// Whether the file has been written since the recording was.
    fn is_newer(&self, path: &str) -> bool;
    fn recording_folder(&self) -> String;
    /// perf copies the programs of each recording there.
    fn build_id_cache(&self) -> String;
}

impl<const N: usize> Machine for [GivenFile; N] {
    fn given(&self) -> &[GivenFile] {
        self
    }
}

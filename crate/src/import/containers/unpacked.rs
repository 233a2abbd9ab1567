use crate::error::Result;

/// One file that was found in an input.
#[derive(Clone)]
pub struct Unpacked {
    pub name: String,
    pub archived_at: u64,
    /// What its reader returned. A link has that of its target.
    pub outcome: Result<usize>,
    /// What each container around it has lost.
    pub cuts: Vec<String>,
}

impl Unpacked {
    pub fn new(name: &str, outcome: Result<usize>) -> Self {
        Self { name: name.to_owned(), archived_at: 0, outcome, cuts: Vec::new() }
    }
}

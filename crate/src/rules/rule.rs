use super::pattern::Pattern;
use super::verb::Verb;

pub struct Rule {
    pub(super) verb: Verb,
    pub(super) patterns: Vec<Pattern>,
    pub(super) replacement: String,
    /// Counted from 1.
    pub(super) line: usize,
}

#[derive(Default)]
pub struct Rules(pub Vec<Rule>);

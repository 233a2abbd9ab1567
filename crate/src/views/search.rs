use crate::error::Result;
use crate::profile::{Id, NameId, Names};

/// Plain text is literal and ignores case; `/…/` is a regular expression.
pub struct Search(regex::Regex);

impl Search {
    /// Nothing for an empty text.
    pub fn parse(text: &str) -> Result<Option<Self>> {
        let regex = match text.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) {
            _ if text.is_empty() => return Ok(None),
            Some(source) => crate::rules::regex(source, false)?,
            None => crate::rules::regex(&regex::escape(text), true)?,
        };
        Ok(Some(Self(regex)))
    }

    pub fn matches(&self, name: &str) -> bool {
        self.0.is_match(name)
    }
}

/// Which names a search matches, kept while the search stays the same.
#[derive(Default)]
pub struct Matches {
    text: String,
    /// By name; empty without a search.
    by_name: Vec<bool>,
}

impl Matches {
    pub fn has(&self, name: NameId) -> bool {
        self.by_name.get(name.index()) == Some(&true)
    }

    /// There is a search, and it does not match.
    pub fn dims(&self, name: NameId) -> bool {
        !self.by_name.is_empty() && !self.has(name)
    }

    /// Returns whether the search is another than before.
    pub fn update(&mut self, text: &str, names: &Names) -> Result<bool> {
        let is_new = text != self.text;
        if is_new {
            let search = Search::parse(text)?;
            self.by_name = search.map_or(Vec::new(), |search| {
                names.iter().map(|name| search.matches(name)).collect()
            });
            text.clone_into(&mut self.text);
        }
        Ok(is_new)
    }
}

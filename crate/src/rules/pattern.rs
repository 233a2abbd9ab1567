use crate::error::{Result, fail};
use crate::profile::FrameKind;
use std::borrow::Cow;

pub enum Pattern {
    Part(String),
    Whole(String),
    Regex(regex::Regex),
    Kind(FrameKind),
}

impl Pattern {
    pub fn as_regex(&self) -> Option<&regex::Regex> {
        if let Self::Regex(regex) = self { Some(regex) } else { None }
    }

    pub fn matches(&self, name: &str, kind: FrameKind) -> bool {
        match self {
            Self::Whole(whole) => name == whole,
            // It is no code, so only its exact name selects it.
            _ if kind == FrameKind::Gap => false,
            Self::Part(part) => name.contains(part.as_str()),
            Self::Regex(regex) => regex.is_match(name),
            Self::Kind(wanted) => kind == *wanted,
        }
    }

    /// A name that matches, with every matched part replaced. Nothing if that passes the limit.
    pub fn replace<'a>(&self, name: &'a str, replacement: &'a str) -> Option<Cow<'a, str>> {
        let limit = crate::limits::RENAMED_BYTES.max(name.len());
        let mut renamed = String::new();
        let mut copied = 0;
        let mut replace = |range: std::ops::Range<usize>, groups: Option<&regex::Captures>| {
            renamed.push_str(&name[copied..range.start]);
            copied = range.end;
            match groups {
                Some(groups) => groups.expand(replacement, &mut renamed),
                None => renamed.push_str(replacement),
            }
            (renamed.len() <= limit).then_some(())
        };
        match self {
            Self::Whole(_) | Self::Kind(_) => return Some(replacement.into()),
            Self::Part(part) => name
                .match_indices(part.as_str())
                .try_for_each(|(at, _)| replace(at..at + part.len(), None))?,
            Self::Regex(regex) => regex
                .captures_iter(name)
                .try_for_each(|groups| replace(groups.get_match().range(), Some(&groups)))?,
        }
        Some((renamed + &name[copied..]).into())
    }
}

pub fn regex(source: &str, ignore_case: bool) -> Result<regex::Regex> {
    let mut builder = regex::RegexBuilder::new(source);
    match builder.case_insensitive(ignore_case).size_limit(crate::limits::REGEX_BYTES).build() {
        Ok(regex) => Ok(regex),
        Err(regex::Error::CompiledTooBig(_)) => {
            fail!(Limit, "This regular expression compiles to more than 4 MiB, which is the limit.")
        }
        Err(error) => {
            // The library draws the pattern above its reason.
            let message = error.to_string();
            let reason = message.lines().last().unwrap_or_default().trim_start_matches("error: ");
            fail!(Syntax, "This is not a regular expression: {reason}.")
        }
    }
}

use super::pattern::{Pattern, regex};
use super::rule::{Rule, Rules};
use super::verb::Verb;
use super::words::{Word, first_word, lines, words};
use crate::error::{Error, ErrorKind, Result, fail};
use crate::limits;
use crate::profile::{FrameKind, counted};
use serde::Serialize;

#[derive(Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RuleError {
    pub line: usize,
    pub message: String,
}

impl From<Vec<RuleError>> for Error {
    fn from(errors: Vec<RuleError>) -> Self {
        let lines: Vec<String> =
            errors.iter().map(|error| format!("line {}: {}", error.line, error.message)).collect();
        Self::new(ErrorKind::Syntax, lines.join("\n"))
    }
}

/// A line without its comment, unless nothing is left then.
pub(super) fn rule_text(line: &str) -> Option<&str> {
    let comment = words(first_word(line)?.1).map_or("", |(_, comment)| comment);
    Some(line[..line.len() - comment.len()].trim())
}

/// The line, text and verb of each of some valid rules, without compiling their patterns.
pub fn list_rules(text: &str) -> impl Iterator<Item = (usize, &str, Verb)> {
    (1..).zip(lines(text)).filter_map(|(number, line)| {
        Some((number, rule_text(line)?, Verb::of_word(first_word(line)?.0)?))
    })
}

/// The names that some rules split by key.
pub fn split_names(text: &str) -> impl Iterator<Item = String> {
    let splits = lines(text).filter_map(first_word).filter(|it| it.0 == Verb::SplitByKey.word());
    splits.flat_map(|(_, rest)| words(rest)).flat_map(|it| it.0).filter_map(|word| match word {
        Word::Bare(name) | Word::Quoted(name) | Word::Whole(name) => Some(name),
        Word::Regex(_) => None,
    })
}

/// Whether a line starts as a rule does, valid or not.
pub fn is_rule(line: &[u8]) -> bool {
    let word = line.trim_ascii().split(u8::is_ascii_whitespace).next().unwrap_or_default();
    str::from_utf8(word).ok().and_then(Verb::of_word).is_some()
}

impl Rules {
    /// All the rules that act on stacks, or all the errors.
    pub fn parse(text: &str) -> Result<Self, Vec<RuleError>> {
        let (mut rules, mut errors) = (Vec::new(), Vec::new());
        let mut regexes = 0;
        for (line, text) in (1..).zip(lines(text)) {
            let Some((word, rest)) = first_word(text) else { continue };
            if rules.len() + errors.len() == limits::RULES {
                errors.push(RuleError {
                    line,
                    message: format!("The limit is {} rules.", limits::RULES),
                });
                break;
            }
            match rule(line, word, rest, &mut regexes) {
                Ok(rule) => rules.push(rule),
                Err(Error { message, .. }) => errors.push(RuleError { line, message }),
            }
        }
        rules.retain(|rule| rule.verb != Verb::SplitByKey);
        if errors.is_empty() { Ok(Self(rules)) } else { Err(errors) }
    }
}

fn rule(line: usize, word: &str, rest: &str, regexes: &mut usize) -> Result<Rule> {
    let Some(verb) = Verb::of_word(word) else {
        fail!(
            Syntax,
            "“{word}” is not a rule. Start with one of: {}.",
            Verb::ALL.map(Verb::word).join(", ")
        );
    };
    let (mut words, mut new_name) = (words(rest)?.0, String::new());
    match (verb, words.len()) {
        (Verb::CollapseRecursion, 0) => {}
        (Verb::CollapseRecursion, _) => fail!(Syntax, "collapse-recursion takes no pattern."),
        (Verb::Rename, 2..) => match words.pop() {
            Some(Word::Bare(text) | Word::Quoted(text)) => new_name = text,
            _ => fail!(Syntax, "The new name comes last, in quotes: {}", verb.help().example),
        },
        (Verb::Rename, _) => {
            fail!(Syntax, "rename needs a pattern and a new name: {}", verb.help().example)
        }
        (Verb::SplitByKey, count)
            if count == 0 || words.iter().any(|word| matches!(word, Word::Regex(_))) =>
        {
            fail!(Syntax, "{word} takes whole names: {}", verb.help().example)
        }
        (_, 0) => {
            fail!(Syntax, "{word} needs a pattern: a word, \"text\", =\"whole name\" or /regex/.")
        }
        _ => {}
    }
    let patterns = words.into_iter().map(|word| pattern(word, regexes));
    let patterns = patterns.collect::<Result<Vec<_>>>()?;
    Ok(Rule { verb, replacement: replacement(&new_name, &patterns)?, patterns, line })
}

/// The new name in the form that the regex library takes. That would read `$1_x` as a group named
/// `1_x`, and put nothing in place of a group that does not exist.
fn replacement(new_name: &str, patterns: &[Pattern]) -> Result<String> {
    let regexes = || patterns.iter().filter_map(Pattern::as_regex);
    if regexes().next().is_none() {
        return Ok(new_name.to_owned());
    }
    let (mut replacement, mut rest) = (String::new(), new_name);
    while let Some((before, after)) = rest.split_once('$') {
        let leading =
            |test: fn(&u8) -> bool| after.split_at(after.bytes().take_while(test).count());
        let group;
        (group, rest) = match after.strip_prefix('{').and_then(|it| it.split_once('}')) {
            Some(braced) => braced,
            None if after.starts_with(|it: char| it.is_ascii_digit()) => {
                leading(u8::is_ascii_digit)
            }
            None => leading(|byte| byte.is_ascii_alphanumeric() || *byte == b'_'),
        };
        replacement.push_str(before);
        if group.is_empty() {
            replacement.push_str("$$");
            rest = after.strip_prefix('$').unwrap_or(after);
            continue;
        }
        let has_group = |regex: &regex::Regex| match group.parse::<usize>() {
            Ok(number) => number < regex.captures_len(),
            Err(_) => regex.capture_names().any(|name| name == Some(group)),
        };
        if !regexes().any(has_group) {
            let most = regexes().map(|regex| regex.captures_len() - 1).max().unwrap_or(0);
            let groups = counted(most, "group");
            fail!(
                Syntax,
                "There is no ${group}: the pattern has {groups}. For a $ itself, write $$."
            );
        }
        replacement.push_str(&format!("${{{group}}}"));
    }
    Ok(replacement + rest)
}

fn pattern(word: Word, regexes: &mut usize) -> Result<Pattern> {
    Ok(match word {
        Word::Bare(word) if word == "@kernel" => Pattern::Kind(FrameKind::Kernel),
        Word::Bare(word) if word == "@jit" => Pattern::Kind(FrameKind::Jit),
        Word::Bare(word) if word == "@inlined" => Pattern::Kind(FrameKind::Inlined),
        Word::Quoted(text) | Word::Regex(text) if text.is_empty() => {
            fail!(Syntax, "An empty pattern would match everything.")
        }
        Word::Bare(text) | Word::Quoted(text) => Pattern::Part(text),
        Word::Whole(name) => Pattern::Whole(name),
        Word::Regex(source) => {
            *regexes += 1;
            if *regexes > limits::REGEXES {
                fail!(Limit, "The limit is {} regular expressions.", limits::REGEXES);
            }
            Pattern::Regex(regex(&source, false)?)
        }
    })
}

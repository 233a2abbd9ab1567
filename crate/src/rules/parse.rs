use super::pattern::{Pattern, regex};
use super::rule::{Rule, Rules};
use super::verb::Verb;
use crate::error::{Error, ErrorKind, Result, fail};
use crate::limits;
use crate::profile::FrameKind;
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

/// The lines that hold a rule, each with its number.
fn rule_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(text.lines().map(str::trim));
    lines.filter(|(_, text)| !text.is_empty() && !text.starts_with('#'))
}

/// The line, text and verb of each of some valid rules, without compiling their patterns.
pub fn list_rules(text: &str) -> impl Iterator<Item = (usize, &str, Verb)> {
    rule_lines(text).filter_map(|(line, text)| {
        Some((line, text, Verb::of_word(text.split_whitespace().next()?)?))
    })
}

/// Whether a line starts as a rule does, valid or not.
pub fn is_rule(line: &[u8]) -> bool {
    let word = line.trim_ascii().split(u8::is_ascii_whitespace).next().unwrap_or_default();
    str::from_utf8(word).ok().and_then(Verb::of_word).is_some()
}

impl Rules {
    /// All the rules, or all the errors.
    pub fn parse(text: &str) -> Result<Self, Vec<RuleError>> {
        let (mut rules, mut errors) = (Vec::new(), Vec::new());
        let mut regexes = 0;
        for (line, text) in rule_lines(text) {
            if rules.len() + errors.len() == limits::RULES {
                errors.push(RuleError {
                    line,
                    message: format!("The limit is {} rules.", limits::RULES),
                });
                break;
            }
            match rule(line, text, &mut regexes) {
                Ok(rule) => rules.push(rule),
                Err(Error { message, .. }) => errors.push(RuleError { line, message }),
            }
        }
        if errors.is_empty() { Ok(Self(rules)) } else { Err(errors) }
    }
}

fn rule(line: usize, text: &str, regexes: &mut usize) -> Result<Rule> {
    let (word, mut rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    let Some(verb) = Verb::of_word(word) else {
        fail!(
            Syntax,
            "“{word}” is not a rule. Start with one of: {}.",
            Verb::ALL.map(Verb::word).join(", ")
        );
    };
    let mut words = Vec::new();
    while !rest.trim_start().is_empty() {
        let word;
        (word, rest) = next_word(rest.trim_start())?;
        words.push(word);
    }
    let mut replacement = String::new();
    match (verb, words.len()) {
        (Verb::CollapseRecursion, 0) => {}
        (Verb::CollapseRecursion, _) => fail!(Syntax, "collapse-recursion takes no pattern."),
        (Verb::Rename, 2..) => match words.pop() {
            Some(Word::Bare(text) | Word::Quoted(text)) => {
                replacement = brace_groups(&text, &words)
            }
            _ => fail!(Syntax, "The new name comes last, in quotes: {}", verb.help().example),
        },
        (Verb::Rename, _) => {
            fail!(Syntax, "rename needs a pattern and a new name: {}", verb.help().example)
        }
        (_, 0) => {
            fail!(Syntax, "{word} needs a pattern: a word, \"text\", =\"whole name\" or /regex/.")
        }
        _ => {}
    }
    let patterns = words.into_iter().map(|word| pattern(word, regexes)).collect::<Result<_>>()?;
    Ok(Rule { verb, patterns, replacement, line })
}

enum Word {
    Bare(String),
    Quoted(String),
    Whole(String),
    Regex(String),
}

fn next_word(text: &str) -> Result<(Word, &str)> {
    let (make, delimiter, body): (fn(String) -> Word, _, _) =
        if let Some(body) = text.strip_prefix("=\"") {
            (Word::Whole, '"', body)
        } else if let Some(body) = text.strip_prefix('"') {
            (Word::Quoted, '"', body)
        } else if let Some(body) = text.strip_prefix('/') {
            (Word::Regex, '/', body)
        } else {
            let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
            return Ok((Word::Bare(word.to_owned()), rest));
        };
    let (mut word, mut characters) = (String::new(), body.chars());
    loop {
        match characters.next() {
            None => fail!(Limit, "The closing {delimiter} is missing."),
            Some('\\') => match characters.next() {
                // A regex keeps its own escapes.
                Some(escaped @ ('"' | '/')) => word.push(escaped),
                Some('\\') if delimiter == '"' => word.push('\\'),
                other => word.extend(['\\'].into_iter().chain(other)),
            },
            Some(character) if character == delimiter => break,
            Some(character) => word.push(character),
        }
    }
    let rest = characters.as_str();
    if rest.starts_with(|next: char| !next.is_whitespace()) {
        fail!(
            Limit,
            "A space has to follow the closing {delimiter}. Inside a pattern, write it \\{delimiter}."
        );
    }
    Ok((make(word), rest))
}

/// The regex library would read `$1_x` as a group named `1_x`.
fn brace_groups(replacement: &str, patterns: &[Word]) -> String {
    if !patterns.iter().any(|word| matches!(word, Word::Regex(_))) {
        return replacement.to_owned();
    }
    let mut parts = replacement.split('$');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| {
        match part.split_at(part.bytes().take_while(u8::is_ascii_digit).count()) {
            ("", rest) => format!("{text}${rest}"),
            (group, rest) => format!("{text}${{{group}}}{rest}"),
        }
    })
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

/// The rule that does `verb` to exactly the frame `name`.
pub fn rule_for(verb: Verb, name: &str) -> String {
    let quoted = format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""));
    let pattern = match name.contains(['\n', '\r']) {
        true => format!(
            "/^{}$/",
            ::regex::escape(name).replace('/', "\\/").replace('\n', "\\n").replace('\r', "\\r")
        ),
        false => format!("={quoted}"),
    };
    match verb {
        Verb::CollapseRecursion => verb.word().to_owned(),
        Verb::Rename => format!("rename {pattern} {}", quoted.replace(['\n', '\r'], " ")),
        _ => format!("{} {pattern}", verb.word()),
    }
}

//! Cuts rule text into lines, and a line into words.

use crate::error::{Result, fail};

pub enum Word {
    Bare(String),
    Quoted(String),
    Whole(String),
    Regex(String),
}

/// Word processors and chat programs turn straight quotes into curly ones.
const CURLY_QUOTES: [char; 3] = ['“', '”', '„'];
const SINGLE_QUOTES: [char; 4] = ['\'', '‘', '’', '‚'];

/// The lines of a text, whether they end in LF, CRLF or CR.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'))
}

/// The first word of a line and the rest, unless the line is blank or a comment.
pub fn first_word(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start_matches('\u{feff}').trim_start();
    let word = line.split(char::is_whitespace).next()?;
    (!word.is_empty() && !word.starts_with('#')).then(|| line.split_at(word.len()))
}

/// `#3` and a `#` that ends the line are patterns: XRay's functions have such names.
fn starts_comment(text: &str) -> bool {
    text.strip_prefix('#').is_some_and(|rest| rest.starts_with(char::is_whitespace))
}

/// The words of `text`, and the comment that follows them.
pub fn words(mut text: &str) -> Result<(Vec<Word>, &str)> {
    let mut words = Vec::new();
    loop {
        text = text.trim_start();
        if text.is_empty() || starts_comment(text) {
            return Ok((words, text));
        }
        let word;
        (word, text) = next_word(text)?;
        words.push(word);
    }
}

fn next_word(text: &str) -> Result<(Word, &str)> {
    let (make, quoted): (fn(String) -> Word, _) =
        text.strip_prefix('=').map_or((Word::Quoted, text), |rest| (Word::Whole, rest));
    let (make, (word, rest)) = if let Some(body) = text.strip_prefix('/') {
        (Word::Regex as fn(String) -> Word, delimited(body, &['/'])?)
    } else if let Some(body) = quoted.strip_prefix('"') {
        (make, delimited(body, &['"'])?)
    } else if let Some(body) = quoted.strip_prefix(CURLY_QUOTES) {
        (make, delimited(body, &['”', '“', '"'])?)
    } else if let Some(found) = quoted.strip_prefix(SINGLE_QUOTES).and_then(single_quoted) {
        (make, found)
    } else {
        let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        return Ok((Word::Bare(word.to_owned()), rest));
    };
    Ok((make(word), rest))
}

/// The text up to a quote that ends a word. Without one, the opening quote is a lifetime's.
fn single_quoted(body: &str) -> Option<(String, &str)> {
    for (at, character) in body.char_indices() {
        let (before, after) = (&body[..at], &body[at + character.len_utf8()..]);
        if before.ends_with(char::is_whitespace) && starts_comment(&body[at..]) {
            break;
        }
        if SINGLE_QUOTES.contains(&character)
            && after.chars().next().is_none_or(char::is_whitespace)
        {
            return Some((before.to_owned(), after));
        }
    }
    None
}

fn delimited<'a>(body: &'a str, closers: &[char]) -> Result<(String, &'a str)> {
    let (mut word, mut characters, closer) = (String::new(), body.chars(), closers[0]);
    loop {
        match characters.next() {
            None => fail!(Syntax, "The closing {closer} is missing."),
            Some('\\') => match characters.next() {
                // A regex keeps its own escapes.
                Some(escaped @ ('"' | '/')) => word.push(escaped),
                Some('\\') if closer != '/' => word.push('\\'),
                other => word.extend(['\\'].into_iter().chain(other)),
            },
            Some(character) if closers.contains(&character) => break,
            Some(character) => word.push(character),
        }
    }
    let rest = characters.as_str();
    if rest.starts_with(|next: char| !next.is_whitespace()) {
        fail!(
            Syntax,
            "A space has to follow the closing {closer}. Inside a pattern, write it \\{closer}."
        );
    }
    Ok((word, rest))
}

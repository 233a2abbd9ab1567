//! Numbers and lists in sentences.

use num_format::{Locale, ToFormattedString};

/// `1,204`
pub fn grouped(number: impl ToFormattedString) -> String {
    number.to_formatted_string(&Locale::en)
}

/// `1 line`, `1,204 lines`
pub fn counted(number: impl ToFormattedString, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// `crate` becomes `Crate`.
pub fn capitalised(word: &str) -> String {
    word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect()
}

/// `a, b, c and 2 more`
pub fn some_names<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 3;
    let more = names.len().saturating_sub(SHOWN);
    let shown = names.take(SHOWN).collect::<Vec<_>>().join(", ");
    if more == 0 { shown } else { format!("{shown} and {} more", grouped(more)) }
}

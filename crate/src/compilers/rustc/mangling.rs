//! Reads which impl a v0 symbol is in. The symbol has the impl's number, which demanglers leave out.

/// What defines the function of a symbol.
#[derive(Debug, PartialEq)]
pub enum Parent {
    /// The outermost impl around it, such as `a::{impl#3}`, and whether there are more inside that.
    Impl(String, bool),
    /// A trait, of which it is a default method.
    Trait,
}

struct Parser<'a>(&'a str);

impl<'a> Parser<'a> {
    fn tag(&mut self) -> Option<char> {
        let (tag, rest) = self.0.split_at_checked(1)?;
        self.0 = rest;
        tag.chars().next()
    }

    /// 0 if there is none, and else one more than a number in base 62.
    fn disambiguator(&mut self) -> Option<u128> {
        let Some(rest) = self.0.strip_prefix('s') else { return Some(0) };
        let digits;
        (digits, self.0) = rest.split_once('_')?;
        let digit =
            |it: char| Some(it.to_digit(36)? + if it.is_ascii_uppercase() { 26 } else { 0 });
        let add = |sum: u128, it| sum.checked_mul(62)?.checked_add(digit(it)?.into());
        digits.chars().try_fold(0, add)?.checked_add(if digits.is_empty() { 1 } else { 2 })
    }

    fn name(&mut self) -> Option<&'a str> {
        let (length, rest) = self.0.split_at(self.0.find(|it: char| !it.is_ascii_digit())?);
        let name;
        (name, self.0) =
            rest.strip_prefix('_').unwrap_or(rest).split_at_checked(length.parse().ok()?)?;
        Some(name)
    }
}

enum Step {
    Name,
    Impl(u128),
    /// A closure, or generic arguments.
    Other,
}

/// A path starts with a tag for each of its segments, from the last to the first.
pub fn parent(symbol: &str) -> Option<Parent> {
    let mut parser = Parser(symbol.trim_start_matches(['(', '_']).strip_prefix('R')?);
    let mut steps = Vec::new();
    loop {
        steps.push(match parser.tag()? {
            'N' if parser.tag()?.is_ascii_lowercase() => Step::Name,
            'N' | 'I' => Step::Other,
            'M' | 'X' => Step::Impl(parser.disambiguator()?),
            'Y' => return Some(Parent::Trait),
            'C' => break,
            _ => return None,
        });
    }
    parser.disambiguator()?;
    let mut path = parser.name()?.to_owned();
    loop {
        path += &match steps.pop()? {
            Step::Name => match (parser.disambiguator()?, parser.name()?) {
                (0, name) => format!("::{name}"),
                (number, name) => format!("::{name}[{number}]"),
            },
            Step::Impl(number) => {
                let has_more = steps.iter().any(|it| matches!(it, Step::Impl(_)));
                return Some(Parent::Impl(format!("{path}::{{impl#{number}}}"), has_more));
            }
            Step::Other => return None,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_numbers_are_those_of_the_queries() {
        let of_impl = |path: &str, has_more| Some(Parent::Impl(path.to_owned(), has_more));
        let cases = [
            ("_RNvXCskK7mfDs1mzF_1mNtB2_1ANtB2_6Report6report", of_impl("m::{impl#0}", false)),
            (
                "_RNvXs8_CskK7mfDs1mzF_1mNtB5_1AINtNtCs1_4core7convert4FromhE4from",
                of_impl("m::{impl#10}", false),
            ),
            (
                "_RNvXNvMs_CskK7mfDs1mzF_1mNtB7_1A1fNtB2_2InNtB7_6Report6report",
                of_impl("m::{impl#1}", true),
            ),
            ("_RINvXsA_NvCs1_5models5_1__", of_impl("model::_[7]::{impl#38}", false)),
            ("_RNvYNtCs1_1m1ANtB4_6Report5other", Some(Parent::Trait)),
            ("_RNvCs1_1m4main", None),
            ("_RNvXCs1_9m", None),
        ];
        for (symbol, expected) in cases {
            assert_eq!(parent(symbol), expected, "{symbol}");
        }
    }
}

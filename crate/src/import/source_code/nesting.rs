//! Parses Rust, unless it is nested so deeply that the parser's recursion would overflow the stack.

use crate::limits;
use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

/// A level of the parser's recursion takes this many times the stack of a token in a chain such as `.f().g()`.
const LEVEL: usize = 32;
/// What follows these is parsed by recursion.
const KEYWORDS: [&str; 8] = ["return", "break", "yield", "become", "if", "match", "while", "for"];
/// An operator after these is a prefix.
const MODIFIERS: [&str; 4] = ["mut", "const", "move", "raw"];

/// A bound on the depth of the syntax tree, within one statement or list item.
#[derive(Default)]
struct Depth {
    /// Those that are a link of a chain by themselves count twice.
    tokens: usize,
    levels: usize,
    /// Neither generic arguments nor a closure's parameters end at a comma.
    angles: usize,
    is_in_parameters: bool,
    follows_operand: bool,
}

impl Depth {
    fn total(&self) -> usize {
        self.tokens + LEVEL * (self.levels + self.angles)
    }

    /// `operator` may be several, as in `<&` or `>>,`.
    fn add_operators(&mut self, operator: &str) {
        let is_binary = ["||", "&&", "==", "!=", "<=", ">=", "<<"].contains(&operator);
        if is_binary && self.follows_operand && !self.is_in_parameters {
            // `A<<B as C>::D>` is a type.
            (self.levels, self.follows_operand) =
                (self.levels + usize::from(operator == "<<"), false);
            return;
        }
        let mut previous = ' ';
        for character in operator.chars() {
            match (previous, character) {
                (_, ';') | ('=', '>') => *self = Self::default(),
                (_, ',') if self.angles == 0 && !self.is_in_parameters => *self = Self::default(),
                ('-', '>') | ('.', '.') | (_, '=' | '@') => self.levels += 1,
                (_, '?') => self.tokens += 1,
                (_, '<') => self.angles += 1,
                (_, '>') => self.angles = self.angles.saturating_sub(1),
                (_, '|') if self.is_in_parameters || !self.follows_operand => {
                    self.is_in_parameters = !self.is_in_parameters;
                    self.levels += usize::from(self.is_in_parameters);
                }
                (_, '-' | '!' | '&' | '*') if !self.follows_operand => self.levels += 1,
                _ => {}
            }
            (previous, self.follows_operand, self.tokens) =
                (character, character == '?', self.tokens + 1);
        }
    }

    fn add_word(&mut self, word: &str, follows_block: bool) {
        match word {
            // A chain of `else if` is parsed in a loop.
            "else" => (self.levels, self.angles) = (self.levels.saturating_sub(1), 0),
            "as" | "in" => {}
            _ if follows_block => *self = Self::default(),
            _ => {}
        }
        let is_keyword = KEYWORDS.contains(&word);
        (self.levels, self.tokens) = (self.levels + usize::from(is_keyword), self.tokens + 1);
        self.follows_operand = !is_keyword && !MODIFIERS.contains(&word);
    }
}

fn is_too_deep(tokens: TokenStream) -> bool {
    let mut pending = vec![(tokens, 0)];
    while let Some((tokens, outer)) = pending.pop() {
        let (mut depth, mut operator, mut follows_block) = (Depth::default(), String::new(), false);
        for token in tokens {
            match &token {
                TokenTree::Punct(it) => {
                    operator.push(it.as_char());
                    // An attribute or a lifetime is yet to come, and changes nothing.
                    if it.spacing() == Spacing::Alone
                        && !operator.ends_with('#')
                        && operator != "#!"
                    {
                        depth.add_operators(&std::mem::take(&mut operator));
                    }
                }
                TokenTree::Group(it) if !operator.is_empty() => {
                    depth.add_operators(std::mem::take(&mut operator).trim_end_matches(['#', '!']));
                    pending.push((it.stream(), outer + depth.total() + LEVEL));
                    continue;
                }
                TokenTree::Group(it) => {
                    (depth.tokens, depth.follows_operand) = (depth.tokens + 2, true);
                    pending.push((it.stream(), outer + depth.total() + LEVEL));
                }
                _ if !operator.is_empty() => depth.add_operators(&std::mem::take(&mut operator)),
                TokenTree::Ident(it) => depth.add_word(&it.to_string(), follows_block),
                TokenTree::Literal(_) => depth.add_word("", follows_block),
            }
            if outer + depth.total() > limits::SOURCE_NESTING {
                return true;
            }
            let is_block =
                matches!(&token, TokenTree::Group(it) if it.delimiter() == Delimiter::Brace);
            follows_block =
                is_block || follows_block && !operator.is_empty() && operator.starts_with('#');
        }
    }
    false
}

/// Gives `read` the syntax tree, or else says why there is none.
pub fn parse_rust<T>(text: &str, read: impl FnOnce(&syn::File) -> T) -> Result<T, String> {
    let at = |span: proc_macro2::Span| {
        format!("It does not parse as Rust, in line {}.", span.start().line)
    };
    // The line that names a script's interpreter is no Rust.
    let has_interpreter = text.starts_with("#!") && !text[2..].trim_start().starts_with('[');
    let text = if has_interpreter { &text[text.find('\n').unwrap_or(text.len())..] } else { text };
    let result = match text.parse::<TokenStream>() {
        Err(error) => Err(at(error.span())),
        Ok(tokens) if is_too_deep(tokens.clone()) => Err("It is nested too deeply.".to_owned()),
        Ok(tokens) => syn::parse2(tokens).map(|file| read(&file)).map_err(|it| at(it.span())),
    };
    // Otherwise, the library keeps the text for good.
    proc_macro2::extra::invalidate_current_thread_spans();
    result
}

#[cfg(test)]
mod tests {
    use super::super::outline;
    use super::*;

    #[test]
    fn no_nesting_overflows_the_stack() {
        let forms = [
            ("(", "1", ")"),
            ("{", "1", "}"),
            ("[", "1", "]"),
            ("-", "1", ""),
            ("&", "1", ""),
            ("|a, b| ", "1", ""),
            ("return ", "1", ""),
            ("a = ", "1", ""),
            ("", "a", ".b()"),
            ("", "a", "()"),
            ("", "a", "[0]"),
            ("", "a", " + {1}"),
            ("", "a", " as u8"),
            ("if a {} else ", "{}", ""),
            ("A::<B, ", "C", ">"),
            ("A::<fn() -> u8, ", "C", ">"),
            ("#[a] -", "1", ""),
            ("&mut ", "1", ""),
            ("{ mod a { fn f() {", "", "} } }"),
        ];
        for (open, inner, close) in forms {
            let parse = |depth: usize| {
                let text =
                    format!("fn f() {{ {}{inner}{} }}", open.repeat(depth), close.repeat(depth));
                parse_rust(&text, outline::of)
            };
            assert!(parse(10).is_ok(), "{open}{close}");
            (20..200)
                .step_by(10)
                .chain((200..4200).step_by(400))
                .for_each(|depth| drop(parse(depth)));
            assert_eq!(parse(20_000).unwrap_err(), "It is nested too deeply.", "{open}{close}");
        }
    }

    #[test]
    fn long_lists_of_items_arms_and_values_are_not_deep() {
        let arms = "A::B(x) | A::C(x) if x < 1 => -x,\n1 | 2 => { x }\n(1, _) => {}\n".repeat(2000);
        let chains = [
            "a",
            &".route(\"/\", get(f::<1>))".repeat(500),
            "; 0",
            &" + f::<u8>(&a)".repeat(300),
            ";",
        ]
        .concat();
        let branches = "if a == 1 && b < 2 {} else ".repeat(300) + "{}";
        let items = "/// Doc\n".repeat(5000)
            + &"#[inline] fn f<T: A<B>>(a: &T) -> &u8 { 1 }\n".repeat(2000);
        let values = "(1 << 2) | -3, 1 << 2, A | B, ".repeat(2000);
        let text =
            format!("{items} fn g() {{ {chains} {branches} match a {{ {arms} }}; [{values}]; }}");
        assert_eq!(parse_rust(&text, |file| file.items.len()), Ok(2001));
    }
}

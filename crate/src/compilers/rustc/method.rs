//! A method as symbols name it: by its type and trait, and not by the number of its impl.

use crate::profile::function_name::{scan, split_qualified};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Method<'a> {
    pub subject: &'a str,
    /// Empty for an inherent method.
    pub of_trait: &'a str,
    /// Empty for the impl itself.
    pub member: &'a str,
}

pub fn last_segment(path: &str) -> &str {
    path.rsplit_once(':').map_or(path, |it| it.1)
}

pub fn crate_of(path: &str) -> &str {
    path.split_once(':').map_or(path, |it| it.0)
}

impl<'a> Method<'a> {
    /// `name` has no generic arguments. It is `<T as Trait>::f`, `<T>::f` or, in rustc's old scheme,
    /// `m::<impl Trait for T>::f`. Also returns what follows.
    pub fn parse(name: &'a str) -> Option<(Self, &'a str)> {
        let inside = name.strip_prefix('<').or_else(|| Some(name.split_once("::<impl ")?.1))?;
        let (heading, rest) = inside.split_at(scan(inside, ""));
        let rest = rest.strip_prefix(">::")?;
        let (member, rest) = rest.split_at(
            rest.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(rest.len()),
        );
        let (subject, of_trait) = match name.starts_with('<') {
            true => split_qualified(heading),
            false => heading.split_once(" for ").map(|it| (it.1, it.0)),
        }
        .unwrap_or((heading, ""));
        (!member.is_empty()).then_some((Self { subject, of_trait, member }, rest))
    }

    /// The method in whose body its type is defined, if there is one.
    pub fn enclosing(self) -> Option<Self> {
        let outer = |inner: &Self| {
            let (outer, rest) =
                Self::parse(inner.subject).filter(|_| inner.subject.starts_with('<'))?;
            rest.starts_with("::").then_some(outer)
        };
        std::iter::successors(outer(&self), outer).last()
    }

    /// It parses again.
    pub fn spelling(&self) -> String {
        let Self { subject, of_trait, member } = self;
        format!("<{subject}{}{of_trait}>::{member}", if of_trait.is_empty() { "" } else { " as " })
    }

    /// `<Type as Trait>::method`, or `Type::method`.
    pub fn title(&self) -> String {
        let Self { subject, of_trait, member } = self;
        let is_path = subject.chars().all(|it| it.is_alphanumeric() || "_:<>, ".contains(it))
            && !subject.starts_with(['<', '_'])
            && !subject.starts_with("dyn ");
        match (of_trait.is_empty(), member.is_empty()) {
            (true, true) => format!("impl {subject}"),
            (false, true) => format!("impl {of_trait} for {subject}"),
            (true, false) if is_path => format!("{subject}::{member}"),
            _ => self.spelling(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_one_title() {
        let cases = [
            (
                "<a::Van as core::fmt::Display>::fmt::{closure#0}",
                "<a::Van as core::fmt::Display>::fmt",
            ),
            (
                "a::b::<impl core::fmt::Display for a::Van>::fmt",
                "<a::Van as core::fmt::Display>::fmt",
            ),
            ("<a::Van>::load", "a::Van::load"),
            ("a::b::<impl a::Van>::load", "a::Van::load"),
            ("<[u8]>::len", "<[u8]>::len"),
            ("<<a::Van as s::De>::de::Visitor as s::Visitor>::visit", "<a::Van as s::De>::de"),
        ];
        for (name, title) in cases {
            let method = Method::parse(name).unwrap().0;
            assert_eq!(method.enclosing().unwrap_or(method).title(), title);
        }
        assert_eq!(Method::parse("a::f"), None);
    }
}

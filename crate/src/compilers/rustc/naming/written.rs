//! Pairs the definitions of one scope with the items that are written there. The source may have been
//! edited since, so a pair needs more than a number, and whatever is in doubt stays unpaired.

use super::definitions::{Definition, Definitions};
use super::written_crate::WrittenCrate;
use crate::compilers::rustc::method::last_segment;
use crate::profile::{ItemKind, SourceItem};
use foldhash::{HashMap, HashSet};
use std::ops::RangeInclusive;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Written {
    /// So a macro has made it.
    #[default]
    Nowhere,
    /// It is written, or may be, but it is not known where.
    Unknown,
    /// The item, and the one that holds its children. A module and a function can have one name.
    At(usize, usize),
}

/// By child: the items from the written one before it to the one after it, both included. Nothing if those
/// are not in the order of the source.
pub fn room(
    pairs: &[Written],
    is_listed: impl Fn(usize) -> bool,
) -> Option<Vec<RangeInclusive<usize>>> {
    let position = |(child, pair): (usize, &Written)| match *pair {
        Written::At(at, inner) if at == inner && is_listed(child) => Some(at),
        _ => None,
    };
    let positions = Vec::from_iter(pairs.iter().enumerate().map(position));
    let (mut before, mut after) = (0, positions.iter().flatten().peekable());
    let room = |(child, position): (usize, &Option<usize>)| {
        before = position.and_then(|_| after.next().copied()).unwrap_or(before);
        if is_listed(child) {
            before..=after.peek().map_or(usize::MAX, |it| **it)
        } else {
            0..=usize::MAX
        }
    };
    positions.iter().flatten().is_sorted().then(|| positions.iter().enumerate().map(room).collect())
}

#[derive(Clone, Copy, PartialEq)]
enum Round {
    WithType,
    WithoutType,
    /// For those that are still in doubt.
    ByNeighbours,
}

struct Impls<'a> {
    definitions: &'a Definitions,
    items: &'a [&'a SourceItem],
    /// Those that rustc numbers first, and how many of them surely have their positions for numbers.
    plain: Vec<usize>,
    certain: usize,
    by_trait: HashMap<&'a str, Vec<usize>>,
    all: Vec<usize>,
}

fn is_use(item: &SourceItem) -> bool {
    matches!(item.kind, ItemKind::MacroUse { .. })
}

/// Keeps those that pass, unless none does.
fn prefer(candidates: &mut Vec<usize>, test: impl Fn(usize) -> bool) {
    if candidates.iter().any(|&it| test(it)) {
        candidates.retain(|&it| test(it));
    }
}

impl<'a> Impls<'a> {
    fn new(definitions: &'a Definitions, written: &'a WrittenCrate, scope: usize) -> Self {
        let (items, mut by_trait, mut all) =
            (&written.scopes[scope].items, HashMap::<_, Vec<_>>::default(), Vec::new());
        for (at, item) in items.iter().enumerate() {
            if let ItemKind::Impl { of_trait, .. } = &item.kind {
                by_trait.entry(of_trait.as_ref().map_or("", |it| &*it.name)).or_default().push(at);
                all.push(at);
            }
        }
        let plain = Vec::from_iter(all.iter().copied().filter(|&at| items[at].is_plain));
        let certain = plain
            .iter()
            .take_while(|&&at| written.root.holds(&items[at].conditions).is_some())
            .count();
        Self { definitions, items, plain, certain, by_trait, all }
    }

    /// Whether the type is surely this one, if it can be.
    fn fits_type(&self, definition: &Definition, at: usize) -> Option<bool> {
        let ItemKind::Impl { subject, is_blanket, .. } = &self.items[at].kind else { return None };
        let Some((text, name)) = definition.subject.as_ref().zip(definition.subject_name()) else {
            return Some(*is_blanket && definition.subject.is_some());
        };
        let is_alike = match &*subject.name {
            "" => text.chars().next() == subject.text.chars().next(),
            written => written == name && text.starts_with('&') == subject.text.starts_with('&'),
        };
        (is_alike || *is_blanket).then_some(!is_blanket)
    }

    /// How many of its members are written in the impl, and whether that has just those.
    fn shared_members(&self, definition: &Definition, at: usize) -> (usize, bool) {
        let names =
            HashSet::from_iter(definition.children.iter().map(|&it| self.definitions[it].name()));
        let members = || self.items[at].children.iter().filter(|it| !is_use(it));
        let shared = members().filter(|it| names.contains(&*it.name)).count();
        let lacks_none = !definition.is_listed
            || members().all(|it| !it.conditions.is_empty() || names.contains(&*it.name));
        (shared, shared >= names.len() && lacks_none)
    }

    fn may_have_number(&self, definition: &Definition, at: usize) -> bool {
        definition.number().is_none_or(|it| {
            if self.items[at].is_plain { it < self.plain.len() } else { it >= self.certain }
        })
    }

    fn candidates(&self, definition: &Definition, is_taken: &[bool]) -> Vec<usize> {
        let of_trait = definition.of_trait.as_ref().map(|it| self.by_trait.get(last_segment(it)));
        let fits = |&at: &usize| {
            let is_open =
                definition.children.is_empty() || self.items[at].children.iter().any(is_use);
            // The source of a base may be a later one, so a sure type counts for more than the number.
            let is_sure = definition.is_listed && self.fits_type(definition, at) == Some(true);
            (!is_taken[at] || !definition.is_listed)
                && self.fits_type(definition, at).is_some()
                && (is_sure || self.may_have_number(definition, at))
                && (is_open || self.shared_members(definition, at).0 > 0)
        };
        let mut all = Vec::from_iter(
            of_trait.unwrap_or(Some(&self.all)).into_iter().flatten().copied().filter(fits),
        );
        prefer(&mut all, |at| self.fits_type(definition, at) == Some(true));
        prefer(&mut all, |at| self.shared_members(definition, at).1);
        prefer(&mut all, |at| self.may_have_number(definition, at));
        all
    }

    fn with_number(&self, definition: &Definition) -> Option<usize> {
        self.plain[..self.certain].get(definition.number()?).copied()
    }

    /// `children` are all those of the scope, and `pairs` are theirs.
    fn pair(&self, children: &[usize], pairs: &mut [Written]) {
        let definition = |child: usize| &self.definitions[children[child]];
        let mut is_taken = vec![false; self.items.len()];
        for round in [Round::WithType, Round::WithoutType, Round::ByNeighbours] {
            let (mut alike, room) = (
                HashMap::<Vec<usize>, Vec<usize>>::default(),
                room(pairs, |it| definition(it).is_listed),
            );
            let is_due = |&child: &usize| {
                definition(child).is_impl()
                    && match round {
                        Round::WithType => definition(child).subject.is_some(),
                        Round::WithoutType => definition(child).subject.is_none(),
                        Round::ByNeighbours => pairs[child] == Written::Unknown && room.is_some(),
                    }
            };
            for child in Vec::from_iter((0..children.len()).filter(is_due)) {
                let mut candidates = self.candidates(definition(child), &is_taken);
                if let Some(room) = room.as_ref().filter(|_| round == Round::ByNeighbours) {
                    candidates.retain(|at| room[child].contains(at));
                }
                pairs[child] =
                    if candidates.is_empty() { Written::Nowhere } else { Written::Unknown };
                let numbered =
                    self.with_number(definition(child)).filter(|it| candidates.contains(it));
                match (definition(child).is_listed, &candidates[..], numbered) {
                    (true, ..) => alike.entry(candidates).or_default().push(child),
                    (_, &[at], _) | (_, _, Some(at)) => pairs[child] = Written::At(at, at),
                    _ => {}
                }
            }
            // As many that look alike on each side are in the same order.
            for (candidates, mut peers) in alike.into_iter().filter(|it| !it.0.is_empty()) {
                if peers.len() > candidates.len() {
                    let is_generated = |&mut it: &mut usize| {
                        !candidates.iter().any(|&at| self.may_have_number(definition(it), at))
                    };
                    peers.extract_if(.., is_generated).for_each(|it| pairs[it] = Written::Nowhere);
                }
                for (&at, &child) in
                    candidates.iter().zip(&peers).filter(|_| peers.len() == candidates.len())
                {
                    (pairs[child], is_taken[at]) = (Written::At(at, at), true);
                }
            }
        }
        // An alias or a renamed import hides the type or the trait. The number and the members then have to do.
        for child in
            (0..children.len()).filter(|&it| definition(it).is_impl() && definition(it).is_listed)
        {
            let numbered = self.with_number(definition(child)).filter(|&at| !is_taken[at]);
            if let Some(at) = numbered.filter(|&at| {
                self.shared_members(definition(child), at).1
                    && self.is_renamed(definition(child), at, children)
            }) && pairs[child] == Written::Nowhere
            {
                pairs[child] = Written::At(at, at);
            }
        }
    }

    /// Whether the type or the trait agrees, though the other does not. Without a type, it is enough that no
    /// impl of the scope is of a trait with the written name.
    fn is_renamed(&self, definition: &Definition, at: usize, children: &[usize]) -> bool {
        let is_of_its_trait = |it: &Definition| {
            let impls = it.of_trait.as_ref().and_then(|it| self.by_trait.get(last_segment(it)));
            impls.is_some_and(|impls| impls.contains(&at))
        };
        match definition.subject {
            Some(_) => {
                is_of_its_trait(definition) != (self.fits_type(definition, at) == Some(true))
            }
            None => !children.iter().any(|&it| is_of_its_trait(&self.definitions[it])),
        }
    }
}

fn named(definition: &Definition, items: &[&SourceItem], same_name: &[usize]) -> Written {
    let is_module = |at: &usize| matches!(items[*at].kind, ItemKind::Module { .. });
    let (modules, mut others): (Vec<usize>, Vec<usize>) =
        same_name.iter().copied().partition(is_module);
    prefer(&mut others, |at| matches!(items[at].kind, ItemKind::Value { .. }));
    let is_certain = others.iter().all(|&at| items[at].conditions.is_empty() && items[at].is_plain);
    let numbered = definition.number().and_then(|number| others.get(number).copied());
    match (numbered, &modules[..]) {
        (_, [_, _, ..]) => Written::Unknown,
        (Some(at), _) if is_certain || others.len() == 1 => {
            Written::At(at, modules.first().copied().unwrap_or(at))
        }
        (Some(_), _) => Written::Unknown,
        (None, &[module]) => Written::At(module, module),
        (None, _) => Written::Nowhere,
    }
}

/// For each of the definition's children.
pub fn pair(
    definitions: &Definitions,
    parent: usize,
    written: &WrittenCrate,
    scope: usize,
) -> Vec<Written> {
    let (children, items) = (&definitions[parent].children, &written.scopes[scope].items);
    let mut by_name = HashMap::<&str, Vec<usize>>::default();
    for (at, item) in items.iter().enumerate().filter(|it| !is_use(it.1)) {
        by_name.entry(&item.name).or_default().push(at);
    }
    let by_its_name = |&child: &usize| {
        let (definition, name) = (&definitions[child], definitions[child].name());
        match by_name.get(name) {
            Some(same_name) => named(definition, items, same_name),
            // Imports have no code. A module with a file may be declared in a macro's input.
            None if name.starts_with('{') || written.module_file(scope, name).is_some() => {
                Written::Unknown
            }
            None => Written::Nowhere,
        }
    };
    let mut pairs: Vec<Written> = children.iter().map(by_its_name).collect();
    Impls::new(definitions, written, scope).pair(children, &mut pairs);
    pairs
}

//! Finds the macro that made each definition that is not written. rustc lists what a macro generates where
//! the macro stands, so the written items on both sides leave few to choose from.
//!
//! ```text
//! listed:   User  {impl#5}  _[1]       {impl#0}              Order
//! written:  User  Debug     Serialize  impl Entity for User  Order
//! ```

use super::definitions::{Definition, Definitions};
use super::written::{Written, room};
use super::written_crate::{Spot, WrittenCrate};
use crate::compilers::rustc::method::last_segment;
use crate::profile::{AttachedMacro, ItemKind, ItemName, SourceItem};
use crate::sort::SharedSort;
use std::ops::{Range, RangeInclusive};

/// rustc's own derives, each with all the traits that it implements and then its method.
const BUILT_IN: [&[&str]; 9] = [
    &["Clone", "TrivialClone", "clone"],
    &["Copy"],
    &["Debug", "fmt"],
    &["Default", "default"],
    &["Eq", "StructuralEq", "assert_receiver_is_total_eq", "assert_fields_are_eq"],
    &["Hash", "hash"],
    &["Ord", "cmp"],
    &["PartialEq", "StructuralPartialEq", "eq"],
    &["PartialOrd", "partial_cmp"],
];

/// A derive, an attribute macro or the use of a macro.
struct Generator<'a> {
    at: usize,
    item: &'a SourceItem,
    attached: Option<&'a AttachedMacro>,
}

impl Generator<'_> {
    fn derive(&self) -> Option<&str> {
        self.attached.filter(|it| it.is_derive).map(|it| last_segment(&it.path))
    }

    fn built_in(&self) -> Option<&[&str]> {
        BUILT_IN.into_iter().find(|it| Some(it[0]) == self.derive())
    }

    fn mentions(&self, name: &str) -> bool {
        matches!(&self.item.kind, ItemKind::MacroUse { words, .. } if words.iter().any(|it| it == name))
    }
}

struct Search<'a> {
    definitions: &'a Definitions,
    children: &'a [usize],
    /// In the order in which their output is listed.
    generators: Vec<Generator<'a>>,
    /// By child: the generators that it may be from. It is settled once there is one.
    ranges: Vec<Range<usize>>,
    is_ordered: bool,
}

impl<'a> Search<'a> {
    /// The impl that it is, or that it holds, as serde's `const _` does.
    fn impl_of(&self, child: usize) -> Option<&'a Definition> {
        let (definitions, own) = (self.definitions, &self.definitions[self.children[child]]);
        let inner = own.children.iter().filter(|_| own.name() == "_").map(|&it| &definitions[it]);
        [own].into_iter().chain(inner).find(|it| it.is_impl())
    }

    /// Its own name, or that of its impl's type.
    fn subject(&self, child: usize) -> Option<&'a str> {
        let own = &self.definitions[self.children[child]];
        self.impl_of(child)
            .map_or(Some(own.name()).filter(|it| *it != "_"), Definition::subject_name)
    }

    /// Whether the derive is called like the impl's trait or, if that is unknown, like its method.
    fn is_derived_by(&self, child: usize, generator: &Generator) -> bool {
        let Some((made, derive)) = self.impl_of(child).zip(generator.derive()) else {
            return false;
        };
        let method = made.children.first().map(|&it| self.definitions[it].name());
        let is_it = |word: &str| {
            word.eq_ignore_ascii_case(derive)
                || generator.built_in().is_some_and(|it| it.contains(&word))
        };
        made.subject_name().is_none_or(|it| it == generator.item.name)
            && made.of_trait.as_deref().map(last_segment).or(method).is_some_and(is_it)
    }

    fn those(&self, child: usize, test: impl Fn(&Generator) -> bool) -> Vec<usize> {
        self.ranges[child].clone().filter(|&it| test(&self.generators[it])).collect()
    }

    /// Those that its trait or its name points to.
    fn by_name(&self, child: usize) -> Vec<usize> {
        let is_placed = self.is_ordered && self.definitions[self.children[child]].is_listed;
        let derives = self.those(child, |it| self.is_derived_by(child, it));
        let Some(subject) = self.subject(child).filter(|_| derives.is_empty()) else {
            return if is_placed || self.subject(child).is_some() { derives } else { Vec::new() };
        };
        // An impl without a number may be a blanket impl of another crate.
        let is_numbered = self.definitions[self.children[child]].number().is_some();
        self.those(child, |it| {
            let is_on_it =
                it.attached.is_some() && it.built_in().is_none() && it.item.name == subject;
            is_numbered && (is_on_it || it.mentions(subject))
        })
    }

    /// Uses of one macro mostly make the same things each, so the run of `children` may fall into equal parts.
    fn split_evenly(&self, children: &[usize], uses: &[usize]) -> Option<usize> {
        let shape = |&child: &usize| {
            let definition = &self.definitions[self.children[child]];
            (
                definition.is_impl(),
                definition.children.len(),
                self.impl_of(child).map(|it| &it.of_trait),
            )
        };
        let length =
            Some(children.len() / uses.len()).filter(|it| it * uses.len() == children.len())?;
        let is_periodic =
            children.iter().zip(&children[length..]).all(|(a, b)| shape(a) == shape(b));
        (self.are_of_one_macro(uses) && is_periodic).then_some(length)
    }

    fn are_of_one_macro(&self, uses: &[usize]) -> bool {
        let name = |at: usize| {
            Some(&self.generators[at].item.name).filter(|_| self.generators[at].attached.is_none())
        };
        uses.iter().all(|&it| name(it).is_some() && name(it) == name(uses[0]))
    }

    /// By child, for those in `open`: the generators that are left.
    fn candidates(&self, open: &[usize], by_place_too: bool) -> Vec<Vec<usize>> {
        let mut found = vec![Vec::new(); self.children.len()];
        open.iter().for_each(|&child| found[child] = self.by_name(child));
        let listed = Vec::from_iter(
            open.iter().copied().filter(|&it| self.definitions[self.children[it]].is_listed),
        );
        if !self.is_ordered || !by_place_too {
            return found;
        }
        for run in listed.chunk_by(|&a, &b| self.ranges[a] == self.ranges[b]) {
            let is_derived = |child: &usize| {
                found[*child].len() == 1
                    && self.is_derived_by(*child, &self.generators[found[*child][0]])
            };
            let rest = Vec::from_iter(run.iter().copied().filter(|it| !is_derived(it)));
            let able = self.those(run[0], |it| it.built_in().is_none());
            if let Some(length) = (!able.is_empty() && !rest.is_empty())
                .then(|| self.split_evenly(&rest, &able))
                .flatten()
            {
                (0..).zip(&rest).for_each(|(at, &child)| found[child] = vec![able[at / length]]);
                continue;
            }
            // What lies between two that are settled is from them, or from what stands between them.
            let settled = |child: &usize| {
                Some(found[*child].first().copied()?).filter(|_| found[*child].len() == 1)
            };
            let bounds = Vec::from_iter(run.iter().map(settled));
            let mut first = 0;
            for (at, &child) in run.iter().enumerate() {
                match bounds[at] {
                    Some(generator) => first = generator,
                    None if found[child].is_empty() => {
                        let last =
                            bounds[at..].iter().flatten().next().copied().unwrap_or(usize::MAX);
                        found[child] =
                            able.iter().copied().filter(|it| (first..=last).contains(it)).collect();
                    }
                    None => {}
                }
            }
        }
        found
    }

    fn name(&self, candidates: &[usize], written: &WrittenCrate, scope: usize) -> Option<ItemName> {
        let all = Vec::from_iter(candidates.iter().map(|&it| &self.generators[it]));
        let spot = Spot { scope, item: all.first()?.at };
        let attached =
            Vec::from_iter(all.iter().filter(|it| it.at == spot.item).filter_map(|it| it.attached));
        match all.len() {
            1 if attached.is_empty() => Some(written.name(spot)),
            count
                if count == attached.len()
                    && (count == 1 || attached.iter().all(|it| it.is_derive)) =>
            {
                Some(written.name_of_attached(spot, &attached))
            }
            _ => self.are_of_one_macro(candidates).then(|| written.name_of_uses(spot)),
        }
    }
}

/// The generators among some items. An attribute macro may put more before its item, and a derive only after it.
fn generators_in(generators: &[Generator], items: RangeInclusive<usize>) -> Range<usize> {
    let is_before_end =
        |it: &Generator| it.at < *items.end() || it.at == *items.end() && it.derive().is_none();
    generators.partition_point(|it| it.at < *items.start())
        ..generators.partition_point(is_before_end)
}

/// For each of the definition's children that is written nowhere: the name of its macro, if that can be told.
pub fn names(
    definitions: &Definitions,
    parent: usize,
    pairs: &[Written],
    written: &WrittenCrate,
    scope: usize,
) -> Vec<Option<ItemName>> {
    let (children, mut generators) = (&definitions[parent].children, Vec::new());
    for (at, &item) in written.scopes[scope].items.iter().enumerate() {
        let is_use = matches!(item.kind, ItemKind::MacroUse { .. });
        // The output of a later attribute lies closer to the item.
        let mut macros = Vec::from_iter(item.macros.iter().filter(|_| !is_use));
        macros.order_by(|it| (it.is_derive, !it.attribute));
        let attached = macros.into_iter().map(Some).chain(is_use.then_some(None));
        generators.extend(attached.map(|attached| Generator { at, item, attached }));
    }
    let room = room(pairs, |child| definitions[children[child]].is_listed);
    let is_ordered = room.is_some();
    let room = room.unwrap_or_else(|| vec![0..=usize::MAX; pairs.len()]);
    let ranges = room.into_iter().map(|items| generators_in(&generators, items)).collect();
    let search = Search { definitions, children, generators, ranges, is_ordered };
    // A function's own attributes may have put items into its body.
    let is_body = written.scopes[scope]
        .owner
        .is_some_and(|it| matches!(written.item(it).kind, ItemKind::Value { .. }));
    let open = Vec::from_iter((0..pairs.len()).filter(|&it| pairs[it] == Written::Nowhere));
    search.candidates(&open, !is_body).iter().map(|it| search.name(it, written, scope)).collect()
}

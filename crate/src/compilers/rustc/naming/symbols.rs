//! Finds the definition that each key names, and learns the types of impls from the symbols.

use super::definitions::{Definitions, ROOT};
use crate::compilers::item_naming::{KeyedItem, Naming};
use crate::compilers::rustc::method::{Method, crate_of, last_segment};
use foldhash::{HashMap, HashSet};

/// It ends the name of a library that is called like the local crate, as a package's is like its program.
pub const NAMESAKE: char = '\'';

pub fn is_macro(item: &KeyedItem) -> bool {
    item.name.ends_with('!') || !item.context.is_empty() && !item.context.ends_with('}')
}

/// With `_` for a type that an impl was only instantiated for: no other crate can name the user's types.
pub fn method_of<'a>(item: &KeyedItem<'a>, naming: Naming) -> Option<Method<'a>> {
    let method = Method::parse(item.name)?.0;
    let is_own = |name: &str| naming.own_crates.iter().any(|it| it == name);
    let (of_impl, of_type) =
        (crate_of(item.context), crate_of(method.subject.trim_start_matches('<')));
    let is_downstream = of_type == naming.local_crate || is_own(of_type) && !is_own(of_impl);
    let is_blanket = !of_impl.is_empty() && of_impl != of_type && is_downstream;
    Some(Method { subject: if is_blanket { "_" } else { method.subject }, ..method })
}

impl Definitions {
    /// `fits` is asked about a listed definition of that path.
    fn add_of_any_crate(&mut self, path: &str, fits: impl Fn(&Self, usize) -> bool) -> usize {
        let name = crate_of(path);
        let is_crate_listed = self
            .child(ROOT, name)
            .is_some_and(|id| self[id].children.iter().any(|&it| self[it].is_listed));
        match self.listed(path).filter(|&id| fits(self, id)) {
            Some(id) => id,
            None if is_crate_listed => {
                self.add(&format!("{name}{NAMESAKE}{}", &path[name.len()..]))
            }
            None => self.add(path),
        }
    }

    fn learn(&mut self, id: usize, method: Method) {
        let definition = &mut self.all[id];
        let is_same = definition.subject.as_ref().is_none_or(|it| it == method.subject);
        definition.subject = Some(if is_same { method.subject } else { "_" }.to_owned());
        definition.of_trait = Some(method.of_trait.to_owned());
    }

    fn is_of_trait(&self, id: usize, method: Method) -> bool {
        self[id]
            .of_trait
            .as_ref()
            .is_none_or(|it| last_segment(it) == last_segment(method.of_trait))
    }

    /// For a key that has the path, and for a symbol that has the number of its impl.
    pub fn add_numbered(&mut self, item: &KeyedItem, naming: Naming) -> Option<usize> {
        match method_of(item, naming) {
            _ if is_macro(item) => None,
            Some(_) if item.context.is_empty() => None,
            Some(method) => {
                let path = format!("{}::{}", item.context, method.member);
                let id =
                    self.add_of_any_crate(&path, |it, id| it.is_of_trait(it[id].parent, method));
                self.learn(self[id].parent, method);
                Some(id)
            }
            None if self.old_method(item).is_some() => None,
            None => Some(self.add_of_any_crate(item.name, |_, _| true)),
        }
    }

    /// rustc's old scheme spells an inherent method `a::Type::f`.
    fn old_method<'a>(&self, item: &KeyedItem<'a>) -> Option<Method<'a>> {
        let (subject, member) = item.name.rsplit_once("::")?;
        let is_type = last_segment(subject).starts_with(char::is_uppercase)
            && member.starts_with(char::is_lowercase);
        let is_method =
            is_type && self.listed(subject).is_some() && self.listed(item.name).is_none();
        is_method.then_some(Method { subject, of_trait: "", member })
    }

    /// For the other symbols. A method of one of the crate's types or traits is in one of its impls, so
    /// if only one can have it, that is the one.
    pub fn find_unnumbered(
        &mut self,
        items: &[KeyedItem],
        found: &mut [Option<usize>],
        naming: Naming,
    ) {
        // Each round may rule out more.
        for _ in 0..3 {
            // By name, and by the name of their type.
            let mut members = HashMap::<(String, Option<String>), Vec<usize>>::default();
            for (id, it) in self
                .all
                .iter()
                .enumerate()
                .filter(|it| it.1.is_listed && self[it.1.parent].is_impl())
            {
                let subject =
                    self[it.parent].subject.as_deref().map(|it| last_segment(it).to_owned());
                members.entry((it.segment.clone(), subject)).or_default().push(id);
            }
            // These are under their types only in the next round.
            let mut learned = HashSet::default();
            for (item, found) in items.iter().zip(&mut *found).filter(|it| it.1.is_none()) {
                let is_local = |it: &Method| {
                    [it.subject, it.of_trait].iter().any(|it| self.listed(it).is_some())
                };
                let Some(method) =
                    method_of(item, naming).or_else(|| self.old_method(item)).filter(is_local)
                else {
                    continue;
                };
                let with = |subject: Option<&str>| {
                    let all = members.get(&(
                        method.member.to_owned(),
                        subject.map(|it| last_segment(it).to_owned()),
                    ));
                    let fits = |&&id: &&usize| {
                        self.is_of_trait(self[id].parent, method)
                            && self[self[id].parent].subject.is_some() == subject.is_some()
                    };
                    Vec::from_iter(all.into_iter().flatten().filter(fits).take(2).copied())
                };
                let default = self.listed(&format!("{}::{}", method.of_trait, method.member));
                *found = match (
                    &with(Some(method.subject))[..],
                    &with(None)[..],
                    &with(Some("_"))[..],
                ) {
                    (&[only], ..) => Some(only),
                    _ if learned.contains(&(method.subject, method.of_trait)) => None,
                    (&[], &[], &[only]) if default.is_none() => Some(only),
                    (&[], &[only], &[]) if default.is_none() => {
                        self.learn(self[only].parent, method);
                        learned.insert((method.subject, method.of_trait));
                        Some(only)
                    }
                    (&[], &[], &[]) => default,
                    _ => None,
                };
            }
            if learned.is_empty() {
                break;
            }
        }
    }

    /// A symbol that no listed impl has, in an impl without a number beside its type.
    pub fn add_beside_type(&mut self, method: Method) -> Option<usize> {
        let module = method
            .subject
            .rsplit_once("::")
            .filter(|_| !method.subject.contains(['<', '&', '(', '[']))?
            .0;
        let is_listed = self.listed(method.subject).is_some();
        let module =
            if is_listed { self.add(module) } else { self.add_of_any_crate(module, |_, _| false) };
        let id =
            self.add_child(module, &format!("{{impl {} {}}}", method.of_trait, method.subject));
        self.learn(id, method);
        Some(self.add_child(id, method.member))
    }
}

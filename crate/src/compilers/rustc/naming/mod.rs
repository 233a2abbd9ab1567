//! Gives source items the names that they are written by.
//!
//! Queries call a method `a::{impl#3}::f`, and LLVM calls it `<a::Van as Trait>::f`. Both lead to one
//! definition. With the source at hand, that is paired with what is written, or with the macro that made it.

mod definitions;
mod generated;
mod macros;
mod symbols;
mod written;
mod written_crate;

use super::method::{Method, crate_of};
use crate::compilers::item_naming::{KeyedItem, Naming};
use crate::compilers::workspace::{CrateRoot, Workspace};
use crate::error::Result;
use crate::profile::{ItemKind, ItemName, function_name};
use definitions::{Definitions, ROOT};
use foldhash::HashMap;
use macros::{OwnMacros, Uses};
use symbols::{NAMESAKE, is_macro, method_of};
use written::Written;
use written_crate::{Spot, WrittenCrate};

/// By definition: its name, and whether that stands for all inside it too.
type Placed = HashMap<usize, (ItemName, bool)>;

/// Pairs a crate's definitions with its source, from the root down.
fn place(
    definitions: &mut Definitions,
    root: usize,
    written: &WrittenCrate,
    own: &OwnMacros,
    placed: &mut Placed,
) {
    let mut pending = vec![(root, 0)];
    while let Some((parent, scope)) = pending.pop() {
        let pairs = written::pair(definitions, parent, written, scope);
        let generated = generated::names(definitions, parent, &pairs, written, scope);
        let children = definitions[parent].children.clone();
        for ((child, pair), generated) in children.into_iter().zip(pairs).zip(generated) {
            let Written::At(item, inner) = pair else {
                placed.extend(generated.map(|name| (child, (name, true))));
                continue;
            };
            let (spot, holder) = (Spot { scope, item }, written.item(Spot { scope, item: inner }));
            let has_members = matches!(
                holder.kind,
                ItemKind::Module { .. } | ItemKind::Impl { .. } | ItemKind::Trait
            );
            placed.insert(child, (own.name(written, spot), !has_members));
            pending.extend(written.scopes[scope].inner[inner].map(|scope| (child, scope)));
            if let ItemKind::Impl { subject, is_blanket, .. } = &holder.kind {
                let subject = if *is_blanket { "_" } else { &subject.name };
                definitions.all[child].subject.get_or_insert_with(|| subject.to_owned());
            }
        }
    }
}

/// Whether most of what the root file defines was compiled. Any project has a `src/lib.rs`.
fn is_its_source(definitions: &Definitions, written: &WrittenCrate, local_crate: &str) -> bool {
    let items = written.scopes[0].items.iter().filter(|it| it.conditions.is_empty() && it.is_plain);
    let named =
        items.filter(|it| !matches!(it.kind, ItemKind::Impl { .. } | ItemKind::MacroUse { .. }));
    let (listed, missing): (Vec<_>, Vec<_>) = named
        .map(|it| definitions.listed(&format!("{local_crate}::{}", it.name)))
        .partition(Option::is_some);
    listed.len() >= missing.len() || !definitions.all.iter().any(|it| it.is_listed)
}

struct Sources<'a> {
    workspace: &'a Workspace,
    local: WrittenCrate<'a>,
    own_macros: OwnMacros<'a>,
}

impl<'a> Sources<'a> {
    fn new((workspace, root): (&'a Workspace, &'a CrateRoot)) -> Option<Self> {
        Some(Self {
            workspace,
            local: WrittenCrate::new(root, workspace)?,
            own_macros: OwnMacros::new(workspace),
        })
    }

    fn place_all(&self, definitions: &mut Definitions, local_crate: &str) -> Placed {
        let mut placed = Placed::default();
        for root in definitions[ROOT].children.clone() {
            let segment = &definitions[root].segment;
            let name = segment.trim_end_matches(NAMESAKE);
            let library = self
                .workspace
                .libraries
                .iter()
                .find(|it| it.name == name && segment != local_crate);
            let library = library.map(|it| WrittenCrate::new(it, self.workspace));
            if let Some(written) = library
                .as_ref()
                .map_or((name == local_crate).then_some(&self.local), Option::as_ref)
            {
                place(definitions, root, written, &self.own_macros, &mut placed);
            }
        }
        placed
    }
}

/// All that the keys alone tell.
fn unplaced(
    item: &KeyedItem,
    definitions: &Definitions,
    id: Option<usize>,
    naming: Naming,
) -> ItemName {
    let is_own = |path: &str| {
        naming.own_crates.iter().any(|it| it == crate_of(path).trim_end_matches(NAMESAKE))
    };
    if is_macro(item) {
        let (name, module) = (item.name.to_owned(), function_name::module(item.name).to_owned());
        let (place, is_own) = (item.context.to_owned(), is_own(naming.local_crate));
        return ItemName {
            macro_name: name.clone(),
            name,
            module,
            place,
            is_own,
            ..ItemName::default()
        };
    }
    let path = Vec::from_iter(
        id.into_iter().flat_map(|id| definitions.ancestry(id)).map(|it| &definitions[it]),
    );
    let own_method = method_of(item, naming);
    let of_impl = path.iter().take(2).position(|it| it.is_impl()).and_then(|at| {
        let (subject, of_trait) = path[at].subject.as_deref().zip(path[at].of_trait.as_deref())?;
        Some(Method { subject, of_trait, member: if at == 0 { "" } else { &path[0].segment } })
    });
    let is_own = match path.last().filter(|_| path.iter().all(|it| it.number().is_some())) {
        Some(root) => is_own(&root.segment),
        // Of the local crate's, it would have been found.
        None => own_method.is_some_and(|it| {
            is_own(it.subject) && (it.of_trait.is_empty() || is_own(it.of_trait))
        }),
    };
    // Another crate's generic impl has a row for each type, which is the same in all profiles.
    let method = if is_own { of_impl.or(own_method) } else { own_method.or(of_impl) };
    let modules = path.iter().skip(1).rev().map(|it| it.segment.trim_end_matches(NAMESAKE));
    let modules = Vec::from_iter(modules.take_while(|it| it.starts_with(char::is_lowercase)));
    let module = if modules.is_empty() {
        function_name::module(item.name).to_owned()
    } else {
        modules.join("::")
    };
    let of_trait = path
        .iter()
        .take(2)
        .find_map(|it| it.of_trait.as_ref())
        .filter(|it| method.is_none() && !it.is_empty());
    let about = of_trait.map(|it| format!("It is in an impl of `{it}`.")).unwrap_or_default();
    let name = method.map_or_else(|| item.name.to_owned(), |it| it.title());
    let is_from_elsewhere =
        is_own && !item.context.is_empty() && crate_of(item.context) != naming.local_crate;
    let alias =
        method.filter(|_| is_from_elsewhere).map(|it| format!("{}::{}", item.context, it.member));
    ItemName {
        name,
        module,
        about,
        is_own,
        alias: alias.unwrap_or_default(),
        ..ItemName::default()
    }
}

fn name_all(mut definitions: Definitions, items: &[KeyedItem], naming: Naming) -> Vec<ItemName> {
    let mut found = Vec::from_iter(items.iter().map(|item| definitions.add_numbered(item, naming)));
    let sources = naming.sources.and_then(Sources::new);
    let sources = sources.filter(|it| is_its_source(&definitions, &it.local, naming.local_crate));
    let place_all = |it: &mut Definitions| {
        sources.as_ref().map(|sources| sources.place_all(it, naming.local_crate))
    };
    // The source tells the types of impls, which helps with the symbols that have no number.
    let (mut placed, count) = (place_all(&mut definitions), definitions.all.len());
    definitions.find_unnumbered(items, &mut found, naming);
    for (item, found) in
        items.iter().zip(&mut found).filter(|it| it.1.is_none() && sources.is_some())
    {
        let is_own =
            |it: &Method| naming.own_crates.iter().any(|name| name == crate_of(it.subject));
        *found =
            method_of(item, naming).filter(is_own).and_then(|it| definitions.add_beside_type(it));
    }
    if let Some(placed) = placed.as_mut().filter(|_| definitions.all.len() > count) {
        placed.extend(place_all(&mut definitions).into_iter().flatten().filter(|it| it.0 >= count));
    }
    let uses = sources.as_ref().map(|it| (Uses::new(&it.local), &it.own_macros));
    let name = |(item, id): (&KeyedItem, Option<usize>)| {
        let of_macro =
            || uses.as_ref().filter(|_| is_macro(item)).and_then(|it| it.0.name(item, it.1));
        let of_definition = || {
            let (at, (name, covers)) =
                definitions.ancestry(id?).find_map(|it| Some((it, placed.as_ref()?.get(&it)?)))?;
            (*covers || Some(at) == id).then(|| name.clone())
        };
        of_macro()
            .or_else(of_definition)
            .unwrap_or_else(|| unplaced(item, &definitions, id, naming))
    };
    items.iter().zip(found).map(name).collect()
}

pub fn name_items(items: &[KeyedItem], naming: Naming) -> Result<Vec<ItemName>> {
    let definitions = naming.recording.map(|it| Definitions::read(it, naming.local_crate));
    Ok(name_all(definitions.transpose()?.unwrap_or_default(), items, naming))
}

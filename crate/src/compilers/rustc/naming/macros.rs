//! Names the expansions of macros by their uses in the source.

use super::written_crate::{Spot, WrittenCrate};
use crate::compilers::item_naming::KeyedItem;
use crate::compilers::rustc::method::last_segment;
use crate::compilers::workspace::Workspace;
use crate::profile::{ItemKind, ItemName, SourceItem};
use crate::sort::distinct;
use foldhash::HashMap;

/// The places of the user's `macro_rules!`, by name.
pub struct OwnMacros<'a>(HashMap<&'a str, String>);

impl<'a> OwnMacros<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        let mut places = HashMap::default();
        for (file, items) in &workspace.files {
            let mut pending: Vec<&SourceItem> = items.iter().collect();
            while let Some(item) = pending.pop() {
                if item.kind == ItemKind::MacroDefinition {
                    // Of two with one name, it is not known which is meant.
                    places
                        .entry(&*item.name)
                        .and_modify(String::clear)
                        .or_insert(format!("{file}:{}", item.line));
                }
                pending.extend(&item.children);
            }
        }
        Self(places)
    }

    /// The name of a written item. One whose whole body is a macro of the user's is that macro's doing.
    pub fn name(&self, written: &WrittenCrate, spot: Spot) -> ItemName {
        let ItemKind::Value { is_one_macro } = written.item(spot).kind else {
            return written.name(spot);
        };
        let body = written.scopes[spot.scope].inner[spot.item];
        let items = body.iter().flat_map(|&scope| &written.scopes[scope].items);
        let is_own = |it: &&&SourceItem| {
            matches!(it.kind, ItemKind::MacroUse { .. })
                && self.0.contains_key(last_segment(&it.name))
        };
        let used = distinct(items.filter(is_own).map(|it| &*it.name).take(20));
        match body.filter(|_| !used.is_empty()) {
            Some(scope) if is_one_macro => written.name(Spot { scope, item: 0 }),
            Some(_) => ItemName {
                about: format!(
                    "This includes the code that `{}!` generates in its body.",
                    used.join("!`, `")
                ),
                ..written.name(spot)
            },
            None => written.name(spot),
        }
    }
}

/// The uses of macros in one crate, by the last segments of their paths. Each has a position among its
/// item's macros, unless it is the item.
pub struct Uses<'a> {
    written: &'a WrittenCrate<'a>,
    by_macro: HashMap<&'a str, Vec<Spot>>,
    by_place: HashMap<(&'a str, u32, &'a str), (Spot, Option<usize>)>,
}

impl<'a> Uses<'a> {
    pub fn new(written: &'a WrittenCrate<'a>) -> Self {
        let mut uses = Self { written, by_macro: HashMap::default(), by_place: HashMap::default() };
        for spot in written.spots() {
            let (item, file) = (written.item(spot), written.scopes[spot.scope].file);
            if matches!(item.kind, ItemKind::MacroUse { .. }) {
                uses.by_macro.entry(last_segment(&item.name)).or_default().push(spot);
                uses.by_place
                    .entry((file, item.line, last_segment(&item.name)))
                    .or_insert((spot, None));
            }
            for (at, it) in item.macros.iter().enumerate() {
                uses.by_place
                    .entry((file, it.line, last_segment(&it.path)))
                    .or_insert((spot, Some(at)));
            }
        }
        uses
    }

    /// A procedural macro comes with the place of its use. For others there is only the sum of all uses.
    pub fn name(&self, item: &KeyedItem, own: &OwnMacros) -> Option<ItemName> {
        let path =
            item.name.trim_start_matches("#[derive(").trim_matches(['#', '[', ']', ')', '!']);
        let (name, written) = (last_segment(path), self.written);
        if let Some((file, line)) = item.context.replace('\\', "/").rsplit_once(':') {
            let &(spot, attached) = self.by_place.get(&(file, line.parse().ok()?, name))?;
            let of_attached =
                |at: usize| written.name_of_attached(spot, &[&written.item(spot).macros[at]]);
            return Some(attached.map_or_else(|| written.name(spot), of_attached));
        }
        let uses = self.by_macro.get(name).map_or(&[][..], |it| it);
        if let &[only] = uses {
            return Some(written.name(only));
        }
        let first = uses.first().map(|&it| written.name(it));
        Some(ItemName {
            name: item.name.to_owned(),
            module: written.root.name.clone(),
            place: own.0.get(name).cloned().or(first.map(|it| it.place))?,
            macro_name: item.name.to_owned(),
            about: "This is the expansion of all its uses.".to_owned(),
            is_own: true,
            alias: String::new(),
        })
    }
}

//! One crate's source: its files put together as modules, and what each thing in them is called.

use crate::compilers::rustc::method::{Method, last_segment};
use crate::compilers::workspace::{CrateRoot, Workspace};
use crate::profile::{AttachedMacro, ItemKind, ItemName, SourceItem, WrittenPath};
use foldhash::{HashMap, HashSet};

/// An item, by its scope and its position there.
#[derive(Clone, Copy, PartialEq)]
pub struct Spot {
    pub scope: usize,
    pub item: usize,
}

/// The items of a module, an impl or a body, less those that were not compiled.
pub struct Scope<'a> {
    pub file: &'a str,
    pub items: Vec<&'a SourceItem>,
    /// By item: the scope inside it.
    pub inner: Vec<Option<usize>>,
    pub owner: Option<Spot>,
    /// The folders of the modules that it declares: without `#[path]`, and with it.
    folders: [String; 2],
}

pub struct WrittenCrate<'a> {
    pub root: &'a CrateRoot,
    workspace: &'a Workspace,
    /// The first is the crate's root.
    pub scopes: Vec<Scope<'a>>,
    /// Types and traits, by name.
    types: HashMap<&'a str, Vec<Spot>>,
}

fn joined(folder: &str, path: &str) -> String {
    let mut parts = Vec::from_iter(folder.split('/').filter(|_| !folder.is_empty()));
    for part in path.split('/').filter(|it| *it != ".") {
        if parts.pop_if(|last| part == ".." && *last != "..").is_none() {
            parts.push(part);
        }
    }
    parts.join("/")
}

fn folder_of(file: &str) -> String {
    file.rsplit_once('/').map_or("", |it| it.0).to_owned()
}

impl<'a> WrittenCrate<'a> {
    /// Nothing without its root file.
    pub fn new(root: &'a CrateRoot, workspace: &'a Workspace) -> Option<Self> {
        let (file, items) = workspace.files.get_key_value(&root.file)?;
        let mut written = Self { root, workspace, scopes: Vec::new(), types: HashMap::default() };
        written.add_scope(file, items, None, [(); 2].map(|()| folder_of(file)));
        // `#[path]` can lead in a circle.
        let (mut scope, mut files) = (0, HashSet::from_iter([file.as_str()]));
        while scope < written.scopes.len() {
            for item in 0..written.scopes[scope].items.len() {
                written.scopes[scope].inner[item] =
                    written.add_inside(Spot { scope, item }, &mut files);
            }
            scope += 1;
        }
        Some(written)
    }

    fn add_scope(
        &mut self,
        file: &'a str,
        items: &'a [SourceItem],
        owner: Option<Spot>,
        folders: [String; 2],
    ) -> usize {
        let items = Vec::from_iter(
            items.iter().filter(|it| self.root.holds(&it.conditions) != Some(false)),
        );
        self.scopes.push(Scope { file, inner: vec![None; items.len()], items, owner, folders });
        self.scopes.len() - 1
    }

    /// The file that a module of this name would have.
    pub fn module_file(&self, scope: usize, name: &str) -> Option<&'a str> {
        let paths = [format!("{name}.rs"), format!("{name}/mod.rs")]
            .map(|it| joined(&self.scopes[scope].folders[0], &it));
        paths.iter().find_map(|it| self.workspace.files.get_key_value(it)).map(|it| it.0.as_str())
    }

    fn add_inside(&mut self, spot: Spot, files: &mut HashSet<&'a str>) -> Option<usize> {
        let (item, Scope { file, folders, .. }) = (self.item(spot), &self.scopes[spot.scope]);
        let (file, items, folders) = match &item.kind {
            ItemKind::Module { is_inline: true, path } => {
                let folder = joined(&folders[0], path.as_ref().unwrap_or(&item.name));
                (*file, &item.children[..], [folder.clone(), folder])
            }
            ItemKind::Module { path, .. } => {
                let named = path.as_ref().map(|it| joined(&folders[1], it));
                let wanted =
                    named.as_deref().or_else(|| self.module_file(spot.scope, &item.name))?;
                let (file, items) =
                    self.workspace.files.get_key_value(wanted).filter(|it| files.insert(it.0))?;
                let below =
                    if path.is_some() { folder_of(file) } else { joined(&folders[0], &item.name) };
                (file.as_str(), &items[..], [below, folder_of(file)])
            }
            _ => (*file, &item.children[..], folders.clone()),
        };
        if matches!(item.kind, ItemKind::Type | ItemKind::Trait) {
            self.types.entry(&item.name).or_default().push(spot);
        }
        (!items.is_empty()).then(|| self.add_scope(file, items, Some(spot), folders))
    }

    pub fn item(&self, spot: Spot) -> &'a SourceItem {
        self.scopes[spot.scope].items[spot.item]
    }

    pub fn spots(&self) -> impl Iterator<Item = Spot> {
        let scopes = self.scopes.iter().enumerate();
        scopes.flat_map(|(scope, it)| (0..it.items.len()).map(move |item| Spot { scope, item }))
    }

    fn scope_title(&self, scope: usize) -> String {
        self.scopes[scope].owner.map_or_else(|| self.root.name.clone(), |it| self.title(it))
    }

    fn module(&self, scope: usize) -> String {
        let owners =
            std::iter::successors(self.scopes[scope].owner, |it| self.scopes[it.scope].owner);
        let module =
            owners.into_iter().find(|&it| matches!(self.item(it).kind, ItemKind::Module { .. }));
        module.map_or_else(|| self.root.name.clone(), |it| self.title(it))
    }

    /// With its module, if it is the crate's own and there is no doubt which.
    fn qualified(&self, scope: usize, path: &WrittenPath) -> Option<String> {
        let (before, arguments) =
            path.text.split_at(path.text.find('<').unwrap_or(path.text.len()));
        let (references, written) =
            before.split_at(before.rfind(['&', ' ']).map_or(0, |at| at + 1));
        let is_near = !written.contains("::")
            || ["crate::", "self::", "super::"].iter().any(|it| written.starts_with(it));
        let all = self.types.get(&*path.name).filter(|_| is_near)?;
        let spot =
            all.iter().find(|it| it.scope == scope).or(all.first().filter(|_| all.len() == 1))?;
        Some(format!("{references}{}::{}{arguments}", self.module(spot.scope), path.name))
    }

    /// Nothing unless the spot is an impl.
    pub fn member_title(&self, spot: Spot, member: &str) -> Option<String> {
        let ItemKind::Impl { subject, is_blanket, of_trait } = &self.item(spot).kind else {
            return None;
        };
        let own_type = self.qualified(spot.scope, subject).filter(|_| !is_blanket);
        // One of the two has to say which crate it is in.
        let own_trait = of_trait
            .as_ref()
            .filter(|_| own_type.is_none())
            .and_then(|it| self.qualified(spot.scope, it));
        let short = of_trait.as_ref().and_then(|it| {
            let path = &it.text[..it.text.find('<').unwrap_or(it.text.len())];
            it.text.get(path.len() - last_segment(path).len()..)
        });
        let of_trait = own_trait.as_deref().or(short).unwrap_or_default();
        Some(
            Method { subject: own_type.as_ref().unwrap_or(&subject.text), of_trait, member }
                .title(),
        )
    }

    fn title(&self, spot: Spot) -> String {
        let (item, scope) = (self.item(spot), &self.scopes[spot.scope]);
        let ItemKind::MacroUse { arguments, .. } = &item.kind else {
            let as_member = || self.member_title(scope.owner?, &item.name);
            let as_path = || format!("{}::{}", self.scope_title(spot.scope), item.name);
            return self.member_title(spot, "").or_else(as_member).unwrap_or_else(as_path);
        };
        let is_alike = |it: &&&SourceItem| {
            it.name == item.name
                && matches!(&it.kind, ItemKind::MacroUse { arguments: other, .. } if other == arguments)
        };
        let number = match scope.items[..spot.item].iter().filter(is_alike).count() {
            0 => String::new(),
            earlier => format!(", no. {}", earlier + 1),
        };
        format!("{}!({arguments}) in {}{number}", item.name, self.scope_title(spot.scope))
    }

    pub fn name(&self, spot: Spot) -> ItemName {
        let item = self.item(spot);
        let is_use = matches!(item.kind, ItemKind::MacroUse { .. });
        ItemName {
            name: self.title(spot),
            module: self.module(spot.scope),
            place: format!("{}:{}", self.scopes[spot.scope].file, item.line),
            macro_name: if is_use { format!("{}!", item.name) } else { String::new() },
            is_own: true,
            ..ItemName::default()
        }
    }

    /// For what one of these macros on an item has generated. If there are several, all are derives.
    pub fn name_of_attached(&self, spot: Spot, macros: &[&AttachedMacro]) -> ItemName {
        let paths = Vec::from_iter(macros.iter().map(|it| &*it.path)).join(", ");
        let macro_name =
            if macros[0].is_derive { format!("#[derive({paths})]") } else { format!("#[{paths}]") };
        let item = self.name(spot);
        let place = format!("{}:{}", self.scopes[spot.scope].file, macros[0].line);
        ItemName { name: format!("{macro_name} on {}", item.name), place, macro_name, ..item }
    }

    /// For what one of several uses of a macro has generated. `first` is the first of them.
    pub fn name_of_uses(&self, first: Spot) -> ItemName {
        let name = self.name(first);
        let about =
            "It is from this use of the macro, or from one of those that follow.".to_owned();
        ItemName {
            name: format!("{} in {}", name.macro_name, self.scope_title(first.scope)),
            about,
            ..name
        }
    }
}

//! Finds what owns each span's time: the innermost enclosing span whose key names a source item,
//! a macro, a function or a codegen unit.

use super::filtered_profile::FilteredProfile;
use crate::compilers::{EMISSION_LABEL, KeyRole, KeySubject, Workspace};
use crate::error::Result;
use crate::inputs::Grouping;
use crate::profile::{POOLED_KEYS, function_name, *};
use foldhash::HashMap;
use std::rc::Rc;

/// A position in [`Owners::all`].
pub type OwnerId = u32;
pub const NOBODY: OwnerId = 0;

/// What each key names, kept so that a new range or rule reads no key again.
pub struct Owners {
    pub names: Names,
    pub all: Vec<Named>,
    ids: HashMap<Named, OwnerId>,
    /// By role and key: first for items, then for functions, whose names are long and many.
    known: [HashMap<u64, OwnerId>; 2],
    /// By [`Named::made_for`]: that item and its context. A method's own symbols tell its impl.
    pub causes: HashMap<NameId, (NameId, NameId)>,
    pub workspace: Rc<Workspace>,
    local_crate: Option<String>,
    own_crates: Option<Rc<[String]>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Named {
    /// A source item or a macro, as keys spell it.
    pub item: NameId,
    pub context: NameId,
    /// For compiled code: the function with its generic arguments, and without.
    pub function: NameId,
    pub generic: NameId,
    /// It was spelled as a symbol, not as in the source.
    pub is_mangled: bool,
    /// The user's item that it was instantiated for.
    pub made_for: NameId,
    /// It is no item, and its time is to be shared among others.
    pub is_shared: bool,
}

pub const NOTHING: Named = Named {
    item: NameId::NONE,
    context: NameId::NONE,
    function: NameId::NONE,
    generic: NameId::NONE,
    is_mangled: false,
    made_for: NameId::NONE,
    is_shared: false,
};

/// The owner of the time for expanding declarative macros.
pub const EXPANSION: Named = Named { is_shared: true, ..NOTHING };

/// Whether its rows are of compiled functions, and not of source items.
pub fn is_by_function(grouping: Grouping) -> bool {
    matches!(
        grouping,
        Grouping::Function | Grouping::Generic | Grouping::Template | Grouping::Instance
    )
}

/// What the keys of each node's spans name, for one grouping.
pub struct Roles<'a> {
    filtered: &'a FilteredProfile,
    /// By recorded frame.
    frames: Vec<KeyRole>,
}

impl<'a> Roles<'a> {
    pub fn new(filtered: &'a FilteredProfile, grouping: Grouping) -> Self {
        let frames = &filtered.recorded.frames;
        // Without it, too little of a unit is measured to tell how the rest divides.
        let has_llvm_trace = frames.names.find(EMISSION_LABEL).is_some();
        let role = |frame: &Frame| {
            let role = filtered.compiler().key_role(&frames.names[frame.name], frame.kind);
            let is_wanted = match role {
                _ if grouping == Grouping::Header => role == KeyRole::Header,
                _ if grouping.is_nested() => role == KeyRole::Instantiation,
                KeyRole::Unit => has_llvm_trace,
                role => !is_by_function(grouping) || role.names_function(),
            };
            if is_wanted && filtered.profile.keys().is_some() { role } else { KeyRole::None }
        };
        Self { filtered, frames: frames.all().iter().map(role).collect() }
    }

    pub fn of(&self, node: NodeId) -> KeyRole {
        self.of_recorded(self.filtered.recorded_node(node))
    }

    pub fn of_recorded(&self, node: NodeId) -> KeyRole {
        self.frames[self.filtered.recorded.tree.label(node).index()]
    }
}

impl Owners {
    pub fn new(workspace: Rc<Workspace>) -> Self {
        let (names, known, causes, local_crate, own_crates) = Default::default();
        let ids = HashMap::from_iter([(NOTHING, NOBODY)]);
        Self { names, all: vec![NOTHING], ids, known, causes, workspace, local_crate, own_crates }
    }

    /// The keys say it best: the command line may lack `--crate-name`.
    pub(super) fn local_crate(&mut self, filtered: &FilteredProfile) -> Result<&str> {
        if self.local_crate.is_none() {
            self.local_crate = filtered.profile.condensed().map(|it| it.keys.local_crate.clone());
        }
        if self.local_crate.is_none() {
            let roles = Roles::new(filtered, Grouping::Item);
            let mut spans = (0..filtered.selected.len()).flat_map(|thread| filtered.spans(thread));
            let local = spans.find(|span| roles.of(span.node) == KeyRole::LocalItem);
            let key = filtered.key_text(local.map_or(KeyId::NONE, |span| span.key))?;
            let compiler = filtered.compiler();
            let from_command = || compiler.compilation(&filtered.profile)?.name;
            self.local_crate = compiler.crate_of_key(&key).or_else(from_command);
        }
        Ok(self.local_crate.get_or_insert_default())
    }

    /// The user's crates that the profile can mention.
    pub(super) fn own_crates(&mut self, filtered: &FilteredProfile) -> Result<Rc<[String]>> {
        if self.own_crates.is_none() && filtered.compiler().traits().keys_name_items {
            let is_own =
                filtered.compiler().compilation(&filtered.profile).is_some_and(|it| it.is_own());
            let local =
                Some(self.local_crate(filtered)?.to_owned()).filter(|it| is_own && !it.is_empty());
            let libraries = self.workspace.libraries.iter().map(|it| it.name.clone());
            self.own_crates = Some(libraries.chain(local).collect());
        }
        Ok(self.own_crates.get_or_insert_default().clone())
    }

    pub(super) fn id(&mut self, named: Named) -> OwnerId {
        *self.ids.entry(named).or_insert_with(|| {
            self.all.push(named);
            self.all.len() as OwnerId - 1
        })
    }

    pub(super) fn of_key(
        &mut self,
        filtered: &FilteredProfile,
        role: KeyRole,
        as_function: bool,
        key: KeyId,
    ) -> Result<OwnerId> {
        let keys = filtered.profile.keys();
        let key =
            keys.filter(|_| role == KeyRole::Symbol).map_or(key, |keys| keys.first_argument(key));
        let pair = pair(NameId(role as u32), key);
        if let Some(&id) = self.known[usize::from(as_function)].get(&pair) {
            return Ok(id);
        }
        let named = self.read(filtered, role, as_function, key)?;
        let id = self.id(named);
        self.known[usize::from(as_function)].insert(pair, id);
        Ok(id)
    }

    #[inline(never)]
    fn read(
        &mut self,
        filtered: &FilteredProfile,
        role: KeyRole,
        as_function: bool,
        key: KeyId,
    ) -> Result<Named> {
        let (compiler, text) = (filtered.compiler(), filtered.key_text(key)?);
        if text == POOLED_KEYS {
            return Ok(NOTHING);
        }
        let is_item = matches!(role, KeyRole::LocalItem | KeyRole::ItemIfLocal | KeyRole::Instance);
        let local_crate = if is_item { self.local_crate(filtered)? } else { "" };
        let KeySubject { item, function, is_mangled, context } =
            compiler.key_subject(role, &text, local_crate);
        let own_crates = self.own_crates(filtered)?;
        let made_for = function.as_ref().and_then(|it| compiler.instantiated_for(it, &own_crates));
        let method = function.as_deref().filter(|_| made_for.is_some() && context.is_some());
        let method = method.and_then(function_name::leading_method).map(|it| self.names.intern(it));
        let function = function.filter(|_| as_function);
        let mut intern = |name: Option<&str>| name.map_or(NameId::NONE, |it| self.names.intern(it));
        let named = Named {
            is_shared: role == KeyRole::Unit,
            is_mangled: is_mangled && function.is_some(),
            item: intern(item.as_deref()),
            context: intern(context.as_deref()),
            generic: intern(function.as_deref().map(function_name::generic).as_deref()),
            function: intern(function.as_deref()),
            made_for: intern(made_for.as_deref()),
        };
        if let Some(cause) = made_for.filter(|_| !self.causes.contains_key(&named.made_for)) {
            self.causes.insert(
                named.made_for,
                (self.names.intern(&function_name::generic(&cause)), NameId::NONE),
            );
        }
        self.causes.extend(method.map(|method| (method, (named.item, named.context))));
        Ok(named)
    }
}

/// Reads the keys that a walk over the spans meets.
pub struct Tracker<'a> {
    filtered: &'a FilteredProfile,
    as_function: bool,
    pub owners: &'a mut Owners,
    /// Passes run on one function many times in a row.
    recent: (KeyRole, KeyId, OwnerId),
}

impl<'a> Tracker<'a> {
    pub fn new(filtered: &'a FilteredProfile, grouping: Grouping, owners: &'a mut Owners) -> Self {
        let recent = (KeyRole::None, KeyId::NONE, NOBODY);
        Self { filtered, as_function: is_by_function(grouping), owners, recent }
    }

    /// The owner that a span's own key names. Nothing if its time is its caller's owner's.
    #[inline(always)]
    pub fn claim(&mut self, role: KeyRole, key: KeyId) -> Result<Option<OwnerId>> {
        if role == KeyRole::None {
            return Ok(None);
        }
        if (role != self.recent.0) | (key != self.recent.1) {
            self.look_up(role, key)?;
        }
        Ok(Some(self.recent.2).filter(|&owner| owner != NOBODY))
    }

    #[inline(never)]
    fn look_up(&mut self, role: KeyRole, key: KeyId) -> Result<()> {
        let owner = match role {
            KeyRole::Expansion => self.owners.id(EXPANSION),
            _ if key.is_none() => NOBODY,
            _ => self.owners.of_key(self.filtered, role, self.as_function, key)?,
        };
        self.recent = (role, key, owner);
        Ok(())
    }
}

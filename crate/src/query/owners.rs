//! Finds what owns each span's time: the innermost enclosing span whose key names a source item,
//! a macro or a function.

use super::filtered_profile::FilteredProfile;
use crate::compilers::{KeyRole, KeySubject};
use crate::error::Result;
use crate::inputs::Grouping;
use crate::profile::{POOLED_KEYS, function_name, *};
use foldhash::HashMap;

/// What each key names, kept so that a new range or rule reads no key again.
#[derive(Default)]
pub struct Owners {
    pub names: Names,
    /// By role and key: first for items, then for functions, whose names are long and many.
    known: [HashMap<u64, Named>; 2],
    local_crate: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Named {
    /// The source item or macro.
    pub item: NameId,
    /// For compiled code: the function with its generic arguments, and without.
    pub function: NameId,
    pub generic: NameId,
    /// It was spelled as a symbol, not as in the source.
    pub is_mangled: bool,
    /// For a macro: where it is used.
    pub place: NameId,
}

const NOTHING: Named = Named {
    item: NameId::NONE,
    function: NameId::NONE,
    generic: NameId::NONE,
    is_mangled: false,
    place: NameId::NONE,
};

/// What the keys of each node's spans name, for one grouping.
pub struct Roles<'a> {
    filtered: &'a FilteredProfile,
    /// By recorded frame.
    frames: Vec<KeyRole>,
}

impl<'a> Roles<'a> {
    pub fn new(filtered: &'a FilteredProfile, grouping: Grouping) -> Self {
        let frames = &filtered.recorded.frames;

        let role = |frame: &Frame| {
            let role = filtered.compiler().key_role(&frames.names[frame.name], frame.kind);
            let is_wanted = match grouping {
                Grouping::Macro => role == KeyRole::Macro,
                Grouping::Function | Grouping::Generic => role.names_function(),
                _ => true,
            };
            if is_wanted && filtered.profile.keys().is_some() { role } else { KeyRole::None }
        };
        Self { filtered, frames: frames.all().iter().map(role).collect() }
    }

    pub fn of(&self, node: NodeId) -> KeyRole {
        self.frames[self.filtered.recorded.tree.label(self.filtered.recorded_node(node)).index()]
    }
}

impl Owners {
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
            self.local_crate = compiler.crate_of_key(&key).map(str::to_owned).or_else(from_command);
        }
        Ok(self.local_crate.get_or_insert_default())
    }

    pub(super) fn named(
        &mut self,
        filtered: &FilteredProfile,
        role: KeyRole,
        as_function: bool,
        key: KeyId,
    ) -> Result<Named> {
        let keys = filtered.profile.keys();
        let key =
            keys.filter(|_| role == KeyRole::Symbol).map_or(key, |keys| keys.first_argument(key));
        let pair = pair(NameId(role as u32), key);
        if let Some(&named) = self.known[usize::from(as_function)].get(&pair) {
            return Ok(named);
        }
        let named = self.read(filtered, role, as_function, key)?;
        self.known[usize::from(as_function)].insert(pair, named);
        Ok(named)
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
        let KeySubject { item, function, is_mangled, place } =
            compiler.key_subject(role, &text, local_crate);
        let mut intern =
            |name: Option<String>| name.map_or(NameId::NONE, |it| self.names.intern(&it));
        if as_function {
            let generic = intern(function.as_deref().map(function_name::generic));
            return Ok(Named { generic, function: intern(function), is_mangled, ..NOTHING });
        }
        let item = item.or_else(|| function.map(|function| compiler.item_of_function(&function)));
        Ok(Named { item: intern(item), place: intern(place), ..NOTHING })
    }
}

/// A span's own key names this owner.
#[derive(Clone, Copy)]
pub struct Claim {
    pub owner: NameId,
    pub named: Named,
}

/// Reads the keys that a walk over the spans meets.
pub struct Tracker<'a> {
    filtered: &'a FilteredProfile,
    grouping: Grouping,
    pub owners: &'a mut Owners,
    /// Passes run on one function many times in a row.
    recent: (KeyRole, KeyId, Claim),
}

impl<'a> Tracker<'a> {
    pub fn new(filtered: &'a FilteredProfile, grouping: Grouping, owners: &'a mut Owners) -> Self {
        let recent = (KeyRole::None, KeyId::NONE, Claim { owner: NameId::NONE, named: NOTHING });
        Self { filtered, grouping, owners, recent }
    }

    /// Nothing if the span's time is its caller's owner's.
    #[inline(always)]
    pub fn claim(&mut self, role: KeyRole, key: KeyId) -> Result<Option<&Claim>> {
        if (role == KeyRole::None) | key.is_none() {
            return Ok(None);
        }
        if (role != self.recent.0) | (key != self.recent.1) {
            self.look_up(role, key)?;
        }
        Ok(Some(&self.recent.2).filter(|claim| !claim.owner.is_none()))
    }

    #[inline(never)]
    fn look_up(&mut self, role: KeyRole, key: KeyId) -> Result<()> {
        let as_function = matches!(self.grouping, Grouping::Function | Grouping::Generic);
        let named = self.owners.named(self.filtered, role, as_function, key)?;
        let owner = match self.grouping {
            Grouping::Function => named.function,
            Grouping::Generic => named.generic,
            _ => named.item,
        };
        self.recent = (role, key, Claim { owner, named });
        Ok(())
    }
}

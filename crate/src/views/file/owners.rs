//! Finds what owns each span's time: the innermost enclosing span whose key names a source item,
//! a macro or a function.

use super::Lens;
use crate::error::Result;
use crate::profile::*;
use crate::rustc::labels::{self, Owner};
use crate::rustc::{command::Command, items, keys};
use crate::views::Grouping;
use foldhash::HashMap;

/// What each key names, kept so that a new range or rule reads no key again.
#[derive(Default)]
pub struct Owners {
    pub names: Names,
    /// By role and key: first for items, then for functions, whose names are long and many.
    known: [HashMap<u64, Named>; 2],
    local_crate: Option<String>,
}

#[derive(Clone, Copy)]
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
    lens: &'a Lens,
    /// By recorded frame.
    frames: Vec<Owner>,
}

impl<'a> Roles<'a> {
    pub fn new(lens: &'a Lens, grouping: Grouping) -> Self {
        let frames = &lens.recorded.frames;
        let is_trace = lens.profile.format == Format::Chrome;
        let role = |frame: &Frame| {
            let role = match labels::find(&frames.names[frame.name]).owner {
                _ if frame.kind == FrameKind::LlvmPass => Owner::Symbol,
                Owner::None if is_trace && frame.kind == FrameKind::Plain => Owner::Symbol,
                role => role,
            };
            let is_wanted = match grouping {
                Grouping::Macro => role == Owner::Macro,
                Grouping::Function | Grouping::Generic => {
                    matches!(role, Owner::Symbol | Owner::Declaration)
                }
                _ => true,
            };
            if is_wanted { role } else { Owner::None }
        };
        Self { lens, frames: frames.all().iter().map(role).collect() }
    }

    pub fn of(&self, node: NodeId) -> Owner {
        self.frames[self.lens.recorded.tree.label(self.lens.recorded_node(node)).index()]
    }
}

impl Owners {
    /// The keys say it best: the command line may lack `--crate-name`.
    fn local_crate(&mut self, lens: &Lens) -> Result<&str> {
        if self.local_crate.is_none() {
            let roles = Roles::new(lens, Grouping::Item);
            let mut spans = (0..lens.selected.len()).flat_map(|thread| lens.spans(thread));
            let local = spans.find(|span| roles.of(span.node) == Owner::LocalItem);
            let key = lens.key_text(local.map_or(KeyId::NONE, |span| span.key))?;
            let from_command = || Command::parse(lens.profile.command.as_deref()?).crate_name();
            self.local_crate =
                key.split_once("::").map(|(name, _)| name.to_owned()).or_else(from_command);
        }
        Ok(self.local_crate.get_or_insert_default())
    }

    fn named(&mut self, lens: &Lens, role: Owner, as_function: bool, key: KeyId) -> Result<Named> {
        let keys = lens.profile.trace().and_then(|trace| trace.keys.as_ref());
        let key =
            keys.filter(|_| role == Owner::Symbol).map_or(key, |keys| keys.first_argument(key));
        let pair = pair(NameId(role as u32), key);
        if let Some(&named) = self.known[usize::from(as_function)].get(&pair) {
            return Ok(named);
        }
        let named = self.read(lens, role, as_function, key)?;
        self.known[usize::from(as_function)].insert(pair, named);
        Ok(named)
    }

    #[inline(never)]
    fn read(&mut self, lens: &Lens, role: Owner, as_function: bool, key: KeyId) -> Result<Named> {
        let text = lens.key_text(key)?;
        let mut named = NOTHING;
        match role {
            Owner::None => {}
            Owner::Macro => {
                let (name, place) = items::of_macro(&text);
                (named.item, named.place) = (self.names.intern(name), self.names.intern(place));
            }
            Owner::Symbol | Owner::Declaration => {
                let is_mangled = text.trim_start_matches('(').starts_with('_');
                // In a trace, only mangling tells a function from the name of a pass or a file.
                let is_plain =
                    lens.profile.format == Format::Chrome && role == Owner::Symbol && !is_mangled;
                let function = items::function(&text).filter(|_| !is_plain);
                if let Some(function) =
                    function.or_else(|| (role == Owner::Declaration).then(|| keys::whole(&text)))
                {
                    if as_function {
                        named.generic = self.names.intern(&items::generic(&function));
                        named.function = self.names.intern(&function);
                        named.is_mangled = is_mangled;
                    } else {
                        named.item = self.names.intern(&items::item(&function));
                    }
                }
            }
            Owner::LocalItem | Owner::ItemIfLocal | Owner::Instance => {
                let item = items::of_query(&text, self.local_crate(lens)?);
                if let Some((item, _)) =
                    item.filter(|(_, is_local)| *is_local || role != Owner::ItemIfLocal)
                {
                    named.item = self.names.intern(&item);
                }
            }
        }
        Ok(named)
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
    lens: &'a Lens,
    grouping: Grouping,
    pub owners: &'a mut Owners,
    /// Passes run on one function many times in a row.
    recent: (Owner, KeyId, Claim),
}

impl<'a> Tracker<'a> {
    pub fn new(lens: &'a Lens, grouping: Grouping, owners: &'a mut Owners) -> Self {
        let recent = (Owner::None, KeyId::NONE, Claim { owner: NameId::NONE, named: NOTHING });
        Self { lens, grouping, owners, recent }
    }

    /// Nothing if the span's time is its caller's owner's.
    #[inline(always)]
    pub fn claim(&mut self, role: Owner, key: KeyId) -> Result<Option<&Claim>> {
        if (role == Owner::None) | key.is_none() {
            return Ok(None);
        }
        if (role != self.recent.0) | (key != self.recent.1) {
            self.look_up(role, key)?;
        }
        Ok(Some(&self.recent.2).filter(|claim| !claim.owner.is_none()))
    }

    #[inline(never)]
    fn look_up(&mut self, role: Owner, key: KeyId) -> Result<()> {
        let as_function = matches!(self.grouping, Grouping::Function | Grouping::Generic);
        let named = self.owners.named(self.lens, role, as_function, key)?;
        let owner = match self.grouping {
            Grouping::Function => named.function,
            Grouping::Generic => named.generic,
            _ => named.item,
        };
        self.recent = (role, key, Claim { owner, named });
        Ok(())
    }
}

//! Finds what owns each span's time: the innermost enclosing span whose key names a source item,
//! a macro or a function.

use super::{Lens, Visit};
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
    /// The flag is whether functions were wanted, not items: their names are long, and many.
    known: HashMap<(Owner, bool, KeyId), Named>,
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

/// By recorded node, what its key names for this grouping.
fn roles(lens: &Lens, grouping: Grouping) -> Vec<Owner> {
    let Stacks { frames, tree } = &*lens.recorded;
    let role = |frame: &Frame| {
        let role = match labels::find(&frames.names[frame.name]).owner {
            _ if frame.kind == FrameKind::LlvmPass => Owner::Symbol,
            Owner::None
                if lens.profile.format == Format::Chrome && frame.kind == FrameKind::Plain =>
            {
                Owner::Symbol
            }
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
    let by_frame: Vec<Owner> = frames.all().iter().map(role).collect();
    [Owner::None]
        .into_iter()
        .chain(tree.iter().map(|(_, _, frame)| by_frame[frame.index()]))
        .collect()
}

impl Owners {
    /// The keys say it best: the command line may lack `--crate-name`.
    fn local_crate(&mut self, lens: &Lens) -> Result<&str> {
        if self.local_crate.is_none() {
            let roles = roles(lens, Grouping::Item);
            let threads = lens.profile.trace().map_or(&[][..], |trace| &trace.threads);
            let mut spans = threads.iter().flat_map(|thread| thread.spans.iter());
            let local = spans.find(|span| roles[span.node.index()] == Owner::LocalItem);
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
        if let Some(&named) = self.known.get(&(role, as_function, key)) {
            return Ok(named);
        }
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
        self.known.insert((role, as_function, key), named);
        Ok(named)
    }
}

/// Follows a walk over the spans.
pub struct Tracker<'a> {
    lens: &'a Lens,
    grouping: Grouping,
    roles: Vec<Owner>,
    pub owners: &'a mut Owners,
    /// The owner at each depth of the current stack.
    open: Vec<NameId>,
    /// Passes run on one function many times in a row.
    recent: (Owner, KeyId, Named),
}

impl<'a> Tracker<'a> {
    pub fn new(lens: &'a Lens, grouping: Grouping, owners: &'a mut Owners) -> Self {
        Self {
            lens,
            grouping,
            roles: roles(lens, grouping),
            owners,
            open: Vec::new(),
            recent: (Owner::None, KeyId::NONE, NOTHING),
        }
    }

    /// The span's owner, if any, and what its own key names if that makes it the owner.
    #[inline]
    pub fn visit(&mut self, visit: &Visit) -> Result<(NameId, Option<Named>)> {
        self.open.truncate(visit.depth);
        let (role, key) = (self.roles[visit.span.node.index()], visit.span.key);
        let mut result = (self.open.last().copied().unwrap_or(NameId::NONE), None);
        if role != Owner::None && !key.is_none() {
            if (role, key) != (self.recent.0, self.recent.1) {
                let as_function = matches!(self.grouping, Grouping::Function | Grouping::Generic);
                self.recent = (role, key, self.owners.named(self.lens, role, as_function, key)?);
            }
            let named = self.recent.2;
            let owner = match self.grouping {
                Grouping::Function => named.function,
                Grouping::Generic => named.generic,
                _ => named.item,
            };
            if !owner.is_none() {
                result = (owner, Some(named));
            }
        }
        self.open.push(result.0);
        Ok(result)
    }
}

//! Which spans count, when only the keys under one row of another grouping are wanted.

use crate::error::Result;
use crate::profile::{Id, KeyId, NameId, NodeId};
use crate::rustc::{items, labels::Owner, phases::Phase};
use crate::views::file::owners::{Owners, Roles, Tracker};
use crate::views::file::{Lens, by_owner, by_stack};
use crate::views::{Grouping, Within};

/// What a node's spans are to a scope.
#[derive(Clone, Copy)]
pub struct Standing {
    pub may_count: bool,
    role: Owner,
    cause: Phase,
}

/// The part of a scope that stacks decide.
pub fn standings<'a>(lens: &'a Lens, within: Option<&'a Within>) -> impl Fn(NodeId) -> Standing {
    let stacks = &lens.filtered.stacks;
    let name = within.and_then(|within| stacks.frames.names.find(&within.name));
    let roles = within.filter(|it| is_by_owner(it)).map(|it| Roles::new(lens, it.grouping));
    move |node| Standing {
        may_count: lens.is_kept(node)
            && within.is_none_or(|within| match within.grouping {
                Grouping::Phase => by_stack::phase_title(lens, node) == within.name,
                _ if is_by_owner(within) => true,
                _ => Some(stacks.frame(lens.filtered.weight_of(node)).name) == name,
            }),
        role: roles.as_ref().map_or(Owner::None, |roles| roles.of(node)),
        cause: by_owner::cause_of(lens, node),
    }
}

fn is_by_owner(within: &Within) -> bool {
    !matches!(within.grouping, Grouping::Name | Grouping::Key | Grouping::Crate | Grouping::Phase)
}

/// The part that keys decide: the time of one source item, module, macro or function.
pub struct OwnerScope<'a> {
    tracker: Tracker<'a>,
    within: &'a Within,
    /// The last owner, and whether it is the wanted one.
    recent: (NameId, bool),
}

impl<'a> OwnerScope<'a> {
    pub fn new(lens: &'a Lens, within: Option<&'a Within>, owners: &'a mut Owners) -> Option<Self> {
        let within = within.filter(|within| is_by_owner(within))?;
        let tracker = Tracker::new(lens, within.grouping, owners);
        Some(Self { tracker, within, recent: (NameId::NONE, false) })
    }

    /// A span's owner, given its caller's, and whether its self time counts.
    #[inline]
    pub fn visit(&mut self, node: Standing, key: KeyId, above: NameId) -> Result<(NameId, bool)> {
        let Within { grouping, name: wanted } = self.within;
        let owner = self.tracker.claim(node.role, key)?.map_or(above, |claim| claim.owner);
        if owner.is_none() || !node.cause.is_work() {
            return Ok((owner, by_owner::leftover(*grouping, node.cause) == wanted));
        }
        if owner != self.recent.0 {
            let name = &self.tracker.owners.names[owner];
            let name = if *grouping == Grouping::Module { items::module(name) } else { name };
            self.recent = (owner, name == wanted);
        }
        Ok(self.recent)
    }
}

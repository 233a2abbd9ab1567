//! Which spans count, when only the keys under one row of another grouping are wanted.

use crate::compilers::{KeyRole, Phase};
use crate::error::Result;
use crate::inputs::{Grouping, Within};
use crate::profile::{Id, KeyId, NameId, NodeId, function_name};
use crate::query::filtered_profile::FilteredProfile;
use crate::query::owners::{Owners, Roles, Tracker};
use crate::query::{by_owner, by_stack};

/// What a node's spans are to a scope.
#[derive(Clone, Copy)]
pub struct NodeScope {
    pub may_count: bool,
    role: KeyRole,
    cause: Phase,
}

/// The part of a scope that stacks decide.
pub fn node_scopes<'a>(
    filtered: &'a FilteredProfile,
    within: Option<&'a Within>,
) -> impl Fn(NodeId) -> NodeScope {
    let stacks = &filtered.ruled.stacks;
    let name = within.and_then(|within| stacks.frames.names.find(&within.name));
    let roles = within.filter(|it| is_by_owner(it)).map(|it| Roles::new(filtered, it.grouping));
    move |node| NodeScope {
        may_count: filtered.is_kept(node)
            && within.is_none_or(|within| match within.grouping {
                Grouping::Phase => by_stack::phase_title(filtered, node) == within.name,
                _ if is_by_owner(within) => true,
                _ => Some(stacks.frame(filtered.ruled.weight_of(node)).name) == name,
            }),
        role: roles.as_ref().map_or(KeyRole::None, |roles| roles.of(node)),
        cause: by_owner::cause_of(filtered, node),
    }
}

fn is_by_owner(within: &Within) -> bool {
    !matches!(within.grouping, Grouping::Name | Grouping::Key | Grouping::Phase)
        && !within.grouping.is_of_parts()
}

/// The part that keys decide: the time of one source item, module, macro or function.
pub struct OwnerScope<'a> {
    tracker: Tracker<'a>,
    within: &'a Within,
    /// The last owner, and whether it is the wanted one.
    recent: (NameId, bool),
}

impl<'a> OwnerScope<'a> {
    pub fn new(
        filtered: &'a FilteredProfile,
        within: Option<&'a Within>,
        owners: &'a mut Owners,
    ) -> Option<Self> {
        let within = within.filter(|within| is_by_owner(within))?;
        let tracker = Tracker::new(filtered, within.grouping, owners);
        Some(Self { tracker, within, recent: (NameId::NONE, false) })
    }

    /// A span's owner, given its caller's, and whether its self time counts.
    #[inline]
    pub fn visit(&mut self, node: NodeScope, key: KeyId, above: NameId) -> Result<(NameId, bool)> {
        let Within { grouping, name: wanted } = self.within;
        let owner = self.tracker.claim(node.role, key)?.map_or(above, |claim| claim.owner);
        if owner.is_none() || !node.cause.is_work() {
            return Ok((owner, by_owner::leftover(*grouping, node.cause) == wanted));
        }
        if owner != self.recent.0 {
            let name = &self.tracker.owners.names[owner];
            let name =
                if *grouping == Grouping::Module { function_name::module(name) } else { name };
            self.recent = (owner, name == wanted);
        }
        Ok(self.recent)
    }
}

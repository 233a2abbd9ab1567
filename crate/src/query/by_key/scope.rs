//! Which spans count, when only the keys under one row of another grouping are wanted.

use crate::compilers::{KeyRole, Phase};
use crate::error::Result;
use crate::inputs::{Grouping, Query, Within};
use crate::profile::{KeyId, NodeId};
use crate::query::filtered_profile::FilteredProfile;
use crate::query::owner_rows::{OwnerRows, leftover};
use crate::query::owners::{OwnerId, Roles, Tracker};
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
    !matches!(within.grouping, Grouping::Name | Grouping::Line | Grouping::Key | Grouping::Phase)
        && !within.grouping.is_of_parts()
}

/// The part that keys decide: the time of one source item, module, macro or function.
pub struct OwnerScope<'a> {
    tracker: Tracker<'a>,
    within: &'a Within,
    /// By owner: whether its time is the row's. Nothing if it is left over.
    is_wanted: Vec<Option<bool>>,
}

impl<'a> OwnerScope<'a> {
    pub fn new(
        filtered: &'a FilteredProfile,
        query: &'a Query,
        rows: &'a mut OwnerRows,
    ) -> Result<Option<Self>> {
        let Some(within) = query.within.as_ref().filter(|within| is_by_owner(within)) else {
            return Ok(None);
        };
        rows.prepare(filtered, within.grouping, query.own_only)?;
        // What is shared out is no step of any one row.
        let is_wanted = |owner| match rows.row(owner, within.grouping, query.own_only) {
            Some(name) => Some(name == within.name),
            None => rows.shares(within.grouping)?.has(owner).then_some(false),
        };
        let is_wanted = (0..rows.owners.all.len() as OwnerId).map(is_wanted).collect();
        Ok(Some(Self {
            tracker: Tracker::new(filtered, within.grouping, &mut rows.owners),
            within,
            is_wanted,
        }))
    }

    /// A span's owner, given its caller's, and whether its self time counts.
    #[inline]
    pub fn visit(
        &mut self,
        node: NodeScope,
        key: KeyId,
        above: OwnerId,
    ) -> Result<(OwnerId, bool)> {
        let owner = self.tracker.claim(node.role, key)?.unwrap_or(above);
        let known =
            self.is_wanted.get(owner as usize).copied().flatten().filter(|_| node.cause.is_work());
        Ok((
            owner,
            known.unwrap_or_else(|| leftover(self.within.grouping, node.cause) == self.within.name),
        ))
    }
}

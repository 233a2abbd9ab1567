//! Estimates for the time that no event gives to an item. A codegen unit's goes to its functions, by what
//! LLVM measured for each. That of expanding macros goes by the size of what each produced.
//!
//! The weights are those of the whole profile, so a range or a rule changes nobody's share.

use super::filtered_profile::FilteredProfile;
use super::owners::{
    EXPANSION, NOBODY, NOTHING, Named, OwnerId, Owners, Roles, Tracker, is_by_function,
};
use crate::compilers::KeyRole;
use crate::error::Result;
use crate::inputs::Grouping;
use crate::profile::{Id, NameId};
use crate::sort::SharedSort;
use foldhash::HashMap;

/// By shared owner: those that get its time, with their weights.
#[derive(Default)]
pub struct Shares(HashMap<OwnerId, Vec<(OwnerId, u64)>>);

impl Shares {
    /// Also reads all the keys that the grouping needs.
    pub fn new(
        filtered: &FilteredProfile,
        grouping: Grouping,
        owners: &mut Owners,
    ) -> Result<Self> {
        let mut shares = Self::of_units(filtered, grouping, owners)?;
        let steps = filtered.profile.origin.step.iter().filter(|_| !is_by_function(grouping));
        for (name, bytes) in steps.flat_map(|step| &step.macro_bytes) {
            let item = if name.is_empty() { NameId::NONE } else { owners.names.intern(name) };
            let (all, own) = (owners.id(EXPANSION), owners.id(Named { item, ..NOTHING }));
            shares.0.entry(all).or_default().push((own, *bytes));
        }
        Ok(shares)
    }

    fn of_units(
        filtered: &FilteredProfile,
        grouping: Grouping,
        owners: &mut Owners,
    ) -> Result<Self> {
        let (roles, stacks) = (Roles::new(filtered, grouping), &filtered.recorded);
        // Spans without a role are passed over, so depths count the others alone.
        let mut nodes = vec![(0, KeyRole::None); stacks.tree.size()];
        for (node, parent, _) in stacks.tree.iter() {
            let role = roles.of_recorded(node);
            nodes[node.index()] =
                (nodes[parent.index()].0 + usize::from(role != KeyRole::None), role);
        }
        // By depth: the unit, unless a function in it is open too.
        let mut open = vec![NOBODY; nodes.iter().map(|it| it.0).max().unwrap_or(0) + 1];
        let (mut weights, mut tracker) =
            (HashMap::<_, u64>::default(), Tracker::new(filtered, grouping, owners));
        for thread in filtered.profile.trace().iter().flat_map(|trace| &trace.threads) {
            for span in
                thread.spans.iter().rev().filter(|it| nodes[it.node.index()].1 != KeyRole::None)
            {
                let (depth, role) = nodes[span.node.index()];
                open[depth] = match (tracker.claim(role, span.key)?, role, open[depth - 1]) {
                    (Some(unit), KeyRole::Unit, _) => unit,
                    (Some(function), KeyRole::Symbol, unit) if unit != NOBODY => {
                        *weights.entry((unit, function)).or_default() += span.duration();
                        NOBODY
                    }
                    (.., unit) => unit,
                };
            }
        }
        let mut shares = Self::default();
        for ((unit, function), weight) in weights.into_iter().filter(|it| it.1 > 0) {
            shares.0.entry(unit).or_default().push((function, weight));
        }
        // Rounding goes by the order, which has to be the same in a saved report.
        let spelling = |id: OwnerId| {
            let Named { item, context, function, made_for, .. } = owners.all[id as usize];
            [function, item, context, made_for].map(|name| &owners.names[name])
        };
        shares
            .0
            .values_mut()
            .for_each(|all| all.order_with(|a, b| spelling(a.0).cmp(&spelling(b.0))));
        Ok(shares)
    }

    pub fn has(&self, shared: OwnerId) -> bool {
        self.0.contains_key(&shared)
    }

    /// The parts add up to `weight`.
    pub fn split(&self, shared: OwnerId, weight: i64) -> impl Iterator<Item = (OwnerId, i64)> {
        let all = self.0.get(&shared).map_or(&[(NOBODY, 1)][..], |it| it);
        let total = all.iter().map(|it| i128::from(it.1)).sum::<i128>().max(1);
        let (mut passed, mut given) = (0, 0);
        all.iter().enumerate().map(move |(at, &(owner, own))| {
            passed += i128::from(own);
            let until = if at + 1 == all.len() {
                weight
            } else {
                (i128::from(weight).saturating_mul(passed) / total) as i64
            };
            (owner, until - std::mem::replace(&mut given, until))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_follow_the_weights_and_add_up() {
        let shares = Shares(HashMap::from_iter([(1, vec![(2, 1), (3, 1), (4, 4)])]));
        assert_eq!(Vec::from_iter(shares.split(1, 100)), [(2, 16), (3, 17), (4, 67)]);
        assert_eq!(Vec::from_iter(shares.split(9, 100)), [(NOBODY, 100)]);
    }
}

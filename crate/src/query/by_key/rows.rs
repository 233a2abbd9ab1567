//! Says what a profile's keys weigh, and makes rows of those that are then chosen.

use super::sums::{KeySum, KeySums, UNUSED};
use crate::error::Result;
use crate::profile::{BETWEEN_EVENTS, Id, NameId, POOLED_KEYS, Unit};
use crate::query::aggregate::{Aggregate, AggregateBuilder, Figure};
use crate::query::filtered_profile::FilteredProfile;
use crate::query::split::with_key;
use crate::sort::SharedSort;
use foldhash::HashSet;
use foldhash::quality::FixedState;
use serde::{Deserialize, Serialize};
use std::hash::BuildHasher;

/// The row for the calls without a key, where all rows are of one name.
pub const NO_KEY: &str = "(no key)";

/// How many of the costliest rows carry their whole key.
const DETAILED: usize = 200;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct KeyWeight {
    /// The same for a row in every profile.
    pub digest: u64,
    /// It only decides which rows are listed, and so need not be exact.
    pub self_weight: f32,
    /// The user is looking for it.
    pub is_sought: bool,
}

/// What it takes to choose among one profile's keys.
#[derive(Serialize, Deserialize)]
pub struct KeyWeights {
    pub unit: Unit,
    pub total: i64,
    /// In order of digest. One may be there twice.
    pub keys: Vec<KeyWeight>,
}

/// The digests of the rows to list.
#[derive(Default, Serialize, Deserialize)]
pub struct ChosenKeys(pub HashSet<u64>);

impl KeySums {
    fn digest(&self, sum: &KeySum) -> u64 {
        FixedState::default().hash_one((&self.names[sum.name], &self.texts[sum.text]))
    }

    fn has_key(&self, sum: &KeySum) -> bool {
        !self.texts[sum.text].is_empty()
    }

    fn row_name(&self, name: NameId, key: &str) -> String {
        match (self.is_bare, key) {
            (true, "") => NO_KEY.to_owned(),
            (true, key) => key.to_owned(),
            (false, key) => with_key(&self.names[name], key),
        }
    }

    /// `is_sought` is asked about the names of rows.
    pub fn weights(&self, is_sought: Option<&dyn Fn(&str) -> bool>) -> KeyWeights {
        let weight = |sum: &KeySum| KeyWeight {
            digest: self.digest(sum),
            self_weight: sum.self_weight as f32,
            is_sought: is_sought
                .is_some_and(|test| test(&self.row_name(sum.name, &self.texts[sum.text]))),
        };
        let mut keys = Vec::with_capacity(self.sums.len());
        let is_listable = |sum: &&KeySum| self.has_key(sum) && Some(sum.text) != self.pooled;
        keys.extend(self.sums.iter().filter(is_listable).map(weight));
        keys.sort_unstable_by_key(|key| key.digest);
        KeyWeights { unit: self.rest.unit.clone(), total: self.rest.sums.total, keys }
    }

    /// Calls `found` with the name, the key, the self weight and the longest call of each row with a key.
    pub(crate) fn each_keyed(&self, mut found: impl FnMut(&str, NameId, u64, u64)) {
        for sum in self.sums.iter().filter(|sum| self.has_key(sum)) {
            found(&self.names[sum.name], sum.text, sum.self_weight as u64, sum.longest);
        }
    }

    fn add(&self, builder: &mut AggregateBuilder, sum: &KeySum, key: &str) -> NameId {
        let (label, name) = (&self.names[sum.name], self.row_name(sum.name, key));
        if self.has_stacks {
            let path = [label].into_iter().chain((name != label).then_some(name.as_str()));
            builder.stack(path.filter(|it| !it.is_empty()), sum.self_weight);
        }
        let id = builder.name(&name);
        let row = &mut builder.sums.rows[id.index()];
        row.is_listed = true;
        row[Figure::SelfWeight] += sum.self_weight;
        row[Figure::Count] += i64::from(sum.calls);
        row[Figure::Max] = row[Figure::Max].max(sum.longest as i64);
        id
    }

    /// Lists the chosen rows, or all, and pools the rest by name. With the profile at hand, the
    /// costliest get their whole keys.
    pub fn answer(
        &self,
        chosen: Option<&ChosenKeys>,
        profile: Option<&FilteredProfile>,
    ) -> Result<Aggregate> {
        let mut builder = AggregateBuilder::with_totals_of(&self.rest);
        builder.sums.saved_pools.clone_from(&self.rest.sums.saved_pools);
        let is_listed = |sum: &KeySum| {
            Some(sum.text) != self.pooled
                && chosen.is_none_or(|it| it.0.contains(&self.digest(sum)))
        };
        let (mut pools, mut listed) = (vec![UNUSED; self.names.len()], Vec::new());
        for sum in &self.sums {
            if !self.has_key(sum) || is_listed(sum) {
                let row = self.add(&mut builder, sum, &self.texts[sum.text]);
                listed.extend(profile.map(|_| (sum, row)));
            } else {
                builder.sums.has_pooled_keys |= Some(sum.text) != self.pooled;
                let pool = &mut pools[sum.name.index()];
                (pool.name, pool.longest) = (sum.name, pool.longest.max(sum.longest));
                (pool.self_weight, pool.calls) =
                    (pool.self_weight + sum.self_weight, pool.calls + sum.calls);
            }
        }
        for pool in pools.iter().filter(|pool| !pool.name.is_none()) {
            let row = self.add(&mut builder, pool, POOLED_KEYS);
            builder.sums.rows[row.index()].is_aside = true;
        }
        if let Some(filtered) = profile {
            listed.order_by(|(sum, _)| std::cmp::Reverse(sum.self_weight));
            for (sum, row) in listed.into_iter().take(DETAILED).rev() {
                let whole = filtered.spelled_key(sum.key, true)?;
                if whole != self.texts[sum.text] {
                    builder.sums.rows[row.index()].detail = whole;
                }
            }
        }
        if let Some(gap) = self.rest.names.find(BETWEEN_EVENTS) {
            builder.between_events(self.rest.sums.rows[gap.index()][Figure::SelfWeight], false);
        }
        Ok(builder.finish())
    }
}

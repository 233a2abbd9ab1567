//! A key that a saved report has pooled is unknown there, and so neither new nor gone. Such keys are
//! pooled in every profile, which keeps the pools comparable. One stays listed, with `unknown` for the
//! other side, if it weighs more than anything that was pooled there.

use crate::inputs::Role;
use crate::profile::{KeptKeys, POOLED_KEYS};
use crate::query::{Aggregate, Figure, NO_KEY, with_key};
use foldhash::{HashMap, HashSet};

/// The profiles of a side that list the same keys.
struct Pool<'a> {
    side: usize,
    listed: &'a [u64],
    names: HashSet<&'a str>,
    /// What a pooled key may weigh, in the timeline's unit.
    most: f64,
}

pub struct UnknownKey {
    /// The name of the row that takes it.
    pub pool: String,
    /// The side on which it keeps its own row.
    pub listed_on: Option<Role>,
}

/// A row whose key may be in a pool.
struct Doubted<'a> {
    label: &'a str,
    /// By side: what it is known to weigh, and what it may weigh besides.
    weights: [f64; 2],
    most: [Option<f64>; 2],
}

/// By the name of a row.
pub type UnknownKeys = HashMap<String, UnknownKey>;

fn pools(answers: &[Vec<Aggregate>; 2]) -> Vec<Pool<'_>> {
    let mut pools: Vec<Pool> = Vec::new();
    for (side, answer) in
        (0..).zip(answers).flat_map(|(side, all)| all.iter().map(move |it| (side, it)))
    {
        for saved in &answer.sums.saved_pools {
            let position = pools.iter().position(|it| it.side == side && it.listed == saved.listed);
            let position = position.unwrap_or_else(|| {
                pools.push(Pool {
                    side,
                    listed: &saved.listed,
                    names: HashSet::default(),
                    most: 0.0,
                });
                pools.len() - 1
            });
            pools[position].names.extend(saved.names.iter().map(String::as_str));
            pools[position].most += saved.most as f64 / answer.unit.per_timeline_unit();
        }
    }
    pools
}

impl Pool<'_> {
    /// The name before the key, if the row's key may be in this pool.
    fn label_of<'a>(&self, row: &'a str) -> Option<&'a str> {
        let keyed = row.strip_suffix(')').into_iter().flat_map(|row| {
            row.match_indices('(')
                .map(|(at, _)| (&row[..at], &row[at + 1..]))
                .filter(|it| !it.0.is_empty())
        });
        let (label, key) = keyed.chain([("", row)]).find(|it| self.names.contains(it.0))?;
        let is_listed = [POOLED_KEYS, NO_KEY].contains(&key)
            || self.listed.binary_search(&KeptKeys::digest(key)).is_ok();
        (!is_listed).then_some(label)
    }
}

/// With `is_searched`, every key that one side knows stays listed.
pub fn unknown_keys(answers: &[Vec<Aggregate>; 2], is_searched: bool) -> UnknownKeys {
    let pools = pools(answers);
    let mut found = HashMap::<&str, Doubted>::default();
    for (side, answers) in answers.iter().enumerate().filter(|_| !pools.is_empty()) {
        for Aggregate { names, sums, unit, .. } in answers {
            for (name, row) in names.iter().zip(&sums.rows) {
                let (mut label, mut most) = (None, [None; 2]);
                for pool in &pools {
                    if let Some(pooled) = pool.label_of(name) {
                        (label, most[pool.side]) =
                            (Some(pooled), Some(most[pool.side].unwrap_or(0.0) + pool.most));
                    }
                }
                let Some(label) = label else { continue };
                found.entry(name).or_insert(Doubted { label, weights: [0.0; 2], most }).weights
                    [side] += row[Figure::SelfWeight] as f64 / unit.per_timeline_unit();
            }
        }
    }
    let key = |(name, Doubted { label, weights, most }): (&str, Doubted)| {
        let listed_on = match most {
            [None, Some(most)] if weights[0] > most || is_searched => Some(Role::Base),
            [Some(most), None] if weights[1] > most || is_searched => Some(Role::Change),
            _ => None,
        };
        let pool =
            if label.is_empty() { POOLED_KEYS.to_owned() } else { with_key(label, POOLED_KEYS) };
        (name.to_owned(), UnknownKey { pool, listed_on })
    };
    found.into_iter().map(key).collect()
}

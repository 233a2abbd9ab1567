//! Chooses the keys that every profile lists. A key that is cheap in each file may be the costliest of
//! a build, so all are weighed together.

use super::shared_unit::common_unit;
use crate::error::Result;
use crate::inputs::{Query, Sides};
use crate::query::{ChosenKeys, KeyWeights};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Digests are taken in this many ranges, each of which fits the processor's cache.
const RANGE_BITS: u32 = 8;

/// The digests with the greatest scores so far.
struct Best {
    limit: usize,
    /// The bits of a float that is not negative are in its order.
    heap: BinaryHeap<Reverse<(u64, u64)>>,
}

impl Best {
    #[inline]
    fn offer(&mut self, score: f64, digest: u64) {
        let entry = Reverse((score.abs().to_bits(), digest));
        if self.heap.len() < self.limit {
            self.heap.push(entry);
        } else if let Some(mut least) = self.heap.peek_mut().filter(|least| entry < **least) {
            *least = entry;
        }
    }
}

/// How a profile's weights enter the report.
struct Share {
    side: usize,
    run: usize,
    /// To the report's unit.
    conversion: f64,
    /// That, with the mean and any scaling.
    factor: f64,
}

fn shares(query: &Query, sides: &Sides, weights: &[KeyWeights]) -> Result<Vec<Share>> {
    let unit = common_unit(sides, weights.iter().map(|it| &it.unit))?;
    let (mut shares, mut totals, mut weights) = (Vec::new(), [0.0; 2], weights.iter());
    for (side, inputs) in [sides.base.as_ref(), Some(&sides.change)].into_iter().enumerate() {
        for part in inputs.iter().flat_map(|it| &it.parts) {
            for (run, weights) in weights.by_ref().take(part.runs.len()).enumerate() {
                let conversion = weights.unit.ratio_to(&unit).approximate();
                let factor = conversion / part.runs.len() as f64;
                totals[side] += weights.total as f64 * factor;
                let counts = f64::from(!part.lacks_keys);
                shares.push(Share {
                    side,
                    run,
                    conversion: conversion * counts,
                    factor: factor * counts,
                });
            }
        }
    }
    if query.normalize && totals[0] > 0.0 {
        shares
            .iter_mut()
            .filter(|it| it.side == 0)
            .for_each(|it| it.factor *= totals[1] / totals[0]);
    }
    Ok(shares)
}

/// The costliest keys; in a diff also those that changed most, and of repeated runs those that vary
/// most; and the first of those that are sought. `weights` are those of the sides' members.
pub fn choose_keys(query: &Query, sides: &Sides, weights: &[KeyWeights]) -> Result<ChosenKeys> {
    let (shares, limit) = (shares(query, sides, weights)?, query.key_limit.unwrap_or(usize::MAX));
    let runs = if sides.base.is_none() { sides.change.runs() } else { 1 };
    let mut best = [(); 4].map(|()| Best { limit, heap: BinaryHeap::new() });
    let [costliest, most_changed, sought, sought_varying] = &mut best;
    let mut unseen: Vec<_> = weights.iter().map(|it| &it.keys[..]).collect();
    let (mut keys, mut by_run) = (Vec::new(), foldhash::HashMap::<usize, f64>::default());
    for range in 0..1 << RANGE_BITS {
        keys.clear();
        for (rest, share) in unseen.iter_mut().zip(&shares) {
            let (own, later) =
                rest.split_at(rest.partition_point(|it| it.digest >> (64 - RANGE_BITS) <= range));
            keys.extend(own.iter().map(|key| (*key, share)));
            *rest = later;
        }
        keys.sort_unstable_by_key(|(key, _)| key.digest);
        for uses in keys.chunk_by(|a, b| a.0.digest == b.0.digest) {
            let (first, mut sums) = (uses[0].0, [0.0; 2]);
            uses.iter()
                .for_each(|(key, it)| sums[it.side] += f64::from(key.self_weight) * it.factor);
            let mut variation = None;
            if runs > 1 {
                by_run.clear();
                for (key, share) in uses.iter().filter(|it| it.1.run < runs) {
                    *by_run.entry(share.run).or_default() +=
                        f64::from(key.self_weight) * share.conversion;
                }
                let least =
                    by_run.values().copied().reduce(f64::min).filter(|_| by_run.len() == runs);
                variation =
                    Some(by_run.values().copied().fold(0.0, f64::max) - least.unwrap_or(0.0));
            }
            costliest.offer(sums[0].max(sums[1]), first.digest);
            most_changed.offer(variation.unwrap_or(sums[1] - sums[0]), first.digest);
            if first.is_sought {
                sought.offer(sums[1] - sums[0], first.digest);
                variation.inspect(|&it| sought_varying.offer(it, first.digest));
            }
        }
    }
    Ok(ChosenKeys(best.into_iter().flat_map(|it| it.heap).map(|entry| entry.0.1).collect()))
}

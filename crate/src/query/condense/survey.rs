//! The first round: what a profile holds, and what of that matters most.

use super::detail::recordings;
use crate::error::Result;
use crate::inputs::{Filter, Grouping, Latency, Query};
use crate::profile::*;
use crate::query::by_key::KeySums;
use crate::query::calls::Calls;
use crate::query::filtered_profile::FilteredProfile;
use crate::query::latency::{self, Latencies};
use crate::query::loaded_profile::{Cache, LoadedProfile};
use crate::query::ranks::ranks;
use crate::query::split::with_key;
use serde::{Deserialize, Serialize};

/// No report lists more keys than this, so a profile need not offer more.
const MOST_OFFERED: usize = 30_000;
/// So many keys are read in full, to tell how long the rest are.
const MEASURED_KEYS: usize = 200;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Importance {
    #[default]
    ByWeight,
    /// The view searches for it, or has it selected.
    Sought,
    /// The rules split frames by it, or it says what was compiled.
    Needed,
}

/// The calls of one row, under one filter.
#[derive(Serialize, Deserialize)]
pub struct CallSet {
    /// The position of its trace: the profile, or one of its others.
    pub trace: usize,
    /// Rows of several profiles add up if this is equal: their name, unit and filter.
    pub row: u64,
    pub are_recursive: bool,
    pub calls_id: u64,
    pub durations: Vec<u64>,
}

impl CallSet {
    pub fn percentiles(&mut self) -> Percentiles {
        let (count, sum) = (self.durations.len(), self.durations.iter().sum());
        let [ranks @ .., longest] = ranks(&mut self.durations).unwrap_or_default();
        let of_recursions = self.are_recursive.then_some([count as u64, sum, longest]);
        Percentiles { calls_id: self.calls_id, ranks, of_recursions, histogram: Default::default() }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Survey {
    pub spans: u64,
    pub spans_with_keys: u64,
    /// About how long the keys are, each counted once.
    pub key_bytes: u64,
    /// How many spans took at least 2ⁿ of the timeline's unit, and less than twice that.
    pub span_counts: Vec<u64>,
    /// The digest of each key that may be worth listing, and its weight in the timeline's unit.
    pub keys: Vec<(u64, Importance, f32)>,
    /// For the profile, and then for each of its others.
    pub percentiles: Vec<Vec<Percentiles>>,
    /// Empty unless its side has several profiles.
    pub call_sets: Vec<CallSet>,
}

impl Survey {
    fn add_spans(&mut self, trace: &Trace) -> Vec<KeyId> {
        let (mut by_bits, mut keys) = ([0; 65], Vec::new());
        for chunk in trace.threads.iter().flat_map(|thread| thread.spans.chunks()) {
            count_chunk(chunk, &mut by_bits, &mut keys);
        }
        let shift = trace.unit.per_timeline_unit().log2().round() as i32;
        self.span_counts.resize(64, 0);
        for (bits, count) in (-1..).zip(by_bits) {
            self.span_counts[(bits - shift).clamp(0, 63) as usize] += count;
            self.spans += count;
        }
        self.spans_with_keys += keys.len() as u64;
        keys
    }

    fn add_key_bytes(&mut self, filtered: &FilteredProfile, mut keys: Vec<KeyId>) -> Result<()> {
        // More spans than this are never kept whole.
        keys.truncate(1 << 20);
        keys.sort_unstable();
        keys.dedup();
        let step = keys.len().div_ceil(MEASURED_KEYS).max(1);
        for &key in keys.iter().step_by(step) {
            self.key_bytes += (filtered.key_text(key)?.len() * step) as u64;
        }
        Ok(())
    }

    fn add_keys(
        &mut self,
        filtered: &FilteredProfile,
        Cache { owners, key_index, .. }: &mut Cache,
        view: &Query,
        is_sought: Option<&dyn Fn(&str) -> bool>,
    ) -> Result<()> {
        key_index.read_all(filtered, view.whole_keys)?;
        let query =
            Query { grouping: Grouping::Key, whole_keys: view.whole_keys, ..Query::default() };
        let sums = KeySums::new(filtered, &query, owners, key_index)?;
        let (texts, subject) = (&key_index.texts, filtered.compiler().traits().subject_label);
        let mut by_text = vec![(Importance::ByWeight, 0u64); texts.len()];
        sums.each_keyed(|name, text, self_weight, longest| {
            let importance =
                if Some(name) == subject || view.filter.split.iter().any(|it| it == name) {
                    Importance::Needed
                } else if is_sought.is_some_and(|test| test(&with_key(name, &texts[text]))) {
                    Importance::Sought
                } else {
                    Importance::ByWeight
                };
            // A long span shows its key on the timeline, however little of its time is its own.
            let sum = &mut by_text[text.index()];
            *sum = (sum.0.max(importance), sum.1.saturating_add(self_weight + longest / 4));
        });
        for importance in [Importance::ByWeight, Importance::Sought, Importance::Needed] {
            let of_importance = by_text.iter().filter(|it| it.0 == importance);
            let mut weights: Vec<u64> = of_importance.map(|it| it.1).collect();
            let left_out = weights.len().saturating_sub(MOST_OFFERED);
            let is_limited = left_out > 0 && importance != Importance::Needed;
            let least = if is_limited { *weights.select_nth_unstable(left_out).1 } else { 0 };
            let offered =
                texts.iter().zip(&by_text).filter(|it| it.1.0 == importance && it.1.1 >= least);
            let per_unit = filtered.unit.per_timeline_unit() as f32;
            self.keys.extend(
                offered.map(|(text, sum)| {
                    (KeptKeys::digest(text), importance, sum.1 as f32 / per_unit)
                }),
            );
        }
        Ok(())
    }

    /// `is_narrowed` says that the filter selects threads or a range.
    fn add_calls(
        &mut self,
        filtered: &FilteredProfile,
        options: Latency,
        is_narrowed: bool,
    ) -> Result<()> {
        let (trace, Unit { name: unit, per_second, .. }) =
            (self.percentiles.len() - 1, &filtered.unit);
        let kind = (&filtered.filter.event, unit, per_second, is_narrowed, options.recursive_only);
        let names = filtered.ruled.stacks.frames.names.iter();
        for (name, Latencies { calls_id, durations, may_recurse, .. }) in
            names.zip(latency::by_name(filtered, options)?)
        {
            let (row, are_recursive) = (stable_hash((name, kind)), options.recursive_only);
            let mut calls = CallSet { trace, row, are_recursive, calls_id, durations };
            if calls.durations.len() > Latencies::FEW || may_recurse {
                let buckets = Calls::bucket(&calls.durations, &filtered.unit);
                let first = buckets.iter().position(|&count| count > 0).unwrap_or(0);
                let last = buckets.iter().rposition(|&count| count > 0).unwrap_or(0);
                let histogram = (first, buckets[first..=last].to_vec());
                self.percentiles[trace].push(Percentiles { histogram, ..calls.percentiles() });
            }
            self.call_sets.extend((options.pooled && !calls.durations.is_empty()).then_some(calls));
        }
        Ok(())
    }
}

#[inline(never)]
fn count_chunk(chunk: &Chunk, by_bits: &mut [u64; 65], keys: &mut Vec<KeyId>) {
    for span in chunk.iter() {
        by_bits[64 - span.duration().leading_zeros() as usize] += 1;
        if !span.key.is_none() {
            keys.push(span.key);
        }
    }
}

impl LoadedProfile {
    /// The slowest part of a survey, which needs to know nothing of the other files.
    pub fn read_all_keys(&mut self, as_whole: bool) -> Result<()> {
        if self.profile.keys().is_none() || self.profile.condensed().is_some() {
            return Ok(());
        }
        self.with_keys(&Filter::default(), |it, cache| cache.key_index.read_all(it, as_whole))
    }

    /// `view` is the query behind what is on screen. `is_sought` is asked about the names of rows by key.
    pub fn survey(
        &mut self,
        view: &Query,
        is_sought: Option<&dyn Fn(&str) -> bool>,
    ) -> Result<Survey> {
        let (mut survey, options) = (Survey::default(), view.latency.unwrap_or_default());
        for (profile, whole, seen) in recordings(&self.profile, view) {
            survey.percentiles.push(Vec::new());
            let Some(trace) = profile.trace().filter(|trace| trace.condensed.is_none()) else {
                continue;
            };
            let keys = survey.add_spans(trace);
            if trace.keys.is_some() {
                self.with_keys(&whole, |filtered, cache| {
                    survey.add_keys(filtered, cache, view, is_sought)?;
                    survey.add_key_bytes(filtered, keys)
                })?;
            }
            let Filter { rules, split, .. } = view.filter.clone();
            let ruled = Filter { rules, split, ..whole };
            let narrowed = seen.filter(|it| it.is_narrowed());
            for (filter, is_narrowed) in
                [(ruled, false)].into_iter().chain(narrowed.zip(Some(true)))
            {
                self.with_keys(&filter, |filtered, _| {
                    survey.add_calls(
                        filtered,
                        Latency { recursive_only: false, ..options },
                        is_narrowed,
                    )?;
                    // A program's own functions are recorded for their latencies.
                    if options.recursive_only || profile.origin.needs_symbols {
                        survey.add_calls(
                            filtered,
                            Latency { recursive_only: true, ..options },
                            is_narrowed,
                        )?;
                    }
                    Ok(())
                })?;
            }
        }
        Ok(survey)
    }
}

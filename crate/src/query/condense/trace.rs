//! The second round: a trace in, a condensed one out.

use super::detail::{Thresholds, recordings};
use super::kept_keys::KeyMerger;
use super::sums::{Summed, sum};
use crate::error::Result;
use crate::inputs::{Filter, Query};
use crate::profile::{Condensed, KeptKeys, Profile, Thread, Trace};
use crate::query::filtered_profile::range;
use crate::query::loaded_profile::LoadedProfile;
use std::rc::Rc;

fn span_count(threads: &[Thread]) -> f64 {
    threads.iter().map(|thread| thread.spans.len() as f64).sum()
}

impl LoadedProfile {
    /// The profile and then its others, each with what is to be saved in place of its trace.
    pub fn condense(
        &mut self,
        view: &Query,
        thresholds: Option<&Thresholds>,
    ) -> Result<Vec<(Rc<Profile>, Option<Trace>)>> {
        let mut all = Vec::new();
        for (profile, whole, seen) in recordings(&self.profile, view) {
            let condensed = match profile.trace().zip(thresholds) {
                Some((trace, thresholds)) if trace.condensed.is_none() => {
                    let Filter { from, to, build_started_us, .. } = seen.unwrap_or_default();
                    let ranged = Filter { from, to, build_started_us, ..whole.clone() };
                    let has_range = !trace.is_within(range(&profile, &ranged)?);
                    let filters = (&whole, has_range.then_some(&ranged));
                    self.condense_trace(trace, filters, view.whole_keys, thresholds)?
                }
                _ => None,
            };
            all.push((profile, condensed));
        }
        Ok(all)
    }

    /// Nothing if that would save little.
    fn condense_trace(
        &mut self,
        trace: &Trace,
        (whole, ranged): (&Filter, Option<&Filter>),
        are_whole: bool,
        Thresholds { least_span, listed_keys, most_share }: &Thresholds,
    ) -> Result<Option<Trace>> {
        let least_duration = (least_span * trace.unit.per_timeline_unit()).ceil() as u64;
        let (Summed { sums, long_spans, most_pooled }, mut keys, texts) =
            self.with_keys(whole, |filtered, cache| {
                if trace.keys.is_some() {
                    cache.key_index.read_all(filtered, are_whole)?;
                }
                let mut keys = KeyMerger::new(&cache.key_index, listed_keys);
                Ok((
                    sum(filtered, cache, &mut keys, least_duration)?,
                    keys,
                    cache.key_index.texts.len(),
                ))
            })?;
        if span_count(&sums) >= most_share * span_count(&trace.threads)
            && keys.count() as f64 >= most_share * texts as f64
        {
            return Ok(None);
        }
        let mut sum_range = |filter| {
            self.with_keys(filter, |filtered, cache| {
                Ok((filtered.range, sum(filtered, cache, &mut keys, u64::MAX)?.sums))
            })
        };
        let range = ranged.map(&mut sum_range).transpose()?;
        let ((texts, is_pooled), local_crate) = self.with_keys(whole, |filtered, cache| {
            Ok((keys.finish(filtered)?, cache.owners.owners.local_crate(filtered)?.to_owned()))
        })?;
        let listed = if trace.keys.is_some() { listed_keys[..].into() } else { Rc::default() };
        let keys = KeptKeys { are_whole, listed, is_pooled, most_pooled, local_crate };
        Ok(Some(Trace {
            unit: trace.unit.clone(),
            threads: sums,
            keys: trace.keys.as_ref().map(|_| Box::new(texts) as _),
            cache_hits: trace.cache_hits.clone(),
            condensed: Some(Box::new(Condensed { range, long_spans, least_duration, keys })),
            ..*trace
        }))
    }
}

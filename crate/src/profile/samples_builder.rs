//! Collects samples of several events and threads.

use super::checks::check_total;
use super::column::Column;
use super::samples::{Event, EventWeights, Sample, Samples};
use super::thread_name::ThreadName;
use super::unit::Unit;
use crate::error::Result;
use foldhash::HashMap;

/// Added to timestamps, which may be negative.
pub const EPOCH: u64 = 1 << 63;

#[inline]
pub fn timestamp(ns: f64) -> u64 {
    EPOCH.wrapping_add_signed((ns.round() as i64).clamp(-1 << 62, 1 << 62))
}

#[derive(Default)]
pub struct SamplesBuilder {
    events: Vec<(String, Unit, Column<Sample>)>,
    positions: HashMap<String, usize>,
    pub threads: Vec<ThreadName>,
}

impl SamplesBuilder {
    /// The first of a name decides its unit.
    pub fn event(&mut self, name: &str, unit: Unit) -> usize {
        *self.positions.entry(name.to_owned()).or_insert_with(|| {
            self.events.push((name.to_owned(), unit, Column::default()));
            self.events.len() - 1
        })
    }

    pub fn thread(&mut self, name: ThreadName) -> u32 {
        self.threads.push(name);
        self.threads.len() as u32 - 1
    }

    /// A sample without a time has 0.
    #[inline]
    pub fn add(&mut self, event: usize, sample: Sample) {
        self.events[event].2.push(sample);
    }

    /// Nothing if there is no sample.
    pub fn finish(self) -> Result<Option<Samples>> {
        let (mut events, mut first, mut last) = (Vec::new(), u64::MAX, 0);
        for (name, unit, samples) in self.events.into_iter().filter(|it| !it.2.is_empty()) {
            let mut total = 0u64;
            for sample in samples.chunks().flatten() {
                total = total.saturating_add(sample.weight);
                (first, last) = (first.min(sample.time_ns), last.max(sample.time_ns));
            }
            check_total(total)?;
            let weights = EventWeights::BySample(samples);
            events.push(Event { name, unit, total: total as i64, weights, by_key: Vec::new() });
        }
        let extent = (first > 0).then_some((first, last));
        Ok((!events.is_empty()).then_some(Samples {
            events,
            threads: self.threads,
            extent,
            keys: None,
        }))
    }
}

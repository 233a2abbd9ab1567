//! Finds the threads, records and times that a filter leaves of a profile.

use super::aggregate::Coverage;
use super::filtered_profile::FilteredProfile;
use crate::profile::{Column, EventWeights, Id, Sample, Span, greatest_common_divisor};
use foldhash::HashSet;

/// The first and the last timestamp of each thread that counts, by its position.
type Extents = Vec<Option<(u64, u64)>>;

impl Coverage {
    pub(super) fn of(filtered: &FilteredProfile) -> Self {
        let mut coverage = Self { recorded_total: filtered.recorded_total, ..Self::default() };
        let mut extents: Extents = vec![None; filtered.selected.len()];
        match filtered.event().map(|event| &event.weights) {
            Some(EventWeights::BySample(all)) => coverage.add_samples(filtered, all, &mut extents),
            // Tools that write periods, not counts, write multiples of one.
            Some(EventWeights::ByStack(weights)) if filtered.unit.counts_samples() => {
                let some = || weights.iter().filter(|&&it| it > 0).take(1000).map(|&it| it as u128);
                let is_telling = filtered.unit.is_time() || some().count() >= 20;
                let period = some().reduce(greatest_common_divisor).filter(|_| is_telling);
                coverage.sample_weight = period.unwrap_or(1) as f64;
            }
            Some(EventWeights::ByStack(_)) => {}
            None => coverage.add_spans(filtered, &mut extents),
        }
        // A thread that has changed its name is there twice.
        let threads = filtered.profile.threads().into_iter().zip(&extents);
        let ids = threads.filter(|it| it.1.is_some()).map(|(it, _)| (&it.process, &it.id));
        coverage.threads = ids.collect::<HashSet<_>>().len() as u64;
        let extent = extents.into_iter().flatten().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        coverage.extent = extent.zip(filtered.profile.clock()).map(|(extent, (unit, start, _))| {
            let time = |tick: u64| tick.saturating_sub(start) as f64 / unit.per_timeline_unit();
            (time(extent.0), time(extent.1))
        });
        coverage
    }

    fn add_samples(
        &mut self,
        filtered: &FilteredProfile,
        all: &Column<Sample>,
        extents: &mut Extents,
    ) {
        let (mut sum, mut squares) = (0.0, 0.0);
        for sample in all.iter().filter(|it| filtered.selects(it) && filtered.is_kept(it.node)) {
            let (time, weight) = (sample.time_ns, sample.weight as f64);
            let (first, last) = extents[sample.thread as usize].get_or_insert((time, time));
            (*first, *last) = (time.min(*first), time.max(*last));
            (sum, squares, self.records) =
                (sum + weight, squares + weight * weight, self.records + 1);
        }
        // Where periods differ, the long ones decide how much a sum varies.
        self.sample_weight = if sum > 0.0 { squares / sum } else { 0.0 };
    }

    fn add_spans(&mut self, filtered: &FilteredProfile, extents: &mut Extents) {
        let Some(trace) = filtered.profile.trace() else { return };
        let (from, to) = filtered.range;
        let keeps_gaps = filtered.source.gap().is_some_and(|gap| filtered.is_kept(gap));
        for (position, thread) in filtered.threads() {
            let is_inside = |index: usize, span: &Span| match thread.calls.get(index) {
                Some(calls) => calls.count > 0 || span.duration() > 0,
                None => filtered.is_in_range(span.start, span.end),
            };
            let mut spans = filtered.spans(position).enumerate();
            let counts = filtered.is_in_range(thread.start, thread.end)
                && (keeps_gaps
                    || spans.any(|(at, it)| is_inside(at, &it) && filtered.is_kept(it.node)));
            extents[position] = counts.then(|| (thread.start.max(from), thread.end.min(to)));
        }
        let calls = filtered.kept().map(|(node, _)| filtered.counts[node.index()] as u64);
        let is_whole = filtered.is_whole() && filtered.rules.0.is_empty();
        self.records = if is_whole { trace.events } else { calls.sum() };
    }
}

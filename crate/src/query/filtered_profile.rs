//! A profile seen through a filter: threads, range, split frames and rules.

use super::aggregate::{AggregateBuilder, Coverage, SavedPool, Sums};
use super::split::Split;
use crate::compilers::{Compiler, Phase, Phases, compiler_of};
use crate::error::{Result, fail};
use crate::inputs::Filter;
use crate::profile::*;
use crate::rules::{RuledStacks, Rules};
use std::{borrow::Cow, cell::OnceCell, rc::Rc};

pub struct FilteredProfile {
    pub filter: Filter,
    pub profile: Rc<Profile>,
    /// A position among the profile's events.
    event: usize,
    pub unit: Unit,
    /// The stacks that spans and samples refer to.
    pub recorded: Rc<Stacks>,
    split: Option<Rc<Split>>,
    /// The same with frames split by key. Nodes are of this tree unless said otherwise.
    pub source: Rc<Stacks>,
    /// By position in [`Profile::threads`].
    pub selected: Vec<bool>,
    /// In the profile's timestamps; the end is outside.
    pub range: (u64, u64),
    pub layer: Layer,
    /// What spans are cut to. Summed ones have been cut already.
    pub(super) span_range: (u64, u64),
    /// Self weight by node.
    pub self_weights: Vec<i64>,
    /// Calls or samples by node.
    pub counts: Vec<i64>,
    pub rules: Rules,
    pub ruled: RuledStacks,
    phases: OnceCell<Option<Phases>>,
    /// The weight of the event, in all threads and at all times.
    pub recorded_total: i64,
    /// It is measured through the rest, once that is whole.
    pub(super) coverage: Coverage,
}

/// How much of `start..end` is in the range.
#[inline]
pub(super) fn clipped(start: u64, end: u64, range: (u64, u64)) -> i64 {
    end.min(range.1).saturating_sub(start.max(range.0)) as i64
}

pub(super) fn range(profile: &Profile, filter: &Filter) -> Result<(u64, u64)> {
    if filter.from.is_none() && filter.to.is_none() {
        return Ok((0, u64::MAX));
    }
    let Some((unit, start, _)) = profile.clock() else {
        fail!(Unavailable, "This profile has no times, so no range can be selected.");
    };
    if filter.from.zip(filter.to).is_some_and(|(from, to)| from >= to) {
        fail!(Unavailable, "The range ends before it starts.");
    }
    let offset = filter.offset_ns(profile.origin.started_us);
    let tick =
        |at: f64| start.saturating_add(((at - offset) * unit.per_timeline_unit()).round() as u64);
    Ok((filter.from.map_or(0, tick), filter.to.map_or(u64::MAX, tick)))
}

impl FilteredProfile {
    pub(super) fn new(
        profile: Rc<Profile>,
        recorded: Rc<Stacks>,
        split: Option<Rc<Split>>,
        filter: &Filter,
        layer: Layer,
    ) -> Result<Self> {
        let source = split.as_ref().map_or(&recorded, |split| &split.stacks).clone();
        let mut events = profile.events();
        let wanted =
            filter.event.as_ref().map(|name| events.iter().position(|event| event.name == *name));
        let Some(event) = wanted.unwrap_or(Some(0)) else {
            fail!(Unavailable, "This profile does not have the chosen event.");
        };
        let EventTotal { unit, weight, .. } = events.swap_remove(event);
        let (range, is_summed) =
            (range(&profile, filter)?, profile.condensed().is_some() && layer != Layer::LongSpans);
        let mut filtered = Self {
            filter: filter.clone(),
            selected: profile.threads().into_iter().map(|thread| filter.selects(thread)).collect(),
            range,
            layer,
            span_range: if is_summed { (0, u64::MAX) } else { range },
            self_weights: Vec::new(),
            counts: Vec::new(),
            rules: Rules::parse(&filter.rules)?,
            ruled: Rules::default().apply(source.clone(), &[])?,
            phases: OnceCell::new(),
            coverage: Coverage::default(),
            recorded_total: weight,
            profile,
            event,
            unit,
            recorded,
            split,
            source,
        };
        (filtered.self_weights, filtered.counts) = filtered.measure();
        filtered.ruled = filtered.rules.apply(filtered.source.clone(), &filtered.self_weights)?;
        filtered.ruled.stacks = Stacks::without_homes(filtered.ruled.stacks);
        Ok(filtered)
    }

    /// The same, with one node for all the lines of a call.
    pub(super) fn without_lines(&self) -> Result<Self> {
        let (profile, recorded) = (self.profile.clone(), self.recorded.clone());
        let same = Self::new(profile, recorded, self.split.clone(), &self.filter, self.layer)?;
        let ruled = same.ruled.without_lines(self.source.tree.size());
        Ok(Self { ruled, coverage: self.coverage, ..same })
    }

    pub fn compiler(&self) -> &'static dyn Compiler {
        compiler_of(self.profile.origin.producer)
    }

    /// The chosen event of a sampled profile.
    pub fn event(&self) -> Option<&Event> {
        match &self.profile.body {
            Body::Sampled(samples) => samples.events.get(self.event),
            _ => None,
        }
    }

    /// The weight of the samples of each stack and key.
    pub fn keyed_samples(&self) -> impl Iterator<Item = (NodeId, KeyId, i64)> {
        let stacks = self.profile.sample_keys().map_or(&[][..], |keys| &keys.stacks);
        let weights = self.event().map_or(&[][..], |event| &event.by_key);
        (0..).zip(stacks.iter().zip(weights)).map(|(at, (&(node, key), &weight))| {
            (self.split.as_ref().map_or(node, |split| split.nodes[0][at]), key, weight)
        })
    }

    fn measure(&self) -> (Vec<i64>, Vec<i64>) {
        let mut sums = vec![(0, 0); self.source.tree.size()];
        match self.event().map(|event| &event.weights) {
            Some(EventWeights::ByStack(weights)) => {
                let mut weights = weights.clone();
                weights.resize(sums.len(), 0);
                for (node, _, weight) in self.keyed_samples() {
                    weights[self.recorded_node(node).index()] -= weight;
                    weights[node.index()] += weight;
                }
                return (weights, vec![0; sums.len()]);
            }
            Some(EventWeights::BySample(samples)) => {
                samples.chunks().for_each(|chunk| self.measure_samples(chunk, &mut sums))
            }
            None => self.measure_spans(&mut sums),
        }
        sums.into_iter().unzip()
    }

    /// Whether any of `start..end` is in the range. What takes no time is in it if it starts there.
    pub fn is_in_range(&self, start: u64, end: u64) -> bool {
        start < self.range.1 && (end > self.range.0 || start >= self.range.0)
    }

    /// Whether a sample is of a selected thread, and in the range.
    #[inline(always)]
    pub fn selects(&self, sample: &Sample) -> bool {
        self.selected[sample.thread as usize]
            && (self.range.0..self.range.1).contains(&sample.time_ns)
    }

    #[inline(never)]
    fn measure_samples(&self, samples: &[Sample], sums: &mut [(i64, i64)]) {
        for sample in samples {
            if self.selects(sample) {
                let sum = &mut sums[sample.node.index()];
                *sum = (sum.0 + sample.weight as i64, sum.1 + 1);
            }
        }
    }

    /// Sums durations by node, then takes each node's sum from its parent's.
    fn measure_spans(&self, sums: &mut [(i64, i64)]) {
        for (position, thread) in self.threads() {
            sums[0].0 += clipped(thread.start, thread.end, self.range);
            for chunk in thread.spans.chunks() {
                measure_chunk(self.spans_in(position, chunk), self.span_range, sums);
            }
            for (calls, span) in thread.calls.iter().zip(self.spans(position)) {
                sums[span.node.index()].1 += i64::from(calls.count) - 1;
            }
        }
        for (node, parent, _) in self.source.tree.iter() {
            sums[parent.index()].0 -= sums[node.index()].0;
        }
        let between = std::mem::take(&mut sums[0].0);
        if let Some(gap) = self.source.gap() {
            sums[gap.index()].0 = between;
        }
    }

    #[inline]
    pub fn all_threads(&self) -> &[Thread] {
        self.profile.trace().map_or(&[], |trace| trace.threads_of(self.layer))
    }

    /// The selected threads of a trace, with their positions.
    pub fn threads(&self) -> impl Iterator<Item = (usize, &Thread)> {
        self.all_threads().iter().enumerate().filter(|(position, _)| self.selected[*position])
    }

    /// The spans of one of a thread's chunks, with their nodes in [`Self::source`].
    #[inline]
    pub fn spans_in(
        &self,
        thread: usize,
        chunk: &Chunk,
    ) -> impl DoubleEndedIterator<Item = Span> + ExactSizeIterator {
        let nodes = self.split.as_ref().map_or(&[][..], |it| &it.nodes[thread][chunk.first..]);
        let spans = chunk.iter().enumerate();
        spans.map(|(at, span)| Span { node: nodes.get(at).copied().unwrap_or(span.node), ..span })
    }

    /// The same for all of a thread's spans.
    pub fn spans(&self, thread: usize) -> impl Iterator<Item = Span> {
        let chunks = self.all_threads()[thread].spans.chunks();
        chunks.flat_map(move |chunk| self.spans_in(thread, chunk))
    }

    /// The same for one.
    #[inline]
    pub fn span(&self, thread: usize, index: usize) -> Span {
        let span = self.all_threads()[thread].spans.get(index);
        Span { node: self.split.as_ref().map_or(span.node, |it| it.nodes[thread][index]), ..span }
    }

    /// The node of [`Self::recorded`] that a node was split from.
    pub fn recorded_node(&self, node: NodeId) -> NodeId {
        self.split.as_ref().map_or(node, |split| split.origins[node.index()])
    }

    /// Whether a node's name already has its key.
    pub fn is_split(&self, node: NodeId) -> bool {
        self.split.is_some()
            && self.source.frame(node).name != self.recorded.frame(self.recorded_node(node)).name
    }

    pub fn key_text(&self, key: KeyId) -> Result<String> {
        let keys = self.profile.keys().filter(|_| !key.is_none());
        let text = keys.map_or(Ok(String::new()), |keys| keys.text(key))?;
        Ok(match without_home(&text) {
            Cow::Owned(spelled) => spelled,
            Cow::Borrowed(_) => text,
        })
    }

    /// The point of one span's key, or the whole of it.
    pub fn spelled_key(&self, key: KeyId, as_whole: bool) -> Result<String> {
        if self.profile.condensed().is_some_and(|it| it.keys.pools(key)) {
            return Ok(POOLED_KEYS.to_owned());
        }
        let (compiler, text) = (self.compiler(), self.key_text(key)?);
        Ok(if as_whole { compiler.whole_key(&text) } else { compiler.short_key(&text) })
    }

    /// Says that a saved report has pooled keys of these names, as whole keys or by their points.
    pub(super) fn saved_pool(&self, names: Vec<String>, as_whole: bool) -> Option<SavedPool> {
        let keys = &self.profile.condensed().filter(|_| !names.is_empty())?.keys;
        Some(match keys.are_whole == as_whole {
            true => SavedPool { names, listed: keys.listed.to_vec(), most: keys.most_pooled },
            false => SavedPool { names, listed: Vec::new(), most: self.recorded_total as u64 },
        })
    }

    /// Frees what was cached to read keys.
    pub fn end_pass(&self) {
        self.profile.keys().inspect(|keys| keys.end_pass());
    }

    /// By recorded node, if the compiler has phases.
    pub fn phases(&self) -> Option<&Phases> {
        let phases = || self.compiler().phases(&self.recorded, self.profile.trace()?);
        self.phases.get_or_init(phases).as_ref()
    }

    /// By node of the tree after the rules. It is empty unless the compiler has phases.
    pub fn shown_phases(&self) -> Vec<Phase> {
        let Some(Phases { phases, .. }) = self.phases() else { return Vec::new() };
        let mut shown = vec![Phase::Other; self.ruled.stacks.tree.size()];
        for (node, ..) in self.source.tree.iter() {
            if let Some(phase) = shown.get_mut(self.ruled.frame_of(node).index()) {
                *phase = phases[self.recorded_node(node).index()];
            }
        }
        shown
    }

    /// Whether a node's self time is waiting.
    pub fn is_waiting(&self, node: NodeId) -> bool {
        match self.phases() {
            Some(phases) => phases.is_waiting(self.recorded_node(node)),
            None => self.source.frame(node).kind == FrameKind::Blocked,
        }
    }

    pub fn is_work(&self, node: NodeId) -> bool {
        self.source.frame(node).kind != FrameKind::Gap
            && self.phases().is_none_or(|it| it.phases[self.recorded_node(node).index()].is_work())
    }

    /// The frame that a node is shown as, unless the rules hide it.
    pub fn shown(&self, node: NodeId) -> Option<&Frame> {
        let node = self.ruled.frame_of(node);
        (!node.is_none()).then(|| self.ruled.stacks.frame(node))
    }

    pub fn is_kept(&self, node: NodeId) -> bool {
        !self.ruled.weight_of(node).is_none()
    }

    /// The nodes whose stacks the rules keep, with their self weights.
    pub fn kept(&self) -> impl Iterator<Item = (NodeId, i64)> {
        let nodes =
            self.source.tree.iter().map(|(node, ..)| (node, self.self_weights[node.index()]));
        nodes.filter(|&(node, self_weight)| {
            (self_weight != 0 || self.counts[node.index()] != 0) && self.is_kept(node)
        })
    }

    /// What the rules keep of the time between spans.
    pub fn between_events(&self) -> i64 {
        self.source
            .gap()
            .filter(|&gap| self.is_kept(gap))
            .map_or(0, |gap| self.self_weights[gap.index()])
    }

    /// Whether all threads and all times count. Cache hits have neither.
    pub fn is_whole(&self) -> bool {
        self.range == (0, u64::MAX) && self.filter.thread.is_none() && self.filter.process.is_none()
    }

    /// A builder with the totals, and no rows yet.
    pub fn builder(&self) -> AggregateBuilder {
        let sums = Sums {
            total: self.kept().map(|(_, self_weight)| self_weight).sum(),
            total_before_rules: self.self_weights.iter().sum(),
            idle: self
                .phases()
                .map_or(0, |_| self.kept().filter(|it| !self.is_work(it.0)).map(|it| it.1).sum()),
            effects: self.ruled.effects.clone(),
            artifacts: self.profile.artifacts.clone(),
            saved_pools: Vec::from_iter(
                self.split.as_ref().and_then(|it| self.saved_pool(it.pooled_labels.clone(), false)),
            ),
            is_estimated: self.layer == Layer::LongSpans,
            ..Sums::default()
        };
        AggregateBuilder::new(self.unit.clone(), sums, self.coverage)
    }

    /// A timestamp on the timeline: from the start of the profile, or of its build.
    pub fn timeline_scale(&self) -> impl Fn(u64) -> f64 + use<> {
        let (unit, start, _) = self.profile.clock().unwrap_or((Unit::nanoseconds(), 0, 0));
        let (offset, factor) =
            (self.filter.offset_ns(self.profile.origin.started_us), 1.0 / unit.per_timeline_unit());
        move |tick| tick.saturating_sub(start) as f64 * factor + offset
    }
}

#[inline(never)]
fn measure_chunk(spans: impl Iterator<Item = Span>, range: (u64, u64), sums: &mut [(i64, i64)]) {
    for span in spans {
        let sum = &mut sums[span.node.index()];
        sum.0 += clipped(span.start, span.end, range);
        sum.1 += i64::from((span.start >= range.0) & (span.start < range.1));
    }
}

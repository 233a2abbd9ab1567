//! A profile seen through a filter: threads, range, split frames and rules.

use super::split::Split;
use crate::error::{Result, fail};
use crate::profile::*;
use crate::rules::{Filtered, Rules};
use crate::rustc::phases::Phases;
use crate::views::{Filter, Outline, Tally};
use std::{cell::OnceCell, rc::Rc};

pub struct Lens {
    pub filter: Filter,
    pub profile: Rc<Profile>,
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
    /// Self weight by node.
    pub own: Vec<i64>,
    /// Calls or samples by node.
    pub counts: Vec<i64>,
    pub rules: Rules,
    pub filtered: Filtered,
    phases: OnceCell<Phases>,
}

/// How much of `start..end` is in the range.
#[inline]
pub(super) fn clipped(start: u64, end: u64, range: (u64, u64)) -> i64 {
    end.min(range.1).saturating_sub(start.max(range.0)) as i64
}

fn selects(filter: &Filter, thread: &ThreadName) -> bool {
    // A lone number in perf's text may be either id.
    let process = if thread.process.is_empty() { &thread.id } else { &thread.process };
    filter.thread.as_ref().is_none_or(|wanted| *wanted == thread.id || *wanted == thread.name)
        && filter
            .process
            .as_ref()
            .is_none_or(|wanted| wanted == process || *wanted == thread.process_name)
}

fn range(profile: &Profile, filter: &Filter) -> Result<(u64, u64)> {
    if filter.from.is_none() && filter.to.is_none() {
        return Ok((0, u64::MAX));
    }
    let Some((unit, start, _)) = profile.clock() else {
        fail!("This profile has no times, so no range can be selected.");
    };
    if filter.from.zip(filter.to).is_some_and(|(from, to)| from >= to) {
        fail!("The range ends before it starts.");
    }
    let offset = Outline::offset_ns(profile.started_us, filter.build_started_us);
    let tick =
        |at: f64| start.saturating_add(((at - offset) * unit.per_timeline_unit()).round() as u64);
    Ok((filter.from.map_or(0, tick), filter.to.map_or(u64::MAX, tick)))
}

impl Lens {
    pub(super) fn new(
        profile: Rc<Profile>,
        recorded: Rc<Stacks>,
        split: Option<Rc<Split>>,
        filter: &Filter,
    ) -> Result<Self> {
        let source = split.as_ref().map_or(&recorded, |split| &split.stacks).clone();
        let unit = match (&profile.body, &filter.event) {
            (Body::Sampled(samples), event) => samples.event(event.as_deref())?.unit.clone(),
            (_, Some(_)) => fail!("Only `perf script` text has events to choose from."),
            (Body::Traced(trace), None) => trace.unit.clone(),
            (Body::Weighted { unit, .. }, None) => unit.clone(),
            (Body::Summarized(_), None) => Unit::nanoseconds(),
        };
        let mut lens = Self {
            filter: filter.clone(),
            selected: profile.threads().into_iter().map(|thread| selects(filter, thread)).collect(),
            range: range(&profile, filter)?,
            own: Vec::new(),
            counts: Vec::new(),
            rules: Rules::parse(&filter.rules)?,
            filtered: Rules::default().apply(source.clone(), &[])?,
            phases: OnceCell::new(),
            profile,
            unit,
            recorded,
            split,
            source,
        };
        (lens.own, lens.counts) = lens.measure()?;
        lens.filtered = lens.rules.apply(lens.source.clone(), &lens.own)?;
        Ok(lens)
    }

    fn measure(&self) -> Result<(Vec<i64>, Vec<i64>)> {
        let mut sums = vec![(0, 0); self.source.tree.size()];
        match &self.profile.body {
            Body::Traced(_) => self.measure_spans(&mut sums),
            Body::Sampled(samples) => {
                for chunk in samples.event(self.filter.event.as_deref())?.samples.chunks() {
                    self.measure_samples(chunk, &mut sums);
                }
            }
            Body::Weighted { weights, .. } if self.has_threads() => {
                return Ok((weights.clone(), vec![0; weights.len()]));
            }
            _ => {}
        }
        Ok(sums.into_iter().unzip())
    }

    #[inline(never)]
    fn measure_samples(&self, samples: &[Sample], sums: &mut [(i64, i64)]) {
        for sample in samples {
            if self.selected[sample.thread as usize]
                && (self.range.0..self.range.1).contains(&sample.time_ns)
            {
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
                measure_chunk(self.spans_in(position, chunk), self.range, sums);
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
    fn all_threads(&self) -> &[Thread] {
        self.profile.trace().map_or(&[], |trace| &trace.threads)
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
        let keys =
            self.profile.trace().and_then(|trace| trace.keys.as_ref()).filter(|_| !key.is_none());
        keys.map_or(Ok(String::new()), |keys| keys.text(key))
    }

    /// Frees what was cached to read keys.
    pub fn end_pass(&self) {
        self.profile.trace().inspect(|trace| trace.end_pass());
    }

    /// By recorded node, for a self-profile.
    pub fn phases(&self) -> Option<&Phases> {
        let trace = self.profile.trace().filter(|_| self.profile.format == Format::SelfProfile)?;
        Some(self.phases.get_or_init(|| Phases::of(&self.recorded, trace)))
    }

    pub fn is_work(&self, node: NodeId) -> bool {
        self.source.frame(node).kind != FrameKind::Gap
            && self.phases().is_none_or(|it| it.phases[self.recorded_node(node).index()].is_work())
    }

    /// The frame that a node is shown as, unless the rules hide it.
    pub fn shown(&self, node: NodeId) -> Option<&Frame> {
        let node = self.filtered.frame_of(node);
        (!node.is_none()).then(|| self.filtered.stacks.frame(node))
    }

    pub fn is_kept(&self, node: NodeId) -> bool {
        !self.filtered.weight_of(node).is_none()
    }

    /// The nodes whose stacks the rules keep, with their self weights.
    pub fn kept(&self) -> impl Iterator<Item = (NodeId, i64)> {
        let nodes = self.source.tree.iter().map(|(node, ..)| (node, self.own[node.index()]));
        nodes.filter(|&(node, own)| {
            (own != 0 || self.counts[node.index()] != 0) && self.is_kept(node)
        })
    }

    /// What the rules keep of the time between spans.
    pub fn between_events(&self) -> i64 {
        self.source.gap().filter(|&gap| self.is_kept(gap)).map_or(0, |gap| self.own[gap.index()])
    }

    /// Whether all threads and all times count. Cache hits have neither.
    pub fn is_whole(&self) -> bool {
        self.range == (0, u64::MAX) && self.filter.thread.is_none() && self.filter.process.is_none()
    }

    pub fn has_threads(&self) -> bool {
        self.selected.contains(&true)
            || self.filter.thread.is_none() && self.filter.process.is_none()
    }

    /// A tally with the totals, and no rows yet.
    pub fn totals(&self) -> Tally {
        Tally {
            total: self.kept().map(|(_, own)| own).sum(),
            total_before_rules: self.own.iter().sum(),
            idle: self
                .phases()
                .map_or(0, |_| self.kept().filter(|it| !self.is_work(it.0)).map(|it| it.1).sum()),
            effects: self.filtered.effects.clone(),
            artifacts: self.profile.artifacts.clone(),
            has_threads: self.has_threads(),
            ..Tally::default()
        }
    }

    /// A timestamp on the timeline: from the start of the profile, or of its build.
    pub fn timeline_scale(&self) -> impl Fn(u64) -> f64 + use<> {
        let (unit, start, _) = self.profile.clock().unwrap_or((Unit::nanoseconds(), 0, 0));
        let (offset, factor) = (
            Outline::offset_ns(self.profile.started_us, self.filter.build_started_us),
            1.0 / unit.per_timeline_unit(),
        );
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

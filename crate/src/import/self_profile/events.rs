//! The event stream, decoded into columns. Labels come last in the file, so stacks are built then.

use super::labels::{Meaning, PARSE_ERROR, Slot, UNKNOWN};
use super::strings::Strings;
use crate::error::Result;
use crate::import::source::integer;
use crate::profile::recent::Recent;
use crate::profile::*;
use foldhash::HashMap;
use measureme::rustc::*;
use measureme::{MAX_INTERVAL_VALUE, MAX_SINGLE_VALUE};
use std::collections::BTreeMap;

/// An instant or an integer. A third of all events are, so it is kept to 12 bytes.
struct Mark {
    slot: Slot,
    /// The integer's 48 bits.
    value: [u16; 3],
    /// Twice the kind, plus one for an instant. No kind that matters comes late enough to overflow.
    kind: u16,
}

impl Mark {
    #[inline]
    fn new(slot: Slot, kind: u32, is_instant: bool, value: u64) -> Self {
        let kind = (2 * kind.min(u32::from(u16::MAX) / 2)) as u16 + u16::from(is_instant);
        Self { slot, kind, value: [0, 16, 32].map(|shift| (value >> shift) as u16) }
    }

    fn value(&self) -> u64 {
        self.value.iter().rev().fold(0, |value, &part| value << 16 | u64::from(part))
    }
}

#[derive(Default)]
pub struct Events {
    /// Until [`Self::build`], a span's node is its kind and its key is its id's slot.
    threads: Vec<Thread>,
    thread_index: HashMap<u32, usize>,
    marks: Column<Mark>,
    /// Kinds are resolved like labels, while their pages are at hand.
    kind_slots: Vec<Slot>,
    kind_index: HashMap<u64, u32>,
    recent_kinds: Recent<u32>,
    pub count: u64,
    pub backwards: u64,
    pub shortened: usize,
    /// Some activities always have an argument, so only those of queries and passes count.
    pub has_keys: bool,
}

pub struct Built {
    pub trace: Trace,
    pub stacks: Stacks,
    pub artifacts: BTreeMap<String, i64>,
}

impl Events {
    #[inline(never)]
    pub fn read<const ID: usize>(&mut self, records: &[u8], strings: &mut Strings) {
        let mut recent_thread = None;
        for record in records.chunks_exact(16 + 2 * ID) {
            let kind_id = integer::<ID>(record, 0);
            let kind =
                self.recent_kinds.get(kind_id).unwrap_or_else(|| self.kind(kind_id, strings));
            let slot = strings.slot(integer::<ID>(record, ID));
            let upper = integer::<4>(record, 2 * ID + 12);
            let start = integer::<4>(record, 2 * ID + 4) | (upper >> 16) << 32;
            let end = integer::<4>(record, 2 * ID + 8) | (upper & 0xFFFF) << 32;
            if end > MAX_INTERVAL_VALUE {
                self.marks.push(Mark::new(slot, kind, end == MAX_SINGLE_VALUE, start));
            } else if end < start {
                self.backwards += 1;
            } else {
                let id = integer::<4>(record, 2 * ID) as u32;
                let thread = match recent_thread {
                    Some((recent, thread)) if recent == id => thread,
                    _ => recent_thread.insert((id, self.thread(id))).1,
                };
                self.threads[thread].push(Span {
                    start,
                    end,
                    node: NodeId(kind),
                    key: KeyId(slot),
                });
            }
        }
        self.count += (records.len() / (16 + 2 * ID)) as u64;
    }

    #[cold]
    fn kind(&mut self, id: u64, strings: &mut Strings) -> u32 {
        let kind = *self.kind_index.entry(id).or_insert_with(|| {
            self.kind_slots.push(strings.slot(id));
            self.kind_slots.len() as u32 - 1
        });
        self.recent_kinds.set(id, kind)
    }

    fn thread(&mut self, id: u32) -> usize {
        *self.thread_index.entry(id).or_insert_with(|| {
            self.threads.push(Thread::new(ThreadName { id: id.to_string(), ..Default::default() }));
            self.threads.len() - 1
        })
    }

    pub fn build(&mut self, strings: &mut Strings, unit: Unit) -> Result<Built> {
        let unmapped =
            strings.label(if strings.metadata_id.is_some() { UNKNOWN } else { "<unnamed query>" });
        let unparsed = strings.label(PARSE_ERROR);
        let meaning = |slot: Slot| match strings.meanings.get(slot) {
            Meaning { label: NameId::NONE, .. } => (unmapped, KeyId::NONE),
            Meaning { label, .. } if label == unparsed => (label, KeyId::NONE),
            Meaning { label, rest } => (label, rest),
        };

        let mut frames = Frames::default();
        frames.names = strings.label_text.clone();
        let kinds: Vec<String> =
            self.kind_slots.iter().map(|&slot| frames.names[meaning(slot).0].to_owned()).collect();
        let (cache_hits, artifacts) = self.sum_marks(&kinds, &frames.names, |slot| meaning(slot).0);

        let kinds: Vec<FrameKind> = kinds.iter().map(|kind| FrameKind::of_event(kind)).collect();
        let mut frame_ids = vec![[FrameId::NONE; FrameKind::COUNT]; frames.names.len()];
        let (mut nester, mut has_keys) = (Nester::default(), false);
        for thread in &mut self.threads {
            nester.nest(thread, |kind, slot| {
                let (kind, (label, key)) = (kinds[kind.index()], meaning(slot.0));
                has_keys |= !key.is_none() & (kind != FrameKind::Activity);
                let frame = &mut frame_ids[label.index()][kind as usize];
                if frame.is_none() {
                    *frame = frames.of_name(label, kind);
                }
                (*frame, key)
            })?;
        }
        (self.has_keys, self.shortened) = (has_keys, nester.shortened);
        strings.meanings.forget_listed();

        let trace = Trace::new(unit, std::mem::take(&mut self.threads))?;
        let trace = Trace { cache_hits, events: self.count, ..trace };
        Ok(Built { trace, stacks: Stacks::of_trace(frames, nester.tree), artifacts })
    }

    /// Cache hits and artifact sizes, by label.
    fn sum_marks(
        &mut self,
        kinds: &[String],
        names: &Names,
        label: impl Fn(Slot) -> NameId,
    ) -> (Vec<(NameId, i64)>, BTreeMap<String, i64>) {
        let known = [
            QUERY_CACHE_HIT_EVENT_KIND,
            QUERY_CACHE_HIT_COUNT_EVENT_KIND,
            ARTIFACT_SIZE_EVENT_KIND,
        ];
        let kinds: Vec<_> = kinds.iter().map(|kind| known.map(|known| known == kind)).collect();
        let mut hits: Vec<Option<i64>> = vec![None; names.len()];
        let mut has_count = vec![false; names.len()];
        let mut artifacts = BTreeMap::<String, i64>::new();
        let add = |sum: &mut i64, value: u64| *sum = sum.saturating_add(value as i64);
        // Backwards, because single hits count only if no total for their label follows them.
        for mark in std::mem::take(&mut self.marks).iter().rev() {
            let label = label(mark.slot);
            match (kinds[usize::from(mark.kind / 2)], mark.kind % 2 == 1) {
                ([true, ..], true) => {
                    add(hits[label.index()].get_or_insert(0), (!has_count[label.index()]).into());
                }
                ([_, true, _], false) => {
                    add(hits[label.index()].get_or_insert(0), mark.value());
                    has_count[label.index()] = true;
                }
                ([.., true], false) => {
                    add(artifacts.entry(names[label].to_owned()).or_default(), mark.value())
                }
                _ => {}
            }
        }
        let hits =
            hits.iter().enumerate().filter_map(|(label, hits)| Some((NameId::at(label), (*hits)?)));
        (hits.collect(), artifacts)
    }
}

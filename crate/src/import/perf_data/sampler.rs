//! Takes the kernel's records in order, and gives each sample its event, its thread and its stack.

use super::events::{Event, Events};
use super::layout::CONVERT;
use super::order::Record;
use super::sample::{Sample as FileSample, Word};
use super::stacks::{Path, Space, StackBuilder};
use super::tally::Tally;
use super::tasks::{Process, Tasks};
use super::unwind::{Ending, Processor, Unwinder};
use crate::error::{Result, fail};
use crate::import::perf::Recording;
use crate::import::programs::Namer;
use crate::import::source::integer;
use crate::profile::{NodeId, Notice, Origin, Profile, Sample};
use foldhash::HashMap;
use linux_perf_data::linux_perf_event_reader::constants::*;
use linux_perf_data::linux_perf_event_reader::*;

const DEFERRED_CALL_CHAIN: RecordType = RecordType(22);
/// The kernel's default for `perf_event_max_stack`.
const MOST_FRAMES: usize = 127;

pub struct Sampler<'a> {
    stacks: StackBuilder<'a>,
    unwinder: Unwinder<'a>,
    tasks: Tasks,
    listed_threads: HashMap<(i32, i32, String), (u32, NodeId)>,
    /// By the file's events, the profile's.
    events: HashMap<usize, usize>,
    /// By id, the total at the previous sample.
    counters: HashMap<u64, u64>,
    unwound: Vec<Word>,
    kernel_path: Path,
    tally: Tally,
}

/// The kernel's part of a chain, and the program's.
fn split_chain(chain: &[Word]) -> [&[Word]; 2] {
    let is_marker = |word: &Word| u64::from_le_bytes(*word) >= PERF_CONTEXT_MAX;
    let (mut parts, mut rest) = ([&[][..]; 2], chain);
    while let Some((&marker, after)) = rest.split_first() {
        match u64::from_le_bytes(marker) {
            PERF_CONTEXT_USER => return [parts[0], after],
            context => {
                let (own, next) =
                    after.split_at(after.iter().position(is_marker).unwrap_or(after.len()));
                parts[0] = if context == PERF_CONTEXT_KERNEL { own } else { parts[0] };
                rest = next;
            }
        }
    }
    parts
}

impl<'a> Sampler<'a> {
    pub fn new(namer: Namer<'a>) -> Self {
        let (unwinder, tasks, listed_threads, events, counters, unwound, kernel_path, tally) =
            Default::default();
        let stacks = StackBuilder { recording: Recording::default(), namer };
        Self {
            stacks,
            unwinder,
            tasks,
            listed_threads,
            events,
            counters,
            unwound,
            kernel_path,
            tally,
        }
    }

    /// With the position of its thread.
    fn stack(&mut self, sample: &FileSample, event: &Event) -> Result<(u32, NodeId)> {
        let (fields, attr) = (&sample.fields, &event.attr);
        let ids @ (process, id) = (fields.pid.unwrap_or(-1), fields.tid.unwrap_or(-1));
        let Process { mappings, version } = self.tasks.processes.entry(process).or_default();
        let thread = self.tasks.threads.entry(ids).or_default();
        if std::mem::replace(&mut thread.version, *version) != *version {
            thread.path.clear();
        }
        let (position, root) = *thread.listed.get_or_insert_with(|| {
            let unknown = || if id == 0 { "swapper".to_owned() } else { format!(":{id}") };
            let key = (process, id, thread.name.clone().unwrap_or_else(unknown));
            *self.listed_threads.entry(key).or_insert_with_key(|key| {
                self.stacks.recording.add_thread(key.2.clone(), process.to_string(), id.to_string())
            })
        });
        let [mut kernel, mut user] = split_chain(sample.chain);
        let most =
            if attr.sample_max_stack == 0 { MOST_FRAMES } else { attr.sample_max_stack.into() };
        let mut ending =
            if kernel.len() + user.len() == most { Ending::DepthLimit } else { Ending::Root };
        let (leaf, mut has_return_addresses) = (fields.ip.map(u64::to_le_bytes), true);
        if let (Some(registers), Some((stack, size)), []) =
            (&fields.user_regs, fields.user_stack, user)
        {
            let Some(processor) = Processor::with_registers(attr.sample_regs_user) else {
                fail!(
                    Unsupported,
                    "selftime unwinds the stacks of x86-64 and AArch64 only. {CONVERT}"
                )
            };
            let (stack, namer) = (stack.as_slice(), &mut self.stacks.namer);
            let stack = &stack[..size.min(stack.len() as u64) as usize];
            self.unwound.clear();
            ending = self.unwinder.unwind(
                (processor, registers, stack),
                (mappings, namer),
                &mut self.unwound,
            );
            (user, has_return_addresses) = (&self.unwound, false);
        }
        if kernel.is_empty() && user.is_empty() {
            *(if fields.cpu_mode == CpuMode::Kernel { &mut kernel } else { &mut user }) =
                leaf.as_slice();
        }
        self.tally.add(ending);
        self.tally.has_stacks |= attr.sample_format.contains(SampleFormat::CALLCHAIN);
        let space = Space { mappings, is_kernel: false, has_return_addresses };
        let node = self.stacks.extend(root, user, &mut thread.path, space);
        self.kernel_path.clear();
        let space =
            Space { mappings: &mut self.tasks.kernel, is_kernel: true, has_return_addresses: true };
        Ok((position, self.stacks.extend(node, kernel, &mut self.kernel_path, space)))
    }

    fn add_sample(&mut self, sample: &FileSample, position: usize, events: &Events) -> Result<()> {
        let event = &events.all[position];
        if event.attr.branch_sample_format.contains(BranchSampleFormat::CALL_STACK) {
            fail!(
                Unsupported,
                "selftime does not read the stacks of `--call-graph lbr`. {CONVERT}"
            );
        }
        let ((thread, node), recording) = (self.stack(sample, event)?, &mut self.stacks.recording);
        let time_ns = recording.time(sample.fields.timestamp);
        let mut add = |position: usize, period: u64| {
            // As in perf's text, each hit of a tracepoint counts once.
            let Event { attr, name, .. } = &events.all[position];
            let has_period = !matches!(attr.type_, PerfEventType::Tracepoint(_));
            let event =
                *self.events.entry(position).or_insert_with(|| recording.event(name, has_period));
            recording.add(
                event,
                Sample { time_ns, weight: if has_period { period } else { 1 }, node, thread },
            )
        };
        for &(id, total) in &sample.counters {
            let period = total.saturating_sub(self.counters.insert(id, total).unwrap_or(0));
            if period > 0 {
                add(events.with_id(id).unwrap_or(position), period)?;
            }
        }
        match (&sample.counters[..], event.attr.sampling_policy) {
            ([], SamplingPolicy::Period(fixed)) => {
                add(position, sample.fields.period.unwrap_or(fixed.get()))
            }
            ([], _) => add(position, sample.fields.period.unwrap_or(1)),
            _ => Ok(()),
        }
    }

    pub fn add(&mut self, Record { header, event, body }: &Record, events: &Events) -> Result<()> {
        let (kind, misc, own) = (RecordType(header.type_), header.misc, &events.all[*event]);
        if self.stacks.namer.kernel_release.is_empty() {
            self.stacks.namer.kernel_release.clone_from(&events.kernel_release);
        }
        let count = |at: usize| body.get(at..at + 8).map_or(1, |it| integer::<8>(it, 0));
        // The library would panic.
        let has_long_id = || misc & PERF_RECORD_MISC_MMAP_BUILD_ID != 0 && body.get(32) > Some(&20);
        match kind {
            RecordType::SAMPLE => {
                match FileSample::parse(body, misc, &own.parse_info, own.read_format) {
                    Some(sample) => self.add_sample(&sample, *event, events)?,
                    None => self.tally.unread_records += 1,
                }
            }
            RecordType::LOST => {
                self.tally.losses.records = self.tally.losses.records.saturating_add(count(8))
            }
            RecordType::LOST_SAMPLES => {
                self.tally.lost_samples = self.tally.lost_samples.saturating_add(count(0))
            }
            RecordType::MMAP2 if has_long_id() => self.tally.unread_records += 1,
            DEFERRED_CALL_CHAIN => {
                fail!(Unsupported, "selftime does not read deferred call chains. {CONVERT}")
            }
            _ => match RawEventRecord::new(kind, misc, body[..].into(), own.parse_info).parse() {
                Ok(record) => self.tasks.add(record, misc, events, &mut self.stacks.namer)?,
                Err(_) => self.tally.unread_records += 1,
            },
        }
        Ok(())
    }

    pub fn finish(self, origin: Origin, mut notices: Vec<Notice>) -> Result<Profile> {
        let StackBuilder { recording, namer } = self.stacks;
        if recording.is_empty() {
            let cause =
                notices.first().map_or("Check that `perf record` caught any.", |it| &it.text);
            fail!(Empty, "This perf.data file has no samples. {cause}");
        }
        let has_stacks = self.tally.has_stacks;
        notices.extend(self.tally.notices());
        let mut profile = recording.finish(origin, notices, has_stacks)?;
        namer.describe(&mut profile);
        Ok(profile)
    }
}

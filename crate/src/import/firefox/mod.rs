//! The processed format of the Firefox Profiler, which samply writes too.

mod addresses;
mod tables;
mod thread;

use super::json::{Json, ObjectReader, Text};
use super::machine::Machine;
use crate::error::{Result, fail};
use crate::profile::*;
use addresses::Library;
use serde::Deserialize;
use tables::Tables;
use thread::{FileThread, SampleTable};

/// The older ones have their libraries by thread.
const VERSIONS: std::ops::RangeInclusive<u32> = 41..=75;
const CONVERT: &str =
    "Load it on profiler.firefox.com, which reads it in your browser, and download it from there.";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Meta {
    preprocessed_profile_version: Option<u32>,
    interval: Option<f64>,
    /// In milliseconds since 1970.
    start_time: Option<f64>,
    sample_units: Option<SampleUnits>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SampleUnits {
    time: Text,
    #[serde(rename = "threadCPUDelta")]
    cpu: Text,
}

#[derive(Default)]
pub struct Firefox {
    meta: Meta,
    libraries: Vec<Library>,
    shared: Tables,
    threads: Vec<FileThread>,
}

#[derive(Default)]
struct Builder {
    frames: Frames,
    tree: TreeBuilder<FrameId>,
    samples: SamplesBuilder,
    units: SampleUnits,
    without_stack: usize,
    unread: usize,
}

impl Builder {
    /// `weight` gives that of a sample by its position.
    fn add(
        &mut self,
        (table, links, thread): (&SampleTable, &mut LinkedFrames, u32),
        (event, factor): (usize, f64),
        weight: impl Fn(usize) -> Option<f64>,
    ) -> Result<()> {
        // A profile of a file's size has offsets in place of times.
        let has_times = self.units.time.0 != "bytes";
        for (at, &stack) in table.stacks.iter().enumerate() {
            let Some(weight) = weight(at) else { continue };
            match table.times_ms.get(at).filter(|time| !time.is_nan() && weight >= 0.0) {
                None => self.unread += 1,
                Some(_) if stack == LinkedFrames::NO_CALLER => self.without_stack += 1,
                Some(time) => {
                    let node = links.node(stack, &mut self.frames, &mut self.tree)?;
                    let time_ns = if has_times { timestamp(time * 1e6) } else { 0 };
                    let weight = (weight * factor).round() as u64;
                    self.samples.add(event, Sample { time_ns, weight, node, thread });
                }
            }
        }
        Ok(())
    }

    fn add_thread(
        &mut self,
        file: &FileThread,
        links: &mut LinkedFrames,
        counts: &(Unit, f64),
    ) -> Result<()> {
        let (table, thread) = (&file.samples, self.samples.thread(file.name.clone()));
        let measure = Unit::of_measure(table.weight_type.trim_start_matches("tracing-"));
        let (unit, factor) = measure.map_or(counts.clone(), |it| (it.0, it.1 as f64));
        let event = (self.samples.event(unit.title(), unit.clone()), factor);
        self.add((table, links, thread), event, |at| Some(table.weight(at)))?;
        // The rest is of the same samples, or of none.
        let counted = (self.without_stack, self.unread);
        if let Some((unit, factor)) = Unit::of_measure(&self.units.cpu.0) {
            let event = (self.samples.event("cpu", unit), factor as f64);
            self.add((table, links, thread), event, |at| {
                table.cpu.get(at).copied().filter(|&it| it > 0.0)
            })?;
        }
        (self.without_stack, self.unread) = counted;
        for (name, table) in
            ["js-allocations", "native-allocations"].into_iter().zip(&file.allocations)
        {
            let event = (self.samples.event(name, Unit::count("bytes")), 1.0);
            // What is freed has a negative weight.
            self.add((table, links, thread), event, |at| {
                Some(table.weight(at)).filter(|&it| it > 0.0)
            })?;
        }
        Ok(())
    }
}

impl Firefox {
    fn profile(self, version: u32, machine: &dyn Machine) -> Result<Profile> {
        if version < *VERSIONS.start() {
            fail!(
                Unsupported,
                "This profile of the Firefox Profiler is in its old format {version}. {CONVERT}"
            );
        }
        let mut builder =
            Builder { units: self.meta.sample_units.unwrap_or_default(), ..Builder::default() };
        let counted_weights =
            self.threads.iter().map(|it| &it.samples).filter(|it| it.counts_samples());
        let counts =
            Unit::for_weights("", counted_weights.flat_map(|it| it.weights.iter().copied()));
        let links = |tables: &Tables, frames: &mut Frames| {
            tables.links(&self.shared, &self.libraries, frames)
        };
        let mut shared = links(&self.shared, &mut builder.frames)?;
        for thread in &self.threads {
            let mut own = thread
                .tables
                .has_stacks()
                .then(|| links(&thread.tables, &mut builder.frames))
                .transpose()?;
            if own.is_none() && !self.shared.has_stacks() && thread.has_stacks() {
                fail!(
                    Unreadable,
                    "This profile of the Firefox Profiler has samples, but not their stacks."
                );
            }
            builder.add_thread(thread, own.as_mut().unwrap_or(&mut shared), &counts)?;
        }
        let Builder { frames, tree, samples, without_stack, unread, .. } = builder;
        let Some(samples) = samples.finish()? else {
            fail!(Empty, "This profile of the Firefox Profiler has no samples with stacks.");
        };
        let markers: u64 = self.threads.iter().map(|it| it.markers).fold(0, u64::saturating_add);
        let notices = [
            (version > *VERSIONS.end()).then(|| {
                let known = VERSIONS.end();
                Notice::remark(format!("This is in format {version}, and is read as if it were in {known}, the last that selftime knows."))
            }),
            (unread > 0).then(|| Notice::skipped(format!("Left out {} without a time, or of negative weight.", counted(unread, "sample")))),
            (without_stack > 0).then(|| Notice::routine(format!("Left out {} without a stack.", counted(without_stack, "sample")))),
            (markers > 0).then(|| Notice::routine(format!("Left out {}.", counted(markers, "marker")))),
        ];
        let first_ms =
            samples.extent.map_or(0.0, |it| it.0.wrapping_sub(EPOCH) as i64 as f64 / 1e6);
        let origin = Origin {
            started_us: self
                .meta
                .start_time
                .filter(|&it| it > 0.0)
                .map(|it| ((it + first_ms) * 1e3) as u64),
            has_modules: !self.libraries.is_empty(),
            has_lines: frames.has_files(),
            ..Origin::new("Firefox Profiler JSON")
        };
        let (stacks, notices) =
            (Stacks { frames, tree: tree.finish() }, notices.into_iter().flatten());
        let mut profile = Profile::new(origin, stacks, Body::Sampled(samples), notices.collect());
        addresses::name(&mut profile, &self.libraries, machine)?;
        Ok(profile)
    }
}

impl ObjectReader for Firefox {
    fn member(&mut self, json: &mut Json, key: &str) {
        match (key, key.strip_prefix("shared.")) {
            ("meta", _) => self.meta = json.value().unwrap_or_default(),
            ("libs", _) => self.libraries = json.list(),
            ("threads", _) => json.items(|json| {
                let thread = FileThread::read(json);
                // Of one that is cut, the samples may name stacks that are not there.
                self.threads
                    .extend((!json.has_stopped() && thread.has_records()).then_some(thread));
            }),
            (_, Some(table)) => self.shared.member(json, table),
            _ => {}
        }
    }

    fn finish(self: Box<Self>, machine: &dyn Machine) -> Option<Result<Profile>> {
        let unprocessed = || {
            fail!(
                Unsupported,
                "This is a profile as Firefox writes it on exit, not a processed one. {CONVERT}"
            )
        };
        match self.meta.preprocessed_profile_version {
            Some(version) => Some(self.profile(version, machine)),
            None => (self.meta.interval.and(self.meta.start_time)).map(|_| unprocessed()),
        }
    }
}

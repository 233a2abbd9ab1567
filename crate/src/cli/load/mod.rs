//! Loads a command's inputs, several at a time, and keeps only each one's answer.

mod job;
mod settle;

use super::arguments::{Common, Comparison};
use super::files::{self, read_map};
use super::output::{Output, tell};
use super::{Failure, Outcome};
use crate::error::Result;
use crate::import::ImportOptions;
use crate::profile::Symbols;
use crate::views::file::Analyst;
use crate::views::{Filter, Latency, Query, Report, build_start};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use job::{Found, Job};
use rayon::prelude::*;
use std::cell::Cell;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

const BASE: usize = 0;
const CHANGE: usize = 1;

struct Input {
    path: PathBuf,
    side: usize,
    /// It was found in a folder.
    is_found: bool,
}

pub struct Loader<'a> {
    common: &'a Common,
    inputs: Vec<Input>,
    /// Rule files and maps.
    others: Vec<PathBuf>,
    pub options: ImportOptions,
    /// By side.
    pub symbols: [Option<Symbols>; 2],
    /// A file could not be read, or is incomplete.
    pub has_lost: Cell<bool>,
}

impl<'a> Loader<'a> {
    pub fn new(
        base: Option<&PathBuf>,
        change: &[PathBuf],
        common: &'a Common,
        comparison: &Comparison,
    ) -> Outcome<Self> {
        let mut inputs = Vec::new();
        for (side, path) in base
            .map(|path| (BASE, path))
            .into_iter()
            .chain(change.iter().map(|path| (CHANGE, path)))
        {
            inputs.extend(files::expand(path)?.into_iter().map(|file| Input {
                is_found: file != *path,
                path: file,
                side,
            }));
        }
        let others: Vec<PathBuf> = common
            .rules
            .iter()
            .chain(&common.instr_map)
            .chain(&comparison.base_instr_map)
            .cloned()
            .collect();
        if inputs
            .iter()
            .map(|input| &input.path)
            .chain(&others)
            .filter(|path| path.as_os_str() == "-")
            .count()
            > 1
        {
            return Err(Failure::Usage("Standard input can be read only once.".to_owned()));
        }
        let map = common.instr_map.as_deref().map(read_map).transpose()?;
        let base_map =
            comparison.base_instr_map.as_deref().map(read_map).transpose()?.or_else(|| map.clone());
        Ok(Self {
            common,
            inputs,
            others,
            options: ImportOptions::default(),
            symbols: [base_map, map],
            has_lost: Cell::new(false),
        })
    }

    /// Refuses a path that is an input.
    pub fn output(&self, path: Option<&Path>) -> Outcome<BufWriter<Output>> {
        Output::new(path, self.inputs.iter().map(|input| &input.path).chain(&self.others))
    }

    fn job(&self) -> Job<'_> {
        let bytes = self
            .inputs
            .iter()
            .filter_map(|input| input.path.metadata().ok())
            .map(|it| it.len())
            .sum();
        let progress =
            if bytes > 100 << 20 { ProgressBar::new(bytes) } else { ProgressBar::hidden() };
        let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        Job {
            progress: progress.with_style(style).with_finish(ProgressFinish::AndClear),
            options: self.options,
            symbols: &self.symbols,
            moments: [self.common.from, self.common.to],
            is_alone: self.inputs.len() == 1,
        }
    }

    /// Each side's answers. A file that cannot be read is reported, and the rest load.
    fn each<T: Send>(
        &self,
        analyse: impl Fn(Analyst, usize) -> Result<T> + Sync,
        is_quiet: bool,
    ) -> Result<[Vec<T>; 2]> {
        let job = self.job();
        let found: Vec<Found<T>> = match &self.inputs[..] {
            [only] => job.load(only, &analyse),
            inputs => inputs
                .par_iter()
                .with_max_len(1)
                .flat_map_iter(|input| job.load(input, &analyse))
                .collect(),
        };
        drop(job);
        let (base, change) = found.into_iter().partition(|found| found.side == BASE);
        Ok([self.settle(base, is_quiet)?, self.settle(change, is_quiet)?])
    }

    /// The profiles themselves, which cannot leave their thread.
    pub fn keep_all(&self) -> Result<Vec<Analyst>> {
        let job = self.job();
        let found = self
            .inputs
            .iter()
            .flat_map(|input| job.load(input, &|analyst, _| Ok(analyst)))
            .collect();
        drop(job);
        self.settle(found, false)
    }

    /// With `latency`, the query has it for the profiles that have calls.
    pub fn report(&self, mut query: Query, latency: Option<Latency>) -> Outcome<Report> {
        query.filter = self.common.filter()?;
        let parts = |starts: [Option<u64>; 2], is_quiet: bool| {
            let part = |mut analyst: Analyst, side: usize| {
                let filter = Filter { build_started_us: starts[side], ..query.filter.clone() };
                let latency = query.latency.or(latency.filter(|_| analyst.outline.has_calls));
                analyst.part(&Query { filter, latency, ..query.clone() })
            };
            self.each(part, is_quiet)
        };
        let mut sides = parts([None, None], false)?;
        // A range in a build counts from the start of its first file, which is known only now.
        let starts = sides
            .each_ref()
            .map(|parts| build_start(&parts.iter().map(|part| &part.outline).collect::<Vec<_>>()));
        if starts != [None, None] && query.filter.from.or(query.filter.to).is_some() {
            if !self.inputs.iter().all(|input| input.path.is_file()) {
                return Err(Failure::Usage(
                    "A range in a build needs files, not a pipe.".to_owned(),
                ));
            }
            sides = parts(starts, true)?;
        }
        let [base, change] = sides;
        if base.iter().chain(&change).all(|part| part.outline.has_calls) {
            query.latency = query.latency.or(latency);
        }
        let report = Report::new(query, base, change)?;
        for rule in report.headline().rules {
            tell("rule", &format!("{}: {}", rule.rule, rule.outcome));
        }
        Ok(report)
    }
}

//! Loads a command's inputs, several at a time, and keeps only each one's answer.

use super::arguments::{Common, Comparison, Moment};
use super::output::{Output, tell};
use super::{Failure, Outcome, files};
use crate::error::{Error, Result, fail};
use crate::import::{Content, Entry, ImportOptions};
use crate::profile::{Format, Profile, Symbols};
use crate::rules::{PRESETS, Rules};
use crate::views::file::Analyst;
use crate::views::{Filter, Latency, Outline, Query, Report, build_start, set_aside};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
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

/// One entry of an input.
struct Found<T> {
    name: String,
    side: usize,
    /// It is one of many in a folder or an archive, so it need not be a profile.
    is_found: bool,
    what: What<T>,
}

enum What<T> {
    Profile(Box<Outline>, Result<T>),
    Other(String),
    Failed(Error),
}

fn named(name: &str, error: Error) -> Error {
    if error.0.starts_with(name) { error } else { Error(format!("{name}: {error}")) }
}

fn read_map(path: &Path) -> Result<Symbols> {
    let mut reason = "This is neither an instrumented binary nor a YAML map.".to_owned();
    for entry in files::read(path, ImportOptions::default(), &ProgressBar::hidden()) {
        match entry.content {
            Content::Symbols(symbols) => return Ok(symbols),
            Content::Failed(Error(text)) => reason = text,
            Content::Other(text) if text.contains("XRay instrumentation map") => reason = text,
            _ => {}
        }
    }
    fail!("{}: {reason}", files::name(path))
}

fn read_rules(path: &Path) -> Result<String> {
    let text = files::with_input(path, &ProgressBar::hidden(), crate::import::read_text)?;
    Rules::parse(&text)?;
    Ok(text)
}

/// What the threads that load share.
struct Job<'a> {
    progress: ProgressBar,
    options: ImportOptions,
    symbols: &'a [Option<Symbols>; 2],
    moments: [Option<Moment>; 2],
    is_alone: bool,
}

impl Job<'_> {
    fn load<T>(
        &self,
        input: &Input,
        analyse: &impl Fn(Analyst, usize) -> Result<T>,
    ) -> Vec<Found<T>> {
        let mut found = Vec::new();
        for Entry { name, content } in files::read(&input.path, self.options, &self.progress) {
            let is_found = input.is_found || name != files::name(&input.path);
            let look = |profile: Profile, side: usize| {
                let mut analyst = Analyst::new(&name, profile);
                analyst.use_symbols(self.symbols[side].as_ref());
                let outline = Box::new(analyst.outline.clone());
                let answer =
                    check_moments(&outline, self.moments).and_then(|()| analyse(analyst, side));
                What::Profile(outline, answer)
            };
            let mut add =
                |side, what| found.push(Found { name: name.clone(), side, is_found, what });
            let other = |reason: &str| What::Other(reason.to_owned());
            match content {
                Content::Profile(profile) => add(input.side, look(*profile, input.side)),
                Content::Pair(pair) if self.is_alone => {
                    (0..).zip(*pair).for_each(|(side, profile)| add(side, look(profile, side)))
                }
                Content::Pair(_) => add(
                    input.side,
                    other("This has two columns, so it is a diff by itself. Give it alone."),
                ),
                Content::Symbols(_) => add(
                    input.side,
                    other("This is an instrumentation map. Give it with -m, beside an XRay log."),
                ),
                Content::Rules(_) => add(
                    input.side,
                    other("This is a rule file. Give it with --rules, beside a profile."),
                ),
                Content::Other(reason) => add(input.side, What::Other(reason)),
                Content::Failed(error) => add(input.side, What::Failed(error)),
            }
        }
        found
    }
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

    pub fn filter(&self) -> Outcome<Filter> {
        let common = self.common;
        let presets = common
            .preset
            .iter()
            .filter_map(|name| PRESETS.iter().find(|preset| preset.name == name));
        let mut rules: Vec<String> = presets.map(|preset| preset.text.to_owned()).collect();
        for path in &common.rules {
            rules.push(read_rules(path).map_err(|error| named(&files::name(path), error))?);
        }
        let value = |moment: Option<Moment>| {
            moment.map(|(Moment::Nanoseconds(value) | Moment::Number(value))| value)
        };
        let (from, to) = (value(common.from), value(common.to));
        if from.zip(to).is_some_and(|(from, to)| from >= to) {
            return Err(Failure::Usage("--from has to be before --to.".to_owned()));
        }
        let (thread, process, event) =
            (common.thread.clone(), common.process.clone(), common.event.clone());
        Ok(Filter {
            thread,
            process,
            event,
            from,
            to,
            build_started_us: None,
            split: common.split.clone(),
            rules: rules.join("\n"),
        })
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

    /// Reports on one side's entries, and returns its answers.
    fn settle<T>(&self, mut entries: Vec<Found<T>>, is_quiet: bool) -> Result<Vec<T>> {
        let outlines = entries.iter().filter_map(|found| {
            if let What::Profile(outline, _) = &found.what { Some(&**outline) } else { None }
        });
        let mut reasons = set_aside(&outlines.collect::<Vec<_>>()).into_iter();
        for found in entries.iter_mut().filter(|found| matches!(found.what, What::Profile(..))) {
            let is_probe = matches!(&found.what, What::Profile(outline, _) if outline.is_probe);
            if let Some(reason) = reasons.next().flatten().filter(|_| found.is_found || is_probe) {
                (found.what, found.is_found) = (What::Other(reason), true);
            }
        }
        let (count, mut answers) = (entries.len(), Vec::new());
        for Found { name, side, is_found, what } in entries {
            let say = |kind, text: &str| {
                if !is_quiet {
                    tell(kind, &format!("{name}: {text}"))
                }
            };
            match what {
                What::Profile(outline, answer) => {
                    for notice in &outline.notices {
                        self.has_lost.set(self.has_lost.get() || notice.incomplete);
                        say(if notice.incomplete { "incomplete" } else { "note" }, &notice.text);
                    }
                    if let [first, _, ..] = &outline.events[..]
                        && self.common.event.is_none()
                    {
                        let titles: Vec<&str> =
                            outline.events.iter().map(|event| event.title.as_str()).collect();
                        say(
                            "note",
                            &format!(
                                "Showing {}. --event chooses among: {}.",
                                first.value,
                                titles.join(", ")
                            ),
                        );
                    }
                    if outline.format == Format::Xray && self.symbols[side].is_none() {
                        say(
                            "note",
                            "Functions go by their ids. For names, give the instrumented binary with -m.",
                        );
                    }
                    answers.push(answer.map_err(|error| named(&name, error))?);
                }
                What::Other(reason) | What::Failed(Error(reason)) if count == 1 => {
                    fail!("{name}: {reason}")
                }
                What::Other(reason) if is_found => say("left out", &reason),
                What::Other(reason) | What::Failed(Error(reason)) => {
                    self.has_lost.set(true);
                    say("error", &reason);
                }
            }
        }
        if answers.is_empty() && count > 0 {
            fail!("None of the {count} files is a profile that can be used.");
        }
        Ok(answers)
    }

    /// With `latency`, the query has it for the profiles that have calls.
    pub fn report(&self, mut query: Query, latency: Option<Latency>) -> Outcome<Report> {
        query.filter = self.filter()?;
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

/// `--from 500` is ticks, which only a profile with no clock is in.
fn check_moments(outline: &Outline, moments: [Option<Moment>; 2]) -> Result<()> {
    for moment in moments.into_iter().flatten().filter(|_| outline.wall.is_some()) {
        match (moment, outline.is_timed) {
            (Moment::Number(number), true) if number != 0.0 => {
                fail!("--from and --to need a unit, such as {number}ms.")
            }
            (Moment::Nanoseconds(_), false) => {
                fail!("This profile is not in seconds. Give --from and --to as plain numbers.")
            }
            _ => {}
        }
    }
    Ok(())
}

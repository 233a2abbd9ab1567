//! Carries out a plan on several threads.
//!
//! A profile cannot leave the thread that read it, and a build's profiles may not fit in memory
//! together. So each answers as soon as its query is settled, and is dropped. The rest wait for the
//! plan, in memory up to a limit, and beyond that are read again.

use super::answer::{Answer, NameTest};
use super::output::tell;
use super::planning;
use super::planning::Planned;
use super::request::{InputFile, Request};
use crate::error::{Error, ErrorKind, Result};
use crate::inputs::{EntryId, Member, OpenedFile, Plan, Query, Selection, Side};
use crate::profile::Symbols;
use crate::query::LoadedProfile;
use crate::report::Report;
use crate::views::headline;
use foldhash::HashMap;
use indicatif::ProgressBar;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError, mpsc};

/// The size of the files whose profiles may wait in memory.
const MOST_WAITING_BYTES: u64 = 1 << 30;

/// What only some commands need.
#[derive(Clone, Copy)]
pub struct LoadOptions<'a> {
    /// Changes symbols before they name a profile.
    pub prepare_symbols: fn(&Symbols) -> Symbols,
    /// Tells the rows that will be shown by their names, if some will not.
    pub is_shown: Option<NameTest<'a>>,
}

impl Default for LoadOptions<'_> {
    fn default() -> Self {
        Self { prepare_symbols: Symbols::clone, is_shown: None }
    }
}

struct Job<'a> {
    request: &'a Request<'a>,
    selection: &'a Selection,
    options: LoadOptions<'a>,
    progress: ProgressBar,
    /// The largest first, so that no thread is left with one at the end.
    files: Vec<&'a InputFile>,
    next_file: AtomicUsize,
    waiting_bytes: AtomicU64,
    described: Mutex<mpsc::Receiver<OpenedFile>>,
    planned: OnceLock<Result<Planned>>,
}

type Answered = Vec<(EntryId, Result<Answer>)>;

impl Job<'_> {
    /// One thread's share. `described` has to be dropped before the plan can be made.
    fn run(&self, described: mpsc::Sender<OpenedFile>) -> Answered {
        let (mut answers, mut waiting, mut to_read_again) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(&file) = self.files.get(self.next_file.fetch_add(1, Relaxed)) {
            let (opened, profiles) = self.request.read(file, &self.progress);
            let mut unsettled = Vec::new();
            for (id, mut profile) in profiles {
                let outline = opened.entries[id.index as usize].outline();
                match outline.and_then(|outline| self.selection.settled_query(outline)) {
                    Some(query) => {
                        answers.push((id, Answer::of(&mut profile, &query, self.options.is_shown)))
                    }
                    None => unsettled.push((id, profile)),
                }
            }
            if unsettled.is_empty() || self.may_wait(file) {
                waiting.extend(unsettled);
            } else {
                to_read_again.push(file);
            }
            // The receiver lives as long as the job.
            let _ = described.send(opened);
        }
        drop(described);
        let Ok(planned) = self.planned.get_or_init(|| self.plan()) else { return answers };
        let read_again =
            to_read_again.into_iter().flat_map(|file| self.request.read(file, &self.progress).1);
        for (id, mut profile) in waiting.into_iter().chain(read_again) {
            answers.extend(
                self.prepare(planned, id, &mut profile)
                    .map(|query| (id, Answer::of(&mut profile, &query, self.options.is_shown))),
            );
        }
        answers
    }

    fn may_wait(&self, file: &InputFile) -> bool {
        let size = file.opened.size;
        !file.can_be_read_again || self.waiting_bytes.fetch_add(size, Relaxed) < MOST_WAITING_BYTES
    }

    fn plan(&self) -> Result<Planned> {
        let files = self.described.lock().unwrap_or_else(PoisonError::into_inner).iter().collect();
        self.progress.finish_and_clear();
        planning::plan(self.request, files, self.selection)
    }

    /// Gives a profile its symbols. Returns its query, if it counts.
    fn prepare(
        &self,
        planned: &Planned,
        id: EntryId,
        profile: &mut LoadedProfile,
    ) -> Option<Query> {
        let Planned { inputs, plan, .. } = planned;
        let (side, member) = plan
            .sides
            .iter()
            .find_map(|side| Some((side, side.members().find(|it| it.id == id)?)))?;
        let symbols = member.symbols.and_then(|symbols| inputs.symbols(symbols));
        profile.use_symbols(symbols.map(self.options.prepare_symbols).as_ref());
        Some(Query { filter: side.filter(&plan.query.filter), ..plan.query.clone() })
    }
}

/// Reads the files, and puts their answers together as the plan for them says.
pub fn load_report(
    request: &Request,
    selection: &Selection,
    options: LoadOptions,
) -> Result<(Report, Planned)> {
    let (sender, receiver) = mpsc::channel();
    let mut files: Vec<&InputFile> = request.files.iter().collect();
    files.sort_by_key(|file| std::cmp::Reverse(file.opened.size));
    let job = Job {
        files,
        request,
        selection,
        options,
        progress: request.progress_bar(),
        next_file: AtomicUsize::new(0),
        waiting_bytes: AtomicU64::new(0),
        described: Mutex::new(receiver),
        planned: OnceLock::new(),
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mut answers: HashMap<EntryId, Result<Answer>> = std::thread::scope(|scope| {
        let spawn = |(job, sender)| scope.spawn(move || Job::run(job, sender));
        let others: Vec<_> =
            (1..cores.min(request.files.len())).map(|_| spawn((&job, sender.clone()))).collect();
        let own = job.run(sender);
        let joined = others
            .into_iter()
            .flat_map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        own.into_iter().chain(joined).collect()
    });
    let changed = || Error::new(ErrorKind::Io, "The file changed while it was being read.");
    let planned = job.planned.into_inner().ok_or_else(changed)??;
    let Plan { sides, query, .. } = &planned.plan;
    let answer = |member: &Member| {
        let answer = answers.remove(&member.id).unwrap_or_else(|| Err(changed()));
        answer.map_err(|error| error.in_file(&member.name))
    };
    let answers = sides.iter().flat_map(Side::members).map(answer).collect::<Result<_>>()?;
    let report = Report::new(query.clone(), sides.clone(), Answer::finish(query, sides, answers)?)?;
    for rule in headline(&report).rules {
        tell("rule", &format!("{}: {}", rule.rule, rule.outcome));
    }
    Ok((report, planned))
}

//! Carries out a plan for one report.
//!
//! A build's profiles may not fit in memory together. So each answers as soon as its query is settled,
//! and is dropped. The rest wait for the plan, in memory up to a limit, and beyond that are read again.

use super::answer::{Answer, NameTest};
use super::output::tell;
use super::planning::Planned;
use super::request::{InputFile, Request};
use super::threads::{Reading, changed_file};
use crate::compilers::{CompilerTraits, compiler_of};
use crate::error::Result;
use crate::inputs::{EntryId, Grouping, Member, OpenedFile, Plan, Query, Selection, Side};
use crate::profile::Symbols;
use crate::query::LoadedProfile;
use crate::report::Report;
use crate::views::headline;
use foldhash::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc;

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

/// Those to answer, for the profiles of a compiler.
type Groupings<'a> = &'a (dyn Fn(&CompilerTraits) -> Vec<Grouping> + Sync);

struct Job<'a> {
    reading: Reading<'a>,
    groupings: Groupings<'a>,
    options: LoadOptions<'a>,
    waiting_bytes: AtomicU64,
}

type Answered = Vec<(EntryId, Result<Vec<Answer>>)>;

impl Job<'_> {
    /// One thread's share.
    fn run(&self, sender: mpsc::Sender<OpenedFile>) -> Answered {
        let Reading { request, selection, progress, .. } = &self.reading;
        let (mut answers, mut waiting, mut described) = (Vec::new(), Vec::new(), Vec::new());
        let (mut dropped, mut to_read_again) = (Vec::new(), Vec::new());
        while let Some(file) = self.reading.next_file() {
            let (opened, profiles) = request.read(file, progress);
            let (mut unsettled, answered) = (Vec::new(), answers.len());
            for (id, mut profile) in profiles {
                let outline =
                    opened.entries[id.index as usize].outline().filter(|_| file.can_be_read_again);
                match outline.and_then(|outline| selection.settled_query(outline)) {
                    Some(query) => answers.push((id, self.answer(&mut profile, &query))),
                    None => unsettled.push((id, profile)),
                }
            }
            if unsettled.is_empty() || self.may_wait(file) {
                waiting.extend(unsettled);
                dropped.extend((answers.len() > answered).then_some(file));
            } else {
                to_read_again.push(file);
            }
            described.push(opened);
        }
        let Some(planned) = self.reading.plan(sender, described) else { return answers };
        // A saved report has brought rules or a form of keys that those answers knew nothing of.
        let Query { filter, whole_keys, .. } = &planned.plan.query;
        if filter.rules != selection.filter.rules || *whole_keys != selection.whole_keys {
            answers.clear();
            to_read_again.extend(dropped);
        }
        let read_again = to_read_again.into_iter().flat_map(|file| request.read(file, progress).1);
        for (id, mut profile) in waiting.into_iter().chain(read_again) {
            let query = self.prepare(planned, id, &mut profile);
            answers.extend(query.map(|query| (id, self.answer(&mut profile, &query))));
        }
        answers
    }

    fn answer(&self, profile: &mut LoadedProfile, query: &Query) -> Result<Vec<Answer>> {
        let groupings = (self.groupings)(compiler_of(profile.profile.origin.producer).traits());
        let answer = |&grouping| {
            Answer::of(profile, &Query { grouping, ..query.clone() }, self.options.is_shown)
        };
        groupings.iter().map(answer).collect()
    }

    fn may_wait(&self, file: &InputFile) -> bool {
        let size = file.opened.size;
        !file.can_be_read_again || self.waiting_bytes.fetch_add(size, Relaxed) < MOST_WAITING_BYTES
    }

    /// Gives a profile its companions. Returns its query, if it counts.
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
        let mut companions = inputs.companions(&member.companions);
        companions.symbols = companions.symbols.as_ref().map(self.options.prepare_symbols);
        profile.use_companions(companions);
        Some(Query { filter: side.filter(&plan.query.filter), ..plan.query.clone() })
    }
}

/// Reads the files once, and puts their answers together as the plan says, for each grouping.
pub fn load_reports(
    request: &Request,
    selection: &Selection,
    groupings: Groupings,
    options: LoadOptions,
) -> Result<(Vec<Report>, Planned)> {
    let (reading, sender) = Reading::new(request, selection);
    let job = Job { reading, groupings, options, waiting_bytes: AtomicU64::new(0) };
    let answers = job.reading.on_threads(sender, |sender| job.run(sender));
    let (mut answers, planned) = (HashMap::from_iter(answers), job.reading.into_plan()?);
    let Plan { sides, query, .. } = &planned.plan;
    let of_member = |member: &Member| {
        let answers = answers.remove(&member.id).unwrap_or_else(|| Err(changed_file()));
        answers.map(Vec::into_iter).map_err(|error| error.in_file(&member.name))
    };
    let mut answers: Vec<_> =
        sides.iter().flat_map(Side::members).map(of_member).collect::<Result<_>>()?;
    let report = |&grouping| {
        let query = Query { grouping, ..query.clone() };
        let answers =
            Answer::finish(&query, sides, answers.iter_mut().filter_map(Iterator::next).collect())?;
        Report::new(query, sides.clone(), answers)
    };
    Ok((groupings(sides.traits.compiler()).iter().map(report).collect::<Result<_>>()?, planned))
}

/// The same for the selection's own grouping.
pub fn load_report(
    request: &Request,
    selection: &Selection,
    options: LoadOptions,
) -> Result<(Report, Planned)> {
    let (mut reports, planned) =
        load_reports(request, selection, &|_| vec![selection.grouping], options)?;
    let report = reports.swap_remove(0);
    for rule in headline(&report).rules {
        tell("rule", &format!("{}: {}", rule.rule, rule.outcome));
    }
    Ok((report, planned))
}

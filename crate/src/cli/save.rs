//! `selftime save`.

use super::options::{Common, Comparison};
use super::output::{Status, tell};
use super::planning::Planned;
use super::report_file::ReportFile;
use super::request::{Request, named_sides};
use super::selection::selection;
use super::threads::{Meeting, Reading, changed_file};
use crate::error::Result;
use crate::export::saved::{self, Contents, Piece};
use crate::inputs::{Grouping, OpenedFile, SavePlan, Selection, Tab};
use crate::profile::SavedView;
use crate::query::{Detail, Survey};
use crate::report::{Budget, choose_details};
use crate::rules::{Verb, rule_for, with_last_rule};
use clap::{Args, ValueEnum};
use flate2::{Compression, write::GzEncoder};
use foldhash::HashMap;
use std::io::Write;
use std::path::PathBuf;
use std::sync::{OnceLock, mpsc::Sender};

#[derive(Args)]
#[command(mut_arg("output", |it| it.required(true).help(
    "FILE.html is the page with the report inside; any other name, such as FILE.selftime, is the data alone"
)))]
pub struct SaveArguments {
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Compare with this profile
    #[arg(long, value_name = "INPUT")]
    base: Option<PathBuf>,
    /// The tab that the report opens on [default: the page's; with --by, summary]
    #[arg(long, value_enum)]
    tab: Option<Tab>,
    /// What a row stands for when the report opens
    #[arg(long, value_enum)]
    by: Option<Grouping>,
    /// Keep the costliest keys whole, not shortened to their point
    #[arg(long)]
    whole_keys: bool,
    /// Put the text of the source files among the inputs into the report
    #[arg(long)]
    with_source: bool,
    #[command(flatten)]
    comparison: Comparison,
    #[command(flatten)]
    common: Common,
}

fn word(value: Option<impl ValueEnum>) -> Option<String> {
    Some(value?.to_possible_value()?.get_name().to_owned())
}

/// The view that the arguments name. What they leave open stays as it is in a report that is saved again.
fn view_of(by: Option<Grouping>, Planned { inputs, selection, plan, .. }: &Planned) -> SavedView {
    let (mut view, filter) =
        (inputs.shown_saved_view().cloned().unwrap_or_default(), &selection.filter);
    let split = filter.split.iter().map(|name| rule_for(Verb::SplitByKey, name));
    let flag = |is_set: bool| is_set.then(|| "1".to_owned());
    let fields = [
        ("tab", word(selection.tab)),
        ("by", word(by)),
        (
            "rules",
            Some(split.fold(filter.rules.clone(), |rules, rule| with_last_rule(&rules, &rule))),
        ),
        ("as", word(selection.several)),
        ("thread", plan.query.filter.thread.clone()),
        ("process", plan.query.filter.process.clone()),
        ("event", filter.event.clone()),
        ("from", filter.from.map(|ns| ns.to_string())),
        ("to", filter.to.map(|ns| ns.to_string())),
        ("own", flag(selection.own_only)),
        ("normalize", flag(selection.normalize)),
        ("wholeKeys", flag(selection.whole_keys)),
    ];
    for (name, value) in fields {
        value.inspect(|value| view.set(name, value));
    }
    view
}

/// By position among the plan's members.
type Surveyed = (usize, Result<Survey>);

#[derive(Clone, Copy)]
pub struct SaveOptions {
    /// The grouping that the report opens on, if one was asked for.
    pub by: Option<Grouping>,
    pub budget: Budget,
    pub with_source: bool,
}

struct Job<'a> {
    options: SaveOptions,
    reading: Reading<'a>,
    plan: OnceLock<Option<SavePlan>>,
    choice: Meeting<Surveyed, Result<Vec<Detail>>>,
}

fn in_order<T>(plan: &SavePlan, results: Vec<(usize, Result<T>)>) -> Result<Vec<T>> {
    let mut results = HashMap::from_iter(results);
    let members = plan.sides.iter().flat_map(|side| side.members()).enumerate();
    let mut take = |position| results.remove(&position).unwrap_or_else(|| Err(changed_file()));
    members.map(|(position, it)| take(position).map_err(|error| error.in_file(&it.name))).collect()
}

impl Job<'_> {
    /// One thread's share. Its profiles stay in memory, since each is needed twice.
    fn run(
        &self,
        (described, surveyed): (Sender<OpenedFile>, Sender<Surveyed>),
    ) -> Vec<(usize, Result<Piece>)> {
        let Reading { request, selection, progress, .. } = &self.reading;
        let SaveOptions { by, budget, with_source } = self.options;
        let read = std::iter::from_fn(|| self.reading.next_file()).map(|file| {
            let (opened, mut profiles) = request.read(file, progress);
            // Meanwhile, other threads take the next files. The survey reports any error.
            for (id, profile) in &mut profiles {
                let outline = opened.entries[id.index as usize].outline();
                if outline.is_some_and(|it| !it.compiles(|it| it.has_llvm_trace)) {
                    drop(profile.read_all_keys(selection.whole_keys));
                }
            }
            (opened, profiles)
        });
        let (files, profiles): (Vec<_>, Vec<_>) = read.unzip();
        let Some(planned) = self.reading.plan(described, files) else { return Vec::new() };
        let save_plan =
            || planned.inputs.save_plan(&planned.selection, view_of(by, planned), with_source);
        let Some(plan) = self.plan.get_or_init(save_plan) else { return Vec::new() };

        let mut profiles: HashMap<_, _> = profiles.into_iter().flatten().collect();
        let (mut own, mut surveys) = (Vec::new(), Vec::new());
        for (position, member) in plan.members.iter().enumerate() {
            let Some(mut profile) = profiles.remove(&member.id) else { continue };
            profile.use_companions(planned.inputs.companions(&member.companions));
            surveys.push((position, profile.survey(&member.view, None)));
            own.push((position, profile));
        }
        let choose = |surveys| Ok(choose_details(&plan.sides, in_order(plan, surveys)?, budget));
        let Ok(details) = self.choice.meet(surveyed, surveys, choose) else { return Vec::new() };
        let pieces = own.into_iter().map(|(at, mut profile)| {
            (at, saved::piece(&mut profile, &plan.members[at].view, &details[at]))
        });
        pieces.collect()
    }
}

/// A gzipped report of the request's files.
pub fn make_report(
    request: &Request,
    selection: &Selection,
    options: SaveOptions,
) -> Result<(Vec<u8>, Contents, Status)> {
    let ((reading, described), (choice, surveyed)) =
        (Reading::new(request, selection), Meeting::new());
    let job = Job { options, reading, plan: OnceLock::new(), choice };
    let pieces = job.reading.on_threads((described, surveyed), |senders| job.run(senders));
    let status = job.reading.into_plan()?.status();
    let plan = job.plan.into_inner().flatten().ok_or_else(changed_file)?;
    job.choice.whole.into_inner().transpose()?;
    let (report, contents) = saved::join(&plan, in_order(&plan, pieces)?);
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    gzip.write_all(&report)?;
    Ok((gzip.finish()?, contents, status))
}

pub fn run(arguments: &SaveArguments) -> Result<Status> {
    let SaveArguments { inputs, base, tab, by, whole_keys, with_source, comparison, common } =
        arguments;
    let request = Request::new(
        &named_sides(base.as_ref(), inputs),
        common,
        comparison.base_instr_map.as_deref(),
    )?;
    let file = ReportFile::new(common.output.clone().unwrap_or_default(), request.paths())?;
    let selection = Selection {
        tab: tab.or(by.map(|_| Tab::Summary)),
        grouping: by.unwrap_or_default(),
        normalize: comparison.normalize,
        whole_keys: *whole_keys,
        ..selection(common, Tab::Summary)?
    };
    let options = SaveOptions { by: *by, budget: Budget::USUAL, with_source: *with_source };
    let (data, contents, status) = make_report(&request, &selection, options)?;
    contents.facts.iter().for_each(|fact| tell(&fact.title.to_lowercase(), &fact.text));
    let lack = file.lack();
    tell("saved", &file.write(&data)?);
    lack.map_or(Ok(status), Err)
}

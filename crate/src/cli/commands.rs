use super::arguments::{Arguments, Command};
use super::notes::tell_remarks;
use super::options::{Common, Moment, Rows, Stacks};
use super::output::{Output, tell};
use super::planning::Planned;
use super::request::{Request, named_sides};
use super::selection::selection;
use super::tables::{write_summary, write_table};
use super::threads::load_report;
use super::{account, files, notes, planning};
use crate::error::{Result, fail};
use crate::export::{chrome, folded, raw, svg};
use crate::inputs::{EntryId, Selection, Tab};
use crate::profile::Symbols;
use crate::query::{Figure, LoadedProfile};
use crate::report::{Report, excess_growth};
use crate::views::charts::Icicle;
use crate::views::headline;
use crate::views::tables::{TableKind, share, table_of};
use clap::CommandFactory;
use foldhash::HashMap;
use indicatif::ProgressBar;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// The exit status of `diff --fail-above`.
const GREW: u8 = 3;

/// Returns the exit status.
pub fn run(command: Command) -> Result<u8> {
    match command {
        Command::Summarize { inputs, percent_above, rows, json, common } => {
            let request = Request::new(&named_sides(None, &inputs), &common, None)?;
            let mut out = request.output(destination(&common, json.json, &inputs)?.as_deref())?;
            let (report, _) =
                load_report(&request, &rows_of(&rows, &common, Tab::Summary)?, Symbols::clone)?;
            let self_weight = |name: &str| {
                report
                    .names
                    .find(name)
                    .map_or(0, |name| report.change.row(name)[Figure::SelfWeight])
            };
            let is_shown = |name: &str| {
                percent_above
                    .is_none_or(|least| share(self_weight(name), report.change.sums.total) > least)
            };
            write_summary(&report, &rows, json.json, is_shown, &mut out)?;
        }
        Command::Diff { base, change, exclude, fail_above, comparison, rows, json, common } => {
            let last = [change.clone().unwrap_or_else(|| base.clone())];
            let inputs = if change.is_some() {
                named_sides(Some(&base), &last)
            } else {
                vec![(None, &base)]
            };
            let request = Request::new(&inputs, &common, comparison.base_instr_map.as_deref())?;
            let mut out = request.output(destination(&common, json.json, &last)?.as_deref())?;
            let selection = Selection {
                normalize: comparison.normalize,
                with_percentiles: !json.json,
                ..rows_of(&rows, &common, Tab::Summary)?
            };
            let (report, planned) = load_report(&request, &selection, Symbols::clone)?;
            let status = gate(&report, fail_above, planned.listing.has_lost_work())?;
            out.get_mut().status = status;
            if change.is_none() {
                notes::tell_sides(&planned.listing);
            }
            let is_shown = |name: &str| !exclude.iter().any(|text| name.contains(text));
            write_summary(&report, &rows, json.json, is_shown, &mut out)?;
            return Ok(status);
        }
        Command::Runs { inputs, rows, common } => {
            let request = Request::new(&named_sides(None, &inputs), &common, None)?;
            let mut out = request.output(common.output.as_deref())?;
            let (report, _) =
                load_report(&request, &rows_of(&rows, &common, Tab::Runs)?, Symbols::clone)?;
            write_table(
                &report,
                table_of(&report, &TableKind::Runs)?,
                rows.top,
                rows.format,
                &mut out,
            )?;
        }
        Command::Account(arguments) => account::run(&arguments)?,
        Command::Fold { stacks } => {
            with_stacks(&stacks, |report, out| Ok(folded::write(&report, out)?))?
        }
        Command::Chart { inverted, by_self, width, stacks } => {
            with_stacks(&stacks, |report, out| {
                let icicle = &mut Icicle::new(Rc::new(report), inverted);
                Ok(out.write_all(
                    svg::render(icicle, &svg::whole_chart(width.into()), by_self)?.as_bytes(),
                )?)
            })?
        }
        Command::Raw { input, output } => write_raw(&input, output.as_deref())?,
        Command::Trace { inputs, minimum_duration, common } => {
            write_trace(&inputs, minimum_duration, &common)?
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "selftime", &mut script);
            let mut out = Output::new(None, [])?;
            out.write_all(&script).and_then(|()| out.flush())?;
        }
    }
    Ok(0)
}

fn rows_of(rows: &Rows, common: &Common, tab: Tab) -> Result<Selection> {
    Ok(Selection { grouping: rows.by, whole_keys: rows.whole_keys, ..selection(common, tab)? })
}

/// measureme writes its JSON beside the last input.
fn destination(common: &Common, json: bool, inputs: &[PathBuf]) -> Result<Option<PathBuf>> {
    match inputs.last().filter(|_| json && common.output.is_none()) {
        Some(last) if last.as_os_str() == "-" || last.is_dir() => {
            fail!(
                Usage,
                "--json writes beside the last input. For a folder or standard input, name a file with -o."
            )
        }
        Some(last) => Ok(Some(last.with_extension("json"))),
        None => Ok(common.output.clone()),
    }
}

/// The exit status of a diff.
fn gate(report: &Report, fail_above: Option<f64>, has_lost_work: bool) -> Result<u8> {
    if report.base.is_none() {
        fail!(
            Usage,
            "diff needs BASE and CHANGE, or one input that holds both: a folder or an archive \
             with two recordings of one thing, or a folded file with two columns."
        );
    }
    let Some(limit) = fail_above else { return Ok(0) };
    if has_lost_work {
        fail!(
            Unreadable,
            "--fail-above cannot judge recordings that are incomplete or unreadable."
        );
    }
    Ok(excess_growth(report, limit).inspect(|growth| tell("failed", growth)).map_or(0, |_| GREW))
}

fn with_stacks(
    stacks: &Stacks,
    write: impl FnOnce(Report, &mut dyn Write) -> Result<()>,
) -> Result<()> {
    let Stacks { inputs, base, by, comparison, common } = stacks;
    let request = Request::new(
        &named_sides(base.as_ref(), inputs),
        common,
        comparison.base_instr_map.as_deref(),
    )?;
    let mut out = request.output(common.output.as_deref())?;
    let selection = Selection {
        grouping: *by,
        normalize: comparison.normalize,
        ..selection(common, Tab::Chart)?
    };
    let (report, _) = load_report(&request, &selection, Symbols::clone)?;
    tell_remarks(&headline(&report));
    write(report, &mut out)?;
    Ok(out.flush()?)
}

fn write_raw(input: &Path, output: Option<&Path>) -> Result<()> {
    let (name, mut out) = (files::name(input), Output::new(output, [input])?);
    let notices = files::with_input(input, &ProgressBar::hidden(), |input| {
        raw::write(&name, input, &mut out)
    });
    for notice in notices.map_err(|error| error.in_file(&name))? {
        tell("note", &format!("{name}: {}", notice.text));
    }
    Ok(out.flush()?)
}

/// The profiles are written one after another, so all are read on this thread.
fn write_trace(inputs: &[PathBuf], minimum: Option<Moment>, common: &Common) -> Result<()> {
    let request = Request::new(&named_sides(None, inputs), common, None)?;
    let mut out = request.output(common.output.as_deref())?;
    let minimum_ns = match minimum {
        Some(Moment::Nanoseconds(ns)) => ns,
        Some(Moment::Number(us)) => us * 1e3,
        None => 0.0,
    };
    let (selection, progress) = (selection(common, Tab::Summary)?, request.progress_bar());
    let (files, profiles): (Vec<_>, Vec<_>) =
        request.files.iter().map(|file| request.read(file, &progress)).unzip();
    drop(progress);
    let Planned { inputs, plan, .. } = planning::plan(&request, files, &selection)?;
    let mut profiles: HashMap<EntryId, LoadedProfile> = profiles.into_iter().flatten().collect();
    let (side, count) = (&plan.sides.change, plan.sides.change.members().count());
    for (position, (member, title)) in side.members().zip(side.titles()).enumerate() {
        let Some(mut profile) = profiles.remove(&member.id) else { continue };
        profile.use_symbols(member.symbols.and_then(|symbols| inputs.symbols(symbols)));
        let process = chrome::Process { title: title.clone(), position, count, minimum_ns };
        chrome::write(&*profile.filtered(&side.filter(&plan.query.filter))?, &process, &mut out)?;
    }
    Ok(out.flush()?)
}

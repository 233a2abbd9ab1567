use super::arguments::{Arguments, Command};
use super::load::{LoadOptions, load_report};
use super::notes::tell_remarks;
use super::options::{Common, Moment, Stacks};
use super::output::{Output, Status, tell};
use super::overwrite::Product;
use super::request::{Request, named_sides};
use super::selection::{row_selection, selection};
use super::tables::{write_summary, write_table};
use super::{account, diff, files, overview, planning, save};
use crate::error::Result;
use crate::export::{chrome, folded, raw, svg};
use crate::inputs::{EntryId, Selection, Tab};
use crate::query::LoadedProfile;
use crate::report::Report;
use crate::views::charts::Icicle;
use crate::views::headline;
use crate::views::tables::{TableKind, share, table_of};
use clap::CommandFactory;
use foldhash::HashMap;
use indicatif::ProgressBar;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub fn run(command: Command) -> Result<Status> {
    match command {
        Command::Summarize { inputs, percent_above, rows, json, common } => {
            let request = Request::one_sided(&inputs, &common)?;
            let product = json.json.then_some(Product::Summary);
            let output = request.table_output(product, &inputs[inputs.len() - 1])?;
            let selection = row_selection(&rows, &common, Tab::Summary)?;
            let (report, planned) = load_report(&request, &selection, LoadOptions::default())?;
            let weight = |name: &str| {
                report.names.find(name).map_or(0, |name| report.change.row(name)[report.ranking()])
            };
            let is_shown = |name: &str| {
                percent_above
                    .is_none_or(|least| share(weight(name), report.change.sums.total) > least)
            };
            output.fill(planned.status(), |out| {
                write_summary(&report, None, &rows, json.json, is_shown, out)
            })
        }
        Command::Overview(arguments) => overview::run(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Runs { inputs, rows, common } => {
            let request = Request::one_sided(&inputs, &common)?;
            let (output, selection) =
                (request.output(Product::Other)?, row_selection(&rows, &common, Tab::Runs)?);
            let (report, planned) = load_report(&request, &selection, LoadOptions::default())?;
            let mut table = table_of(&report, &TableKind::Runs)?;
            rows.sort.iter().try_for_each(|column| table.rank_by(column))?;
            output.fill(planned.status(), |out| {
                write_table(&report, table, None, (rows.top, rows.format), out)
            })
        }
        Command::Account(arguments) => account::run(&arguments),
        Command::Fold { stacks } => {
            with_stacks(&stacks, Product::Stacks, |report, out| Ok(folded::write(&report, out)?))
        }
        Command::Chart { inverted, by_self, width, stacks } => {
            with_stacks(&stacks, Product::Other, |report, out| {
                let icicle = &mut Icicle::of(Rc::new(report), inverted);
                Ok(out.write_all(
                    svg::render(icicle, &svg::whole_chart(width.into()), by_self)?.as_bytes(),
                )?)
            })
        }
        Command::Save(arguments) => save::run(&arguments),
        Command::Raw { input, output } => write_raw(&input, output.as_deref()),
        Command::Trace { inputs, minimum_duration, common } => {
            write_trace(&inputs, minimum_duration, &common)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "selftime", &mut script);
            Output::new(None, Product::Other, [].into_iter())?
                .fill(Status::Success, |out| Ok(out.write_all(&script)?))
        }
    }
}

fn with_stacks(
    stacks: &Stacks,
    product: Product,
    write: impl FnOnce(Report, &mut dyn Write) -> Result<()>,
) -> Result<Status> {
    let Stacks { inputs, base, by, comparison, common } = stacks;
    let request = Request::new(
        &named_sides(base.as_ref(), inputs),
        common,
        comparison.base_instr_map.as_deref(),
    )?;
    let output = request.output(product)?;
    let selection = Selection {
        grouping: *by,
        normalize: comparison.normalize,
        ..selection(common, Tab::Chart)?
    };
    let (report, planned) = load_report(&request, &selection, LoadOptions::default())?;
    tell_remarks(&headline(&report));
    output.fill(planned.status(), |out| write(report, out))
}

fn write_raw(input: &Path, output: Option<&Path>) -> Result<Status> {
    let name = files::name(input);
    Output::new(output, Product::Other, [input].into_iter())?.fill(Status::Success, |out| {
        let notices =
            files::with_input(input, &ProgressBar::hidden(), |input| raw::write(&name, input, out));
        for notice in notices.map_err(|error| error.in_file(&name))? {
            tell("note", &format!("{name}: {}", notice.text));
        }
        Ok(())
    })
}

/// The profiles are written one after another, so all are read on this thread.
fn write_trace(inputs: &[PathBuf], minimum: Option<Moment>, common: &Common) -> Result<Status> {
    let request = Request::one_sided(inputs, common)?;
    let output = request.output(Product::Trace)?;
    let minimum_ns = match minimum {
        Some(Moment::Nanoseconds(ns)) => ns,
        Some(Moment::Number(us)) => us * 1e3,
        None => 0.0,
    };
    let selection = Selection { is_for_trace: true, ..selection(common, Tab::Summary)? };
    let progress = request.progress_bar();
    let (files, profiles): (Vec<_>, Vec<_>) =
        request.files.iter().map(|file| request.read(file, &progress)).unzip();
    drop(progress);
    let planned = planning::plan(&request, files, &selection)?;
    let (inputs, plan) = (&planned.inputs, &planned.plan);
    let mut profiles: HashMap<EntryId, LoadedProfile> = profiles.into_iter().flatten().collect();
    if let Some(least) = &plan.sides.change.least_span {
        tell("note", &format!("The saved report has only the spans of {least} or more."));
    }
    let (side, count) = (&plan.sides.change, plan.sides.change.members().count());
    output.fill(planned.status(), |out| {
        for (position, (member, title)) in side.members().zip(side.titles()).enumerate() {
            let Some(mut profile) = profiles.remove(&member.id) else { continue };
            profile.use_companions(inputs.companions(&member.companions));
            let process = chrome::Process { title: title.clone(), position, count, minimum_ns };
            chrome::write(&*profile.filtered(&side.filter(&plan.query.filter))?, &process, out)?;
        }
        Ok(())
    })
}

use super::arguments::{Arguments, Command, Common, Comparison, Moment, Rows, Stacks};
use super::load::Loader;
use super::output::{Output, tell};
use super::{Failure, GREW, Outcome, account, files};
use crate::error::Error;
use crate::export::table::TableFormat;
use crate::export::{chrome, folded, measureme, raw, svg, table};
use crate::views::charts::Icicle;
use crate::views::tables::{Table, TableKind, share};
use crate::views::{Figure, Filter, Grouping, Latency, Query, Report, build_start};
use clap::CommandFactory;
use indicatif::ProgressBar;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// Returns the exit status.
pub fn run(command: Command) -> Outcome<u8> {
    match command {
        Command::Summarize { inputs, percent_above, rows, json, common } => {
            let loader = Loader::new(None, &inputs, &common, &Comparison::default())?;
            let mut out = loader.output(destination(&common, json.json, &inputs)?.as_deref())?;
            let report = loader.report(rows.query(), None)?;
            let total = report.change.tally.total;
            let own = |name: &str| {
                report.names.find(name).map_or(0, |name| report.change.row(name)[Figure::Own])
            };
            let is_shown =
                |name: &str| percent_above.is_none_or(|least| share(own(name), total) > least);
            write_summary(&report, &rows, json.json, is_shown, &mut out)?;
        }
        Command::Diff { base, change, exclude, fail_above, comparison, rows, json, common } => {
            let (base, change) =
                change.map_or_else(|| (None, [base.clone()]), |change| (Some(&base), [change]));
            let loader = Loader::new(base, &change, &common, &comparison)?;
            let mut out = loader.output(destination(&common, json.json, &change)?.as_deref())?;
            let latency = (rows.by == Grouping::Name && !json.json)
                .then_some(Latency { recursive_only: false, pooled: true });
            let report = loader
                .report(Query { normalize: comparison.normalize, ..rows.query() }, latency)?;
            let status = gate(&report, fail_above, loader.has_lost.get())?;
            out.get_mut().status = status;
            write_summary(
                &report,
                &rows,
                json.json,
                |name| !exclude.iter().any(|text| name.contains(text)),
                &mut out,
            )?;
            return Ok(status);
        }
        Command::Runs { inputs, rows, common } => {
            let loader = Loader::new(None, &inputs, &common, &Comparison::default())?;
            let mut out = loader.output(common.output.as_deref())?;
            let report = loader.report(Query { as_runs: true, ..rows.query() }, None)?;
            write_table(&report, report.table(&TableKind::Runs)?, rows.top, rows.format, &mut out)?;
        }
        Command::Account(arguments) => account::run(&arguments)?,
        Command::Fold { stacks } => {
            with_stacks(&stacks, |report, out| Ok(folded::write(&report, out)?))?
        }
        Command::Chart { inverted, by_self, width, stacks } => {
            with_stacks(&stacks, |report, out| {
                let picture = svg::render(
                    &mut Icicle::new(Rc::new(report), inverted),
                    &svg::whole_chart(width.into()),
                    by_self,
                )?;
                Ok(out.write_all(picture.as_bytes())?)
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

impl Rows {
    fn query(&self) -> Query {
        Query { grouping: self.by, whole_keys: self.whole_keys, ..Query::default() }
    }
}

/// measureme writes its JSON beside the last input.
fn destination(common: &Common, json: bool, inputs: &[PathBuf]) -> Outcome<Option<PathBuf>> {
    match inputs.last().filter(|_| json && common.output.is_none()) {
        Some(last) if last.as_os_str() == "-" || last.is_dir() => {
            Err(Failure::Usage("--json writes beside the last input. For a folder or standard input, name a file with -o.".to_owned()))
        }
        Some(last) => Ok(Some(last.with_extension("json"))),
        None => Ok(common.output.clone()),
    }
}

/// The exit status of a diff.
fn gate(report: &Report, fail_above: Option<f64>, has_lost: bool) -> Outcome<u8> {
    let Some(base) = &report.base else {
        return Err(Failure::Usage(
            "diff needs BASE and CHANGE, or one folded file with two columns.".to_owned(),
        ));
    };
    let Some(limit) = fail_above else { return Ok(0) };
    if has_lost {
        return Err(Error(
            "--fail-above cannot judge recordings that are incomplete or unreadable.".to_owned(),
        )
        .into());
    }
    let (before, after) = (base.tally.total, report.change.tally.total);
    if (after - before) as f64 * 100.0 <= limit * before as f64 {
        return Ok(0);
    }
    let [before, after] = [before, after].map(|total| report.unit.format_named(total));
    tell(
        "failed",
        &format!("The total grew from {before} to {after}, which is more than {limit}%."),
    );
    Ok(GREW)
}

pub fn write_table(
    report: &Report,
    mut table: Table,
    top: Option<usize>,
    format: TableFormat,
    out: &mut dyn Write,
) -> Outcome {
    table.order.truncate(top.unwrap_or(usize::MAX));
    let headline = report.headline();
    if matches!(format, TableFormat::Csv | TableFormat::Json) {
        headline.remarks.iter().for_each(|remark| tell("note", remark));
    }
    table::write(&table, Some(&headline), format, out)?;
    Ok(out.flush()?)
}

fn write_summary(
    report: &Report,
    rows: &Rows,
    json: bool,
    is_shown: impl Fn(&str) -> bool,
    out: &mut dyn Write,
) -> Outcome {
    if json {
        out.write_all(measureme::render(report)?.as_bytes())?;
        return Ok(out.flush()?);
    }
    let mut summary = report.table(&TableKind::Summary)?;
    summary.order =
        summary.order.iter().copied().filter(|&row| is_shown(summary.name(row))).collect();
    write_table(report, summary, rows.top, rows.format, out)?;
    let artifacts = report.table(&TableKind::Artifacts)?;
    if rows.by == Grouping::Name
        && !artifacts.order.is_empty()
        && matches!(rows.format, TableFormat::Text | TableFormat::Markdown)
    {
        writeln!(out)?;
        table::write(&artifacts, None, rows.format, out)?;
    }
    Ok(out.flush()?)
}

fn with_stacks(stacks: &Stacks, write: impl FnOnce(Report, &mut dyn Write) -> Outcome) -> Outcome {
    let loader =
        Loader::new(stacks.base.as_ref(), &stacks.inputs, &stacks.common, &stacks.comparison)?;
    let mut out = loader.output(stacks.common.output.as_deref())?;
    let query = Query {
        stacks: true,
        grouping: stacks.by,
        normalize: stacks.comparison.normalize,
        ..Query::default()
    };
    let report = loader.report(query, None)?;
    report.headline().remarks.iter().for_each(|remark| tell("note", remark));
    write(report, &mut out)?;
    Ok(out.flush()?)
}

fn write_raw(input: &Path, output: Option<&Path>) -> Outcome {
    let (name, mut out) = (files::name(input), Output::new(output, [&input.to_owned()])?);
    let notices = files::with_input(input, &ProgressBar::hidden(), |layers| {
        raw::write(&name, layers, &mut out)
    });
    for notice in notices.map_err(|error| files::named(&name, error))? {
        tell("note", &format!("{name}: {}", notice.text));
    }
    Ok(out.flush()?)
}

fn write_trace(inputs: &[PathBuf], minimum: Option<Moment>, common: &Common) -> Outcome {
    let loader = Loader::new(None, inputs, common, &Comparison::default())?;
    let mut out = loader.output(common.output.as_deref())?;
    let minimum_ns = match minimum {
        Some(Moment::Nanoseconds(ns)) => ns,
        Some(Moment::Number(us)) => us * 1e3,
        None => 0.0,
    };
    let filter = common.filter()?;
    let mut analysts = loader.keep_all()?;
    let outlines: Vec<_> = analysts.iter().map(|analyst| &analyst.outline).collect();
    let (filter, titles) = (
        Filter { build_started_us: build_start(&outlines), ..filter },
        crate::views::titles(&[outlines]).concat(),
    );
    let lenses =
        analysts.iter_mut().map(|analyst| analyst.lens(&filter)).collect::<Result<Vec<_>, _>>()?;
    if !lenses.iter().any(|lens| lens.has_threads()) {
        return Err(Error("No thread is of that id, name or process.".to_owned()).into());
    }
    let count = lenses.len();
    for (position, (lens, title)) in lenses.into_iter().zip(titles).enumerate() {
        chrome::write(&lens, &chrome::Process { title, position, count, minimum_ns }, &mut out)?;
        lens.end_pass();
    }
    Ok(out.flush()?)
}

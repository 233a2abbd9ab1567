//! `selftime diff`, and its gate for CI.

use super::load::{LoadOptions, load_report};
use super::notes::tell_sides;
use super::options::{Common, Comparison, Json, Rows, percentage};
use super::output::{Status, tell};
use super::overwrite::Product;
use super::planning::Planned;
use super::request::{Request, named_sides};
use super::selection::row_selection;
use super::tables::write_summary;
use crate::error::{Result, fail};
use crate::inputs::{Selection, Tab};
use crate::report::Report;
use crate::report::gate::{Outcome, Verdict, empty_sides, judge};
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub struct DiffArguments {
    base: PathBuf,
    /// Left out if BASE holds both sides: a folder, an archive, a saved diff, or a folded file with two columns
    change: Option<PathBuf>,
    /// Leave out the rows whose name contains this; may be repeated
    #[arg(short, long, value_name = "TEXT")]
    exclude: Vec<String>,
    /// Exit with 3 if the total grew by more than this, and with 1 if the recordings cannot tell
    #[arg(long, value_name = "PERCENT", value_parser = percentage, conflicts_with = "normalize")]
    fail_above: Option<f64>,
    /// With --fail-above: judge even if a side lacks crates, files or lines, or is empty
    #[arg(long, requires = "fail_above")]
    allow_missing: bool,
    #[command(flatten)]
    comparison: Comparison,
    #[command(flatten)]
    rows: Rows,
    #[command(flatten)]
    json: Json,
    #[command(flatten)]
    common: Common,
}

fn gate(report: &Report, planned: &Planned, percent: f64, allows_missing: bool) -> Option<Verdict> {
    let unread = planned.listing.problems.iter().filter(|file| file.is_named || !allows_missing);
    let mut doubts: Vec<String> =
        unread.map(|file| format!("{}: {}", file.name, file.reason)).collect();
    if !allows_missing {
        let (unread, others) = (doubts.len(), planned.plan.doubts.iter().cloned());
        doubts.extend(others.chain(empty_sides(report)));
        if doubts.len() > unread {
            doubts.push("If that is meant, give --allow-missing.".to_owned());
        }
    }
    doubts.extend(report.estimate().filter(|_| !report.query.filter.rules.is_empty()));
    judge(report, percent, doubts)
}

pub fn run(arguments: &DiffArguments) -> Result<Status> {
    let DiffArguments { base, change, exclude, comparison, rows, json, common, .. } = arguments;
    let inputs = match change {
        Some(change) => named_sides(Some(base), std::slice::from_ref(change)),
        None => vec![(None, base)],
    };
    let request = Request::new(&inputs, common, comparison.base_instr_map.as_deref())?;
    let last = change.as_ref().unwrap_or(base);
    let output = request.table_output(json.json.then_some(Product::Other), last)?;
    let selection = Selection {
        normalize: comparison.normalize,
        with_percentiles: !json.json,
        ..row_selection(rows, common, Tab::Summary)?
    };
    let is_shown = |name: &str| !exclude.iter().any(|text| name.contains(text));
    let mut options = LoadOptions::default();
    if !exclude.is_empty() {
        options.is_shown = Some(&is_shown);
    }
    let (report, planned) = load_report(&request, &selection, options)?;
    if report.base.is_none() {
        fail!(
            Usage,
            "diff needs BASE and CHANGE, or one input that holds both: a folder or an archive \
             with two recordings of one thing, a saved diff, or a folded file with two columns."
        );
    }
    if change.is_none() {
        tell_sides(&planned.listing);
    }
    let verdict = arguments
        .fail_above
        .and_then(|percent| gate(&report, &planned, percent, arguments.allow_missing));
    let status = match verdict.as_ref().map(|verdict| verdict.outcome) {
        Some(Outcome::Failed) => Status::Grew,
        Some(Outcome::Undecided) => Status::Unusable,
        Some(Outcome::Passed) | None => planned.status(),
    };
    // The output usually goes to a file, and the log has to say why the step failed.
    let is_in_output = rows.format.is_for_people() && !json.json;
    if let Some(verdict) =
        verdict.as_ref().filter(|it| it.outcome != Outcome::Passed || !is_in_output)
    {
        let lines = [&verdict.sentence].into_iter().chain(&verdict.causes).map(String::as_str);
        tell("gate", &lines.collect::<Vec<_>>().join("\n"));
    }
    output.fill(status, |out| {
        write_summary(&report, verdict.as_ref(), rows, json.json, is_shown, out)
    })
}

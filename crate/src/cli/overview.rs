//! `selftime overview`.

use super::load::{LoadOptions, load_reports};
use super::notes::tell_remarks;
use super::options::Common;
use super::output::{Output, Status};
use super::overwrite::Product;
use super::request::{Request, named_sides};
use crate::error::Result;
use crate::export::findings;
use crate::export::table::TableFormat;
use crate::inputs::{Selection, Several, Tab, finding_groupings};
use crate::views::{build_overview, headline};
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub struct OverviewArguments {
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Compare the totals with this build
    #[arg(long, value_name = "INPUT")]
    base: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: TableFormat,
    /// What several files on one side are [default: by their command lines]
    #[arg(long = "as", value_enum, value_name = "KIND")]
    several: Option<Several>,
    /// Only the crates of the workspace
    #[arg(long)]
    workspace: bool,
    /// The folder with the source, for names and lines, if it is not among the inputs; may be repeated
    #[arg(long, value_name = "FOLDER")]
    source: Vec<PathBuf>,
    /// Write here instead of to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn write(request: Request, format: TableFormat, output: Output) -> Result<Status> {
    let request = &Request { is_unfiltered: true, ..request };
    let (several, own_only) = (request.common.several, request.common.workspace);
    let selection =
        Selection { tab: Some(Tab::Overview), several, own_only, ..Selection::default() };
    let (reports, planned) = load_reports(
        request,
        &selection,
        &|it| finding_groupings(it).to_vec(),
        LoadOptions::default(),
    )?;
    let code = Vec::from_iter(&reports[1..planned.plan.build_queries().len()]);
    let (overview, headline) = (build_overview(&reports[0], &code), headline(&reports[0]));
    if !format.is_for_people() {
        tell_remarks(&headline);
    }
    output.fill(planned.status(), |out| Ok(findings::write(&overview, &headline, format, out)?))
}

pub fn run(arguments: &OverviewArguments) -> Result<Status> {
    let OverviewArguments { inputs, base, format, several, workspace, source, output } = arguments;
    let common = Common {
        several: *several,
        workspace: *workspace,
        source: source.clone(),
        output: output.clone(),
        ..Common::default()
    };
    let request = Request::new(&named_sides(base.as_ref(), inputs), &common, None)?;
    let output = request.output(Product::Other)?;
    write(request, *format, output)
}

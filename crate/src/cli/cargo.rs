//! `cargo selftime`.

use super::options::Common;
use super::output::{Output, tell};
use super::overview;
use super::overwrite::Product;
use super::report_file::ReportFile;
use super::request::Request;
use super::save::{SaveOptions, make_report};
use crate::error::{Result, fail};
use crate::export::table::TableFormat;
use crate::inputs::Selection;
use crate::record::{CargoCommand, RecordedStep, Recorder};
use crate::report::Budget;
use clap::Parser;
use std::ffi::OsString;
use std::path::PathBuf;

/// Record a build, say what to do first, and save a report.
///
/// It builds in `selftime` inside your target folder, so your own cache stays as it is.
#[derive(Parser)]
#[command(name = "cargo-selftime", bin_name = "cargo selftime", version, after_help = EXAMPLES)]
pub struct CargoArguments {
    /// FILE.html is the page with the report inside; any other name is the data alone [default: target/selftime/report.html]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Open the report in a browser
    #[arg(long)]
    open: bool,
    /// Compare with this earlier report
    #[arg(long, value_name = "REPORT")]
    base: Option<PathBuf>,
    /// Build this often, from clean each time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
    runs: u8,
    /// Go on from the last recording, to measure what your edits since then rebuild
    #[arg(long, conflicts_with = "runs")]
    warm: bool,
    /// Record this dependency in as much detail as your own crates; may be repeated
    #[arg(long, value_name = "CRATE")]
    deep: Vec<String>,
    /// Put the text of your source files into the report
    #[arg(long)]
    with_source: bool,
    /// The form of the findings
    #[arg(long, value_enum, default_value_t)]
    format: TableFormat,
    /// cargo's subcommand and its arguments [default: build]
    #[arg(value_name = "CARGO", trailing_var_arg = true, allow_hyphen_values = true)]
    cargo: Vec<OsString>,
}

const EXAMPLES: &str = "\
Examples:
  cargo selftime --open
  cargo selftime --runs 3 -o main.selftime build --release
  cargo selftime --base main.selftime check -p server";

/// The steps of all runs, and cargo's status. A run that fails is the last.
fn record(recorder: &Recorder, arguments: &CargoArguments) -> Result<(Vec<RecordedStep>, u8)> {
    let (folder, mut steps) = (recorder.profile_folder(), Vec::new());
    for run in 1..=arguments.runs {
        let mut folder = folder.clone();
        if arguments.runs > 1 {
            tell("run", &format!("{run} of {}", arguments.runs));
            folder.push(format!("run {run}"));
        }
        let recording = recorder.record(&folder, &arguments.deep, arguments.warm)?;
        steps.extend(recording.steps);
        if recording.status != 0 {
            return Ok((steps, recording.status));
        }
    }
    Ok((steps, 0))
}

fn report(
    arguments: &CargoArguments,
    (steps, source): (&[RecordedStep], Vec<PathBuf>),
    file: ReportFile,
    budget: Budget,
) -> Result<()> {
    let common = Common { source, ..Common::default() };
    let request = Request::of_steps(steps, arguments.base.as_ref(), &common)?;
    let options = SaveOptions { by: None, budget, with_source: arguments.with_source };
    let (data, ..) = make_report(&request, &Selection::default(), options)?;
    let (path, lack) = (file.path.clone(), file.lack());
    let saved = file.write(&data)?;
    let common = Common::default();
    let request = Request::new(&[(None, &path)], &common, None)?;
    let output = Output::new(None, Product::Other, [].into_iter())?;
    overview::write(request, arguments.format, output)?;
    tell("saved", &saved);
    match lack {
        Some(lack) if arguments.output.is_some() || arguments.open => return Err(lack),
        _ if !arguments.open => {}
        _ => {
            if let Err(error) = opener::open_browser(&path) {
                fail!(Io, "No browser could be started ({error}). Open the report yourself.");
            }
        }
    }
    Ok(())
}

/// Returns cargo's exit status.
pub fn run(arguments: &CargoArguments, budget: Budget) -> Result<u8> {
    let recorder = Recorder::new(CargoCommand::new(&arguments.cargo))?;
    // What can be known to fail does so before the build.
    if let Some(base) = arguments.base.as_ref().filter(|base| !base.exists()) {
        fail!(Io, "{} does not exist.", base.display());
    }
    if arguments.warm && !recorder.has_earlier_build() {
        fail!(
            Unavailable,
            "--warm goes on from a recording, and there is none yet. Run `cargo selftime`, edit, and try again."
        );
    }
    let wanted = arguments.output.clone().unwrap_or(recorder.home.join("report.html"));
    // A report may be the base of the next one under the default name, since it is read first.
    let inputs = arguments.base.as_deref().filter(|_| arguments.output.is_some());
    let file = ReportFile::new(wanted, inputs.into_iter())?;
    if arguments.open && !file.is_wanted_as_page() {
        fail!(Usage, "--open needs a report whose name ends in .html.");
    }
    if let Some(wrapper) = recorder.bypassed_wrapper() {
        tell(
            "note",
            &format!(
                "{wrapper} is bypassed, since a crate that comes from a cache cannot be measured."
            ),
        );
    }

    let (mut steps, status) = record(&recorder, arguments)?;
    if let Err(error) = recorder.add_dependencies(&mut steps) {
        tell(
            "note",
            &format!(
                "The findings know nothing of features, because `cargo metadata` failed: {error}"
            ),
        );
    }
    let is_built = |name: &&String| steps.iter().any(|it| it.is_of(name));
    for name in arguments.deep.iter().filter(|name| !is_built(name)) {
        tell("note", &format!("--deep {name}: no crate of that name was compiled."));
    }
    if steps.is_empty() {
        tell("note", "Nothing was compiled, so there is no report.");
        return Ok(status);
    }
    let has_items = steps.iter().any(|it| it.step.package.is_own && it.is_deep());
    let source = if has_items { recorder.source_files() } else { Vec::new() };
    match report(arguments, (&steps, source), file, budget) {
        Err(error) if status != 0 => tell("error", &error.message),
        result => result?,
    }
    Ok(status)
}

use super::account::AccountArguments;
use super::diff::DiffArguments;
use super::options;
use super::options::{Common, Json, Moment, Rows, Stacks};
use super::overview::OverviewArguments;
use super::save::SaveArguments;
use clap::{CommandFactory, Parser, Subcommand};
use std::{ffi::OsString, path::PathBuf};

/// See where the time went, and what changed.
///
/// Reads rustc self-profiles, `perf script` text, folded stacks, LLVM XRay logs, Chrome traces,
/// pprof, V8, speedscope and Firefox profiles, and its own saved reports, plain, compressed or archived. An input is a file, a folder, or - for standard input.
#[derive(Parser)]
#[command(name = "selftime", version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

const EXAMPLES: &str = "\
Examples:
  selftime summarize shop-0025530.mm_profdata --by item --top 10
  selftime diff before/ after/ --fail-above 5 --format markdown
  selftime save after/ --base before/ -o report.html
  perf script | selftime chart - --preset no-kernel -o chart.svg
  selftime account xray-log.app.Ab3dEf -m ./app --sort 99p --sortorder dsc

Exit status: 0 with a result, 1 for input that cannot be used or judged, 2 for a wrong call,
3 if `diff --fail-above` is exceeded.";

#[derive(Subcommand)]
pub enum Command {
    /// What to do first about a slow Rust or C++ build
    Overview(OverviewArguments),
    /// Self time by name, key, source item, phase or crate
    #[command(after_help = "Example:\n  selftime summarize profiles/ --by crate")]
    Summarize {
        #[arg(required = true, value_name = "INPUT")]
        inputs: Vec<PathBuf>,
        /// Only the rows above this share of the total
        #[arg(short, long, value_name = "PERCENT", value_parser = options::percentage)]
        percent_above: Option<f64>,
        #[command(flatten)]
        rows: Rows,
        #[command(flatten)]
        json: Json,
        #[command(flatten)]
        common: Common,
    },
    /// The same, as change minus base
    #[command(
        after_help = "Example:\n  selftime diff before.mm_profdata after.mm_profdata --by item"
    )]
    Diff(DiffArguments),
    /// The spread of repeated runs
    #[command(after_help = "Example:\n  selftime runs run-*.mm_profdata --top 20")]
    Runs {
        #[arg(required = true, value_name = "INPUT")]
        inputs: Vec<PathBuf>,
        #[command(flatten)]
        rows: Rows,
        #[command(flatten)]
        common: Common,
    },
    /// Count, min, median, 90p, 99p, max and sum of calls
    #[command(
        after_help = "Example:\n  selftime account xray-log.app.Ab3dEf -m ./app -s sum -r dsc -p 10"
    )]
    Account(AccountArguments),
    /// Folded stacks, sorted bytewise
    #[command(after_help = "Example:\n  selftime fold perf.txt --preset cg-clif")]
    Fold {
        #[command(flatten)]
        stacks: Stacks,
    },
    /// Each perf sample as `COMM EVENT N` and N lines of `0xADDRESS NAME`
    #[command(after_help = "Example:\n  perf script -F comm,event,ip,sym | selftime raw -")]
    Raw {
        input: PathBuf,
        /// Write here instead of to standard output
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// The icicle chart as SVG
    #[command(after_help = "Example:\n  selftime chart after.txt --base before.txt -o diff.svg")]
    Chart {
        /// Put the leaves on top, and their callers below
        #[arg(long)]
        inverted: bool,
        /// Colour a diff by the change in self weight, not in total
        #[arg(long)]
        by_self: bool,
        #[arg(long, value_name = "PIXELS", default_value_t = crate::export::svg::WIDTH_PX, value_parser = clap::value_parser!(u32).range(100..=100_000))]
        width: u32,
        #[command(flatten)]
        stacks: Stacks,
    },
    /// Chrome trace JSON
    #[command(
        after_help = "Example:\n  selftime trace shop-0025530.mm_profdata --minimum-duration 50us -o trace.json"
    )]
    Trace {
        #[arg(required = true, value_name = "INPUT")]
        inputs: Vec<PathBuf>,
        /// Leave out shorter spans; a bare number is microseconds, as in crox
        #[arg(long, value_name = "DURATION", value_parser = options::moment)]
        minimum_duration: Option<Moment>,
        #[command(flatten)]
        common: Common,
    },
    /// A small report of the inputs and a view of them, which opens like any other input
    #[command(
        after_help = "Example:\n  selftime save after/ --base before/ --by item -o report.html"
    )]
    Save(SaveArguments),
    /// A completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// LLVM's tools also take a long flag with one dash, as in `-sort=sum`.
pub fn with_double_dashes(mut arguments: Vec<OsString>) -> Vec<OsString> {
    if arguments.get(1).is_some_and(|command| command == "account") {
        let program = Arguments::command();
        let flags = program
            .find_subcommand("account")
            .into_iter()
            .flat_map(|account| account.get_arguments());
        let longs: Vec<&str> = flags.filter_map(|flag| flag.get_long()).collect();
        for argument in arguments.iter_mut().take_while(|argument| *argument != "--") {
            let flag = argument.to_str().and_then(|text| text.strip_prefix('-')?.split('=').next());
            if flag.is_some_and(|flag| longs.contains(&flag)) {
                *argument = format!("-{}", argument.display()).into();
            }
        }
    }
    arguments
}

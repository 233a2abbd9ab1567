use super::account::AccountArguments;
use crate::export::table::TableFormat;
use crate::rules::PRESETS;
use crate::views::Grouping;
use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, Subcommand};
use std::path::PathBuf;

/// See where the time went, and what changed.
///
/// Reads rustc self-profiles, `perf script` text, folded stacks, LLVM XRay logs and Chrome traces,
/// plain, compressed or archived. An input is a file, a folder, or - for standard input.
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
  perf script | selftime chart - --preset no-kernel -o chart.svg
  selftime account xray-log.app.Ab3dEf -m ./app --sort 99p --sortorder dsc

Exit status: 0 with a result, 1 for input that cannot be used, 2 for a wrong call,
3 if `diff --fail-above` is exceeded.";

#[derive(Subcommand)]
pub enum Command {
    /// Self time by name, key, source item, phase or crate
    #[command(after_help = "Example:\n  selftime summarize profiles/ --by crate")]
    Summarize {
        #[arg(required = true, value_name = "INPUT")]
        inputs: Vec<PathBuf>,
        /// Only the rows above this share of the total
        #[arg(short, long, value_name = "PERCENT", value_parser = percentage)]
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
    Diff {
        base: PathBuf,
        /// Left out if BASE is a folded file with two columns
        change: Option<PathBuf>,
        /// Leave out the rows whose name contains this; may be repeated
        #[arg(short, long, value_name = "TEXT")]
        exclude: Vec<String>,
        /// Exit with 3 if the total grew by more than this, and with 1 if a recording is incomplete
        #[arg(long, value_name = "PERCENT", value_parser = percentage, conflicts_with = "normalize")]
        fail_above: Option<f64>,
        #[command(flatten)]
        comparison: Comparison,
        #[command(flatten)]
        rows: Rows,
        #[command(flatten)]
        json: Json,
        #[command(flatten)]
        common: Common,
    },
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
        #[arg(long, value_name = "PIXELS", default_value_t = 1200, value_parser = clap::value_parser!(u32).range(100..=100_000))]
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
        #[arg(long, value_name = "DURATION", value_parser = moment)]
        minimum_duration: Option<Moment>,
        #[command(flatten)]
        common: Common,
    },
    /// A completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Rows {
    /// What a row stands for
    #[arg(long, value_enum, default_value_t)]
    pub by: Grouping,
    /// With `--by key`: do not shorten keys to their point
    #[arg(long)]
    pub whole_keys: bool,
    /// Only the first N rows
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
    #[arg(long, value_enum, default_value_t)]
    pub format: TableFormat,
}

#[derive(Args)]
pub struct Json {
    /// Write measureme's own JSON, beside the last input unless -o is given
    #[arg(long, conflicts_with_all = ["by", "format", "top"])]
    pub json: bool,
}

#[derive(Args, Default)]
pub struct Comparison {
    /// Scale the base to the change's total
    #[arg(long)]
    pub normalize: bool,
    /// The base's instrumented binary or YAML map, if it is not that of the change
    #[arg(long = "base-instr_map", alias = "base-instr-map", value_name = "FILE")]
    pub base_instr_map: Option<PathBuf>,
}

#[derive(Args)]
pub struct Stacks {
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// Compare with this profile
    #[arg(long, value_name = "INPUT")]
    pub base: Option<PathBuf>,
    /// What the stacks are made of
    #[arg(long, value_enum, default_value_t)]
    pub by: Grouping,
    #[command(flatten)]
    pub comparison: Comparison,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    /// Apply the rules in this file, after any presets; may be repeated
    #[arg(long, value_name = "FILE")]
    pub rules: Vec<PathBuf>,
    /// Apply built-in rules; may be repeated
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(PRESETS.iter().map(|preset| preset.name)))]
    pub preset: Vec<String>,
    /// Append the key to frames of this name, before the rules apply; may be repeated
    #[arg(long, value_name = "NAME")]
    pub split: Vec<String>,
    /// The perf event to weigh by [default: the one with most samples]
    #[arg(long, value_name = "NAME")]
    pub event: Option<String>,
    /// Only the threads of this id or name
    #[arg(long, value_name = "ID|NAME")]
    pub thread: Option<String>,
    /// Only the processes of this id or name
    #[arg(long, value_name = "ID|NAME")]
    pub process: Option<String>,
    /// Only from this long after the start, such as 500ms
    #[arg(long, value_name = "TIME", value_parser = moment)]
    pub from: Option<Moment>,
    /// Only up to this long after the start
    #[arg(long, value_name = "TIME", value_parser = moment)]
    pub to: Option<Moment>,
    /// The instrumented binary of an XRay log, or its YAML map
    #[arg(short = 'm', long = "instr_map", alias = "instr-map", value_name = "FILE")]
    pub instr_map: Option<PathBuf>,
    /// Write here instead of to standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Clone, Copy)]
pub enum Moment {
    Nanoseconds(f64),
    /// With no unit.
    Number(f64),
}

fn moment(text: &str) -> Result<Moment, String> {
    match text.parse::<u64>() {
        Ok(number) => Ok(Moment::Number(number as f64)),
        Err(_) => humantime::parse_duration(text)
            .map(|it| Moment::Nanoseconds(it.as_nanos() as f64))
            .map_err(|error| error.to_string()),
    }
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    text.trim_end_matches('%')
        .parse()
        .ok()
        .filter(|it: &f64| it.is_finite() && *it >= 0.0)
        .ok_or("expected a percentage, such as 2.5")
}

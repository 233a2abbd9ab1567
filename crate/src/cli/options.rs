//! The options that several commands share.

use crate::error::Result;
use crate::export::table::TableFormat;
use crate::inputs::{Grouping, Several};
use crate::rules::PRESETS;
use clap::{Args, builder::PossibleValuesParser};
use std::path::PathBuf;

#[derive(Args)]
pub struct Rows {
    /// What a row stands for
    #[arg(long, value_enum, default_value_t)]
    pub by: Grouping,
    /// With `--by key`: do not shorten keys to their point
    #[arg(long)]
    pub whole_keys: bool,
    /// Put the largest of this column first, or order its text; CSV shows the columns' names
    #[arg(long, value_name = "COLUMN")]
    pub sort: Option<String>,
    /// Only the first N rows [default: all; in Markdown, 20]
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
    #[arg(long, value_enum, default_value_t)]
    pub format: TableFormat,
}

#[derive(Args)]
pub struct Json {
    /// Write measureme's own JSON, beside the last input unless -o is given
    #[arg(long, conflicts_with_all = ["by", "format", "top", "sort"])]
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

#[derive(Args, Default)]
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
    /// What several files on one side are [default: compilations go by their command lines; others are parts]
    #[arg(long = "as", value_enum, value_name = "KIND")]
    pub several: Option<Several>,
    /// The event to weigh by [default: the files' own, or the one with most samples]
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
    /// Only the crates of the workspace; with rows of code, that of other crates is pooled
    #[arg(long)]
    pub workspace: bool,
    /// The folder with the source, for names and lines, if it is not among the inputs; may be repeated
    #[arg(long, value_name = "FOLDER")]
    pub source: Vec<PathBuf>,
    /// The instrumented binary of an XRay log, or its YAML map, if it is not among the inputs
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

pub fn moment(text: &str) -> Result<Moment, String> {
    match text.parse::<u64>() {
        Ok(number) => Ok(Moment::Number(number as f64)),
        Err(_) => humantime::parse_duration(text)
            .map(|it| Moment::Nanoseconds(it.as_nanos() as f64))
            .map_err(|error| error.to_string()),
    }
}

pub fn percentage(text: &str) -> Result<f64, &'static str> {
    text.trim_end_matches('%')
        .parse()
        .ok()
        .filter(|it: &f64| it.is_finite() && *it >= 0.0)
        .ok_or("expected a percentage, such as 2.5")
}

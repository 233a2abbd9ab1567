//! `selftime account`, with the flags of `llvm-xray account`.

use super::load::{LoadOptions, load_report};
use super::notes::tell_remarks;
use super::options::Common;
use super::output::Status;
use super::overwrite::Product;
use super::request::Request;
use super::selection::selection;
use super::tables::write_table;
use crate::error::{Result, fail};
use crate::export::account;
use crate::export::account::Account;
use crate::export::table::TableFormat;
use crate::import::ImportOptions;
use crate::inputs::{Selection, Tab};
use crate::profile::Symbols;
use crate::query::Figure;
use crate::views::headline;
use crate::views::tables::{Sort, TableKind, table_of};
use clap::builder::BoolishValueParser;
use clap::{ArgAction, Args, ValueEnum};
use std::path::PathBuf;

#[derive(Args)]
pub struct AccountArguments {
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Close the calls that an exit skips: after exceptions, longjmp or sibling calls
    #[arg(short, long, action = ArgAction::Set, num_args = 0..=1, require_equals = true, value_name = "BOOL")]
    #[arg(default_value = "true", default_missing_value = "true", value_parser = BoolishValueParser::new())]
    deduce_sibling_calls: bool,
    /// Pass over exits that match no call
    #[arg(short, long, action = ArgAction::Set, num_args = 0..=1, require_equals = true, value_name = "BOOL")]
    #[arg(default_value = "true", default_missing_value = "true", value_parser = BoolishValueParser::new())]
    keep_going: bool,
    /// Count only the calls of recursions
    #[arg(long, action = ArgAction::Set, num_args = 0..=1, require_equals = true, value_name = "BOOL")]
    #[arg(default_value = "false", default_missing_value = "true", value_parser = BoolishValueParser::new())]
    recursive_calls_only: bool,
    /// [default: funcid for an XRay log as text or CSV; else the largest sum first]
    #[arg(short, long, value_enum)]
    sort: Option<Field>,
    #[arg(short = 'r', long, value_enum)]
    sortorder: Option<Order>,
    /// Only the first N rows after sorting; 0 or less keeps all
    #[arg(short = 'p', long, value_name = "N", allow_negative_numbers = true, default_value_t = 0)]
    top: i64,
    /// For an XRay log, text and CSV are in LLVM's layouts
    #[arg(short, long, value_enum, default_value_t)]
    format: TableFormat,
    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Field {
    Min,
    #[value(alias = "median")]
    Med,
    #[value(name = "90p")]
    P90,
    #[value(name = "99p")]
    P99,
    Max,
    Sum,
    Count,
    #[value(alias = "name")]
    Func,
    Funcid,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Order {
    Asc,
    #[value(alias = "desc")]
    Dsc,
}

fn sort(accounts: &mut [Account], field: Field, descending: bool) {
    accounts.sort_by(|a, b| {
        let order = match field {
            Field::Funcid => a.id.cmp(&b.id),
            Field::Func => a.name.cmp(&b.name),
            Field::Count => a.count.cmp(&b.count),
            figure => a.figures[figure as usize].cmp(&b.figures[figure as usize]),
        };
        if descending { order.reverse() } else { order }
    });
}

pub fn run(arguments: &AccountArguments) -> Result<Status> {
    let AccountArguments { deduce_sibling_calls, keep_going, format, .. } = *arguments;
    let common = &arguments.common;
    let mut request = Request::one_sided(&arguments.inputs, common)?;
    let output = request.output(Product::Other)?;
    request.options = ImportOptions { deduce_sibling_calls, keep_going };
    let selection = Selection {
        recursive_only: arguments.recursive_calls_only,
        ..selection(common, Tab::Latency)?
    };
    let options = LoadOptions { prepare_symbols: account::with_distinct_names, is_shown: None };
    let (report, planned) = load_report(&request, &selection, options)?;
    let (top, descending) = (
        usize::try_from(arguments.top).ok().filter(|&top| top > 0),
        arguments.sortorder == Some(Order::Dsc),
    );

    if report.traits().needs_symbols && matches!(format, TableFormat::Text | TableFormat::Csv) {
        if report.listed().any(|name| report.is_unknown(name, Figure::Median)) {
            fail!(
                Unavailable,
                "The saved report has no percentiles for some of these rows, and LLVM’s layout cannot \
                 say so. Use the rules that it was saved with, or `--format markdown` or `json`."
            );
        }
        let map = report.inputs.change.members().find_map(|member| member.companions.symbols);
        let symbols = map.and_then(|map| planned.inputs.symbols(map));
        tell_remarks(&headline(&report));
        let mut accounts = account::accounts(&report, symbols.unwrap_or(&Symbols::default()));
        sort(&mut accounts, arguments.sort.unwrap_or(Field::Funcid), descending);
        let shown = &accounts[..top.unwrap_or(usize::MAX).min(accounts.len())];
        return output.fill(planned.status(), |out| match format {
            TableFormat::Csv => Ok(account::write_csv(shown, report.unit.per_second, out)?),
            _ => Ok(account::write_text(shown, accounts.len(), report.unit.per_second, out)?),
        });
    }
    let mut table = table_of(&report, &TableKind::Latency)?;
    let field = arguments.sort.or(arguments.sortorder.map(|_| Field::Sum));
    let column = field.map(|field| {
        ["min", "median", "p90", "p99", "max", "sum", "count", "name", "name"][field as usize]
            .to_owned()
    });
    table.arrange(column.map(|column| Sort { column, descending }), "")?;
    output.fill(planned.status(), |out| write_table(&report, table, None, (top, format), out))
}

//! The text and CSV layouts of `llvm-xray account`.

use super::escape::{inert, printable};
use crate::profile::{Symbol, Symbols};
use crate::query::Figure;
use crate::report::Report;
use foldhash::HashMap;
use std::io::{self, Write};

pub const FIGURES: [Figure; 6] =
    [Figure::Min, Figure::Median, Figure::P90, Figure::P99, Figure::Max, Figure::Sum];

pub struct Account {
    /// 0 for a row that a rule has renamed.
    pub id: u32,
    pub count: i64,
    /// In the order of [`FIGURES`], in ticks.
    pub figures: [i64; 6],
    pub place: String,
    pub name: String,
}

/// LLVM has a row for each id, where selftime pools by name. So functions that share a name get
/// their id appended while they are counted.
pub fn with_distinct_names(symbols: &Symbols) -> Symbols {
    let mut uses = HashMap::<&str, usize>::default();
    symbols.functions.values().for_each(|symbol| *uses.entry(&symbol.name).or_default() += 1);
    let distinct = |(&id, symbol): (&u32, &Symbol)| match uses[symbol.name.as_str()] {
        1 => (id, symbol.clone()),
        _ => (
            id,
            Symbol {
                name: format!("{} {}", symbol.name, Symbols::placeholder(id)),
                ..symbol.clone()
            },
        ),
    };
    Symbols { functions: symbols.functions.iter().map(distinct).collect() }
}

/// The functions that have latencies, by id. The report has the names of [`with_distinct_names`].
pub fn accounts(report: &Report, symbols: &Symbols) -> Vec<Account> {
    let distinct = with_distinct_names(symbols);
    let ids: HashMap<&str, u32> =
        distinct.functions.iter().map(|(&id, symbol)| (symbol.name.as_str(), id)).collect();
    let account = |name| {
        let (row, name) = (report.change.row(name), &report.names[name]);
        let id = ids.get(name).copied();
        let symbol = id.map(|id| &symbols.functions[&id]);
        let place = symbol.map_or("(unknown)".to_owned(), |symbol| match &symbol.place {
            Some((file, line, column)) => format!("{file}:{line}:{column}"),
            None => "<invalid>:0:0".to_owned(),
        });
        Account {
            id: id.or(Symbols::id_of_placeholder(name)).unwrap_or(0),
            count: row[Figure::TimedCalls],
            figures: FIGURES.map(|figure| report.unit.whole(row[figure])),
            place,
            name: symbol.map_or(name, |symbol| &symbol.name).to_owned(),
        }
    };
    let mut accounts: Vec<Account> =
        report.listed().map(account).filter(|account| account.count > 0).collect();
    accounts.sort_by_cached_key(|account| account.id);
    accounts
}

impl Account {
    /// With no frequency, LLVM prints the ticks.
    fn seconds(&self, ticks_per_second: u64) -> [f64; 6] {
        self.figures.map(|ticks| ticks as f64 / ticks_per_second.max(1) as f64)
    }
}

/// `all` is the number of functions before `--top`.
pub fn write_text(
    accounts: &[Account],
    all: usize,
    ticks_per_second: u64,
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(out, "Functions with latencies: {all}")?;
    writeln!(
        out,
        "   funcid      count [      min,       med,       90p,       99p,       max]       sum  function    "
    )?;
    accounts.iter().try_for_each(|account| {
        let [min, median, p90, p99, max, sum] = account.seconds(ticks_per_second);
        let (Account { id, count, .. }, place, name) = (account, printable(&account.place), printable(&account.name));
        writeln!(out, "{id:9} {count:10} [{min:9.6}, {median:9.6}, {p90:9.6}, {p99:9.6}, {max:9.6}] {sum:9.6}  {place}: {name}")
    })
}

/// C's `%e`, which has a sign and two digits in its exponent.
fn scientific(number: f64) -> String {
    let text = format!("{number:.6e}");
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    format!("{digits}e{:+03}", exponent.parse::<i32>().unwrap_or(0))
}

pub fn write_csv(
    accounts: &[Account],
    ticks_per_second: u64,
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(out, "funcid,count,min,median,90%ile,99%ile,max,sum,debug,function")?;
    // LLVM's name for a function with no symbol is no formula, and scripts expect it as it is.
    let is_address = |text: &str| {
        text.strip_prefix("@(")
            .and_then(|it| it.strip_suffix(')'))
            .is_some_and(|it| u64::from_str_radix(it, 16).is_ok())
    };
    let quoted =
        |text: &str| if is_address(text) { text.into() } else { inert(text) }.replace('"', "\"\"");
    accounts.iter().try_for_each(|account| {
        let figures = account.seconds(ticks_per_second).map(scientific).join(",");
        writeln!(
            out,
            "{},{},{figures},\"{}\",\"{}\"",
            account.id,
            account.count,
            quoted(&account.place),
            quoted(&account.name)
        )
    })
}

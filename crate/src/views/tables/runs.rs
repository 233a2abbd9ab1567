//! How each row varies over repeated runs.

use super::builder::table_builder;
use super::cell::Cell;
use super::table::Table;
use crate::error::{Result, fail};
use crate::report::Report;
use crate::report::noise::Spread;
use crate::sort::SharedSort;

pub fn table(report: &Report) -> Result<Table> {
    let spreads: Option<Vec<_>> =
        report.listed().map(|name| Some((name, report.change.spread(name)?))).collect();
    let Some(mut spreads) = spreads.filter(|_| report.change.runs() > 1) else {
        fail!(Unavailable, "There are no repeated runs here.");
    };
    spreads.order_by(|(name, spread)| {
        (report.row(*name).is_aside, spread.min - spread.max, &report.names[*name])
    });
    let mut table = table_builder(report, spreads.iter().map(|it| it.0).collect()).table;
    let cells = |cell: fn(&Spread) -> Cell| spreads.iter().map(move |it| cell(&it.1));
    table.add(
        "median",
        "Median",
        "That of the middle run, of the figure that the Summary ranks by.",
        cells(|it| Cell::Weight(it.median)),
    );
    table.add("min", "Min", "The least of any run.", cells(|it| Cell::Weight(it.min)));
    table.add("max", "Max", "The greatest of any run.", cells(|it| Cell::Weight(it.max)));
    table
        .add(
            "range",
            "Range",
            "Max less min. The rows that vary most come first.",
            cells(|it| Cell::Weight(it.max - it.min)),
        )
        .has_bar = true;
    table.add(
        "spread_percent",
        "Spread",
        "The standard deviation as a share of the mean. Sort by it for the rows that vary least.",
        cells(|it| Cell::Percent(it.percent())),
    );
    Ok(table)
}

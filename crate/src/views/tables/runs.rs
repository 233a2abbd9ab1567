//! How each row varies over repeated runs.

use super::{Cell, Table};
use crate::error::{Result, fail};
use crate::views::{Report, noise::Spread};

impl Report {
    pub(super) fn runs(&self) -> Result<Table> {
        let spreads: Option<Vec<_>> =
            self.listed().map(|name| Some((name, self.change.spread(name)?))).collect();
        let Some(mut spreads) = spreads.filter(|_| !self.change.runs.is_empty()) else {
            fail!(
                "This needs two or more runs of the same thing. In a build, every crate has to be there at least twice."
            );
        };
        spreads.sort_by_key(|(name, spread)| {
            (self.row(*name).is_aside, spread.min - spread.max, &self.names[*name])
        });
        let mut table = self.sheet(spreads.iter().map(|it| it.0).collect()).table;
        let cells = |cell: fn(&Spread) -> Cell| spreads.iter().map(move |it| cell(&it.1));
        table.add(
            "median",
            "Median",
            "The self figure of the middle run.",
            cells(|it| Cell::Weight(it.median)),
        );
        table.add(
            "min",
            "Min",
            "The least self figure of any run.",
            cells(|it| Cell::Weight(it.min)),
        );
        table.add(
            "max",
            "Max",
            "The greatest self figure of any run.",
            cells(|it| Cell::Weight(it.max)),
        );
        table
            .add(
                "range",
                "Range",
                "Max less min. The rows that vary most come first.",
                cells(|it| Cell::Weight(it.max - it.min)),
            )
            .has_bar = true;
        table.add("spread_percent", "Spread", "The standard deviation as a share of the mean. Sort by it for the rows that vary least.", cells(|it| Cell::Percent(it.percent())));
        Ok(table)
    }
}

//! Makes one row of a whole profile's answer.

use super::part_rows::PartRow;
use crate::compilers::Phase;
use crate::inputs::{Grouping, Query, Traits};
use crate::query::{Aggregate, AggregateBuilder, Figure, leftover};

/// The row for the parts of a build that have no keys.
pub const NO_KEYS: &str = "(no keys)";

/// A profile as one row of a build, with its own rows as its causes. What is no work is not the
/// part's doing, and goes to rows that all parts share.
pub fn as_part_row(answer: &Aggregate, part: &PartRow, traits: Traits) -> Aggregate {
    let Aggregate { unit, names, sums, coverage, .. } = answer;
    let (mut builder, mut causes) = (AggregateBuilder::with_totals_of(answer), Vec::new());
    for (name, row) in names.iter().zip(&sums.rows).filter(|(_, row)| row.is_listed) {
        let weight = row[Figure::SelfWeight];
        if row.is_aside {
            let name =
                Phase::with_title_or_cause(name).map_or(name, |it| leftover(Grouping::Crate, it));
            builder.stack([name], weight);
            let shared = builder.row(name);
            (shared[Figure::SelfWeight], shared[Figure::Total], shared.is_aside) =
                (weight, weight, true);
        } else {
            builder.stack(part.path.iter().map(String::as_str).chain([name]), weight);
            causes.push((name.to_owned(), weight));
        }
    }
    let row = builder.row(&part.path[0]);
    (row.detail, row.place) = (part.detail.clone(), part.place.clone());
    (row[Figure::SelfWeight], row.causes) = (sums.total - sums.idle, causes);
    row.sort_causes();
    row.causes.truncate(20);
    (row[Figure::Total], row[Figure::NestedTotal]) = (sums.total, sums.total);
    if traits.has_calls {
        let wall = coverage.extent.map_or(0.0, |(from, to)| to - from);
        row[Figure::Wall] = (wall * unit.per_timeline_unit()).round() as i64;
        row[Figure::Work] = if traits.compiler().has_phases { sums.total - sums.idle } else { 0 };
    }
    builder.finish()
}

/// A profile whose keys are not used. Its time stays in the total, but is no part of any other row.
pub fn as_keyless_row(answer: &Aggregate, query: &Query, traits: Traits) -> Aggregate {
    let weight = match &query.within {
        Some(row) if !row.grouping.needs_keys(traits.compiler()) => {
            answer.sums.rows.iter().map(|row| row[Figure::SelfWeight]).sum()
        }
        Some(row) if row.name != NO_KEYS => 0,
        _ => answer.sums.total,
    };
    let mut builder = AggregateBuilder::with_totals_of(answer);
    if weight > 0 || query.within.is_none() {
        builder.stack([NO_KEYS], weight);
        let row = builder.row(NO_KEYS);
        (row[Figure::SelfWeight], row[Figure::Total], row.is_aside) = (weight, weight, true);
    }
    builder.finish()
}

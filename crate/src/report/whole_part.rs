//! Makes one row of a whole profile's answer.

use crate::inputs::{Member, Query, Traits};
use crate::query::{Aggregate, AggregateBuilder, Figure, Sums};

/// The row for the parts of a build that have no keys.
pub const NO_KEYS: &str = "(no keys)";

/// A builder with the totals of an answer, and none of its rows.
fn totals_of(answer: &Aggregate) -> AggregateBuilder {
    let Sums { effects, artifacts, .. } = &answer.sums;
    let (effects, artifacts) = (effects.clone(), artifacts.clone());
    AggregateBuilder::new(Sums {
        rows: Vec::new(),
        self_weights: Vec::new(),
        effects,
        artifacts,
        pooled_below: None,
        ..answer.sums
    })
}

/// A profile as one row of a build, with its own rows as its causes.
pub fn as_part_row(answer: &Aggregate, title: &str, member: &Member, traits: Traits) -> Aggregate {
    let (Aggregate { unit, names, sums, .. }, mut builder) = (answer, totals_of(answer));
    let mut causes = Vec::new();
    for (name, row) in names.iter().zip(&sums.rows).filter(|(_, row)| row.is_listed) {
        builder.stack([title, name], row[Figure::SelfWeight]);
        causes.extend((!row.is_aside).then(|| (name.to_owned(), row[Figure::SelfWeight])));
    }
    causes.sort_by_cached_key(|cause| std::cmp::Reverse(cause.1));
    causes.truncate(20);
    let row = builder.row(title);
    (row[Figure::SelfWeight], row.causes) = (sums.total, causes);
    if traits.has_calls {
        row[Figure::Wall] = (member.wall.unwrap_or(0.0) * unit.per_timeline_unit()) as i64;
        row[Figure::Work] = if traits.compiler().has_phases { sums.total - sums.idle } else { 0 };
    }
    builder.finish(unit.clone())
}

/// A profile whose keys are not used. Its time stays in the total, but is no part of any other row.
pub fn as_keyless_row(answer: &Aggregate, query: &Query) -> Aggregate {
    let mut builder = totals_of(answer);
    if query.within.is_some() {
        builder.sums.total = 0;
    } else {
        builder.stack([NO_KEYS], answer.sums.total);
        let row = builder.row(NO_KEYS);
        (row[Figure::SelfWeight], row.is_aside) = (answer.sums.total, true);
    }
    builder.finish(answer.unit.clone())
}

//! The unit of a report: one that all its answers can be converted to, and so fine that a mean is exact.

use crate::error::{Result, fail};
use crate::inputs::{Side, Sides};
use crate::profile::{Unit, greatest_common_divisor};
use crate::query::{Aggregate, Figure};

/// Sums of weights have to fit 63 bits, and so have their differences.
const MOST_WEIGHT: f64 = (1u64 << 61) as f64;
/// Every count of runs up to 16 divides it.
const MOST_RUNS_MULTIPLE: u128 = 720_720;

/// A number that the count of each part's runs divides, if there is one that is not too large.
pub fn runs_multiple(sides: &Sides) -> i64 {
    let mut counts = sides.iter().flat_map(|side| &side.parts).map(|part| part.runs.len() as u128);
    let least = counts.try_fold(1, |multiple, count| {
        Some(multiple / greatest_common_divisor(multiple, count) * count)
            .filter(|&it| it <= MOST_RUNS_MULTIPLE)
    });
    least.unwrap_or(MOST_RUNS_MULTIPLE) as i64
}

/// `units` are those of the sides' members, in their order.
pub fn common_unit<'a>(sides: &Sides, units: impl Iterator<Item = &'a Unit>) -> Result<Unit> {
    let mut units = sides.iter().flat_map(Side::members).zip(units);
    let Some((first, first_unit)) = units.next() else {
        fail!(Unavailable, "There is no profile to show.")
    };
    units.try_fold(first_unit.clone(), |shared, (member, unit)| match shared.shared_with(unit) {
        Some(shared) => Ok(shared),
        None => fail!(
            Unavailable,
            "{} is in {} and {} is in {}. Different units cannot be added or compared: record \
             both in the same way.",
            first.name,
            first_unit.name,
            member.name,
            unit.name
        ),
    })
}

pub fn shared_unit(sides: &Sides, answers: &[Vec<Aggregate>; 2], is_scaled: bool) -> Result<Unit> {
    let answers = || answers.iter().flatten();
    let mut unit = common_unit(sides, answers().map(|answer| &answer.unit))?;
    let largest = |answer: &Aggregate, unit: &Unit| {
        let nested =
            answer.sums.rows.iter().map(|row| row[Figure::NestedTotal].max(row[Figure::Sum]));
        let most = nested.fold(answer.coverage.recorded_total, i64::max);
        most as f64 * answer.unit.ratio_to(unit).approximate()
    };
    let room = |unit: &Unit| MOST_WEIGHT / answers().map(|it| largest(it, unit)).sum::<f64>();
    // The decimals of a file of tiny weights are lost beside one of huge weights.
    while unit.decimals > 0 && room(&unit) < 1.0 {
        unit.decimals -= 1;
    }
    let (multiple, is_rounded) = (
        runs_multiple(sides),
        is_scaled || answers().any(|it| !it.unit.ratio_to(&unit).is_whole()),
    );
    if multiple == 1 && !is_rounded {
        return Ok(unit);
    }
    // Where weights are too large to subdivide, rounding them does no harm.
    let room = room(&unit);
    let finer =
        (0..=if is_rounded { 6 } else { 0 }).rev().map(|digits| multiple * 10i64.pow(digits));
    let subdivisions = finer.into_iter().find(|&it| it as f64 <= room).unwrap_or(1);
    Ok(Unit { subdivisions, ..unit })
}

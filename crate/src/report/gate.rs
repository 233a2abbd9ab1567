//! Judges a diff for CI.

use super::comparison::Report;

/// Says by how much the total grew, if that is more than `limit` percent of the base's.
pub fn excess_growth(report: &Report, limit: f64) -> Option<String> {
    let (before, after) = (report.base.as_ref()?.sums.total, report.change.sums.total);
    ((after - before) as f64 * 100.0 > limit * before as f64).then(|| {
        let [before, after] = [before, after].map(|total| report.unit.format_named(total));
        format!("The total grew from {before} to {after}, which is more than {limit}%.")
    })
}

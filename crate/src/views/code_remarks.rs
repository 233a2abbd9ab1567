//! What rows of source items or functions leave out, and what of them is estimated.

use super::tables::share;
use crate::compilers::Phase;
use crate::inputs::Grouping;
use crate::query::{Figure, Row, leftover};
use crate::report::Report;

/// Of LLVM's time. With its time trace, nearly all has a function.
const USUAL_PERCENT: f64 = 75.0;

/// Says so if much of LLVM's time is in no row but the one for what is left over.
pub fn coverage_remark(report: &Report) -> Option<String> {
    let grouping = report.query.grouping;
    let is_of_code = matches!(
        grouping,
        Grouping::Item | Grouping::Module | Grouping::Function | Grouping::Generic
    );
    (is_of_code && report.traits().compiler().keys_name_items).then_some(())?;
    let in_llvm =
        |row: &Row| row.causes.iter().filter(|it| it.0 == Phase::Llvm.cause()).map(|it| it.1).sum();
    let all: i64 = report.change.sums.rows.iter().map(in_llvm).sum();
    let nameless: i64 =
        in_llvm(report.change.row(report.names.find(leftover(grouping, Phase::Llvm))?));
    let percent = share(all - nameless, all);
    let matters = matches!(grouping, Grouping::Function | Grouping::Generic)
        || nameless > report.change.work() / 10;
    (all > 0 && percent < USUAL_PERCENT && matters).then(|| {
        format!(
            "These rows have only {percent:.0}% of LLVM’s time, since the recording names no function for the \
             rest. Record with `cargo selftime`, or add `-Zllvm-time-trace` and open its file too."
        )
    })
}

pub fn estimate_remark(report: &Report) -> Option<String> {
    let rows = || report.change.sums.rows.iter().filter(|it| !it.is_aside);
    let [estimated, all] =
        [Figure::Estimated, Figure::SelfWeight].map(|figure| rows().map(|it| it[figure]).sum());
    let percent = share(estimated, all);
    (percent >= 0.5).then(|| {
        format!(
            "{percent:.0}% of the time in these rows is estimated: generating IR and expanding macros name no \
             item, so that time is shared out."
        )
    })
}

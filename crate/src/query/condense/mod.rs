//! Makes a large trace small enough to save. It takes two rounds, as an answer by key does: each
//! profile is surveyed, the report chooses what all keep, and each is then condensed.

mod detail;
mod kept_keys;
mod sums;
mod survey;
mod trace;

pub use detail::{Detail, Thresholds};
pub use survey::{CallSet, Importance, Survey};

//! The profiles' answers put together: sums, runs, diffs, noise, and the gate.

mod comparison;
mod gate;
mod merge;
pub mod noise;
mod side_sums;
mod whole_part;

pub use comparison::{Answers, Report};
pub use gate::excess_growth;
pub use side_sums::SideSums;
pub use whole_part::NO_KEYS;

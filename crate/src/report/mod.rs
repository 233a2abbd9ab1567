//! The profiles' answers put together: sums, runs, diffs, noise, and the gate.

mod comparison;
pub mod gate;
mod key_choice;
mod merge;
pub mod noise;
mod same_work;
mod shared_unit;
mod side_sums;
mod whole_part;

pub use comparison::{Answers, Report};
pub use key_choice::choose_keys;
pub use same_work::drift;
pub use side_sums::{RunTotals, SideSums};
pub use whole_part::NO_KEYS;

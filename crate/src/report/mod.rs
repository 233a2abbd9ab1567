//! The profiles' answers put together: sums, runs, diffs, noise, and the gate.

mod comparison;
mod detail_choice;
pub mod gate;
mod key_choice;
mod merge;
pub mod noise;
mod same_work;
mod shared_unit;
mod side_sums;
mod unknown_keys;
mod whole_part;

pub use comparison::{Answers, Report};
pub use detail_choice::{Budget, choose_details};
pub use key_choice::choose_keys;
pub use same_work::drift;
pub use side_sums::{RunTotals, SideSums};
pub use whole_part::NO_KEYS;

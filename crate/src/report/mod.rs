//! The profiles' answers put together: sums, runs, diffs, noise, and the gate.

mod build;
mod comparison;
mod detail_choice;
pub mod gate;
mod graph;
mod key_choice;
mod merge;
pub mod noise;
mod part_rows;
mod same_work;
mod shared_unit;
mod side_sums;
mod unknown_keys;
mod whole_part;

pub use build::{BuildCosts, Saving};
pub use comparison::{Answers, Report};
pub use detail_choice::{Budget, choose_details};
pub use graph::BuildGraph;
pub use key_choice::choose_keys;
pub use same_work::drift;
pub use side_sums::{RunTotals, SideSums, mean};
pub use whole_part::NO_KEYS;

//! What a cargo build would take without some of its work.

mod costs;
mod schedule;

pub use costs::{BuildCosts, Saving};

//! A report laid out as plain data: tables, charts, the headline and the overview.

pub mod charts;
mod fact;
mod headline;
mod histogram;
mod overview;
mod search;
pub mod tables;

pub use headline::{Headline, headline};
pub use histogram::{Histogram, histogram};
pub use overview::{Overview, overview};

//! A report laid out as plain data: tables, charts, the headline and the overview.

pub mod charts;
mod fact;
mod headline;
mod histogram;
mod overview;
mod search;
pub mod tables;
mod totals;

pub use fact::Fact;
pub use headline::{Headline, POOLED_REMARK, headline};
pub use histogram::{Histogram, histogram};
pub use overview::{Overview, overview, overview_table};

pub use search::Search;

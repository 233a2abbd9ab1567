//! Model in, plain data out.
//!
//! `file` works where a profile is, and gives results that are keyed by name. A [`Report`] merges
//! those of several files into one or two sides, and `tables` and `charts` lay it out.

mod aggregate;
pub mod calls;
pub mod charts;
pub mod file;
mod headline;
mod merge;
mod noise;
mod outline;
pub mod overview;
mod query;
mod report;
mod search;
mod sides;
pub mod tables;

pub use aggregate::{Aggregate, CallTree, Figure, Row, Tally};
pub use headline::{Fact, Headline};
pub use outline::Outline;
pub use query::{Filter, Grouping, Latency, Query, Within};
pub use report::{Part, Report, Side};
pub use search::Search;
pub use sides::{build_start, set_aside, titles};

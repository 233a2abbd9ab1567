//! A report laid out as plain data: tables, charts, the headline and the overview.

pub mod charts;
mod code_remarks;
mod fact;
mod findings;
mod headline;
mod histogram;
mod ranking;
mod search;
mod source_view;
pub mod tables;
mod totals;

pub use fact::Fact;
pub use findings::{BuildOverview, Finding, build_overview, critical_path};
pub use headline::{Headline, POOLED_REMARK, headline};
pub use histogram::{Histogram, histogram};
pub use ranking::{Ranking, ranking};
pub use search::Search;
pub use source_view::{SourceView, source_place, source_view};

//! What to do first about a slow build.

mod cpp;
mod dependencies;
mod finding;
mod own_code;
mod settings;
mod whole;

pub use finding::Finding;
pub use whole::{BuildOverview, build_overview, critical_path};

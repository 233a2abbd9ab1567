//! What a set of files means: recordings, runs, sides, symbols, and the views that they can fill.
//!
//! [`Inputs`] is a pure value. Descriptions of files and the user's choices go in, and a [`Plan`]
//! comes out, which the page and the command line carry out.

mod changed_sources;
mod chosen_filter;
mod companions;
mod comparable;
mod copies;
mod counted;
mod doubts;
mod events;
mod files;
mod groups;
mod incremental;
mod link;
mod listing;
mod machine_speed;
mod open_files;
mod other_files;
mod outline;
mod paths;
mod plan;
mod programs;
mod project_folders;
mod query;
mod roles;
mod save_plan;
mod selection;
mod short_names;
mod sides;
mod sources;
mod symbols;
#[cfg(test)]
mod tests;
mod threads;
mod titles;
mod views;

pub use companions::{CompanionIds, Companions};
pub use files::{Described, Description, OpenedFile, describe, importer};
pub use link::{LinkedFiles, Missing};
pub use listing::Listing;
pub use open_files::{Inputs, Opening};
pub use outline::{Evidence, Outline, Traits};
pub use plan::{Menus, Plan};
pub use programs::ProgramFiles;
pub use project_folders::are_worth_reading;
pub use query::{Filter, Grouping, Latency, Query, Within};
pub use roles::{EntryId, Role};
pub use save_plan::{SavePlan, SavedMember};
pub use selection::{Choice, Selection, Several, Tab};
pub use sides::{Member, Part, Side, Sides};
pub use views::finding_groupings;

//! One profile's answer to a query: filter, group, timeline. It runs where the profile is, and its
//! answers are keyed by name, so that they can cross workers and be merged.

mod aggregate;
mod by_key;
mod by_name;
mod by_nesting;
mod by_owner;
mod by_stack;
mod calls;
mod chain;
mod condense;
mod coverage;
mod filtered_profile;
mod interruptions;
mod latency;
mod llvm_join;
mod loaded_profile;
mod owner_rows;
mod owners;
mod ranks;
mod shares;
mod split;
mod summary_rows;
mod timeline;
mod walk;

pub use aggregate::{
    Aggregate, AggregateBuilder, CallTree, CallTreeBuilder, Coverage, Figure, NodeTraits, Row,
    SavedPool, Sums, Unknown, add_weight,
};
pub use by_key::{ChosenKeys, KeySums, KeyWeight, KeyWeights, NO_KEY};
pub use calls::{BUCKETS_PER_DECADE, Call, CallPosition, Calls, LONGEST, bucket_start};
pub use chain::Chain;
pub use condense::{CallSet, Detail, Importance, Survey, Thresholds};
pub use filtered_profile::FilteredProfile;
pub use interruptions::Interruptions;
pub use loaded_profile::LoadedProfile;
pub use owner_rows::leftover;
pub use split::with_key;
pub use timeline::{BINS, Busy, Piece, Timeline, TimelineShape};

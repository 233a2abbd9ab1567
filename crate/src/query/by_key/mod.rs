//! Rows by name and key. A large profile has millions, so they are summed in a compact form, and only
//! those that are chosen become rows of an answer. Every file lists the same ones, and so each is exact.

mod index;
mod rows;
mod scope;
mod sums;

pub use index::KeyIndex;
pub use rows::{ChosenKeys, KeyWeight, KeyWeights, NO_KEY};
pub use sums::KeySums;

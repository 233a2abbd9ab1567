//! Saved reports. Each profile is written where it is, as a piece, and the pieces are then joined.

mod bodies;
mod columns;
mod contents;
mod profiles;
mod steps;
mod traces;
mod whole;

pub use contents::Contents;
pub use profiles::{Piece, piece};
pub use whole::{join, with_page};

//! One profile's spans or samples over time. A look at them costs by the pixel, not by the span.

mod busy;
mod lanes;
mod packing;
mod piece;
mod samples;
mod spans;

pub use busy::{BINS, Busy};
pub use lanes::{Timeline, TimelineShape};
pub use piece::Piece;

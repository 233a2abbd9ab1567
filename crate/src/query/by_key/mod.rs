//! Rows by name and key. Spans are summed by the id of their key, and only then is text read.

mod rows;
mod scope;
mod sums;

pub use rows::aggregate;

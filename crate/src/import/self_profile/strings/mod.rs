//! The string table.

mod expand;
mod resolve;
mod table;

pub use table::Strings;

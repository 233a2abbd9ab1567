//! Results as text. Names from a profile stay text in every format.

pub mod account;
pub mod chrome;
mod escape;
pub mod findings;
pub mod folded;
pub mod measureme;
pub mod raw;
pub mod saved;
pub mod svg;
pub mod table;

pub use escape::printable;

//! What is particular to compilers: commands, keys, source items, phases and labels. None of it is
//! a stable interface of rustc's, so anything unknown passes through unchanged.

pub mod command;
pub mod items;
pub mod keys;
pub mod labels;
pub mod phases;

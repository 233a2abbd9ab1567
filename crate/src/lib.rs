//! Every profile format becomes one model, and every view works on that model.
//!
//! A module imports only those that are declared above it.

pub mod error;

pub mod limits;

mod sort;

pub mod profile;

pub mod import;

pub mod compilers;

pub mod rules;

pub mod inputs;

pub mod query;

pub mod report;

pub mod views;

pub mod export;

#[cfg(not(target_arch = "wasm32"))]
mod record;

#[cfg(not(target_arch = "wasm32"))]
pub mod cli;

#[cfg(target_arch = "wasm32")]
mod web;

#[cfg(test)]
extern crate self as selftime;
#[cfg(test)]
mod testing;

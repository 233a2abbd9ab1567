//! Every profile format becomes one model, and every view works on that model.
//!
//! Imports point one way: `profile` ← `rules`, `rustc` ← `import`, `views` ← `export` ← `web`, `cli`.

pub mod error;
pub mod export;
pub mod import;
pub mod limits;
pub mod profile;
pub mod rules;
pub mod rustc;
pub mod views;

#[cfg(not(target_arch = "wasm32"))]
pub mod cli;
#[cfg(target_arch = "wasm32")]
mod web;

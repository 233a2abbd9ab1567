//! One test program, so that the library is linked once. Tests that need the `shared` folder beside
//! the checkout are `#[ignore]`d, and `npm test` includes them where it exists.
#![cfg(not(target_arch = "wasm32"))]

mod builds;
mod charts;
mod chrome;
mod command_line;
mod containers;
mod exercise;
mod folded;
mod generate;
mod hostile;
mod keys;
mod perf;
mod properties;
mod rules;
mod self_profile;
mod support;
mod xray;

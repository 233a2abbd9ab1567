//! One test program, so that the library is linked once. Tests that need the `shared` folder beside
//! the checkout are `#[ignore]`d, and `npm test` includes them where it exists.

mod builds;
mod chrome;
mod command_line;
mod containers;
mod exercise;
mod folded;
mod generate;
mod hostile;
mod inputs;
mod keys;
mod layers;
mod perf;
mod properties;
mod rules;
mod self_profile;
mod support;
#[path = "../../src/testing.rs"]
mod testing;
mod timeline;
mod xray;

//! One test program, so that the library is linked once. Tests that need the `shared` folder beside
//! the checkout are `#[ignore]`d, and `npm test` includes them where it exists.

mod agreement;
mod builds;
mod cargo;
mod chrome;
mod command_line;
mod containers;
mod cpp;
mod exercise;
mod figures;
mod folded;
mod gate;
mod generate;
mod hostile;
mod inputs;
mod keys;
mod layers;
mod names;
mod open_set;
mod outputs;
mod perf;
mod perf_data;
mod pprof;
mod profilers;
mod project;
mod properties;
mod reported;
mod rules;
mod saved;
mod saved_commands;
mod self_profile;
mod stored;
mod strategies;
mod support;
#[path = "../../src/testing.rs"]
mod testing;
mod timeline;
mod xray;

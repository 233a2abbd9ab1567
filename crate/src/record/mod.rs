//! Records a cargo build. The program that starts cargo is also its `rustc-wrapper`, and stands in for
//! each build script, so that every step of the build is measured.

mod cargo;
mod dependencies;
mod features;
mod llvm_trace;
mod macro_stats;
mod progress;
mod recording;
mod script;
mod settings;
mod step;
mod usage;
mod workspace;
mod wrapper;

pub use cargo::CargoCommand;
pub use recording::{RecordedStep, Recorder};
pub use wrapper::run_as_wrapper;

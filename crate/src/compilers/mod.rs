//! What is particular to rustc and to clang, behind one trait. None of it is a stable interface of
//! theirs, so anything unknown passes through unchanged.

mod cargo_unit;
mod clang;
mod compilation;
mod compiler;
mod item_naming;
mod key_role;
mod phase;
mod rustc;
mod workspace;

pub use cargo_unit::{CargoUnit, Milestones, UnitKind};
pub use compilation::Compilation;
pub use compiler::{Compiler, CompilerTraits};
pub use item_naming::{KeyedItem, Naming};
pub use key_role::{KeyRole, KeySubject};
pub use phase::{Phase, Phases};
pub use rustc::{EMISSION_LABEL, FunctionSpan, FunctionTimes, SCRIPT_RUN_LABEL};
pub use workspace::{CrateRoot, Workspace};

use crate::profile::Producer;
use compiler::NoCompiler;
use rustc::Rustc;

pub fn compiler_of(producer: Option<Producer>) -> &'static dyn Compiler {
    match producer {
        Some(Producer::Rustc) => &Rustc,
        Some(Producer::Clang) => &clang::CLANG,
        Some(Producer::Llvm) => &clang::LLVM,
        None => &NoCompiler,
    }
}

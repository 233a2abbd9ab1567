//! Names, inlined frames and lines for the addresses of a recording.

mod code;
mod debug_info;
mod file;
mod given;
mod lists;
mod namer;
mod search;
mod symbol_table;

pub use code::Addressing;
pub use debug_info::DebugInfo;
pub use file::{File, Storage, identify, is_program, parse};
pub use given::given_files;
pub use lists::{JIT_MAP, KERNEL_SYMBOLS};
pub use namer::{BinaryId, KERNEL, Namer};

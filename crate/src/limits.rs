//! Where input is refused. `docs/limits.md` states these for users.

const MIB: usize = 1 << 20;

/// One line of text, one JSON event, or one other value of a Chrome trace.
pub const RECORD_BYTES: usize = 64 * MIB;
pub const STACK_DEPTH: usize = 1_000_000;
/// The sum of all weights in a profile, so that no later sum or difference overflows.
pub const TOTAL_WEIGHT: u64 = 1 << 62;

/// A label or key of a self-profile, once its references are expanded.
pub const STRING_BYTES: usize = 16 * MIB;
pub const STRING_NESTING: usize = 4096;
/// One pass over a self-profile's strings may expand to this many times their size, plus the allowance.
pub const STRING_EXPANSION: u64 = 64;
pub const STRING_ALLOWANCE: u64 = 128 * MIB as u64;
/// The strings of a self-profile that cannot be read twice stay in memory.
pub const KEPT_STRING_BYTES: u64 = if cfg!(target_arch = "wasm32") { 3 << 29 } else { 16 << 30 };

/// Layers of compression, archive and text encoding around a profile.
pub const CONTAINER_NESTING: usize = 8;
pub const ARCHIVE_ENTRIES: usize = 200_000;
/// A file may unpack to this many times its size, plus the allowance.
pub const UNPACK_RATIO: u64 = 500;
pub const UNPACK_ALLOWANCE: u64 = 1 << 30;
/// What has to be held whole: a program, a zip inside another container, a summary, a rule file.
pub const WHOLE_FILE_BYTES: u64 = 3 << 29;

pub const PERF_EVENTS: usize = 4096;
/// `perf record -z` packs its copies of stacks, which are mostly zeros, far better than other files pack.
pub const PERF_UNPACK_RATIO: u64 = 5000;
/// Those that all processes of a recording copy from their parents.
pub const INHERITED_MAPPINGS: usize = 20_000_000;

pub const SAMPLE_TYPES: usize = 64;
/// The frames that a location of a pprof profile may stand for, on average.
pub const INLINED_RATIO: usize = 100;
/// All its sets of labels, spelled out.
pub const LABEL_BYTES: usize = 512 * MIB;
/// The stacks that splitting samples by key may make.
pub const SPLIT_NODES: usize = 50_000_000;

pub const SOURCE_BYTES: u64 = 32 * MIB as u64;
/// The tokens of one expression or type in Rust source. Each bracket or prefix around a place counts as 32.
pub const SOURCE_NESTING: usize = 3000;

pub const RULES: usize = 1000;
pub const REGEXES: usize = 256;
/// One regular expression, compiled.
pub const REGEX_BYTES: usize = 4 * MIB;
/// A frame's name after a `rename` that made it longer.
pub const RENAMED_BYTES: usize = MIB;
/// All names together, the old and the new, after a `rename`.
pub const ALL_RENAMED_BYTES: usize = 512 * MIB;

/// What `zstd --long=30` needs in a worker, and `--long=31` elsewhere.
pub const ZSTD_WINDOW_BYTES: u64 = if cfg!(target_arch = "wasm32") { 1 << 30 } else { 1 << 31 };

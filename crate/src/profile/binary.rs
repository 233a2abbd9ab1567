//! The code that a recording has addresses in, and the files that can name those.

use super::path::file_name;
use super::symbols::Symbols;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BinaryKind {
    /// Or a library.
    #[default]
    Program,
    /// Or one of its modules. A list of symbols names it, as `/proc/kallsyms` has them.
    Kernel,
    /// The code that one process has generated, and has listed in a `perf-PID.map`.
    Jit,
    /// One function that the kernel has generated. Its path is its name.
    KernelFunction,
    /// Memory that no file names.
    Anonymous,
}

/// What became of the search for a binary's file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Found {
    #[default]
    Nothing,
    /// The file at its path has been built again.
    OtherBuild,
    /// The recording has no build id to check it by.
    ByName,
    Verified,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Binary {
    pub kind: BinaryKind,
    /// On the machine that recorded it.
    pub path: String,
    /// In hexadecimal. Empty if the recording has none.
    pub build_id: String,
    /// Where the kernel's code started. That is another address after each boot.
    pub kernel_start: u64,
    pub found: Found,
    /// The samples of the first event that ended in code of its without a name.
    pub unnamed_samples: u64,
}

impl Binary {
    /// Without the mark that the kernel gives a file which is gone.
    pub fn file_path(&self) -> &str {
        self.path.trim_end_matches(" (deleted)")
    }

    pub fn file_name(&self) -> &str {
        file_name(self.file_path())
    }

    pub fn is_found(&self) -> bool {
        matches!(self.found, Found::ByName | Found::Verified)
    }
}

/// A program, a library, a file of debug information, or a list of symbols.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Program {
    pub kind: BinaryKind,
    pub build_id: String,
    pub kernel_start: u64,
    pub xray_map: Option<Symbols>,
}

impl Program {
    pub const LACKS_XRAY_MAP: &str = "This binary has no XRay instrumentation map. Compile and link with \
        `clang++ -fxray-instrument -g`, and use the linked program itself, not an object or debug file.";

    /// Whether its file, at `path`, is called like the binary.
    pub fn is_named_as(path: &str, binary: &Binary) -> bool {
        let rest = file_name(path).strip_prefix(binary.file_name());
        rest.is_some_and(|it| ["", ".debug", ".gz", ".zst", ".bz2"].contains(&it))
    }

    /// Whether it names the binary's addresses.
    pub fn fits(&self, path: &str, binary: &Binary) -> bool {
        self.kind == binary.kind
            && match self.kind {
                // perf's cache and its archives have the list in a folder that is named by the build id.
                BinaryKind::Kernel => {
                    self.kernel_start == binary.kernel_start
                        || !binary.build_id.is_empty() && path.contains(&binary.build_id)
                }
                BinaryKind::Program if !binary.build_id.is_empty() => {
                    is_same_build(&self.build_id, &binary.build_id)
                }
                _ => Self::is_named_as(path, binary),
            }
    }
}

/// perf keeps 20 bytes of an id, and its older versions pad a shorter one with zeros.
pub fn is_same_build(first: &str, second: &str) -> bool {
    let [first, second] =
        [first, second].map(|id| id.get(..40).unwrap_or(id).trim_end_matches('0'));
    !first.is_empty() && first.eq_ignore_ascii_case(second)
}

pub fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_counts_only_where_there_is_no_build_id() {
        let program = Program { build_id: "ab12".to_owned(), ..Program::default() };
        let fits = |path, id: &str| {
            let binary =
                Binary { path: "/bin/app".into(), build_id: id.into(), ..Binary::default() };
            program.fits(path, &binary)
        };
        assert!(fits("renamed", "AB120000") && fits("out/app.debug", ""));
        assert!(!fits("app", "ab13") && !fits("apple", ""));
    }
}

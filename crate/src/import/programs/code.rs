//! What the files of one binary say of its addresses.

use super::debug_info::DebugInfo;
use super::file::File;
use super::lists;
use super::search::{Build, Search};
use super::symbol_table::SymbolTable;
use crate::profile::{Binary, Found};
use object::{Object, ObjectSegment};
use std::rc::Rc;

/// What the addresses of a recording count from.
#[derive(Clone, Copy, PartialEq)]
pub enum Addressing {
    /// The start of a program's file. Those of the kernel and of generated code are as they were in memory.
    FileOffsets,
    /// The start of the binary in memory.
    Relative,
}

#[derive(Default)]
pub struct Code<'a> {
    pub build: Build<'a>,
    pub symbols: Rc<SymbolTable<'a>>,
    pub debug_info: Option<DebugInfo<'a>>,
    /// The first and the last address of the recording's, and what makes them those of the files.
    ranges: Vec<(u64, u64, u64)>,
}

fn segment_ranges(file: &File) -> Vec<(u64, u64, u64)> {
    let range = |segment: object::Segment<_>| {
        let (offset, size) = segment.file_range();
        let last = offset.checked_add(size.checked_sub(1)?)?;
        Some((offset, last, segment.address().wrapping_sub(offset)))
    };
    file.segments().filter_map(range).collect()
}

impl<'a> Code<'a> {
    /// `code_offset` is where in its file the first mapping of its code started.
    pub fn of_program(
        search: Search<'a>,
        binary: &Binary,
        addressing: Addressing,
        code_offset: u64,
    ) -> Self {
        let build = search.build(binary);
        let Some(first) = build.files.first() else { return Self { build, ..Self::default() } };
        let shift = |shift| vec![(0, u64::MAX, shift)];
        let ranges = match (addressing, build.with_section(".text")) {
            (Addressing::Relative, _) => {
                let mut segments =
                    first.segments().filter(|it| it.name() != Ok(Some("__PAGEZERO")));
                shift(segments.next().map_or(0, |it| it.address()))
            }
            (_, Some(program)) => segment_ranges(program),
            // A file of debug information alone has the segments' addresses, but not their offsets.
            _ => {
                let code = first.segments().find(|it| it.permissions().executable());
                shift(code.map_or(0, |it| (it.address() & !0xfff).wrapping_sub(code_offset)))
            }
        };
        let debug_info = build.with_section(".debug_info").and_then(|file| {
            DebugInfo::new(file, search.shared_debug_info(file).as_ref(), search.storage)
        });
        let symbols = Rc::new(SymbolTable::of_files(&build.files, search.storage));
        Self { build, symbols, debug_info, ranges }
    }

    /// For the kernel itself, or generated code.
    pub fn of_list(search: Search<'a>, binary: &Binary, release: &str) -> Self {
        let Some(text) = search.list(binary, release) else { return Self::default() };
        let start = lists::identify(binary.kind, text).kernel_start;
        let ranges = vec![(0, u64::MAX, start.wrapping_sub(binary.kernel_start))];
        let mut code =
            Self { symbols: Rc::new(lists::table(binary.kind, text)), ranges, ..Self::default() };
        code.build.found = Found::Verified;
        code
    }

    /// For a module of this kernel. After another boot, it lies elsewhere.
    pub fn of_module(&self) -> Self {
        let mut module = Self::default();
        if let [(.., 0)] = self.ranges[..] {
            (module.symbols, module.ranges) = (self.symbols.clone(), self.ranges.clone());
            module.build.found = Found::Verified;
        }
        module
    }

    /// The address in the binary's files, for one of the recording.
    pub fn address(&self, recorded: u64) -> Option<u64> {
        let range = self.ranges.iter().find(|it| (it.0..=it.1).contains(&recorded))?;
        Some(recorded.wrapping_add(range.2))
    }
}

//! Finds the symbol at an address. Where several could be meant, it chooses as perf does.

use super::file::{File, Storage};
use crate::import::source::integer;
use crate::profile::demangle::{Parameters, readable};
use object::{Object, ObjectSection, ObjectSymbol, ObjectSymbolTable, SymbolKind};
use std::cmp::Reverse;

#[derive(Clone, Copy, Default)]
pub struct Symbol<'a> {
    pub start: u64,
    /// 0 if it is unknown.
    pub size: u64,
    pub name: &'a [u8],
    /// Of those at one address, the highest wins.
    pub rank: u32,
    /// It is the stub through which a function of another library is called.
    pub is_stub: bool,
}

impl Symbol<'_> {
    pub fn title(&self) -> String {
        let name = readable(&String::from_utf8_lossy(self.name), Parameters::Omit);
        if self.is_stub { name + "@plt" } else { name }
    }
}

#[derive(Default)]
pub struct SymbolTable<'a> {
    symbols: Vec<Symbol<'a>>,
    /// In order: each start, and the position of its symbol.
    starts: Vec<(u64, u32)>,
}

/// So many are compared at one address. A linker may have merged thousands.
const MOST_ALIASES: usize = 256;

impl<'a> SymbolTable<'a> {
    pub fn new(symbols: Vec<Symbol<'a>>) -> Self {
        let mut starts = Vec::from_iter(symbols.iter().map(|it| it.start).zip(0..));
        starts.sort_unstable();
        Self { symbols, starts }
    }

    /// `files` are a program and any file with its debug information.
    pub fn of_files(files: &[File<'a>], storage: &'a Storage) -> Self {
        let mut symbols = Vec::new();
        // The dynamic symbols are among the others.
        let has_all = files.iter().any(|it| it.symbols().next().is_some());
        for file in files {
            // With one read.
            let _ = storage.section(file, if has_all { ".strtab" } else { ".dynstr" });
            let is_code =
                |it: &object::Section<'a, '_, _>| it.name().is_ok_and(|it| it.contains("text"));
            let code = Vec::from_iter(file.sections().filter(is_code).map(|it| it.index()));
            let prefix: &[u8] =
                if file.format() == object::BinaryFormat::MachO { b"_" } else { b"" };
            let all = if has_all { file.symbols() } else { file.dynamic_symbols() };
            symbols.extend(all.filter_map(|symbol| {
                let (section, name) = (symbol.section_index()?, symbol.name_bytes().ok()?);
                let is_wanted = match symbol.kind() {
                    SymbolKind::Text | SymbolKind::Data => true,
                    // On Arm, `$x` and `$d` mark code and data.
                    SymbolKind::Unknown | SymbolKind::Label => {
                        code.contains(&section) && !name.starts_with(b"$")
                    }
                    _ => false,
                };
                (is_wanted && !name.is_empty()).then(|| Symbol {
                    start: symbol.address(),
                    size: symbol.size(),
                    name: name.strip_prefix(prefix).unwrap_or(name),
                    rank: if symbol.is_weak() { 0 } else { 1 + u32::from(symbol.is_global()) },
                    is_stub: false,
                })
            }));
            symbols.extend(stubs(file, storage).unwrap_or_default());
        }
        Self::new(symbols)
    }

    /// The position of the address that the nearest symbols start at, if they reach this far.
    pub fn find(&self, address: u64) -> Option<usize> {
        let last = self.starts.partition_point(|it| it.0 <= address).checked_sub(1)?;
        let (start, is_last) = (self.starts[last].0, last + 1 == self.starts.len());
        // Without a size, a symbol reaches to the next.
        let size = match self.aliases(last).map(|it| it.size).max() {
            Some(0) if !is_last => u64::MAX,
            Some(0) | None => 4096,
            Some(size) => size,
        };
        (address - start < size).then_some(last)
    }

    /// The last comes first.
    fn aliases(&self, last: usize) -> impl Iterator<Item = &Symbol<'a>> {
        let same =
            self.starts[..=last].iter().rev().take_while(move |it| it.0 == self.starts[last].0);
        same.take(MOST_ALIASES).map(|it| &self.symbols[it.1 as usize])
    }

    /// The name for a position that was found.
    pub fn title(&self, last: usize) -> String {
        let sized = self.aliases(last).filter(|it| it.size > 0).map(|it| (it.rank, it.title()));
        let best = sized.max_by_key(|(rank, name)| {
            (*rank, Reverse(name.len() - name.trim_start_matches('_').len()), name.len())
        });
        best.map_or_else(|| self.symbols[self.starts[last].1 as usize].title(), |it| it.1)
    }
}

/// They have no symbols, but lie in the order of the slots that they jump through.
fn stubs<'a>(file: &File<'a>, storage: &'a Storage) -> Option<Vec<Symbol<'a>>> {
    const STUB_BYTES: u64 = 16;
    let relocations = storage.section(file, ".rela.plt").filter(|_| file.is_64())?;
    let slot = |entry: &[u8]| (integer::<8>(entry, 0), integer::<4>(entry, 12) as u32);
    let mut slots = Vec::from_iter(relocations.chunks_exact(24).map(slot));
    slots.sort_unstable();
    storage.section(file, ".dynstr");
    let section = file.section_by_name(".plt.sec").or_else(|| file.section_by_name(".plt"))?;
    let heading = section.size().checked_sub(STUB_BYTES * slots.len() as u64)?;
    let (first, table) = (section.address().checked_add(heading)?, file.dynamic_symbol_table()?);
    let stub = |(position, (_, symbol)): (u64, (u64, u32))| {
        let symbol = table.symbol_by_index(object::SymbolIndex(symbol as usize));
        let name = symbol.and_then(|it| it.name_bytes()).unwrap_or_default();
        let start = first.wrapping_add(position * STUB_BYTES);
        Symbol { start, size: STUB_BYTES, name, rank: 0, is_stub: true }
    };
    Some((0..).zip(slots).map(stub).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn aliases_go_by_binding_underscores_and_length() {
        let symbols = [
            (16, 8, 0, "weak_and_long"),
            (16, 8, 2, "__libc_free"),
            (16, 8, 2, "cfree"),
            (16, 8, 2, "free"),
            (32, 0, 2, "first_label"),
            (32, 0, 0, "last"),
            (64, 4, 1, "_ZN1a1bEv"),
        ];
        let table = SymbolTable::new(Vec::from(symbols.map(|(start, size, rank, name)| Symbol {
            start,
            size,
            rank,
            name: name.as_bytes(),
            is_stub: false,
        })));
        let names = [15, 23, 24, 63, 64, 68].map(|it| table.find(it).map(|it| table.title(it)));
        assert_eq!(names.map(Option::unwrap_or_default), ["", "cfree", "", "last", "a::b", ""]);
    }
}

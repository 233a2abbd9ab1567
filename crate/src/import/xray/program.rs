//! The instrumentation map inside an ELF or Mach-O program, with names and source lines.

use crate::import::programs::{DebugInfo, File, Storage};
use crate::import::source::integer;
use crate::profile::demangle::{Parameters, readable};
use crate::profile::path::file_name;
use crate::profile::{Symbol, Symbols};
use foldhash::HashMap;
use object::{Object, ObjectSection, ObjectSymbol};

/// Without a symbol, a function goes by its address, as in `llvm-xray`.
pub fn symbol_name(symbol: Option<&str>, address: u64) -> String {
    match symbol {
        Some(symbol) => readable(symbol, Parameters::Keep),
        None => format!("@({address:x})"),
    }
}

/// Nothing unless the program is instrumented.
pub fn instrumentation_map<'a>(program: &File<'a>, storage: &'a Storage) -> Option<Symbols> {
    let address = program.section_by_name("xray_instr_map")?.address();
    let sleds = storage.section(program, "xray_instr_map")?;
    // Ids are not stored: they count the runs of sleds with one function address.
    let mut functions = function_addresses(program, address, sleds);
    functions.dedup();

    // Lines are an extra: a program with broken debug information still has its names.
    let debug_info = DebugInfo::new(program, None, storage);
    let place = |address| debug_info.as_ref()?.function_place(address);
    let is_mach_o = program.format() == object::BinaryFormat::MachO;
    let names: HashMap<u64, &str> = (program.dynamic_symbols().chain(program.symbols()))
        .filter(|symbol| symbol.kind() == object::SymbolKind::Text && symbol.is_definition())
        .filter_map(|symbol| Some((symbol.address(), symbol.name().ok()?)))
        .map(|(address, name)| {
            (address, name.strip_prefix('_').filter(|_| is_mach_o).unwrap_or(name))
        })
        .collect();
    let symbol = |address: &u64| Symbol {
        name: symbol_name(names.get(address).copied(), *address),
        place: place(*address).map(|(file, line)| (file_name(file).to_owned(), line.into(), 0)),
    };
    Some(Symbols { functions: (1..).zip(functions.iter().map(symbol)).collect() })
}

/// The function of each sled. A sled is two words (its own address and its function's), then flags.
fn function_addresses(program: &File, section_address: u64, sleds: &[u8]) -> Vec<u64> {
    let word = if program.is_64() { 8 } else { 4 };
    let relocations = program.dynamic_relocations().into_iter().flatten();
    let addends: HashMap<u64, i64> =
        relocations.map(|(at, relocation)| (at, relocation.addend())).collect();
    let function = |(index, sled): (usize, &[u8])| {
        let field = section_address.wrapping_add((index * 4 * word + word) as u64);
        let stored = if word == 8 { integer::<8>(sled, 8) } else { integer::<4>(sled, 4) };
        let address = match (sled[2 * word + 2], stored) {
            (2.., offset) => field.wrapping_add(offset),
            (_, 0) => addends.get(&field).map_or(0, |&addend| addend as u64),
            (_, absolute) => absolute,
        };
        if word == 8 { address } else { address & 0xFFFF_FFFF }
    };
    sleds.chunks_exact(4 * word).enumerate().map(function).collect()
}

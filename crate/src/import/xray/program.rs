//! The instrumentation map inside an ELF or Mach-O program, with names and source lines.

use crate::error::{Result, fail};
use crate::import::content::Content;
use crate::import::source::integer;
use crate::profile::demangle::{Parameters, demangle};
use crate::profile::path::file_name;
use crate::profile::{Symbol, Symbols};
use foldhash::HashMap;
use object::{Object, ObjectSection, ObjectSymbol};
use std::borrow::Cow;

type Place = (String, u64, u64);

/// Without a symbol, a function goes by its address, as in `llvm-xray`.
pub fn symbol_name(symbol: Option<&str>, address: u64) -> String {
    match symbol {
        Some(symbol) => demangle(symbol, Parameters::Keep).unwrap_or_else(|| symbol.to_owned()),
        None => format!("@({address:x})"),
    }
}

pub fn read_program(bytes: &[u8]) -> Result<Content> {
    let program = match object::File::parse(bytes) {
        Ok(program) => program,
        Err(error) => {
            fail!(NoSymbols, "This program is cut short or damaged ({error}). Copy it again.")
        }
    };
    let section = program.section_by_name("xray_instr_map");
    let sleds =
        section.as_ref().and_then(|section| Some((section.address(), section.data().ok()?)));
    let is_linked = program.kind() != object::ObjectKind::Relocatable && program.is_little_endian();
    let Some((address, sleds)) = sleds.filter(|(_, sleds)| is_linked && !sleds.is_empty()) else {
        fail!(
            NoSymbols,
            "This binary has no XRay instrumentation map. Compile and link with \
             `clang++ -fxray-instrument -g`, and use the linked program itself, not an object or debug file."
        );
    };
    // Ids are not stored: they count the runs of sleds with one function address.
    let mut functions = function_addresses(&program, address, sleds);
    functions.dedup();

    let mut places = functions.iter().map(|&address| (address, None)).collect();
    // Lines are an extra: a program with broken debug information still has its names.
    let _ = find_places(&program, &mut places);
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
        place: places[address].clone(),
    };
    Ok(Content::Symbols(Symbols { functions: (1..).zip(functions.iter().map(symbol)).collect() }))
}

/// The function of each sled. A sled is two words (its own address and its function's), then flags.
fn function_addresses(program: &object::File, section_address: u64, sleds: &[u8]) -> Vec<u64> {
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

/// Takes the first real line at each address. LLVM takes the last row, which is mostly line 0.
fn find_places(
    program: &object::File,
    places: &mut HashMap<u64, Option<Place>>,
) -> gimli::Result<()> {
    let sections = gimli::DwarfSections::load(|id| -> gimli::Result<Cow<[u8]>> {
        let needed = !matches!(id.name(), ".debug_loc" | ".debug_loclists");
        let section = program.section_by_name(id.name()).filter(|_| needed);
        // The unpacked size is a claim of the file's, and deflate packs at most about 1000 to 1.
        let data = section.and_then(|section| section.compressed_data().ok());
        let data = data.filter(|data| data.uncompressed_size <= 1000 * data.data.len() as u64);
        Ok(data.and_then(|data| data.decompress().ok()).unwrap_or_default())
    })?;
    let dwarf = sections.borrow(|section| gimli::EndianSlice::new(section, gimli::LittleEndian));
    let mut headers = dwarf.units();
    while let Some(header) = headers.next()? {
        let unit = dwarf.unit(header)?;
        let Some(lines) = unit.line_program.clone() else { continue };
        let mut rows = lines.rows();
        while let Some((header, row)) = rows.next_row()? {
            let wanted = places
                .get_mut(&row.address())
                .filter(|place| place.is_none() && !row.end_sequence());
            let (Some(place), Some(line), Some(file)) = (wanted, row.line(), row.file(header))
            else {
                continue;
            };
            let path = dwarf.attr_string(&unit, file.path_name())?.to_string_lossy();
            let column = match row.column() {
                gimli::ColumnType::Column(column) => column.get(),
                gimli::ColumnType::LeftEdge => 0,
            };
            *place = Some((file_name(&path).to_owned(), line.get(), column));
        }
    }
    Ok(())
}

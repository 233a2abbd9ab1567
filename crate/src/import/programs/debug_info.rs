//! The inlined functions and the lines at an address, from DWARF.

use super::file::{File, Storage};
use crate::import::source::integer;
use crate::profile::path::file_name;
use gimli::{AttributeValue, EndianSlice, LittleEndian, UnitOffset};

type Reader<'a> = EndianSlice<'a, LittleEndian>;

pub struct DebugInfo<'a>(addr2line::Context<Reader<'a>>);

/// One function that is running at an address.
#[derive(Default)]
pub struct Call<'a> {
    /// Mangled, if the language has that.
    pub name: &'a [u8],
    pub file: &'a str,
    pub line: u32,
    pub entry: Option<UnitOffset>,
}

impl<'a> DebugInfo<'a> {
    /// `shared` has what `dwz` has moved out of the files of a package.
    pub fn new(file: &File<'a>, shared: Option<&File<'a>>, storage: &'a Storage) -> Option<Self> {
        let load = |file: &File<'a>| {
            gimli::Dwarf::load(|id| -> gimli::Result<Reader<'a>> {
                let is_used =
                    !["loc", "mac", "names", "types"].iter().any(|it| id.name().contains(it));
                let section = is_used.then(|| storage.section(file, id.name())).flatten();
                Ok(Reader::new(section.unwrap_or_default(), LittleEndian))
            })
        };
        let mut dwarf = load(file).ok()?;
        shared.and_then(|it| load(it).ok()).into_iter().for_each(|it| dwarf.set_sup(it));
        addr2line::Context::from_dwarf(dwarf).ok().map(Self)
    }

    /// The innermost comes first, and the last is not inlined.
    pub fn calls(&self, address: u64) -> Vec<Call<'_>> {
        let Ok(mut frames) = self.0.find_frames(address).skip_all_loads() else {
            return Vec::new();
        };
        let calls = std::iter::from_fn(|| frames.next().ok()?).map(|frame| Call {
            name: frame.function.map_or(&[], |it| it.name.slice()),
            file: frame.location.as_ref().and_then(|it| it.file).unwrap_or_default(),
            line: frame.location.and_then(|it| it.line).unwrap_or(0),
            entry: frame.dw_die_offset,
        });
        calls.collect()
    }

    /// The line at which the function of one of an address's calls is defined.
    pub fn first_line(&self, address: u64, call: &Call) -> Option<u32> {
        let unit = self.0.find_dwarf_and_unit(address).skip_all_loads()?;
        let mut entry = unit.entry(call.entry?).ok()?;
        // An inlined call refers to its function, and a method to its declaration.
        for _ in 0..4 {
            if let Some(line) = entry.attr_value(gimli::DW_AT_decl_line) {
                return line.udata_value()?.try_into().ok();
            }
            let origin = entry.attr_value(gimli::DW_AT_abstract_origin);
            let AttributeValue::UnitRef(next) =
                origin.or(entry.attr_value(gimli::DW_AT_specification))?
            else {
                return None;
            };
            entry = unit.entry(next).ok()?;
        }
        None
    }

    /// The file and the line of the function that starts at an address.
    pub fn function_place(&self, address: u64) -> Option<(&str, u32)> {
        let call = self.calls(address).pop().unwrap_or_default();
        // The code at the very start often has no line.
        let mut rows = self.0.find_location_range(address, address.saturating_add(256)).ok()?;
        let first = rows.find_map(|(_, _, it)| Some((it.file?, it.line.filter(|&it| it > 0)?)));
        let defined = self.first_line(address, &call).filter(|_| !call.file.is_empty());
        defined.map(|line| (call.file, line)).or(first)
    }

    /// Of the text of a file that has code at an address, if the compiler has written one.
    pub fn checksum(&self, address: u64, path: &str) -> Option<u64> {
        let unit = self.0.find_dwarf_and_unit(address).skip_all_loads()?;
        let header = unit.line_program.as_ref()?.header();
        let text = |value| unit.attr_string(value).ok().map(|it| it.to_string_lossy());
        let is_it = |file: &&gimli::FileEntry<Reader<'a>>| {
            let name = text(file.path_name()).filter(|it| file_name(it) == file_name(path));
            let folder =
                name.as_ref().and(file.directory(header)).and_then(text).unwrap_or_default();
            name.is_some_and(|it| path == it || path.ends_with(&format!("{folder}/{it}")))
        };
        let file = header.file_names().iter().find(is_it)?;
        Some(integer::<8>(file.md5(), 0)).filter(|&it| it != 0)
    }
}

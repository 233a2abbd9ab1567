//! An ELF or Mach-O file, of which only the parts that are used are read.

use crate::error::{Result, fail};
use crate::import::source::{Source, SourceReader};
use crate::profile::{Program, hexadecimal};
use foldhash::HashMap;
use object::read::elf::{FileHeader, ProgramHeader};
use object::{LittleEndian, Object, ObjectSection, ReadCache, ReadRef};
use std::{borrow::Cow, cell::RefCell, ops::Range, rc::Rc};
use typed_arena::Arena;

pub type File<'a> = object::File<'a, &'a Contents>;

pub struct Contents {
    cache: ReadCache<SourceReader>,
    /// By the end of a range that has been read, its start.
    starts: RefCell<HashMap<u64, u64>>,
}

/// The library's own cache would read each name by itself, and none over 4 kB.
impl<'a> ReadRef<'a> for &'a Contents {
    fn len(self) -> Result<u64, ()> {
        self.cache.len()
    }

    fn read_bytes_at(self, offset: u64, size: u64) -> Result<&'a [u8], ()> {
        let bytes = self.cache.read_bytes_at(offset, size)?;
        self.starts.borrow_mut().insert(offset + size, offset);
        Ok(bytes)
    }

    fn read_bytes_at_until(self, range: Range<u64>, delimiter: u8) -> Result<&'a [u8], ()> {
        let wanted = range.end.checked_sub(range.start).ok_or(())?;
        let known = self.starts.borrow().get(&range.end).copied().filter(|&it| it <= range.start);
        // A range ends with its table. Where that starts is unknown, so each read reaches twice as far back.
        let table = match known {
            Some(start) => self.cache.read_bytes_at(start, range.end - start)?,
            None => {
                let start = range.start.saturating_sub(wanted.max(4096));
                self.read_bytes_at(start, range.end - start)?
            }
        };
        let text = &table[table.len() - wanted as usize..];
        memchr::memchr(delimiter, text).map(|length| &text[..length]).ok_or(())
    }
}

/// Holds what parsed files borrow from.
#[derive(Default)]
pub struct Storage {
    files: Arena<Contents>,
    buffers: Arena<Vec<u8>>,
}

impl Storage {
    pub fn keep(&self, bytes: Vec<u8>) -> &[u8] {
        self.buffers.alloc(bytes)
    }

    /// Unpacked, if it is compressed.
    pub fn section<'a>(&'a self, file: &File<'a>, name: &str) -> Option<&'a [u8]> {
        let data = file.section_by_name(name)?.compressed_data().ok()?;
        // The unpacked size is a claim of the file's, and deflate packs at most about 1000 to 1.
        let is_believable = data.uncompressed_size <= 1000 * data.data.len() as u64;
        match is_believable.then(|| data.decompress().ok()).flatten()? {
            Cow::Borrowed(bytes) => Some(bytes).filter(|it| !it.is_empty()),
            Cow::Owned(bytes) => Some(self.keep(bytes)),
        }
    }
}

pub fn is_program(head: &[u8]) -> bool {
    matches!(head, [0x7f, b'E', b'L', b'F', ..] | [0xce | 0xcf, 0xfa, 0xed, 0xfe, ..])
}

pub fn parse(source: Rc<dyn Source>, storage: &Storage) -> Result<File<'_>> {
    let cache = ReadCache::new(SourceReader::new(source));
    match File::parse(&*storage.files.alloc(Contents { cache, starts: RefCell::default() })) {
        Err(error) => {
            fail!(NoSymbols, "This program is cut short or damaged ({error}). Copy it again.")
        }
        Ok(file) if file.kind() == object::ObjectKind::Relocatable || !file.is_little_endian() => {
            fail!(
                NoSymbols,
                "This is an object file, or a program for a big-endian machine. Names come from the linked program."
            )
        }
        Ok(file) => Ok(file),
    }
}

pub fn identify(file: &File) -> Program {
    let uuid = file.mach_uuid().ok().flatten();
    let id = uuid.as_ref().map(|it| &it[..]).or(file.build_id().ok().flatten());
    Program { build_id: hexadecimal(id.unwrap_or_default()), ..Program::default() }
}

/// The same from the first bytes alone, where they have an id. Parsing would read all the symbols.
pub fn identify_by_head(head: &[u8]) -> Option<Program> {
    let header = object::elf::FileHeader64::<LittleEndian>::parse(head).ok()?;
    let segments = header.program_headers(LittleEndian, head).ok()?.iter();
    let mut notes =
        segments.filter_map(|it| it.notes(LittleEndian, head).ok()?).flatten().flatten();
    let id = notes.find(|it| {
        it.name() == b"GNU" && it.n_type(LittleEndian) == object::elf::NT_GNU_BUILD_ID
    })?;
    Some(Program { build_id: hexadecimal(id.desc()), ..Program::default() })
}

pub fn has_section(file: &File, name: &str) -> bool {
    file.section_by_name(name).and_then(|it| it.file_range()).is_some_and(|(_, size)| size > 0)
}

//! Finds a binary's files: among those that were given, and where perf would look.

use super::file::{File, Storage, has_section, identify, parse};
use super::lists;
use crate::import::machine::{Disk, Machine};
use crate::import::source::{Source, SourceReader, read_whole};
use crate::profile::{Binary, BinaryKind, Found, hexadecimal, is_same_build};
use object::Object;
use std::rc::Rc;

const SYSTEM_DEBUG: &str = "/usr/lib/debug";

#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub machine: &'a dyn Machine,
    pub storage: &'a Storage,
}

/// The files of one build.
#[derive(Default)]
pub struct Build<'a> {
    /// Each has something that those before it lack.
    pub files: Vec<File<'a>>,
    pub found: Found,
    id: String,
    /// Those of the files. Another of the same size is a copy.
    sizes: Vec<u64>,
}

impl<'a> Build<'a> {
    pub fn with_section(&self, name: &str) -> Option<&File<'a>> {
        self.files.iter().find(|file| has_section(file, name))
    }

    fn is_whole(&self) -> bool {
        self.with_section(".text").and(self.with_section(".debug_info")).is_some()
    }

    fn add(&mut self, file: File<'a>, size: u64, found: Found) {
        let is_new = |name| has_section(&file, name) && self.with_section(name).is_none();
        if [".text", ".symtab", ".debug_info"].into_iter().any(is_new) {
            if self.files.is_empty() {
                (self.id, self.found) = (identify(&file).build_id, found);
            }
            self.files.push(file);
            self.sizes.push(size);
        }
    }
}

/// `ab/cdef…`
fn split_id(id: &str) -> Option<String> {
    let (first, rest) =
        id.split_at_checked(2).filter(|_| id.bytes().all(|it| it.is_ascii_hexdigit()))?;
    Some(format!("{first}/{rest}").to_ascii_lowercase())
}

fn paths_by_id(disk: &dyn Disk, id: &str) -> Vec<String> {
    let Some(id) = split_id(id) else { return Vec::new() };
    let cached = ["/elf", "/debug", "/vdso", ""]
        .map(|it| format!("{}/.build-id/{id}{it}", disk.build_id_cache()));
    cached.into_iter().chain([format!("{SYSTEM_DEBUG}/.build-id/{id}.debug")]).collect()
}

/// `link` is what the program calls its debug file.
fn debug_paths(path: &str, link: Option<&str>) -> Vec<String> {
    let (folder, name) = path.rsplit_once('/').unwrap_or((".", path));
    let names = [format!("{name}.debug"), link.unwrap_or(name).to_owned()];
    let folders =
        [folder.to_owned(), format!("{folder}/.debug"), format!("{SYSTEM_DEBUG}{folder}")];
    let paths =
        folders.iter().flat_map(|folder| names.iter().map(move |it| format!("{folder}/{it}")));
    paths
        .chain([format!("{path}.dSYM/Contents/Resources/DWARF/{name}")])
        .filter(|it| it != path)
        .collect()
}

/// The running kernel's, from its ELF notes.
fn kernel_build_id(disk: &dyn Disk) -> Option<String> {
    let notes = disk.read("/sys/kernel/notes")?;
    let at = memchr::memmem::find(&notes, b"\x14\0\0\0\x03\0\0\0GNU\0")? + 12;
    notes.get(at..at + 20).map(hexadecimal)
}

impl<'a> Search<'a> {
    fn parse(&self, source: Rc<dyn Source>) -> Option<File<'a>> {
        parse(source, self.storage).ok()
    }

    /// Takes a file if it is of this build. Returns whether it is of another.
    fn offer(&self, build: &mut Build<'a>, source: Rc<dyn Source>) -> bool {
        let size = source.size();
        let file = (!build.is_whole() && !build.sizes.contains(&size)).then(|| self.parse(source));
        let Some(file) = file.flatten() else { return false };
        let is_same = is_same_build(&identify(&file).build_id, &build.id);
        if is_same {
            build.add(file, size, Found::Verified);
        }
        !is_same
    }

    fn offer_paths(&self, build: &mut Build<'a>, disk: &dyn Disk, paths: Vec<String>) {
        paths.iter().filter_map(|it| disk.open(it)).for_each(|it| _ = self.offer(build, it));
    }

    fn take_by_name(&self, build: &mut Build<'a>, source: Rc<dyn Source>) {
        let size = source.size();
        self.parse(source).into_iter().for_each(|it| build.add(it, size, Found::ByName));
    }

    /// For a path that the program is known to have had.
    fn offer_own(&self, build: &mut Build<'a>, disk: &dyn Disk, path: &str) {
        let Some(source) = disk.open(path) else { return };
        if build.id.is_empty() && build.files.is_empty() && !disk.is_newer(path) {
            self.take_by_name(build, source);
        } else if self.offer(build, source) && build.files.is_empty() {
            build.found = Found::OtherBuild;
        }
    }

    pub fn build(&self, binary: &Binary) -> Build<'a> {
        let mut build = Build { id: binary.build_id.clone(), ..Build::default() };
        let given = self.machine.given().iter().rev();
        let named =
            given.clone().find(|it| build.id.is_empty() && it.program.fits(&it.name, binary));
        named.into_iter().for_each(|it| self.take_by_name(&mut build, it.source.clone()));
        if let Some(disk) = self.machine.disk() {
            let path = binary.file_path();
            let beside = format!("{}/{}", disk.recording_folder(), binary.file_name());
            for path in [path, &beside].into_iter().filter(|_| !path.starts_with('[')) {
                self.offer_own(&mut build, disk, path);
                let link = build.files.iter().find_map(|file| file.gnu_debuglink().ok()?);
                let paths = debug_paths(path, link.and_then(|it| str::from_utf8(it.0).ok()));
                self.offer_paths(&mut build, disk, paths);
            }
            let paths = paths_by_id(disk, &build.id);
            self.offer_paths(&mut build, disk, paths);
        }
        for file in given {
            if is_same_build(&file.program.build_id, &build.id) {
                self.offer(&mut build, file.source.clone());
            }
        }
        build
    }

    /// The debug information that a file shares with others.
    pub fn shared_debug_info(&self, file: &File<'a>) -> Option<File<'a>> {
        let (path, id) = file.gnu_debugaltlink().ok()??;
        let path = String::from_utf8_lossy(path).into_owned();
        self.build(&Binary { path, build_id: hexadecimal(id), ..Binary::default() }).files.pop()
    }

    /// The text that names the kernel or generated code. `release` is that of the recorded kernel.
    pub fn list(&self, binary: &Binary, release: &str) -> Option<&'a [u8]> {
        let whole = |source| read_whole(&mut SourceReader::new(source)).ok();
        let mut given = self.machine.given().iter().rev();
        let given = given.find(|it| it.program.fits(&it.name, binary)).map(|it| it.source.clone());
        let on_disk = |disk: &dyn Disk| match binary.kind {
            BinaryKind::Kernel => kernel_symbols(disk, binary, release),
            _ => {
                [format!("{}/{}", disk.recording_folder(), binary.file_name()), binary.path.clone()]
                    .iter()
                    .find_map(|path| whole(disk.open(path)?))
            }
        };
        let text = given.and_then(whole).or_else(|| on_disk(self.machine.disk()?))?;
        Some(self.storage.keep(text))
    }
}

/// The kernel takes long to list them, so perf's copy is tried first. But only a list of the
/// same boot has the addresses of modules.
fn kernel_symbols(disk: &dyn Disk, binary: &Binary, release: &str) -> Option<Vec<u8>> {
    let start = |text: &Vec<u8>| lists::identify(BinaryKind::Kernel, text).kernel_start;
    let cached = split_id(&binary.build_id)
        .and_then(|id| disk.read(&format!("{}/.build-id/{id}/kallsyms", disk.build_id_cache())));
    if cached.as_ref().is_some_and(|it| start(it) == binary.kernel_start) {
        return cached;
    }
    let is_running = match &*binary.build_id {
        "" => {
            release.is_empty()
                || disk.read("/proc/sys/kernel/osrelease")?.trim_ascii() == release.as_bytes()
        }
        id => kernel_build_id(disk).is_some_and(|it| is_same_build(&it, id)),
    };
    let running = is_running.then(|| disk.read("/proc/kallsyms")).flatten();
    let fits = |it: &Vec<u8>| {
        start(it) != 0 && (start(it) == binary.kernel_start || !binary.build_id.is_empty())
    };
    running.filter(fits).or(cached)
}

//! The files in a tar or a zip, and the links among them.

use super::budget::{Budget, Counting};
use super::unpacked::Unpacked;
use crate::error::{Error, ErrorKind, Result, fail};
use crate::limits;
use crate::sort::SharedSort;
use std::cell::Cell;
use std::io::{self, Read, Seek};
use zip::{CompressionMethod, SUPPORTED_COMPRESSION_METHODS, result::ZipError};

const TAR_BLOCK: u64 = 512;
const LONGEST_PATH: u64 = 4096;

/// With one type of reader, the page has one copy of the zip library.
pub trait ReadSeek: Read + Seek {}

impl<T: Read + Seek> ReadSeek for T {}

/// Unpacks the file at a path.
pub type ReadFile<'a> = dyn FnMut(&str, &mut dyn Read) -> Vec<Unpacked> + 'a;

pub struct Archive<'a> {
    name: &'a str,
    budget: &'a Budget,
    files: Vec<Unpacked>,
    /// The path of each, and that of its target.
    links: Vec<(String, String)>,
}

fn broken(cause: impl std::fmt::Display) -> Error {
    let text = format!("The archive cannot be read to its end ({cause}). Fetch or pack it again.");
    Error::new(ErrorKind::Unreadable, text)
}

/// Without `.` and `..`.
fn plain_path(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        match (part, parts.last()) {
            ("..", Some(&last)) if last != ".." => parts.truncate(parts.len() - 1),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// What follows `folder` in a path that is it, or lies in it.
fn within<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    path.strip_prefix(folder).filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

impl<'a> Archive<'a> {
    pub fn new(name: &'a str, budget: &'a Budget) -> Self {
        Self { name, budget, files: Vec::new(), links: Vec::new() }
    }

    fn path(&self, inner: &str) -> String {
        format!("{}/{}", self.name, plain_path(inner))
    }

    fn add(&mut self, files: Vec<Unpacked>, archived_at: u64) {
        self.files.extend(files.into_iter().map(|file| Unpacked { archived_at, ..file }));
    }

    fn add_symbolic_link(&mut self, path: &str, target: &str) {
        self.links.push((self.path(path), self.path(&format!("{path}/../{target}"))));
    }

    pub fn read_tar(&mut self, reader: &mut dyn Read, read_file: &mut ReadFile) -> Result<()> {
        let (position, mut end) = (Cell::new(0), 0);
        let mut archive = tar::Archive::new(Counting(reader, &position));
        // `cat` joins two archives with the zeros that end the first between them.
        archive.set_ignore_zeros(true);
        for entry in archive.entries().map_err(broken)? {
            let mut entry = entry.map_err(broken)?;
            self.budget.count_entry()?;
            let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
            let (path, kind) = (text(&entry.path_bytes()), entry.header().entry_type());
            let target = text(&entry.link_name_bytes().unwrap_or_default());
            if kind.is_hard_link() {
                self.links.push((self.path(&path), self.path(&target)));
            } else if kind.is_symlink() {
                self.add_symbolic_link(&path, &target);
            } else if kind.is_file() || kind.is_gnu_sparse() || kind.is_contiguous() {
                let (size, read, modified) = (entry.size(), Cell::new(0), entry.header().mtime());
                let mut counted = Counting(&mut entry, &read);
                self.add(read_file(&self.path(&path), &mut counted), modified.unwrap_or(0));
                io::copy(&mut counted, &mut io::sink()).map_err(broken)?;
                if read.get() < size {
                    // A file that is no profile would be passed over, and its notice with it.
                    let last = self.files.last_mut().filter(|file| file.outcome.is_ok());
                    let last = last.ok_or_else(|| broken(format!("it ends inside {path}")))?;
                    last.cuts.push("The archive ends inside this file.".to_owned());
                    return Ok(());
                }
            }
            end = position.get().next_multiple_of(TAR_BLOCK);
        }
        match position.get() < end + TAR_BLOCK {
            true => Err(broken("it ends without its last block, so files may be missing")),
            false => Ok(()),
        }
    }

    pub fn read_zip(&mut self, reader: &mut dyn ReadSeek, read_file: &mut ReadFile) -> Result<()> {
        let mut archive = zip::ZipArchive::new(reader).map_err(broken)?;
        for index in 0..archive.len() {
            self.budget.count_entry()?;
            let path = archive.name_for_index(index).and_then(Result::ok).unwrap_or_default();
            let path = path.into_owned();
            let failure = match archive.by_index(index) {
                Ok(entry) if entry.is_dir() => continue,
                Ok(entry) if !SUPPORTED_COMPRESSION_METHODS.contains(&entry.compression()) => {
                    unread_method(entry.compression())
                }
                Ok(entry) if entry.is_symlink() => {
                    let target = io::read_to_string(entry.take(LONGEST_PATH)).map_err(broken)?;
                    self.add_symbolic_link(&path, &target);
                    continue;
                }
                Ok(mut entry) => {
                    let time = entry.last_modified().unwrap_or_default();
                    let time = u64::from(time.datepart()) << 16 | u64::from(time.timepart());
                    self.add(read_file(&self.path(&path), &mut entry), time);
                    continue;
                }
                Err(ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED)) => {
                    unread("has a password")
                }
                Err(error) => broken(error),
            };
            self.files.push(Unpacked::new(&self.path(&path), Err(failure)));
        }
        Ok(())
    }

    /// Gives each link the files at its target. A link may lead to another, so that takes rounds.
    fn follow_links(&mut self) -> Result<()> {
        // A link to a folder that it lies in leads to nothing new.
        self.links.retain(|(path, target)| within(path, target).is_none());
        for _ in 0..limits::CONTAINER_NESTING {
            let mut by_path: Vec<usize> = (0..self.files.len()).collect();
            by_path.order_by(|&at| self.files[at].name.clone());
            for (path, target) in std::mem::take(&mut self.links) {
                let count = self.files.len();
                let first = by_path.partition_point(|&at| self.files[at].name < target);
                for &at in &by_path[first..] {
                    let file = &self.files[at];
                    if !file.name.starts_with(&target) {
                        break;
                    }
                    self.budget.count_entry()?;
                    if let Some(rest) = within(&file.name, &target) {
                        let name = format!("{path}{rest}");
                        self.files.push(Unpacked { name, cuts: Vec::new(), ..file.clone() });
                    }
                }
                self.links.extend((self.files.len() == count).then_some((path, target)));
            }
        }
        let nowhere =
            Error::new(ErrorKind::NotAProfile, "This is a link to what the archive does not hold.");
        self.files
            .extend(self.links.iter().map(|(path, _)| Unpacked::new(path, Err(nowhere.clone()))));
        Ok(())
    }

    /// All its files, followed by what ended its reading if that failed.
    pub fn finish(mut self, reading: Result<()>) -> Vec<Unpacked> {
        let links = if self.links.is_empty() { Ok(()) } else { self.follow_links() };
        let is_empty = self.files.is_empty();
        let check =
            || if is_empty { fail!(NotAProfile, "This archive holds no files.") } else { Ok(()) };
        if let Err(error) = reading.and(links).and_then(|()| check()) {
            self.files.push(Unpacked::new(self.name, Err(error)));
        }
        self.files
    }
}

fn unread(cause: &str) -> Error {
    Error::new(ErrorKind::Unreadable, format!("This file {cause}. Unpack the archive first."))
}

fn unread_method(method: CompressionMethod) -> Error {
    let names = [
        (CompressionMethod::DEFLATE64, "Deflate64"),
        (CompressionMethod::LZMA, "LZMA"),
        (CompressionMethod::ZSTD, "zstd"),
        (CompressionMethod::XZ, "xz"),
        (CompressionMethod::PPMD, "PPMd"),
    ];
    let name = names.iter().find(|it| it.0 == method).map_or("a rare method", |it| it.1);
    unread(&format!("is compressed with {name}, which selftime does not read in a zip"))
}

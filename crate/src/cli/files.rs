//! Paths in, entries out.

use crate::error::{Error, ErrorKind, Result, fail};
use crate::import::{
    Content, Entry, ImportOptions, Importer, Input, Opened, Source, Stream, is_named_as_profile,
};
use crate::inputs::{are_worth_reading, importer};
use crate::profile::{Program, Symbols, path::file_name};
use indicatif::ProgressBar;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::{rc::Rc, sync::mpsc};

const CHUNK_BYTES: usize = 512 << 10;

/// The files in a folder, in order of name, or else the path itself.
pub fn expand(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() || path == Path::new("-") {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name() {
        match entry {
            Ok(entry) => files.extend(entry.file_type().is_file().then(|| entry.into_path())),
            // A link to a folder that it lies in leads to nothing new.
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => match error.path().filter(|path| path.is_symlink()) {
                // Opening a link to nowhere says so, which matters only for a profile.
                Some(link) if is_named_as_profile(file_name(&name(link))) => {
                    files.push(link.to_owned())
                }
                Some(_) => {}
                None => return Err(io::Error::from(error).into()),
            },
        }
    }
    let inside = Vec::from_iter(files.iter().map(|it| name(it.strip_prefix(path).unwrap_or(it))));
    let mut are_wanted = are_worth_reading(&inside).into_iter();
    files.retain(|_| are_wanted.next() == Some(true));
    if files.is_empty() {
        fail!(Empty, "The folder {} holds no files.", path.display());
    }
    Ok(files)
}

struct FileSource {
    file: File,
    size: u64,
    /// It follows compressed input, which is read through this.
    progress: ProgressBar,
}

impl Source for FileSource {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.progress.inc(if buffer.len() > CHUNK_BYTES { buffer.len() as u64 } else { 0 });
        (&self.file).seek(SeekFrom::Start(offset))?;
        (&self.file).read_exact(buffer)
    }
}

pub fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}

/// Gives `read` the input: a file if it is a regular one, else a pipe.
pub fn with_input<T>(
    path: &Path,
    progress: &ProgressBar,
    read: impl FnOnce(Input) -> Result<T>,
) -> Result<T> {
    if path == Path::new("-") {
        return read(Input::Pipe(&mut io::stdin().lock()));
    }
    let mut file = File::open(path)
        .map_err(|error| Error::new(ErrorKind::Io, format!("This cannot be opened: {error}.")))?;
    match file.metadata()? {
        metadata if metadata.is_file() => read(Input::File(Rc::new(FileSource {
            file,
            size: metadata.len(),
            progress: progress.clone(),
        }))),
        _ => read(Input::Pipe(&mut file)),
    }
}

/// Opening a pipe or a device could wait for ever, and so could reading a file of the kernel's that has no size.
pub fn open_regular(path: &Path) -> Option<Rc<dyn Source>> {
    let size = path.metadata().ok().filter(|it| it.is_file() && it.len() > 0)?.len();
    Some(Rc::new(FileSource {
        file: File::open(path).ok()?,
        size,
        progress: ProgressBar::hidden(),
    }))
}

pub fn read(path: &Path, importer: Importer, progress: &ProgressBar) -> Vec<Entry> {
    let name = name(path);
    let entries = with_input(path, progress, |input| match input {
        Input::File(source) => match importer.open(&name, source.clone()) {
            Opened::Stream(stream) => Ok(vec![Entry::new(
                &name,
                feed(stream, File::open(path)?.take(source.size()), progress)?,
            )]),
            Opened::Done(entries) => Ok(entries),
        },
        pipe => Ok(importer.read(&name, pipe)),
    });
    entries.unwrap_or_else(|error| vec![Entry::new(&name, Content::Failed(error))])
}

pub fn read_map(path: &Path) -> Result<Symbols> {
    let mut failure =
        Error::new(ErrorKind::NoSymbols, "This is neither an instrumented binary nor a YAML map.");
    for entry in read(path, importer(ImportOptions::default()), &ProgressBar::hidden()) {
        match entry.content {
            Content::Symbols(symbols) => return Ok(symbols),
            Content::Program(Program { xray_map: Some(symbols), .. }) => return Ok(symbols),
            Content::Program(_) => failure.message = Program::LACKS_XRAY_MAP.to_owned(),
            Content::Failed(error) if error.kind != ErrorKind::NotAProfile => failure = error,
            _ => {}
        }
    }
    Err(failure.in_file(&name(path)))
}

/// Reads on a second thread, while this one decodes.
fn feed(mut stream: Stream, mut file: impl Read + Send, progress: &ProgressBar) -> Result<Content> {
    std::thread::scope(|scope| -> Result<()> {
        let (send_empty, empty) = mpsc::channel::<Vec<u8>>();
        let (send_full, full) = mpsc::channel();
        scope.spawn(move || {
            let fresh = std::iter::repeat_with(|| vec![0; CHUNK_BYTES]).take(4);
            for mut buffer in fresh.chain(empty) {
                match file.read(&mut buffer) {
                    Ok(0) => break,
                    result => drop(send_full.send(result.map(|length| (buffer, length)))),
                }
            }
        });
        for chunk in full {
            let (buffer, length) = chunk?;
            stream.push(&buffer[..length])?;
            progress.inc(length as u64);
            // The reader has gone if it has reached the end.
            let _ = send_empty.send(buffer);
        }
        Ok(())
    })?;
    Ok(stream.finish())
}

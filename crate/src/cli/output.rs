use super::overwrite::{self, Product};
use crate::error::Result;
use crate::export::printable;
use atomic_write_file::AtomicWriteFile;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// Says something on standard error.
pub fn tell(kind: &str, text: &str) {
    let lines: Vec<_> = text.lines().map(printable).collect();
    // With standard error closed, there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{kind}: {}", lines.join("\n  "));
}

/// How a command ends that has a result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Success = 0,
    /// An input could not be read, or the gate cannot tell.
    Unusable = 1,
    Grew = 3,
}

enum Target {
    StandardOutput,
    /// A device or a pipe.
    Stream(File),
    /// It is written beside its path, and takes the old file's place once it is whole.
    File(AtomicWriteFile),
}

impl Target {
    fn open(path: &Path) -> io::Result<Self> {
        // `/dev/stdout` may lead to a regular file, which the shell has open.
        if path.starts_with("/dev/fd")
            || path.starts_with("/dev/stdout")
            || path.exists() && !path.is_file()
        {
            return File::options().append(true).open(path).map(Self::Stream);
        }
        // A link keeps pointing where it did.
        AtomicWriteFile::open(path.canonicalize().unwrap_or_else(|_| path.to_owned()))
            .map(Self::File)
    }
}

/// Where a command's result goes. Nothing is opened before the first write.
pub struct Output {
    path: Option<PathBuf>,
    target: Option<Target>,
    /// What to exit with, also if the reader goes away, as `head` does.
    status: Status,
}

impl Output {
    /// Refuses a path that is an input or holds a recording.
    pub fn new<'a>(
        path: Option<&Path>,
        product: Product,
        inputs: impl Iterator<Item = &'a Path>,
    ) -> Result<Self> {
        let path = path.filter(|path| *path != Path::new("-"));
        path.map(|path| overwrite::check(path, product, inputs)).transpose()?;
        let target = path.is_none().then_some(Target::StandardOutput);
        Ok(Self { path: path.map(Path::to_owned), target, status: Status::Success })
    }

    /// If `write` fails, an earlier file stays whole.
    pub fn fill(
        mut self,
        status: Status,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<Status> {
        self.status = status;
        let mut buffered = BufWriter::with_capacity(1 << 16, &mut self);
        write(&mut buffered)?;
        buffered.flush()?;
        drop(buffered);
        if let Some(Target::File(file)) = self.target.take() {
            file.commit().map_err(|error| self.explain(error))?;
        }
        Ok(status)
    }

    fn explain(&self, error: io::Error) -> io::Error {
        match (error.kind(), &self.path) {
            (io::ErrorKind::BrokenPipe, _) => std::process::exit(self.status as i32),
            (io::ErrorKind::Interrupted, _) | (_, None) => error,
            (_, Some(path)) => {
                io::Error::other(format!("{} cannot be written: {error}", path.display()))
            }
        }
    }

    fn attempt<T>(
        &mut self,
        action: impl FnOnce(&mut dyn Write) -> io::Result<T>,
    ) -> io::Result<T> {
        if let (Some(path), None) = (&self.path, &self.target) {
            self.target = Some(Target::open(path).map_err(|error| self.explain(error))?);
        }
        let result = match &mut self.target {
            Some(Target::Stream(file)) => action(file),
            Some(Target::File(file)) => action(file),
            _ => action(&mut io::stdout().lock()),
        };
        result.map_err(|error| self.explain(error))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|out| out.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(|out| out.flush())
    }
}

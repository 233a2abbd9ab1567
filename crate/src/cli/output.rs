use crate::error::{Result, fail};
use crate::export::printable;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// Says something on standard error.
pub fn tell(kind: &str, text: &str) {
    let lines: Vec<_> = text.lines().map(printable).collect();
    // With standard error closed, there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{kind}: {}", lines.join("\n  "));
}

/// Standard output, or a file that is made at the first write: a command that fails leaves it alone.
pub struct Output {
    path: Option<PathBuf>,
    file: Option<std::fs::File>,
    /// What to exit with if the reader goes away, as `head` does.
    pub status: u8,
}

impl Output {
    pub fn new<'a>(
        path: Option<&Path>,
        inputs: impl IntoIterator<Item = &'a Path>,
    ) -> Result<BufWriter<Self>> {
        let path = path.filter(|path| *path != Path::new("-"));
        // Opening a named pipe to compare it would wait for its writer.
        let existing = path
            .filter(|path| path.is_file())
            .and_then(|path| same_file::Handle::from_path(path).ok());
        let handle = |input: &Path| match input.as_os_str() == "-" {
            true => same_file::Handle::stdin().ok(),
            false => input.is_file().then(|| same_file::Handle::from_path(input).ok()).flatten(),
        };
        if let Some(path) = path.filter(|_| {
            existing.is_some() && inputs.into_iter().any(|input| handle(input) == existing)
        }) {
            fail!(
                Usage,
                "{} is an input, and would be replaced. Name another file with -o.",
                path.display()
            );
        }
        Ok(BufWriter::with_capacity(
            1 << 16,
            Self { path: path.map(Path::to_owned), file: None, status: 0 },
        ))
    }

    fn attempt<T>(
        &mut self,
        action: impl FnOnce(&mut dyn Write) -> io::Result<T>,
    ) -> io::Result<T> {
        let result = match (&self.path, &mut self.file) {
            (None, _) => action(&mut io::stdout().lock()),
            (_, Some(file)) => action(file),
            (Some(path), file) => {
                std::fs::File::create(path).and_then(|created| action(file.insert(created)))
            }
        };
        result.map_err(|error| match (error.kind(), &self.path) {
            (io::ErrorKind::BrokenPipe, _) => std::process::exit(self.status.into()),
            (io::ErrorKind::Interrupted, _) | (_, None) => error,
            (_, Some(path)) => {
                io::Error::other(format!("{} cannot be written: {error}", path.display()))
            }
        })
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

//! Where a saved report goes, with or without the page.

use super::output::{Output, Status};
use super::overwrite::Product;
use crate::error::{Error, ErrorKind, Result};
use crate::export::saved::with_page;
use std::path::{Path, PathBuf};

/// Empty if the command was built without it.
const PAGE: &str = include_str!(concat!(env!("OUT_DIR"), "/page.html"));

pub struct ReportFile {
    wanted: PathBuf,
    /// Without the page, the data alone takes the place of HTML.
    pub path: PathBuf,
    output: Output,
}

fn is_page(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("html") || it.eq_ignore_ascii_case("htm"))
}

impl ReportFile {
    pub fn new<'a>(wanted: PathBuf, inputs: impl Iterator<Item = &'a Path>) -> Result<Self> {
        let lacks_page = is_page(&wanted) && PAGE.is_empty();
        let path = if lacks_page { wanted.with_extension("selftime") } else { wanted.clone() };
        Ok(Self { output: Output::new(Some(&path), Product::Report, inputs)?, wanted, path })
    }

    pub fn is_wanted_as_page(&self) -> bool {
        is_page(&self.wanted)
    }

    /// Why it is not the file that was wanted.
    pub fn lack(&self) -> Option<Error> {
        let message = format!(
            "{} was not written, because this selftime was built without the page. Take the command from \
             a release, or run `npm run build` in a clone and then `cargo install --path crate`. Or drop \
             {} on the page, and save it there.",
            self.wanted.display(),
            self.path.display()
        );
        (self.path != self.wanted).then(|| Error::new(ErrorKind::Unavailable, message))
    }

    /// Returns its name and size.
    pub fn write(self, data: &[u8]) -> Result<String> {
        let page = is_page(&self.path).then(|| with_page(PAGE, data)).transpose()?;
        let bytes = page.as_ref().map_or(data, String::as_bytes);
        self.output.fill(Status::Success, |out| Ok(out.write_all(bytes)?))?;
        let size = bytesize::ByteSize(bytes.len() as u64).display().si();
        Ok(format!("{} ({size})", self.path.display()))
    }
}

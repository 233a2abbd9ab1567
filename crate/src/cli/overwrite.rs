//! Keeps an output from replacing an input or a recording, as `-o run-*.mm_profdata` would.

use crate::error::{ErrorKind, Result, fail};
use crate::import::{ImportOptions, Input, layout, page};
use crate::inputs::{Described, Description, Evidence, Outline, describe, importer};
use crate::profile::Derived;
use flate2::read::GzDecoder;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// The start of a file tells what it is.
const READ_BYTES: u64 = 1 << 20;

/// What a command writes, if that could be read as a profile. It may replace one of the same kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Product {
    Stacks,
    Trace,
    Summary,
    Report,
    Other,
}

impl Product {
    fn is_like(self, Outline { origin, traits, .. }: &Outline) -> bool {
        match self {
            Self::Stacks => origin.derived == Derived::Usually,
            Self::Trace => origin.derived == Derived::Always && traits.has_calls,
            Self::Summary => origin.derived == Derived::Always && !traits.has_stacks,
            Self::Report | Self::Other => false,
        }
    }
}

fn is_saved_report(start: &[u8]) -> bool {
    let mut magic = [0; layout::MAGIC.len()];
    page::is_page(start)
        || GzDecoder::new(start).read_exact(&mut magic).is_ok() && magic == layout::MAGIC
}

/// What the file holds, if it has to be kept.
fn precious_content(path: &Path, product: Product) -> Option<String> {
    let mut start = Vec::new();
    File::open(path).ok()?.take(READ_BYTES).read_to_end(&mut start).ok()?;
    if is_saved_report(&start) {
        return (product != Product::Report).then(|| "a saved report".to_owned());
    }
    let entries = importer(ImportOptions::default()).read("", Input::Pipe(&mut &start[..]));
    let content = |description: Description| match description.content {
        // A table for people may read as stacks without callers.
        Described::Profile(outline) => (outline.evidence != Evidence::Prose
            && !product.is_like(&outline))
        .then(|| format!("a profile ({})", outline.origin.format)),
        Described::Symbols(_) => Some("the names for an XRay log".to_owned()),
        Described::Program(_) => Some("a program, or the names of one".to_owned()),
        // Nothing else that selftime writes is binary.
        Described::Failed(error) => (error.kind != ErrorKind::NotAProfile && start.contains(&0))
            .then(|| "what may be a recording".to_owned()),
        Described::Rules(_) | Described::Source(_) => None,
    };
    describe(0, entries).0.into_iter().find_map(content)
}

pub fn check<'a>(
    path: &Path,
    product: Product,
    mut inputs: impl Iterator<Item = &'a Path>,
) -> Result<()> {
    // Opening a named pipe to compare it would wait for its writer.
    let handle = |path: &Path| match path.as_os_str() == "-" {
        true => same_file::Handle::stdin().ok(),
        false => path.is_file().then(|| same_file::Handle::from_path(path).ok()).flatten(),
    };
    let (Some(existing), name) = (handle(path), path.display()) else { return Ok(()) };
    if inputs.any(|input| handle(input).as_ref() == Some(&existing)) {
        fail!(Usage, "{name} is an input, and would be replaced. Name another file with -o.");
    }
    if let Some(content) = precious_content(path, product) {
        fail!(
            Usage,
            "{name} holds {content}, which would be lost. Name another file with -o, or delete it first."
        );
    }
    Ok(())
}

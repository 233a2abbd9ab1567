//! perf's own file. The library parses its records. Its reader of whole files is not used: that takes no
//! recording that was killed, sizes its buffers by the file's word, and unpacks with C code.

mod events;
mod layout;
mod mappings;
mod order;
mod records;
mod sample;
mod sampler;
mod stacks;
mod tally;
mod tasks;
mod unpacking;
mod unwind;

use super::content::Content;
use super::format::{Context, Format, Reader};
use super::programs::{Addressing, Namer, Storage};
use super::source::Source;
use crate::error::Result;
use crate::profile::{Derived, Origin};
use layout::Layout;
use sampler::Sampler;
use std::rc::Rc;

pub const FORMAT: Format = Format {
    detect: |head| head.bytes.starts_with(b"PERFILE2") || head.bytes.starts_with(b"2ELIFREP"),
    read: Reader::Seeking(read),
};

fn read(file: Rc<dyn Source>, context: Context) -> Result<Content> {
    let (storage, layout) = (Storage::default(), Layout::read(&*file)?);
    let namer = Namer::new(context.machine, &storage, Addressing::FileOffsets);
    let (sampler, notices) = records::read(&*file, layout, Sampler::new(namer))?;
    // Its text has names on any machine, and so is preferred where both are open.
    let origin = Origin { derived: Derived::Sometimes, ..Origin::new("perf.data") };
    Ok(sampler.finish(origin, notices)?.into())
}

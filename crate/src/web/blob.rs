//! Reads the browser's files, and writes blobs.

use super::convert::JsResult;
use crate::error::Result;
use crate::import::{GivenFile, Machine, Source, given_files};
use js_sys::{Array, Function, Uint8Array};
use std::io::{self, BufWriter, Write};
use std::{cell::OnceCell, rc::Rc};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Blob;

fn io_error(error: JsValue) -> io::Error {
    let message = error.unchecked_into::<js_sys::Error>().message();
    io::Error::other(format!(
        "the browser could not use the file, which may have changed: {message}"
    ))
}

pub struct FileSource {
    pub size: f64,
    /// Gives the bytes between two positions.
    pub read: Function,
    /// Its first bytes, if they have been read already.
    pub head: Vec<u8>,
}

impl Source for FileSource {
    fn size(&self) -> u64 {
        self.size as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let end = (offset + buffer.len() as u64) as f64;
        if end <= self.head.len() as f64 {
            return self.head.read_at(offset, buffer);
        }
        let bytes = self.read.call2(&JsValue::NULL, &(offset as f64).into(), &end.into());
        let bytes: Uint8Array = bytes.map_err(io_error)?.unchecked_into();
        if bytes.length() as usize != buffer.len() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        bytes.copy_to(buffer);
        Ok(())
    }
}

/// Files that may hold programs. Most recordings never ask.
#[derive(Default)]
pub struct FilesBeside {
    pub files: Vec<(String, Rc<dyn Source>)>,
    programs: OnceCell<Vec<GivenFile>>,
}

impl Machine for FilesBeside {
    fn given(&self) -> &[GivenFile] {
        let programs = self.files.iter().flat_map(|(name, file)| given_files(name, file.clone()));
        self.programs.get_or_init(|| programs.collect())
    }
}

/// Each piece becomes a blob at once, so that an export can be larger than wasm's memory.
struct Pieces(Array);

impl Write for Pieces {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let piece = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes)));
        self.0.push(&piece.map_err(io_error)?.into());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The blob of what `write` writes.
pub fn written(write: impl FnOnce(&mut dyn Write) -> Result<()>) -> JsResult<Blob> {
    let mut out = BufWriter::with_capacity(4 << 20, Pieces(Array::new()));
    write(&mut out)?;
    out.flush()?;
    Ok(Blob::new_with_blob_sequence(&out.get_ref().0).map_err(io_error)?)
}

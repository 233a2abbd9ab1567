//! What a format's module gives the registry.

use super::content::Content;
use super::feeder::Sink;
use super::head::Head;
use super::machine::Machine;
use super::source::Source;
use crate::error::Result;
use serde::Deserialize;
use std::{io::Read, rc::Rc};

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ImportOptions {
    /// In an XRay log, an exit also closes the frames above its own.
    pub deduce_sibling_calls: bool,
    /// An XRay exit that matches no frame is passed over, and is no error.
    pub keep_going: bool,
}

impl Default for ImportOptions {
    fn default() -> Self {
        Self { deduce_sibling_calls: true, keep_going: true }
    }
}

pub struct Format {
    /// Whether a file that starts so is of this format. If so, no other format is tried.
    pub detect: fn(&Head) -> bool,
    pub read: Reader,
}

pub enum Reader {
    /// It is fed chunks, so that reading can overlap decoding.
    Pushed(fn(Context) -> Box<dyn Decoder>),
    /// It reads the file itself, from its first byte.
    Pulled(fn(&mut dyn Read, Context) -> Result<Content>),
    /// It reads the parts that it needs. A file that is packed or piped is held in memory for it.
    Seeking(fn(Rc<dyn Source>, Context) -> Result<Content>),
}

/// What a reader knows besides the bytes.
pub struct Context<'a> {
    pub head: &'a Head<'a>,
    /// The same bytes, if they can be read again later.
    pub file: Option<Rc<dyn Source>>,
    pub options: ImportOptions,
    pub machine: &'a dyn Machine,
}

/// A sink that makes something of all that it was fed.
pub trait Decoder: Sink {
    fn finish(self: Box<Self>) -> Result<Content>;
}

use super::blob::{FileSource, written};
use super::{Answer, all_from_js, pack, to_js};
use crate::error::Error;
use crate::export::{chrome, raw};
use crate::import::{self, Content, Entry, ImportOptions, Layers, Opened, Stream};
use crate::profile::Profile;
use crate::views::charts::{Boxes, Lane, Spot, Timeline, Tip, Viewport};
use crate::views::file::Analyst;
use crate::views::{Filter, Outline, Query};
use js_sys::{Function, Uint8Array};
use serde::Serialize;
use std::rc::Rc;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

/// One thing in a file. `id` is a profile's within its library.
#[derive(Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Found {
    Profile {
        id: usize,
        outline: Box<Outline>,
    },
    /// The first of two profiles that a file holds as a diff.
    Base {
        id: usize,
        outline: Box<Outline>,
    },
    Map {
        name: String,
        functions: usize,
        #[serde(with = "serde_bytes")]
        #[tsify(type = "Uint8Array")]
        packed: Vec<u8>,
    },
    Rules {
        name: String,
        text: String,
    },
    Other {
        name: String,
        reason: String,
    },
    Failed {
        name: String,
        reason: String,
    },
}

/// A call on the timeline.
#[derive(Serialize, Tsify)]
pub struct Located {
    spot: Spot,
    tip: Tip,
}

/// The profiles of one worker.
#[wasm_bindgen]
#[derive(Default)]
pub struct Library {
    analysts: Vec<Option<Analyst>>,
    /// The file that is being pushed, or why that stopped.
    stream: Option<(String, Result<Stream, Error>)>,
    chunk: Vec<u8>,
}

impl Library {
    fn keep(&mut self, name: &str, profile: Profile) -> (usize, Box<Outline>) {
        let analyst = Analyst::new(name, profile);
        let outline = Box::new(analyst.outline.clone());
        self.analysts.push(Some(analyst));
        (self.analysts.len() - 1, outline)
    }

    fn shelve(&mut self, entries: Vec<Entry>) -> Answer<Vec<Ts<Found>>> {
        let mut found = Vec::new();
        for Entry { name, content } in entries {
            let profile = |(id, outline)| Found::Profile { id, outline };
            let last = match content {
                Content::Profile(only) => profile(self.keep(&name, *only)),
                Content::Pair(pair) => {
                    let [base, change] = *pair;
                    let (id, outline) = self.keep(&format!("{name} (before)"), base);
                    found.push(Found::Base { id, outline });
                    profile(self.keep(&format!("{name} (after)"), change))
                }
                Content::Symbols(symbols) => {
                    Found::Map { name, functions: symbols.functions.len(), packed: pack(&symbols)? }
                }
                Content::Rules(text) => Found::Rules { name, text },
                Content::Other(reason) => Found::Other { name, reason },
                Content::Failed(Error(reason)) => Found::Failed { name, reason },
            };
            found.push(last);
        }
        found.into_iter().map(to_js).collect()
    }

    fn analyst(&mut self, id: usize) -> Answer<&mut Analyst> {
        self.analysts
            .get_mut(id)
            .and_then(Option::as_mut)
            .ok_or_else(|| JsError::new("This file has been closed."))
    }

    fn timeline(&mut self, id: usize, filter: Ts<Filter>) -> Answer<&mut Timeline> {
        Ok(self.analyst(id)?.timeline(&filter.to_rust()?)?)
    }
}

fn located(found: Option<(Spot, Tip)>) -> Answer<Option<Ts<Located>>> {
    found.map(|(spot, tip)| to_js(Located { spot, tip })).transpose()
}

#[wasm_bindgen]
impl Library {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// What the file holds; or nothing, if the caller is to `push` all its bytes and `finish`.
    /// `head` is any number of its first bytes, which saves reading them here.
    pub fn open(
        &mut self,
        name: String,
        size: f64,
        #[wasm_bindgen(unchecked_param_type = "(start: number, end: number) => Uint8Array")]
        read: Function,
        head: &Uint8Array,
        options: Ts<ImportOptions>,
    ) -> Answer<Option<Vec<Ts<Found>>>> {
        let head = head.subarray(0, import::HEAD_BYTES as u32).to_vec();
        match import::open(&name, Rc::new(FileSource { size, read, head }), options.to_rust()?) {
            Opened::Done(entries) => self.shelve(entries).map(Some),
            Opened::Stream(stream) => {
                self.stream = Some((name, Ok(stream)));
                Ok(None)
            }
        }
    }

    /// Returns whether more is wanted.
    pub fn push(&mut self, chunk: &Uint8Array) -> bool {
        let Some((_, state)) = &mut self.stream else { return false };
        // A piece at a time, so that it is still in the processor's cache when it is decoded.
        const PIECE: u32 = 256 << 10;
        self.chunk.resize(PIECE as usize, 0);
        // Growing wasm memory is slow, and the allocator would do it for every few pages.
        drop(std::hint::black_box(Vec::<u8>::with_capacity(4 << 20)));
        for start in (0..chunk.length()).step_by(PIECE as usize) {
            let piece = chunk.subarray(start, start + PIECE);
            let bytes = &mut self.chunk[..piece.length() as usize];
            piece.copy_to(bytes);
            if let Ok(stream) = state
                && let Err(error) = stream.push(bytes)
            {
                *state = Err(error);
            }
        }
        state.is_ok()
    }

    pub fn finish(&mut self) -> Answer<Vec<Ts<Found>>> {
        let entry = self.stream.take().map(|(name, state)| Entry {
            name,
            content: state.map_or_else(Content::Failed, Stream::finish),
        });
        self.shelve(entry.into_iter().collect())
    }

    pub fn close(&mut self, id: usize) {
        self.analysts.get_mut(id).map(Option::take);
    }

    #[wasm_bindgen(js_name = useMap)]
    pub fn use_map(&mut self, id: usize, packed: Option<Vec<u8>>) -> Answer<Ts<Outline>> {
        let (symbols, analyst) =
            (packed.map(|bytes| postcard::from_bytes(&bytes)).transpose()?, self.analyst(id)?);
        analyst.use_symbols(symbols.as_ref());
        to_js(analyst.outline.clone())
    }

    pub fn part(&mut self, id: usize, query: Ts<Query>) -> Answer<Vec<u8>> {
        pack(&self.analyst(id)?.part(&query.to_rust()?)?)
    }

    pub fn calls(&mut self, id: usize, query: Ts<Query>, name: &str) -> Answer<Vec<u8>> {
        pack(&self.analyst(id)?.calls(&query.to_rust()?, name)?)
    }

    #[wasm_bindgen(js_name = timelineShape)]
    pub fn timeline_shape(&mut self, id: usize, filter: Ts<Filter>) -> Answer<Vec<u8>> {
        let outline = self.analyst(id)?.outline.clone();
        pack(&self.timeline(id, filter)?.shape(&outline))
    }

    #[wasm_bindgen(js_name = timelineBoxes)]
    pub fn timeline_boxes(
        &mut self,
        id: usize,
        filter: Ts<Filter>,
        viewport: Ts<Viewport>,
        lanes: Vec<Ts<Lane>>,
    ) -> Answer<Ts<Boxes>> {
        to_js(self.timeline(id, filter)?.boxes(&viewport.to_rust()?, &all_from_js(&lanes)?)?)
    }

    #[wasm_bindgen(js_name = timelineHit)]
    pub fn timeline_hit(
        &mut self,
        id: usize,
        filter: Ts<Filter>,
        lane: usize,
        row: usize,
        time: f64,
        slack: f64,
    ) -> Answer<Option<Ts<Located>>> {
        located(self.timeline(id, filter)?.hit(lane, row, time, slack)?)
    }

    #[wasm_bindgen(js_name = timelineMatch)]
    pub fn timeline_match(
        &mut self,
        id: usize,
        filter: Ts<Filter>,
        search: &str,
        time: f64,
        forwards: bool,
    ) -> Answer<Option<Ts<Located>>> {
        located(self.timeline(id, filter)?.next_match(search, time, forwards)?)
    }

    #[wasm_bindgen(js_name = laneOf)]
    pub fn lane_of(
        &mut self,
        id: usize,
        filter: Ts<Filter>,
        thread: usize,
    ) -> Answer<Option<usize>> {
        Ok(self.timeline(id, filter)?.lane_of(thread))
    }

    #[wasm_bindgen(js_name = exportTrace)]
    pub fn export_trace(
        &mut self,
        id: usize,
        filter: Ts<Filter>,
        process: Ts<chrome::Process>,
    ) -> Answer<Blob> {
        let (lens, process) = (self.analyst(id)?.lens(&filter.to_rust()?)?, process.to_rust()?);
        let blob = written(|out| chrome::write(&lens, &process, out));
        lens.end_pass();
        blob
    }

    /// Its notices are those that the file already shows.
    #[wasm_bindgen(js_name = exportRaw)]
    pub fn export_raw(
        &self,
        size: f64,
        #[wasm_bindgen(unchecked_param_type = "(start: number, end: number) => Uint8Array")]
        read: Function,
    ) -> Answer<Blob> {
        written(|out| {
            raw::write("", Layers::File(Rc::new(FileSource { size, read, head: Vec::new() })), out)
                .map(drop)
        })
    }
}

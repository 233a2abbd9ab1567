use super::blob::{FileSource, FilesBeside, written};
use super::convert::{JsResult, all_from_js, pack, to_js};
use crate::error::Result;
use crate::export::{chrome, raw, saved};
use crate::import::{Content, Entry, HEAD_BYTES, ImportOptions, Importer, Input, Opened, Stream};
use crate::inputs::{EntryId, Filter, Grouping, Query, describe, importer};
use crate::query::{CallPosition, KeySums, LoadedProfile};
use crate::views::Search;
use crate::views::charts::{Boxes, Lane, TimelineChart, Tip, Viewport};
use foldhash::HashMap;
use js_sys::{Function, Uint8Array};
use serde::Serialize;
use std::rc::Rc;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

/// A call on the timeline.
#[derive(Serialize, Tsify)]
pub struct Located {
    position: CallPosition,
    tip: Tip,
}

/// What a file holds.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Loaded {
    /// For the planner.
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array")]
    described: Vec<u8>,
    has_profiles: bool,
}

struct Stored {
    profile: LoadedProfile,
    timeline: Option<TimelineChart>,
    /// From weighing the keys until some are chosen.
    key_sums: Option<(Query, KeySums)>,
}

/// A plain file that is being pushed.
struct Pushed {
    file: u32,
    name: String,
    /// Or why it stopped.
    stream: Result<Stream>,
}

/// The profiles of one worker.
#[wasm_bindgen]
#[derive(Default)]
pub struct ProfileStore {
    profiles: HashMap<EntryId, Stored>,
    pushed: Option<Pushed>,
    chunk: Vec<u8>,
    /// For the file that is opened next.
    beside: FilesBeside,
}

impl ProfileStore {
    fn add(&mut self, file: u32, entries: Vec<Entry>) -> JsResult<Ts<Loaded>> {
        let (descriptions, profiles) = describe(file, entries);
        let loaded = Loaded { described: pack(&descriptions)?, has_profiles: !profiles.is_empty() };
        for (id, profile) in profiles {
            self.profiles.insert(
                id,
                Stored { profile: LoadedProfile::new(profile), timeline: None, key_sums: None },
            );
        }
        to_js(loaded)
    }

    fn stored(&mut self, id: Ts<EntryId>) -> JsResult<&mut Stored> {
        self.profiles
            .get_mut(&id.to_rust()?)
            .ok_or_else(|| JsError::new("This file has been closed."))
    }

    fn timeline(&mut self, id: Ts<EntryId>, filter: Ts<Filter>) -> JsResult<&mut TimelineChart> {
        let (Stored { profile, timeline, .. }, filter) =
            (self.stored(id)?, filter.to_rust()?.without_range());
        let known = timeline.take().filter(|chart| chart.timeline.filtered.filter == filter);
        let chart = known.map_or_else(|| profile.timeline(&filter).map(TimelineChart::new), Ok)?;
        Ok(timeline.insert(chart))
    }
}

fn located(found: Option<(CallPosition, Tip)>) -> JsResult<Option<Ts<Located>>> {
    found.map(|(position, tip)| to_js(Located { position, tip })).transpose()
}

#[wasm_bindgen]
impl ProfileStore {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Any programs in this file may name the addresses of the one that is opened next.
    #[wasm_bindgen(js_name = addPrograms)]
    pub fn add_programs(
        &mut self,
        name: String,
        size: f64,
        #[wasm_bindgen(unchecked_param_type = "(start: number, end: number) => Uint8Array")]
        read: Function,
    ) {
        self.beside.files.push((name, Rc::new(FileSource { size, read, head: Vec::new() })));
    }

    /// What the file holds; or nothing, if the caller is to `push` all its bytes and `finish`.
    /// `head` is any number of its first bytes, which saves reading them here.
    pub fn open(
        &mut self,
        file: u32,
        name: String,
        size: f64,
        #[wasm_bindgen(unchecked_param_type = "(start: number, end: number) => Uint8Array")]
        read: Function,
        head: &Uint8Array,
        options: Ts<ImportOptions>,
    ) -> JsResult<Option<Ts<Loaded>>> {
        let head = head.subarray(0, HEAD_BYTES as u32).to_vec();
        let machine = &std::mem::take(&mut self.beside);
        let importer = Importer { machine, ..importer(options.to_rust()?) };
        match importer.open(&name, Rc::new(FileSource { size, read, head })) {
            Opened::Done(entries) => self.add(file, entries).map(Some),
            Opened::Stream(stream) => {
                self.pushed = Some(Pushed { file, name, stream: Ok(stream) });
                Ok(None)
            }
        }
    }

    /// Returns whether more is wanted.
    pub fn push(&mut self, chunk: &Uint8Array) -> bool {
        let Some(Pushed { stream: state, .. }) = &mut self.pushed else { return false };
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

    pub fn finish(&mut self) -> JsResult<Ts<Loaded>> {
        let Pushed { file, name, stream } =
            self.pushed.take().ok_or_else(|| JsError::new("No file is being read."))?;
        self.add(file, vec![Entry::new(&name, stream.map_or_else(Content::Failed, Stream::finish))])
    }

    pub fn close(&mut self, file: u32) {
        self.profiles.retain(|id, _| id.file != file);
    }

    /// `packed` is from the planner.
    #[wasm_bindgen(js_name = useCompanions)]
    pub fn use_companions(&mut self, id: Ts<EntryId>, packed: &[u8]) -> JsResult<()> {
        let stored = self.stored(id)?;
        stored.profile.use_companions(postcard::from_bytes(packed)?);
        (stored.timeline, stored.key_sums) = (None, None);
        Ok(())
    }

    pub fn answer(&mut self, id: Ts<EntryId>, query: Ts<Query>) -> JsResult<Vec<u8>> {
        pack(&self.stored(id)?.profile.answer(&query.to_rust()?)?)
    }

    #[wasm_bindgen(js_name = readKeysAhead)]
    pub fn read_keys_ahead(&mut self, id: Ts<EntryId>, query: Ts<Query>) -> JsResult<bool> {
        Ok(self.stored(id)?.profile.read_keys_ahead(&query.to_rust()?)?)
    }

    /// The first half of an answer by key. The viewer chooses among the keys of all profiles.
    #[wasm_bindgen(js_name = keyWeights)]
    pub fn key_weights(&mut self, id: Ts<EntryId>, query: Ts<Query>) -> JsResult<Vec<u8>> {
        let (stored, query) = (self.stored(id)?, query.to_rust()?);
        stored.key_sums = None;
        // The table says what is wrong with a pattern.
        let (sums, search) =
            (stored.profile.key_sums(&query)?, Search::parse(&query.key_search).ok().flatten());
        let is_sought = search.map(|search| move |name: &str| search.matches(name));
        let weights = sums.weights(is_sought.as_ref().map(|test| test as &dyn Fn(&str) -> bool));
        stored.key_sums = Some((query, sums));
        pack(&weights)
    }

    #[wasm_bindgen(js_name = answerByKey)]
    pub fn answer_by_key(
        &mut self,
        id: Ts<EntryId>,
        query: Ts<Query>,
        chosen: &[u8],
    ) -> JsResult<Vec<u8>> {
        let (Stored { profile, key_sums, .. }, query) = (self.stored(id)?, query.to_rust()?);
        let kept = key_sums.take_if(|kept| kept.0 == query).map(|kept| kept.1);
        let sums = kept.map_or_else(|| profile.key_sums(&query), Ok)?;
        pack(&profile.answer_by_key(&query, &sums, &postcard::from_bytes(chosen)?)?)
    }

    pub fn calls(&mut self, id: Ts<EntryId>, query: Ts<Query>, name: &str) -> JsResult<Vec<u8>> {
        pack(&self.stored(id)?.profile.calls(&query.to_rust()?, name)?)
    }

    #[wasm_bindgen(js_name = timelineShape)]
    pub fn timeline_shape(&mut self, id: Ts<EntryId>, filter: Ts<Filter>) -> JsResult<Vec<u8>> {
        pack(&self.timeline(id, filter)?.timeline.shape())
    }

    #[wasm_bindgen(js_name = timelineBoxes)]
    pub fn timeline_boxes(
        &mut self,
        id: Ts<EntryId>,
        filter: Ts<Filter>,
        viewport: Ts<Viewport>,
        lanes: Vec<Ts<Lane>>,
    ) -> JsResult<Ts<Boxes>> {
        to_js(self.timeline(id, filter)?.boxes(&viewport.to_rust()?, &all_from_js(&lanes)?)?)
    }

    #[wasm_bindgen(js_name = timelineHit)]
    pub fn timeline_hit(
        &mut self,
        id: Ts<EntryId>,
        filter: Ts<Filter>,
        lane: usize,
        row: usize,
        time: f64,
        slack: f64,
    ) -> JsResult<Option<Ts<Located>>> {
        located(self.timeline(id, filter)?.hit(lane, row, time, slack)?)
    }

    #[wasm_bindgen(js_name = timelineMatch)]
    pub fn timeline_match(
        &mut self,
        id: Ts<EntryId>,
        filter: Ts<Filter>,
        search: &str,
        time: f64,
        forwards: bool,
    ) -> JsResult<Option<Ts<Located>>> {
        located(self.timeline(id, filter)?.next_match(search, time, forwards)?)
    }

    #[wasm_bindgen(js_name = laneOf)]
    pub fn lane_of(
        &mut self,
        id: Ts<EntryId>,
        filter: Ts<Filter>,
        thread: usize,
    ) -> JsResult<Option<usize>> {
        Ok(self.timeline(id, filter)?.timeline.lane_of(thread))
    }

    #[wasm_bindgen(js_name = exportTrace)]
    pub fn export_trace(
        &mut self,
        id: Ts<EntryId>,
        filter: Ts<Filter>,
        process: Ts<chrome::Process>,
    ) -> JsResult<Blob> {
        let (filtered, process) =
            (self.stored(id)?.profile.filtered(&filter.to_rust()?)?, process.to_rust()?);
        let blob = written(|out| chrome::write(&filtered, &process, out));
        filtered.end_pass();
        blob
    }

    /// The first half of saving. The keys that the view searches for or has `selected` are kept.
    pub fn survey(
        &mut self,
        id: Ts<EntryId>,
        view: Ts<Query>,
        selected: &str,
    ) -> JsResult<Vec<u8>> {
        let view = view.to_rust()?;
        let search = Search::parse(&view.key_search).ok().flatten();
        let is_sought =
            |name: &str| name == selected || search.as_ref().is_some_and(|it| it.matches(name));
        let is_asked = view.grouping == Grouping::Key && (search.is_some() || !selected.is_empty());
        pack(&self.stored(id)?.profile.survey(&view, is_asked.then_some(&is_sought))?)
    }

    /// The second half, once the viewer has chosen the `detail`.
    #[wasm_bindgen(js_name = savePiece)]
    pub fn save_piece(
        &mut self,
        id: Ts<EntryId>,
        view: Ts<Query>,
        detail: &[u8],
    ) -> JsResult<Vec<u8>> {
        let (profile, detail) = (&mut self.stored(id)?.profile, postcard::from_bytes(detail)?);
        pack(&saved::piece(profile, &view.to_rust()?, &detail)?)
    }

    /// Its notices are those that the file already shows.
    #[wasm_bindgen(js_name = exportRaw)]
    pub fn export_raw(
        &self,
        size: f64,
        #[wasm_bindgen(unchecked_param_type = "(start: number, end: number) => Uint8Array")]
        read: Function,
    ) -> JsResult<Blob> {
        written(|out| {
            raw::write("", Input::File(Rc::new(FileSource { size, read, head: Vec::new() })), out)
                .map(drop)
        })
    }
}

use super::convert::{JsResult, all_from_js, pack, to_js};
use super::page_plan::{PagePlan, PageSavePlan, Wanted};
use crate::error::{Error, ErrorKind};
use crate::import::{Content, Entry};
use crate::inputs::{
    CompanionIds, EntryId, Inputs, LinkedFiles, Listing, Missing, OpenedFile, Opening,
    ProgramFiles, Role, Selection, are_worth_reading, describe,
};
use crate::profile::SavedView;
use js_sys::Uint8Array;
use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

/// A file that has been read.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ReadFile {
    id: u32,
    batch: u32,
    path: String,
    is_found: bool,
    is_example: Option<bool>,
    side: Option<Role>,
    url: Option<String>,
    size: f64,
    modified_ms: Option<f64>,
    /// What a store has said of it.
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array")]
    described: Vec<u8>,
}

/// The description of a file that the browser could not read, or whose worker has crashed.
#[wasm_bindgen(js_name = describeFailure)]
pub fn describe_failure(path: &str, message: &str, has_crashed: bool) -> JsResult<Vec<u8>> {
    let kind = if has_crashed { ErrorKind::Crashed } else { ErrorKind::Io };
    pack(&describe(0, vec![Entry::new(path, Content::Failed(Error::new(kind, message)))]).0)
}

/// For each path of a dropped folder, 1 or 0.
#[wasm_bindgen(js_name = areWorthReading)]
pub fn worth_reading(paths: Vec<String>) -> Vec<u8> {
    are_worth_reading(&paths).into_iter().map(u8::from).collect()
}

/// What the open files mean. It is quick, and runs on the page's own thread.
#[wasm_bindgen]
#[derive(Default)]
pub struct Planner(Inputs);

#[wasm_bindgen]
impl Planner {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn open(&mut self, files: Vec<Ts<ReadFile>>) -> JsResult<Ts<Opening>> {
        let opened = |file: ReadFile| {
            Ok(OpenedFile {
                id: file.id,
                batch: file.batch,
                path: file.path,
                is_found: file.is_found,
                is_example: file.is_example.unwrap_or_default(),
                side: file.side,
                url: file.url,
                size: file.size as u64,
                modified_ms: file.modified_ms.map(|ms| ms as u64),
                entries: postcard::from_bytes(&file.described)?,
            })
        };
        to_js(self.0.open(all_from_js(&files)?.into_iter().map(opened).collect::<JsResult<_>>()?))
    }

    pub fn replace(&mut self, file: u32, described: &Uint8Array) -> JsResult<Ts<Opening>> {
        to_js(self.0.replace(file, postcard::from_bytes(&described.to_vec())?))
    }

    /// Returns the files that are closed now as a whole.
    pub fn close(&mut self, ids: Vec<Ts<EntryId>>) -> JsResult<Vec<u32>> {
        Ok(self.0.close(&all_from_js(&ids)?))
    }

    /// The same for all entries of some files.
    #[wasm_bindgen(js_name = closeFiles)]
    pub fn close_files(&mut self, files: &[u32]) -> Vec<u32> {
        self.0.close_files(files)
    }

    pub fn assign(
        &mut self,
        ids: Vec<Ts<EntryId>>,
        role: Option<Ts<Role>>,
        alone: bool,
    ) -> JsResult<()> {
        self.0.assign(&all_from_js(&ids)?, role.map(|role| role.to_rust()).transpose()?, alone);
        Ok(())
    }

    #[wasm_bindgen(js_name = showOnly)]
    pub fn show_only(&mut self, ids: Vec<Ts<EntryId>>) -> JsResult<()> {
        self.0.show_only(&all_from_js(&ids)?);
        Ok(())
    }

    pub fn swap(&mut self) {
        self.0.swap();
    }

    pub fn link(&self) -> JsResult<Ts<LinkedFiles>> {
        to_js(self.0.link())
    }

    #[wasm_bindgen(js_name = hasFetched)]
    pub fn has_fetched(&self, link: Ts<LinkedFiles>) -> JsResult<bool> {
        Ok(self.0.has_fetched(&link.to_rust()?))
    }

    pub fn follow(&mut self, link: Ts<LinkedFiles>) -> JsResult<()> {
        self.0.follow(&link.to_rust()?);
        Ok(())
    }

    pub fn missing(&self, link: Ts<LinkedFiles>) -> JsResult<Option<Ts<Missing>>> {
        self.0.missing(&link.to_rust()?).map(to_js).transpose()
    }

    #[wasm_bindgen(js_name = chooseSymbols)]
    pub fn choose_symbols(
        &mut self,
        profile: Ts<EntryId>,
        symbols: Option<Ts<EntryId>>,
    ) -> JsResult<()> {
        self.0.choose_symbols(profile.to_rust()?, symbols.map(|id| id.to_rust()).transpose()?);
        Ok(())
    }

    /// For a store.
    pub fn companions(&self, ids: Ts<CompanionIds>) -> JsResult<Vec<u8>> {
        pack(&self.0.companions(&ids.to_rust()?))
    }

    #[wasm_bindgen(js_name = programFiles)]
    pub fn program_files(&self) -> JsResult<Vec<Ts<ProgramFiles>>> {
        self.0.program_files().into_iter().map(to_js).collect()
    }

    #[wasm_bindgen(js_name = sourceText)]
    pub fn source_text(&self, place: &str) -> Option<String> {
        self.0.source_text(place).map(str::to_owned)
    }

    pub fn listing(&self, wanted: Ts<Wanted>) -> JsResult<Ts<Listing>> {
        to_js(self.0.listing(Selection::from(wanted.to_rust()?).several()))
    }

    pub fn plan(&self, wanted: Ts<Wanted>) -> JsResult<Option<Ts<PagePlan>>> {
        let selection = Selection::from(wanted.to_rust()?);
        self.0.plan(&selection).map(|plan| to_js(PagePlan::new(plan, &selection)?)).transpose()
    }

    /// `view` is all of the address that does not name files, of which `wanted` is a part.
    #[wasm_bindgen(js_name = savePlan)]
    pub fn save_plan(
        &self,
        wanted: Ts<Wanted>,
        view: Ts<SavedView>,
        with_source: bool,
    ) -> JsResult<Option<Ts<PageSavePlan>>> {
        let plan = self.0.save_plan(&wanted.to_rust()?.into(), view.to_rust()?, with_source);
        plan.map(|plan| to_js(PageSavePlan::new(plan)?)).transpose()
    }
}

//! The steps of saving a report that need all its profiles. They run in the viewer's worker.

use super::blob::written;
use super::convert::{JsResult, pack, to_js, unpack};
use crate::export::saved::{self, Contents};
use crate::inputs::SavePlan;
use crate::report::{Budget, choose_details};
use js_sys::Uint8Array;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

#[derive(Serialize, Tsify)]
pub struct Joined {
    /// It is yet to be gzipped, which the browser does.
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array<ArrayBuffer>")]
    report: Vec<u8>,
    contents: Contents,
}

/// For each member of the plan, what it is to keep.
#[wasm_bindgen(js_name = chooseDetails)]
pub fn details(plan: &[u8], surveys: Vec<Uint8Array>) -> JsResult<Vec<Uint8Array>> {
    let plan: SavePlan = postcard::from_bytes(plan)?;
    let details = choose_details(&plan.sides, unpack(surveys)?, Budget::USUAL);
    details.iter().map(|detail| Ok(Uint8Array::from(&pack(detail)?[..]))).collect()
}

#[wasm_bindgen(js_name = joinPieces)]
pub fn join_pieces(plan: &[u8], pieces: Vec<Uint8Array>) -> JsResult<Ts<Joined>> {
    let (report, contents) = saved::join(&postcard::from_bytes(plan)?, unpack(pieces)?);
    to_js(Joined { report, contents })
}

#[wasm_bindgen(js_name = withPage)]
pub fn with_page(page: &str, report: &[u8]) -> JsResult<Blob> {
    written(|out| Ok(out.write_all(saved::with_page(page, report)?.as_bytes())?))
}

#[wasm_bindgen(js_name = sizeText)]
pub fn size_text(bytes: f64) -> String {
    bytesize::ByteSize(bytes as u64).display().si().to_string()
}

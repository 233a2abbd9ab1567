//! The boundary to JavaScript. Plain data crosses it, and TypeScript's types are made from ours.
//!
//! A [`library::Library`] owns files, in a worker of its own. What it answers goes, as bytes, to the
//! one [`viewer::Viewer`], which merges answers and lays them out.

mod blob;
mod library;
mod viewer;

use js_sys::Uint8Array;
use serde::{Serialize, de::DeserializeOwned};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

type Answer<T> = Result<T, JsError>;

/// Touches memory ahead of need. First touches are a third of the time that a usual file takes.
#[wasm_bindgen(js_name = touchMemory)]
pub fn touch_memory(bytes: usize) {
    drop(std::hint::black_box(vec![1u8; bytes]));
}

fn to_js<T: Tsify + Serialize>(value: T) -> Answer<Ts<T>> {
    Ok(Ts::new_unchecked(serde_wasm_bindgen::to_value(&value)?))
}

fn all_from_js<T: Tsify + DeserializeOwned>(values: &[Ts<T>]) -> Answer<Vec<T>>
where
    T::JsType: Clone,
{
    values.iter().map(|value| Ok(serde_wasm_bindgen::from_value(value.js_value())?)).collect()
}

/// For another worker.
fn pack(value: &impl Serialize) -> Answer<Vec<u8>> {
    Ok(postcard::to_stdvec(value)?)
}

fn unpack<T: DeserializeOwned>(packed: Vec<Uint8Array>) -> Answer<Vec<T>> {
    packed.into_iter().map(|bytes| Ok(postcard::from_bytes(&bytes.to_vec())?)).collect()
}

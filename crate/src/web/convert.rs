//! Values to and from JavaScript, and to and from other workers.

use js_sys::Uint8Array;
use serde::{Serialize, de::DeserializeOwned};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

pub type JsResult<T> = std::result::Result<T, JsError>;

pub fn to_js<T: Tsify + Serialize>(value: T) -> JsResult<Ts<T>> {
    Ok(Ts::new_unchecked(serde_wasm_bindgen::to_value(&value)?))
}

pub fn all_from_js<T: Tsify + DeserializeOwned>(values: &[Ts<T>]) -> JsResult<Vec<T>>
where
    T::JsType: Clone,
{
    values.iter().map(|value| Ok(serde_wasm_bindgen::from_value(value.js_value())?)).collect()
}

/// For another worker.
pub fn pack(value: &impl Serialize) -> JsResult<Vec<u8>> {
    Ok(postcard::to_stdvec(value)?)
}

pub fn unpack<T: DeserializeOwned>(packed: Vec<Uint8Array>) -> JsResult<Vec<T>> {
    packed.into_iter().map(|bytes| Ok(postcard::from_bytes(&bytes.to_vec())?)).collect()
}

//! The module's own memory and panics.

use js_sys::Function;
use std::cell::OnceCell;
use wasm_bindgen::prelude::*;

/// Touches memory ahead of need. First touches are a third of the time that a usual file takes.
#[wasm_bindgen(js_name = touchMemory)]
pub fn touch_memory(bytes: usize) {
    drop(std::hint::black_box(vec![1u8; bytes]));
}

thread_local! {
    static ON_PANIC: OnceCell<Function> = const { OnceCell::new() };
}

/// A panic ends in a bare trap, so its message has to leave before that.
#[wasm_bindgen(js_name = onPanic)]
pub fn on_panic(
    #[wasm_bindgen(unchecked_param_type = "(message: string) => void")] report: Function,
) {
    ON_PANIC.with(|cell| drop(cell.set(report)));
    std::panic::set_hook(Box::new(|panic| {
        ON_PANIC.with(|cell| {
            cell.get().map(|report| report.call1(&JsValue::NULL, &panic.to_string().into()))
        });
    }));
}

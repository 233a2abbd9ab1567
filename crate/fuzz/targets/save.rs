//! Any bytes, saved and opened again.
#![no_main]

#[path = "../../tests/suite/open_set.rs"]
mod open_set;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    open_set::check_saving(bytes);
});

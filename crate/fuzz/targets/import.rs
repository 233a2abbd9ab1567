//! Any bytes, through every view. The format is told by content, so the corpus picks the importer.
#![no_main]

#[path = "../../tests/suite/exercise.rs"]
mod exercise;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    exercise::check_every_view(bytes, "");
});

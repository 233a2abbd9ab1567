//! Any text as rules, applied to a small trace.
#![no_main]

#[path = "../../tests/suite/exercise.rs"]
mod exercise;

const PROFILE: &[u8] =
    include_bytes!("../../../tests/fixtures/reported/10-mm-threads-recursion-hits.mm_profdata");

libfuzzer_sys::fuzz_target!(|text: &str| {
    if selftime::rules::Rules::parse(text).is_ok() {
        exercise::check_every_view(PROFILE, text);
    }
});

use crate::report::{Report, SideSums};
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Fact {
    pub title: String,
    pub text: String,
}

/// `before → after` in a diff. Nothing unless each side has a text.
pub fn before_and_after(texts: impl Iterator<Item = Option<String>>) -> Option<String> {
    Some(texts.collect::<Option<Vec<_>>>()?.join(" → "))
}

/// The same for a text about each side's figures.
pub fn both_sides(report: &Report, text: impl Fn(&SideSums) -> Option<String>) -> Option<String> {
    before_and_after(report.sides().map(text))
}

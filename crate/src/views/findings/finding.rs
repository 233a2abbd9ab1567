use crate::inputs::Within;
use crate::profile::Unit;
use crate::report::Saving;
use serde::Serialize;

/// Of the build's CPU time, or of its wall time.
pub const LEAST_SHARE: f64 = 0.02;

/// One thing that is worth doing.
#[derive(Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    pub name: String,
    #[serde(skip)]
    pub saving: Saving,
    /// The saving in a sentence.
    pub saves: String,
    /// `file:line`, where that is known.
    pub place: String,
    pub advice: String,
    /// Lines to paste.
    pub change: String,
    /// The row that it is about, if any.
    pub row: Option<Within>,
}

pub fn time(ns: f64) -> String {
    Unit::nanoseconds().format(ns.round() as i64)
}

/// Savings are estimates, so they have two digits.
pub fn rough_time(ns: f64) -> String {
    match ns / 1e9 {
        seconds @ 9.95.. => format!("{seconds:.0} s"),
        seconds @ 0.995.. => format!("{seconds:.1} s"),
        seconds @ 0.0995.. => format!("{seconds:.2} s"),
        seconds @ 0.00995.. => format!("{:.0} ms", seconds * 1e3),
        _ => time(ns),
    }
}

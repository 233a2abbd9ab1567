use super::wording::grouped;
use serde::{Deserialize, Serialize};

const NANOSECONDS_PER_SECOND: u64 = 1_000_000_000;

/// What weights count.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unit {
    pub name: String,
    /// How many make a second; 0 if this is not a time.
    pub per_second: u64,
    /// Weights are in millionths, because the file had fractions.
    pub fractional: bool,
}

impl Unit {
    pub const MILLIONTHS: i64 = 1_000_000;

    pub fn count(name: &str) -> Self {
        Self { name: name.to_owned(), per_second: 0, fractional: false }
    }

    pub fn nanoseconds() -> Self {
        Self::nanoseconds_of("ns")
    }

    /// Time as one perf event measures it.
    pub fn nanoseconds_of(event: &str) -> Self {
        Self { per_second: NANOSECONDS_PER_SECOND, ..Self::count(event) }
    }

    pub fn ticks(per_second: u64) -> Self {
        match per_second {
            NANOSECONDS_PER_SECOND => Self::nanoseconds(),
            _ => Self { per_second, ..Self::count("ticks") },
        }
    }

    pub fn is_time(&self) -> bool {
        self.per_second != 0
    }

    /// The unit that weights in both units can be converted to, if they measure the same thing.
    pub fn shared_with(&self, other: &Self) -> Option<Self> {
        let is_clock = |unit: &Self| unit.is_time() && matches!(&*unit.name, "ns" | "ticks");
        if self.name == other.name && self.per_second == other.per_second {
            Some(Self { fractional: self.fractional || other.fractional, ..self.clone() })
        } else {
            (is_clock(self) && is_clock(other)).then(Self::nanoseconds)
        }
    }

    /// The factor from this unit to one that it shares, as numerator and denominator.
    pub fn ratio_to(&self, shared: &Self) -> (i128, i128) {
        match (self.fractional, shared.fractional) {
            (false, true) => (Self::MILLIONTHS.into(), 1),
            _ => (shared.per_second.max(1).into(), self.per_second.max(1).into()),
        }
    }

    /// Ranges and timelines are in nanoseconds, or in the unit itself if that is not a time.
    pub fn per_timeline_unit(&self) -> f64 {
        if self.is_time() { self.per_second as f64 / NANOSECONDS_PER_SECOND as f64 } else { 1.0 }
    }

    /// A weight for people: `375.07 ms`, `1,204`.
    pub fn format(&self, weight: i64) -> String {
        if self.is_time() {
            let ns = weight as f64 / self.per_timeline_unit();
            return match ns.abs() {
                0.0 => "0".to_owned(),
                ..999.5 => format!("{ns:.0} ns"),
                ..999_995.0 => format!("{:.2} µs", ns / 1e3),
                ..999_995_000.0 => format!("{:.2} ms", ns / 1e6),
                _ => format!("{:.3} s", ns / 1e9),
            };
        }
        self.decimal(weight, grouped)
    }

    /// As [`Self::format`], where no column heading names the unit: `1,204 samples`.
    pub fn format_named(&self, weight: i64) -> String {
        match self.is_time() {
            true => self.format(weight),
            false => format!("{} {}", self.format(weight), self.name),
        }
    }

    /// A weight for programs: exact, and without grouping.
    pub fn plain(&self, weight: i64) -> String {
        self.decimal(weight, |whole| whole.to_string())
    }

    fn decimal(&self, weight: i64, spell_whole: fn(u64) -> String) -> String {
        let scale = if self.fractional { Self::MILLIONTHS as u64 } else { 1 };
        let (whole, fraction) = (weight.unsigned_abs() / scale, weight.unsigned_abs() % scale);
        let mut text = spell_whole(whole);
        if weight < 0 {
            text.insert(0, '-');
        }
        if fraction != 0 {
            text += format!(".{fraction:06}").trim_end_matches('0');
        }
        text
    }
}

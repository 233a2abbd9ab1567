use super::ratio::Ratio;
use super::wording::grouped;
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;

const NANOSECONDS_PER_SECOND: u64 = 1_000_000_000;
const BYTES: &str = "bytes";
const SAMPLES: &str = "samples";

/// What weights count.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unit {
    pub name: String,
    /// How many make a second; 0 if this is not a time.
    pub per_second: u64,
    /// Weights have so many decimals, because the file had fractions.
    pub decimals: u32,
    /// A weight is in parts of which this many make one, so that a mean or a scaled one is rounded last.
    pub subdivisions: i64,
}

impl Unit {
    pub fn count(name: &str) -> Self {
        Self { name: name.to_owned(), per_second: 0, decimals: 0, subdivisions: 1 }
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

    /// The unit for what a file counts in `name`, if that is a time or a size, and how many of it make one.
    pub fn of_measure(name: &str) -> Option<(Self, i64)> {
        let name = name.to_lowercase();
        let (time, size) = (Self::nanoseconds(), Self::count(BYTES));
        Some(match name.strip_suffix('s').filter(|it| it.len() > 2).unwrap_or(&name) {
            "nanosecond" | "ns" => (time, 1),
            "microsecond" | "us" | "µs" | "μs" => (time, 1000),
            "millisecond" | "ms" => (time, 1_000_000),
            "second" | "sec" | "s" => (time, 1_000_000_000),
            "byte" | "b" => (size, 1),
            "kilobyte" | "kb" => (size, 1 << 10),
            "megabyte" | "mb" => (size, 1 << 20),
            _ => return None,
        })
    }

    /// The same for any name. Counts get decimals if one of `weights` needs them.
    pub fn for_weights(name: &str, mut weights: impl Iterator<Item = f64>) -> (Self, f64) {
        match Self::of_measure(name) {
            Some((unit, factor)) => (unit, factor as f64),
            None if weights.any(|it| it.fract() > 0.0) => {
                (Self { decimals: 6, ..Self::count(SAMPLES) }, 1e6)
            }
            None => (Self::count(SAMPLES), 1.0),
        }
    }

    /// What its weights are called in a heading.
    pub fn title(&self) -> &str {
        if self.name == "ns" { "time" } else { &self.name }
    }

    /// Whether a weight is a number of samples, or of their periods.
    pub fn counts_samples(&self) -> bool {
        self.decimals == 0 && (self.is_time() || self.name == SAMPLES)
    }

    pub fn is_time(&self) -> bool {
        self.per_second != 0
    }

    /// The unit that weights in both units can be converted to, if they measure the same thing.
    pub fn shared_with(&self, other: &Self) -> Option<Self> {
        let is_clock = |unit: &Self| unit.is_time() && matches!(&*unit.name, "ns" | "ticks");
        if self.name == other.name && self.per_second == other.per_second {
            Some(Self { decimals: self.decimals.max(other.decimals), ..self.clone() })
        } else {
            (is_clock(self) && is_clock(other)).then(Self::nanoseconds)
        }
    }

    /// The factor from this unit to one that it shares.
    pub fn ratio_to(&self, shared: &Self) -> Ratio {
        let ratio = match shared.decimals.cmp(&self.decimals) {
            Ordering::Greater => Ratio(10i128.pow(shared.decimals - self.decimals), 1),
            Ordering::Less => Ratio(1, 10i128.pow(self.decimals - shared.decimals)),
            Ordering::Equal => {
                Ratio(shared.per_second.max(1).into(), self.per_second.max(1).into())
            }
        };
        ratio.times(Ratio(shared.subdivisions.into(), self.subdivisions.into()))
    }

    /// Ranges and timelines are in nanoseconds, or in the unit itself if that is not a time.
    pub fn per_timeline_unit(&self) -> f64 {
        let per_second = self.per_second as f64 / NANOSECONDS_PER_SECOND as f64;
        self.subdivisions as f64 * if self.is_time() { per_second } else { 1.0 }
    }

    /// What programs are told that the figures count.
    pub fn symbol(&self) -> &str {
        if self.per_second == NANOSECONDS_PER_SECOND { "ns" } else { &self.name }
    }

    /// A weight without its subdivisions.
    pub fn whole(&self, weight: i64) -> i64 {
        Ratio(1, self.subdivisions.into()).of(weight)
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
        if self.name == BYTES && self.decimals == 0 {
            let (sign, bytes) =
                (if weight < 0 { "-" } else { "" }, self.whole(weight).unsigned_abs());
            let size = bytesize::ByteSize(bytes).display().si();
            return if bytes == 0 { "0".to_owned() } else { format!("{sign}{size}") };
        }
        let decimals = match self.whole(weight).unsigned_abs() {
            _ if self.decimals > 0 => self.decimals,
            ..1000 => 2,
            _ => 0,
        };
        self.decimal(weight, decimals, grouped)
    }

    /// As [`Self::format`], where no column heading names the unit: `1,204 samples`.
    pub fn format_named(&self, weight: i64) -> String {
        match self.is_time() || self.name == BYTES {
            true => self.format(weight),
            false => format!("{} {}", self.format(weight), self.name),
        }
    }

    /// A weight for programs, without grouping. Nobody needs less than a nanosecond.
    pub fn plain(&self, weight: i64) -> String {
        self.decimal(weight, if self.is_time() { 0 } else { self.decimals.max(6) }, |whole| {
            whole.to_string()
        })
    }

    fn decimal(&self, weight: i64, decimals: u32, spell_whole: fn(u64) -> String) -> String {
        let one = self.subdivisions as u128 * 10u128.pow(self.decimals);
        let scale = 10u128.pow(decimals);
        let rounded = (u128::from(weight.unsigned_abs()) * scale + one / 2) / one;
        let mut text = spell_whole((rounded / scale) as u64);
        if weight < 0 && rounded > 0 {
            text.insert(0, '-');
        }
        if !rounded.is_multiple_of(scale) {
            text += format!(".{:01$}", rounded % scale, decimals as usize).trim_end_matches('0');
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn subdivisions_are_rounded_when_they_are_shown() {
        let thirds = |unit| Unit { subdivisions: 3, ..unit };
        let (samples, time) = (thirds(Unit::count("samples")), thirds(Unit::nanoseconds()));
        assert_eq!([2, -2, 30_002].map(|it| samples.format(it)), ["0.67", "-0.67", "10,001"]);
        assert_eq!([2, 6].map(|it| samples.plain(it)), ["0.666667", "2"]);
        assert_eq!([time.plain(-1), time.plain(5), time.format(4500)], ["0", "2", "1.50 µs"]);
    }
}

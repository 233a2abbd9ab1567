//! The fields of a trace event that selftime uses, borrowed from the input.

use super::fields::{Fields, Fill, skip};
use crate::import::json::Scalar;
use crate::import::text::decimal;
use crate::profile::EPOCH;
use serde::de::MapAccess;
use serde_json::value::RawValue;

/// An event, one of the format's samples, or a frame of those.
#[derive(Default)]
pub struct Event<'a> {
    pub name: Scalar<'a>,
    pub category: Scalar<'a>,
    pub phase: Scalar<'a>,
    /// As they are written: times since 1970 leave an f64 no digits for nanoseconds.
    time: &'a str,
    duration: &'a str,
    pub process: Scalar<'a>,
    pub thread: Scalar<'a>,
    pub arguments: Arguments<'a>,
    /// Of an async event.
    pub id: TaskId<'a>,
    pub scope: Scalar<'a>,
    /// Of a sample, its innermost frame; of a frame, its caller.
    pub frame: Scalar<'a>,
    pub weight: Scalar<'a>,
}

#[derive(Default)]
pub struct Arguments<'a> {
    pub key: Scalar<'a>,
    /// In metadata events, the name of the thread or process.
    pub name: Scalar<'a>,
    /// It is one of clang's `Total …` rows.
    pub is_sum: bool,
}

#[derive(Default)]
pub struct TaskId<'a> {
    pub value: Scalar<'a>,
    /// Otherwise it belongs to one process.
    pub is_global: bool,
}

impl<'a> Fields<'a> for Event<'a> {
    #[inline]
    fn read<A: MapAccess<'a>>(&mut self, key: &[u8], members: &mut A) -> Result<(), A::Error> {
        let field = match key {
            b"ts" | b"dur" => {
                let time = if key == b"ts" { &mut self.time } else { &mut self.duration };
                return members.next_value().map(|text: &RawValue| *time = text.get());
            }
            b"args" => return members.next_value_seed(Fill(&mut self.arguments)),
            b"id2" => return members.next_value_seed(Fill(&mut self.id)),
            b"name" => &mut self.name,
            b"cat" | b"category" => &mut self.category,
            b"ph" => &mut self.phase,
            b"pid" => &mut self.process,
            b"tid" => &mut self.thread,
            b"id" => &mut self.id.value,
            b"scope" => &mut self.scope,
            b"sf" | b"parent" => &mut self.frame,
            b"weight" => &mut self.weight,
            _ => return skip(members),
        };
        members.next_value().map(|value| *field = value)
    }
}

impl<'a> Fields<'a> for Arguments<'a> {
    #[inline]
    fn read<A: MapAccess<'a>>(&mut self, key: &[u8], members: &mut A) -> Result<(), A::Error> {
        self.is_sum |= key == b"avg ms";
        let field = match key {
            b"detail" => &mut self.key,
            // Where `crox` puts a query's key, and TypeScript's compiler the source file.
            b"arg0" | b"path" | b"fileName" if self.key.text().is_empty() => &mut self.key,
            b"name" => &mut self.name,
            _ => return skip(members),
        };
        members.next_value().map(|value| *field = value)
    }
}

impl<'a> Fields<'a> for TaskId<'a> {
    fn read<A: MapAccess<'a>>(&mut self, key: &[u8], members: &mut A) -> Result<(), A::Error> {
        self.is_global = key == b"global";
        members.next_value().map(|value| self.value = value)
    }
}

/// Microseconds, as a JSON number or a string of one.
#[inline]
fn nanoseconds(microseconds: &str) -> Option<i64> {
    let text = match microseconds.as_bytes() {
        [b'"', text @ .., b'"'] => text,
        text => text,
    };
    let (is_negative, digits) = text.strip_prefix(b"-").map_or((false, text), |it| (true, it));
    let (whole, rest) = digits.split_at(digits.iter().take_while(|it| it.is_ascii_digit()).count());
    let decimals = rest.strip_prefix(b".").unwrap_or(rest);
    if !decimals.iter().all(u8::is_ascii_digit) {
        return with_exponent(text);
    }
    let digit = |at: usize| decimals.get(at).map_or(0, |it| i64::from(it - b'0'));
    let fraction = 100 * digit(0) + 10 * digit(1) + digit(2) + i64::from(digit(3) >= 5);
    let whole = i64::try_from(decimal(whole)?).ok().filter(|&it| it < i64::MAX / 1000)?;
    Some(if is_negative { -1 } else { 1 } * (whole * 1000 + fraction))
}

#[cold]
fn with_exponent(text: &[u8]) -> Option<i64> {
    let value: f64 = str::from_utf8(text).ok()?.parse().ok()?;
    (value.abs() < 1e18).then(|| nanoseconds(&value.to_string()))?
}

impl Event<'_> {
    /// The letter that says what kind of event it is.
    #[inline]
    pub fn phase(&self) -> Option<u8> {
        match &self.phase {
            Scalar::Text(text) if text.len() == 1 => Some(text.as_bytes()[0]),
            _ => None,
        }
    }

    #[inline]
    pub fn time(&self) -> Option<u64> {
        Some(EPOCH.wrapping_add_signed(nanoseconds(self.time)?))
    }

    #[inline]
    pub fn duration(&self) -> Option<u64> {
        nanoseconds(self.duration)?.try_into().ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_keep_their_nanoseconds() {
        let cases = [
            ("1760000000000000.101", Some(1_760_000_000_000_000_101)),
            ("\"-2.0006\"", Some(-2001)),
            ("10283.168000000005", Some(10_283_168)),
            ("1.5e-2", Some(15)),
            ("null", None),
            ("1e300", None),
        ];
        for (text, expected) in cases {
            assert_eq!(nanoseconds(text), expected, "{text}");
        }
    }
}

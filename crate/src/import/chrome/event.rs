//! The fields of a trace event that selftime uses, borrowed from the input.

use crate::import::text::decimal;
use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use std::{borrow::Cow, fmt, marker::PhantomData};

/// Added to timestamps, which may be negative.
pub const EPOCH: u64 = 1 << 63;

/// An event, or one of the format's samples.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Event<'a> {
    #[serde(borrow)]
    pub name: Scalar<'a>,
    pub cat: Scalar<'a>,
    #[serde(borrow)]
    pub ph: Cow<'a, str>,
    /// As they are written: times since 1970 leave an f64 no digits for nanoseconds.
    ts: Option<&'a RawValue>,
    dur: Option<&'a RawValue>,
    pub pid: Scalar<'a>,
    pub tid: Scalar<'a>,
    pub args: Object<Arguments<'a>>,
    /// Of an async event.
    pub id: Scalar<'a>,
    pub id2: Object<ScopedId<'a>>,
    pub scope: Scalar<'a>,
    /// Of a sample: its innermost frame.
    pub sf: Scalar<'a>,
    pub weight: Scalar<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Arguments<'a> {
    #[serde(borrow)]
    pub detail: Scalar<'a>,
    /// Where `crox` puts a query's key.
    pub arg0: Scalar<'a>,
    /// Where TypeScript's compiler puts the source file.
    pub path: Scalar<'a>,
    #[serde(rename = "fileName")]
    pub file_name: Scalar<'a>,
    /// In metadata events, the name of the thread or process.
    pub name: Scalar<'a>,
    /// Only clang's `Total …` rows have this.
    #[serde(rename = "avg ms")]
    pub average: Scalar<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ScopedId<'a> {
    #[serde(borrow)]
    pub local: Scalar<'a>,
    pub global: Scalar<'a>,
}

/// Microseconds, as a JSON number or a string of one.
#[inline]
fn nanoseconds(microseconds: &str) -> Option<i64> {
    let text = microseconds.trim_matches('"');
    let (is_negative, digits) = text.strip_prefix('-').map_or((false, text), |it| (true, it));
    let (whole, decimals) = digits.split_once('.').unwrap_or((digits, ""));
    let whole =
        decimal(whole.as_bytes()).filter(|_| decimals.bytes().all(|it| it.is_ascii_digit()));
    let Some(whole) = whole else {
        // It has an exponent, if it is a number at all.
        let value = text.parse::<f64>().ok().filter(|value| value.abs() < 1e18)?;
        return text.contains(['e', 'E']).then(|| nanoseconds(&value.to_string()))?;
    };
    let digit = |at: usize| decimals.as_bytes().get(at).map_or(0, |it| i64::from(it - b'0'));
    let fraction = 100 * digit(0) + 10 * digit(1) + digit(2) + i64::from(digit(3) >= 5);
    let ns = i64::try_from(whole).ok()?.checked_mul(1000)?.checked_add(fraction)?;
    Some(if is_negative { -ns } else { ns })
}

impl Event<'_> {
    #[inline]
    pub fn time(&self) -> Option<u64> {
        Some(EPOCH.wrapping_add_signed(nanoseconds(self.ts?.get())?))
    }

    #[inline]
    pub fn duration(&self) -> Option<u64> {
        nanoseconds(self.dur?.get())?.try_into().ok()
    }
}

/// An object, or its default where a writer has put something else.
#[derive(Default)]
pub struct Object<T>(pub T);

impl<'de, T: Deserialize<'de> + Default> Deserialize<'de> for Object<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ObjectVisitor(PhantomData)).map(Self)
    }
}

struct ObjectVisitor<T>(PhantomData<T>);

macro_rules! visit_as_default {
    ($($method:ident $kind:ty),*) => {
        $(fn $method<E>(self, _: $kind) -> Result<T, E> { Ok(T::default()) })*
    };
}

impl<'de, T: Deserialize<'de> + Default> Visitor<'de> for ObjectVisitor<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<T, A::Error> {
        T::deserialize(MapAccessDeserializer::new(members))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<T, A::Error> {
        IgnoredAny.visit_seq(items).map(|_| T::default())
    }

    fn visit_unit<E>(self) -> Result<T, E> {
        Ok(T::default())
    }

    visit_as_default!(visit_str &str, visit_u64 u64, visit_i64 i64, visit_f64 f64, visit_bool bool);
}

/// Writers disagree on which fields are numbers and which are strings.
#[derive(Clone, Default, PartialEq)]
pub enum Scalar<'a> {
    #[default]
    Absent,
    Whole(i64),
    Real(f64),
    Text(Cow<'a, str>),
}

impl Scalar<'_> {
    #[inline]
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Absent => "".into(),
            Self::Whole(number) => number.to_string().into(),
            Self::Real(number) => number.to_string().into(),
            Self::Text(text) => text.as_ref().into(),
        }
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Scalar<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ScalarVisitor)
    }
}

struct ScalarVisitor;

impl<'de> Visitor<'de> for ScalarVisitor {
    type Value = Scalar<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    fn visit_u64<E>(self, number: u64) -> Result<Self::Value, E> {
        Ok(number
            .try_into()
            .map_or_else(|_| Scalar::Text(number.to_string().into()), Scalar::Whole))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(Scalar::Whole(number))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
        Ok(Scalar::Real(number))
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Self::Value, E> {
        Ok(Scalar::Text(text.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Scalar::Text(text.to_owned().into()))
    }

    fn visit_bool<E>(self, _: bool) -> Result<Self::Value, E> {
        Ok(Scalar::Absent)
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Scalar::Absent)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        IgnoredAny.visit_seq(items).map(|_| Scalar::Absent)
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<Self::Value, A::Error> {
        IgnoredAny.visit_map(members).map(|_| Scalar::Absent)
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

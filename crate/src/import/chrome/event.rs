//! The fields of a trace event that selftime uses, borrowed from the input.

use crate::error::Result;
use serde::Deserialize;
use serde::de::{Deserializer, Visitor};
use std::{borrow::Cow, fmt};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Event<'a> {
    #[serde(borrow)]
    pub name: Cow<'a, str>,
    #[serde(borrow)]
    pub cat: Scalar<'a>,
    #[serde(borrow)]
    pub ph: Cow<'a, str>,
    pub ts: Scalar<'a>,
    pub dur: Scalar<'a>,
    pub pid: Scalar<'a>,
    pub tid: Scalar<'a>,
    pub args: Option<Arguments<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Arguments<'a> {
    #[serde(borrow)]
    pub detail: Scalar<'a>,
    /// Where `crox` puts a query's key.
    pub arg0: Scalar<'a>,
    /// In metadata events, the name of the thread or process.
    pub name: Scalar<'a>,
    /// Only clang's `Total …` rows have this.
    #[serde(rename = "avg ms")]
    pub average: Scalar<'a>,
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
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Absent => "".into(),
            Self::Whole(number) => number.to_string().into(),
            Self::Real(number) => number.to_string().into(),
            Self::Text(text) => text.as_ref().into(),
        }
    }

    /// The value, taken as microseconds.
    #[inline]
    pub fn nanoseconds(&self) -> Option<i64> {
        // The whole part is scaled apart: times since 1970 leave an f64 no digits for nanoseconds.
        let real = |us: f64| {
            (us.trunc() as i64).checked_mul(1000)?.checked_add((us.fract() * 1e3).round() as i64)
        };
        match self {
            Self::Absent => None,
            Self::Whole(us) => us.checked_mul(1000),
            Self::Real(us) => real(*us),
            Self::Text(text) => real(text.parse().ok().filter(|us: &f64| us.is_finite())?),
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

    fn visit_seq<A: serde::de::SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        serde::de::IgnoredAny.visit_seq(items).map(|_| Scalar::Absent)
    }

    fn visit_map<A: serde::de::MapAccess<'de>>(self, members: A) -> Result<Self::Value, A::Error> {
        serde::de::IgnoredAny.visit_map(members).map(|_| Scalar::Absent)
    }
}

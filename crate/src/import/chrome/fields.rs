//! Reads the members of a JSON object into a value that is already there. An event has so many fields that
//! returning it from a derived reader would slow a load by a fifth.

use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor,
};
use std::{borrow::Cow, fmt};

pub trait Fields<'de> {
    /// Reads the value of a key.
    fn read<A: MapAccess<'de>>(&mut self, key: &[u8], members: &mut A) -> Result<(), A::Error>;
}

#[inline]
pub fn skip<'de, A: MapAccess<'de>>(members: &mut A) -> Result<(), A::Error> {
    members.next_value().map(|IgnoredAny| ())
}

/// As bytes, which saves checking that they are UTF-8.
struct Key<'de>(Cow<'de, [u8]>);

impl<'de> Deserialize<'de> for Key<'de> {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        serde_bytes::deserialize(deserializer).map(Self)
    }
}

/// It leaves the value alone where a writer has put something other than an object.
pub struct Fill<'a, T>(pub &'a mut T);

impl<'de, T: Fields<'de>> DeserializeSeed<'de> for Fill<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! ignore {
    ($($method:ident $kind:ty),*) => {
        $(fn $method<E>(self, _: $kind) -> Result<(), E> { Ok(()) })*
    };
}

impl<'de, T: Fields<'de>> Visitor<'de> for Fill<'_, T> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    #[inline]
    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        while let Some(Key(key)) = members.next_key()? {
            self.0.read(&key, &mut members)?;
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<(), A::Error> {
        IgnoredAny.visit_seq(items).map(drop)
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    ignore!(visit_str &str, visit_u64 u64, visit_i64 i64, visit_f64 f64, visit_bool bool);
}

//! The parts of pprof's `profile.proto` that are used. A text is a position in the string table.

use prost::Message;

#[derive(Clone, PartialEq, Message)]
pub struct ValueType {
    #[prost(uint64, tag = "1")]
    pub name: u64,
    #[prost(uint64, tag = "2")]
    pub unit: u64,
}

#[derive(Clone, PartialEq, Message)]
pub struct Sample {
    /// The leaf comes first.
    #[prost(uint64, repeated, tag = "1")]
    pub locations: Vec<u64>,
    #[prost(int64, repeated, tag = "2")]
    pub values: Vec<i64>,
    #[prost(message, repeated, tag = "3")]
    pub labels: Vec<Label>,
}

#[derive(Clone, PartialEq, Eq, Hash, Message)]
pub struct Label {
    #[prost(uint64, tag = "1")]
    pub key: u64,
    #[prost(uint64, tag = "2")]
    pub text: u64,
    #[prost(int64, tag = "3")]
    pub number: i64,
    #[prost(uint64, tag = "4")]
    pub unit: u64,
}

#[derive(Clone, PartialEq, Message)]
pub struct Mapping {
    #[prost(uint64, tag = "1")]
    pub id: u64,
    #[prost(uint64, tag = "5")]
    pub file: u64,
}

#[derive(Clone, PartialEq, Message)]
pub struct Location {
    #[prost(uint64, tag = "1")]
    pub id: u64,
    #[prost(uint64, tag = "2")]
    pub mapping: u64,
    /// Each is inlined into the next.
    #[prost(message, repeated, tag = "4")]
    pub lines: Vec<Line>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Line {
    #[prost(uint64, tag = "1")]
    pub function: u64,
    #[prost(int64, tag = "2")]
    pub line: i64,
}

#[derive(Clone, PartialEq, Message)]
pub struct Function {
    #[prost(uint64, tag = "1")]
    pub id: u64,
    #[prost(uint64, tag = "2")]
    pub name: u64,
    #[prost(uint64, tag = "3")]
    pub symbol: u64,
    #[prost(uint64, tag = "4")]
    pub file: u64,
    #[prost(int64, tag = "5")]
    pub line: i64,
}

/// The numbers of the outer message's fields.
pub mod tag {
    pub const SAMPLE_TYPE: u64 = 1;
    pub const SAMPLE: u64 = 2;
    pub const MAPPING: u64 = 3;
    pub const LOCATION: u64 = 4;
    pub const FUNCTION: u64 = 5;
    pub const STRING: u64 = 6;
    pub const DROP_FRAMES: u64 = 7;
    pub const KEEP_FRAMES: u64 = 8;
    pub const TIME_NANOS: u64 = 9;
    pub const PERIOD_TYPE: u64 = 11;
    pub const COMMENT: u64 = 13;
    pub const DEFAULT_SAMPLE_TYPE: u64 = 14;
    pub const LAST: u64 = 15;
}

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Number(u64),
    Bytes(&'a [u8]),
}

pub enum Field<'a> {
    /// Its number, its value, and the length of both.
    Whole(u64, Value<'a>, usize),
    Cut,
    Invalid,
}

/// The field of the outer message at the start of `bytes`. The library would want the whole message at once.
pub fn field(bytes: &[u8]) -> Field<'_> {
    let mut rest = bytes;
    let mut number = || prost::encoding::decode_varint(&mut rest).ok();
    let Some((key, number)) = number().zip(number()) else {
        return if bytes.len() < 20 { Field::Cut } else { Field::Invalid };
    };
    let start = bytes.len() - rest.len();
    match (key >> 3, key & 7) {
        (0, _) | (..=tag::STRING, 0) => Field::Invalid,
        (tag, 0) => Field::Whole(tag, Value::Number(number), start),
        (tag, 2) => match usize::try_from(number).ok().and_then(|length| rest.get(..length)) {
            Some(value) => Field::Whole(tag, Value::Bytes(value), start + value.len()),
            None => Field::Cut,
        },
        _ => Field::Invalid,
    }
}

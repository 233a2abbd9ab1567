//! Collects numbers and texts in a report's columns.

use crate::import::layout::{Field, MAGIC, VERSION};
use crate::profile::{Id, NameId, Names, without_home};
use integer_encoding::VarInt;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
struct Column {
    #[serde(with = "serde_bytes")]
    numbers: Vec<u8>,
    /// They get their positions only once all pieces are joined.
    texts: Vec<NameId>,
}

#[derive(Serialize, Deserialize)]
pub struct Columns {
    columns: Vec<Column>,
    texts: Names,
}

impl Default for Columns {
    fn default() -> Self {
        Self { columns: vec![Column::default(); Field::NAMES.len()], texts: Names::default() }
    }
}

fn push(bytes: &mut Vec<u8>, number: u64) {
    let mut encoded = [0; 10];
    let length = number.encode_var(&mut encoded);
    bytes.extend_from_slice(&encoded[..length]);
}

fn zigzag(from: u64, to: u64) -> u64 {
    let difference = to.wrapping_sub(from) as i64;
    (difference << 1 ^ difference >> 63) as u64
}

impl Columns {
    pub fn number(&mut self, field: Field, number: u64) {
        push(&mut self.columns[field as usize].numbers, number);
    }

    /// A difference that may be negative.
    pub fn moved(&mut self, field: Field, from: u64, to: u64) {
        self.number(field, zigzag(from, to));
    }

    pub fn count(&mut self, field: Field, count: usize) {
        self.number(field, count as u64);
    }

    pub fn flag(&mut self, field: Field, flag: bool) {
        self.number(field, flag.into());
    }

    pub fn one_of<T: PartialEq>(&mut self, field: Field, values: &[T], value: T) {
        self.count(field, values.iter().position(|it| *it == value).unwrap_or(0));
    }

    /// Every text of a report comes through here, so none has a home folder.
    pub fn text(&mut self, field: Field, text: &str) {
        self.columns[field as usize].texts.push(self.texts.intern(&without_home(text)));
    }

    pub fn append(&mut self, other: Self) {
        let texts: Vec<NameId> = other.texts.iter().map(|text| self.texts.intern(text)).collect();
        for (column, more) in self.columns.iter_mut().zip(other.columns) {
            column.numbers.extend(more.numbers);
            column.texts.extend(more.texts.into_iter().map(|text| texts[text.index()]));
        }
    }

    pub fn into_bytes(self) -> Vec<u8> {
        let Self { mut columns, texts } = self;
        for text in texts.iter() {
            push(&mut columns[Field::TextLength as usize].numbers, text.len() as u64);
            columns[Field::TextBytes as usize].numbers.extend(text.as_bytes());
        }
        for Column { numbers, texts } in &mut columns {
            let positions = texts.iter().map(|text| u64::from(text.0));
            positions.fold(0, |previous, position| {
                push(numbers, zigzag(previous, position));
                position
            });
        }
        let used = || Field::NAMES.iter().zip(&columns).filter(|it| !it.1.numbers.is_empty());
        let lengths: Vec<String> =
            used().map(|(name, it)| format!("[\"{name}\",{}]", it.numbers.len())).collect();
        let header = format!("{{\"version\":{VERSION},\"columns\":[{}]}}\n", lengths.join(","));
        let mut bytes = [MAGIC, header.as_bytes()].concat();
        used().for_each(|(_, column)| bytes.extend(&column.numbers));
        bytes
    }
}

//! What a file has said so far. Samples usually come before the locations and strings that they name.

use super::messages::{Function, Label, Location, Mapping, Sample, Value, ValueType, tag};
use crate::error::{Error, ErrorKind, Result, fail};
use crate::limits;
use crate::profile::{Column, Id, KeyId, NameId, NodeId, TreeBuilder, check_depth};
use foldhash::HashMap;
use prost::Message;

/// Most writers count their ids from 1. Others use addresses, which are then numbered from here.
const FIRST_LARGE_ID: u32 = 1 << 31;

#[derive(Default)]
pub struct Records {
    pub types: Vec<ValueType>,
    /// Of locations.
    pub tree: TreeBuilder<NameId>,
    large_ids: HashMap<u64, NameId>,
    pub samples: Column<(NodeId, KeyId)>,
    /// Those of each sample in turn.
    pub values: Column<i64>,
    /// Each set of labels, and its position among them.
    pub labels: HashMap<Vec<Label>, KeyId>,
    pub locations: HashMap<NameId, Location>,
    pub functions: HashMap<u64, Function>,
    pub mappings: HashMap<u64, Mapping>,
    strings: Vec<String>,
    /// The end of the file is lost, so a string that is not there is empty.
    pub lacks_strings: bool,
    /// By tag, the fields that are one number.
    pub numbers: [u64; tag::LAST as usize + 1],
    /// It is used again, for its buffers.
    sample: Sample,
}

pub fn damaged() -> Error {
    let message = "This pprof profile is cut short or damaged: it names a location, function or string that it lacks.";
    Error::new(ErrorKind::Unreadable, message)
}

impl Records {
    pub fn has_types(&self) -> bool {
        !self.types.is_empty()
    }

    pub fn string(&self, position: u64) -> Result<&str> {
        let text = usize::try_from(position).ok().and_then(|at| self.strings.get(at));
        text.map(String::as_str).or(self.lacks_strings.then_some("")).ok_or_else(damaged)
    }

    #[inline]
    fn location_id(large_ids: &mut HashMap<u64, NameId>, id: u64) -> NameId {
        let next = NameId(FIRST_LARGE_ID + large_ids.len() as u32);
        if id < FIRST_LARGE_ID.into() {
            NameId(id as u32)
        } else {
            *large_ids.entry(id).or_insert(next)
        }
    }

    fn add_sample(&mut self, bytes: &[u8]) -> Result<bool> {
        self.sample.clear();
        let is_read = self.sample.merge(bytes).is_ok();
        let Sample { locations, values, labels } = &self.sample;
        if !is_read || self.values.len() != self.samples.len() * values.len() {
            return Ok(false);
        }
        check_depth(locations.len())?;
        let node = locations.iter().rev().fold(NodeId::ROOT, |caller, &id| {
            self.tree.child(caller, Self::location_id(&mut self.large_ids, id))
        });
        let next = KeyId::at(self.labels.len());
        let key = match self.labels.get(labels) {
            Some(&known) => known,
            None => *self.labels.entry(labels.clone()).or_insert(next),
        };
        self.samples.push((node, key));
        values.iter().for_each(|&value| self.values.push(value));
        Ok(true)
    }

    /// Returns whether the field could be read.
    pub fn add(&mut self, tag: u64, value: Value) -> Result<bool> {
        let bytes = match value {
            Value::Bytes(bytes) => bytes,
            Value::Number(number) => {
                self.numbers.get_mut(tag as usize).into_iter().for_each(|it| *it = number);
                return Ok(true);
            }
        };
        let added = match tag {
            tag::SAMPLE => return self.add_sample(bytes),
            tag::SAMPLE_TYPE if self.types.len() == limits::SAMPLE_TYPES => {
                fail!(
                    Limit,
                    "This pprof profile has more than {} sample types, which is the limit.",
                    limits::SAMPLE_TYPES
                )
            }
            tag::SAMPLE_TYPE => ValueType::decode(bytes).map(|it| self.types.push(it)),
            tag::MAPPING => Mapping::decode(bytes).map(|it| _ = self.mappings.insert(it.id, it)),
            tag::FUNCTION => Function::decode(bytes).map(|it| _ = self.functions.insert(it.id, it)),
            tag::LOCATION => Location::decode(bytes).map(|it| {
                self.locations.insert(Self::location_id(&mut self.large_ids, it.id), it);
            }),
            tag::STRING => {
                self.strings.push(String::from_utf8_lossy(bytes).into_owned());
                Ok(())
            }
            _ => Ok(()),
        };
        Ok(added.is_ok())
    }
}

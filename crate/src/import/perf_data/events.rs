//! What a file says besides its records: its events, its build ids and its kernel.

use crate::error::{Result, fail};
use crate::import::source::integer;
use crate::limits;
use crate::profile::hexadecimal;
use byteorder::LittleEndian;
use foldhash::HashMap;
use linux_perf_data::Feature;
use linux_perf_data::linux_perf_event_reader::constants::PERF_RECORD_MISC_BUILD_ID_SIZE;
use linux_perf_data::linux_perf_event_reader::*;

/// The features that are read.
pub const FEATURES: [Feature; 3] = [Feature::BUILD_ID, Feature::OSRELEASE, Feature::EVENT_DESC];

pub struct Event {
    pub attr: PerfEventAttr,
    pub parse_info: RecordParseInfo,
    /// With the bits that the library does not know.
    pub read_format: u64,
    pub name: String,
}

#[derive(Default)]
pub struct Events {
    pub all: Vec<Event>,
    /// An event has an id for each processor.
    positions: HashMap<u64, usize>,
    /// By path.
    pub build_ids: HashMap<String, String>,
    pub kernel_release: String,
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&bytes[..memchr::memchr(0, bytes).unwrap_or(bytes.len())]).into_owned()
}

fn take_number(bytes: &mut &[u8]) -> Option<usize> {
    bytes.split_off(..4).map(|it| integer::<4>(it, 0) as usize)
}

fn take_text(bytes: &mut &[u8]) -> Option<String> {
    let length = take_number(bytes)?;
    bytes.split_off(..length).map(text)
}

/// A recording that was killed lacks the names.
fn default_name(kind: PerfEventType) -> String {
    let name = match kind {
        PerfEventType::Hardware(HardwareEventId::CpuCycles, _) => "Cycles".to_owned(),
        PerfEventType::Hardware(id, _) => format!("{id:?}"),
        PerfEventType::Software(id) => format!("{id:?}"),
        PerfEventType::Tracepoint(id) => format!("Tracepoint{id}"),
        _ => "Event".to_owned(),
    };
    let letter =
        |it: char| it.is_uppercase().then_some('-').into_iter().chain([it.to_ascii_lowercase()]);
    name.chars().flat_map(letter).skip(1).collect()
}

impl Events {
    /// `bytes` start with its attributes. Returns the rest.
    pub fn add<'a>(&mut self, bytes: &'a [u8]) -> Result<&'a [u8]> {
        if self.all.len() == limits::PERF_EVENTS {
            fail!(
                Limit,
                "This recording has more than {} events, which is the limit.",
                limits::PERF_EVENTS
            );
        }
        let Ok((attr, size)) = PerfEventAttr::parse::<_, LittleEndian>(bytes) else {
            fail!(
                Unreadable,
                "This perf.data file is damaged, or has an event of an unknown kind. Try `perf script > perf.txt`."
            );
        };
        let mut name = default_name(attr.type_);
        if self.all.iter().any(|it| it.name == name) {
            name = format!("{name}-{}", self.all.len() + 1);
        }
        let parse_info = RecordParseInfo::new(&attr, Endianness::LittleEndian);
        self.all.push(Event { attr, parse_info, read_format: integer::<8>(bytes, 32), name });
        Ok(bytes.get(size as usize..).unwrap_or_default())
    }

    /// For the event that was added last.
    pub fn add_ids(&mut self, ids: &[u8]) {
        let position = self.all.len() - 1;
        self.positions.extend(ids.chunks_exact(8).map(|id| (integer::<8>(id, 0), position)));
    }

    pub fn with_id(&self, id: u64) -> Option<usize> {
        self.positions.get(&id).copied()
    }

    /// The position of a record's event. What perf has made up itself has the id 0, and the first event's layout.
    #[inline]
    pub fn of_record(&self, kind: RecordType, body: &[u8]) -> Option<usize> {
        let [first, others @ ..] = &self.all[..] else { return None };
        let id = others.first().and_then(|_| {
            get_record_id::<LittleEndian>(kind, body.into(), &first.parse_info.id_parse_info)
        });
        id.filter(|&id| id != 0).map_or(Some(0), |id| self.with_id(id))
    }

    /// `misc` and `body` are those of a record that has a build id and a path.
    pub fn add_build_id(&mut self, misc: u16, body: &[u8]) -> Option<()> {
        let (id, path) = (body.get(4..28)?, text(body.get(28..)?));
        let length = if misc & PERF_RECORD_MISC_BUILD_ID_SIZE != 0 { id[20].min(20) } else { 20 };
        self.build_ids.insert(path, hexadecimal(&id[..length.into()]));
        Some(())
    }

    /// Nothing if it is cut short.
    pub fn add_feature(&mut self, feature: Feature, mut bytes: &[u8]) -> Option<()> {
        match feature {
            Feature::OSRELEASE => self.kernel_release = take_text(&mut bytes)?,
            Feature::BUILD_ID => {
                while let Ok(header) = PerfEventHeader::parse::<_, LittleEndian>(bytes) {
                    self.add_build_id(
                        header.misc,
                        bytes.split_off(..header.size.into())?.get(8..)?,
                    )?;
                }
            }
            Feature::EVENT_DESC => {
                let (count, attr_size) = (take_number(&mut bytes)?, take_number(&mut bytes)?);
                for position in 0..count {
                    bytes.split_off(..attr_size)?;
                    let (ids, name) = (take_number(&mut bytes)?, take_text(&mut bytes)?);
                    bytes.split_off(..ids.checked_mul(8)?)?;
                    self.all.get_mut(position)?.name = name;
                }
            }
            _ => {}
        }
        Some(())
    }
}

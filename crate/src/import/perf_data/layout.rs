//! Where a file's records lie. What perf writes to a pipe has its events among those.

use super::events::{Events, FEATURES};
use crate::error::{Error, ErrorKind, Result, fail};
use crate::import::source::{Source, integer};
use crate::limits;
use crate::profile::Notice;
use linux_perf_data::{Feature, FeatureSet};
use std::ops::Range;

const PIPE_HEADER_BYTES: u64 = 16;
const FILE_HEADER_BYTES: u64 = 104;
pub const CONVERT: &str = "Convert it where it was recorded: `perf script > perf.txt`.";

#[derive(Default)]
pub struct Layout {
    pub records: Range<u64>,
    pub events: Events,
    /// It says how the file is incomplete.
    pub loss: Option<Notice>,
}

fn damaged() -> Error {
    Error::new(
        ErrorKind::Unreadable,
        "This perf.data file is cut short or damaged before its first record.",
    )
}

/// Nothing unless the file has all of it.
fn section(file: &dyn Source, offset: u64, size: u64) -> Option<Vec<u8>> {
    let fits = offset.checked_add(size)? <= file.size() && size <= limits::RECORD_BYTES as u64;
    let mut bytes = fits.then(|| vec![0; size as usize])?;
    file.read_at(offset, &mut bytes).ok().map(|()| bytes)
}

/// `place` is an offset and a size.
fn section_at(file: &dyn Source, place: &[u8]) -> Option<Vec<u8>> {
    section(file, integer::<8>(place, 0), integer::<8>(place, 8))
}

impl Layout {
    pub fn read(file: &dyn Source) -> Result<Self> {
        let start = section(file, 0, PIPE_HEADER_BYTES).ok_or_else(damaged)?;
        if !start.starts_with(b"PERFILE2") {
            fail!(Unsupported, "This perf.data file is from a big-endian machine. {CONVERT}");
        }
        if integer::<8>(&start, 8) == PIPE_HEADER_BYTES {
            return Ok(Self { records: PIPE_HEADER_BYTES..file.size(), ..Self::default() });
        }
        let header = section(file, 0, FILE_HEADER_BYTES).ok_or_else(damaged)?;
        let word = |position: usize| integer::<8>(&header, 8 * position);
        let features = FeatureSet([9, 10, 11, 12].map(word));
        if features.has_feature(Feature::DIR_FORMAT) {
            fail!(
                Unsupported,
                "This is one file of a recording that perf has written as a folder. {CONVERT}"
            );
        }
        let (mut events, attrs) =
            (Events::default(), section_at(file, &header[24..]).ok_or_else(damaged)?);
        let entry_bytes =
            usize::try_from(word(2)).ok().filter(|&it| it > 16).ok_or_else(damaged)?;
        let mut id_bytes = 0;
        for entry in attrs.chunks_exact(entry_bytes) {
            events.add(entry)?;
            let ids = section_at(file, &entry[entry_bytes - 16..]).ok_or_else(damaged)?;
            id_bytes += ids.len() as u64;
            events.add_ids(Some(&ids).filter(|_| id_bytes <= file.size()).ok_or_else(damaged)?);
        }
        let (start, end) = (word(5), word(5).saturating_add(word(6)));
        if start == end {
            let text = "perf was killed while it recorded this, so the last samples are missing.";
            return Ok(Self {
                records: start..file.size(),
                events,
                loss: Some(Notice::incomplete(text)),
            });
        }
        // A table with the place of each feature follows the records.
        let mut read_feature = |(feature, position): (Feature, u64)| {
            let place = section(file, end.checked_add(16 * position)?, 16)?;
            events.add_feature(feature, &section_at(file, &place)?)
        };
        let wanted = features.iter().zip(0..).filter(|it| FEATURES.contains(&it.0));
        let is_whole = wanted.filter(|&it| read_feature(it).is_none()).count() == 0;
        let loss = if end > file.size() {
            Some(Notice::incomplete("The file is cut short, so its last samples are missing."))
        } else {
            let text = "The end of the file, with the names of its events and its build ids, is cut short or damaged.";
            (!is_whole).then(|| Notice::remark(text))
        };
        Ok(Self { records: start..end.min(file.size()), events, loss })
    }
}

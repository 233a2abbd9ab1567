//! Cuts a file into its records, and hands those of the kernel on in order of time.

use super::events::Events;
use super::layout::{CONVERT, Layout};
use super::order::Order;
use super::sampler::Sampler;
use super::unpacking::Unpacker;
use crate::error::{Result, fail};
use crate::import::feeder::{Feeder, Sink};
use crate::import::source::{READ_BYTES, Source, integer};
use crate::limits;
use crate::profile::{Notice, counted};
use byteorder::LittleEndian;
use linux_perf_data::linux_perf_event_reader::{PerfEventHeader, RecordType, get_record_timestamp};
use linux_perf_data::{Feature, UserRecordType};

struct Records<'a> {
    events: Events,
    sampler: Sampler<'a>,
    order: Order,
    unpacker: Unpacker,
    unpacked: Vec<u8>,
    most_unpacked_bytes: u64,
    /// A record of tracing data is followed by bytes that are no records.
    bytes_to_skip: u64,
    without_event: u64,
    is_cut: bool,
    is_damaged: bool,
}

/// The record at the start of `bytes`, which then lose it.
#[inline]
fn split_record<'a>(
    bytes: &mut &'a [u8],
    is_damaged: &mut bool,
) -> Option<(PerfEventHeader, &'a [u8])> {
    let header = PerfEventHeader::parse::<_, LittleEndian>(*bytes).ok()?;
    *is_damaged |= usize::from(header.size) < PerfEventHeader::STRUCT_SIZE
        || !(1..128).contains(&header.type_);
    let record = (!*is_damaged).then(|| bytes.split_off(..header.size.into()))??;
    Some((header, &record[PerfEventHeader::STRUCT_SIZE..]))
}

impl Records<'_> {
    fn release(&mut self, unpacked_bytes: u64) -> Result<()> {
        self.order.release(unpacked_bytes, |record| self.sampler.add(record, &self.events))
    }

    fn add_kernel_record(&mut self, header: PerfEventHeader, body: &[u8]) -> Result<()> {
        let kind = RecordType(header.type_);
        let event = self.events.of_record(kind, body);
        let Some(event) =
            event.or((kind != RecordType::SAMPLE && !self.events.all.is_empty()).then_some(0))
        else {
            self.without_event += u64::from(kind == RecordType::SAMPLE);
            return Ok(());
        };
        let time = get_record_timestamp::<LittleEndian>(
            kind,
            body.into(),
            &self.events.all[event].parse_info,
        );
        self.order.push(time.filter(|&it| it != u64::MAX).unwrap_or(0), header, event, body)
    }

    fn unpack(&mut self) -> Result<()> {
        let mut unpacked = std::mem::take(&mut self.unpacked);
        while !self.is_damaged && self.unpacker.next_block(&mut unpacked)? {
            if self.unpacker.unpacked_bytes > self.most_unpacked_bytes {
                fail!(
                    Limit,
                    "This recording unpacks to over 1 GiB plus {} times its size, which is the limit.",
                    limits::PERF_UNPACK_RATIO
                );
            }
            let mut rest = &unpacked[..];
            while let Some((header, body)) = split_record(&mut rest, &mut self.is_damaged) {
                if RecordType(header.type_).is_builtin_type() {
                    self.add_kernel_record(header, body)?;
                }
            }
            unpacked.drain(..unpacked.len() - rest.len());
            self.release(self.unpacker.unpacked_bytes)?;
        }
        self.unpacked = unpacked;
        Ok(())
    }

    fn add(&mut self, header: PerfEventHeader, body: &[u8]) -> Result<()> {
        let Some(kind) = UserRecordType::try_from(RecordType(header.type_)) else {
            return self.add_kernel_record(header, body);
        };
        let number = body.first_chunk().map_or(0, |&it| u64::from_le_bytes(it));
        let after_number = body.get(8..).unwrap_or_default();
        match kind {
            UserRecordType::PERF_FINISHED_ROUND => {
                self.order.end_round(self.unpacker.unpacked_bytes + self.unpacker.window_bytes);
                self.release(self.unpacker.unpacked_bytes)?;
            }
            UserRecordType::PERF_COMPRESSED => {
                self.unpacker.push(body);
                self.unpack()?;
            }
            UserRecordType::PERF_COMPRESSED2 => {
                self.unpacker.push(&after_number[..number.min(after_number.len() as u64) as usize]);
                self.unpack()?;
            }
            UserRecordType::PERF_HEADER_ATTR => {
                let ids = self.events.add(body)?;
                self.events.add_ids(ids);
            }
            UserRecordType::PERF_HEADER_FEATURE => {
                self.events.add_feature(Feature(number as u32), after_number);
            }
            UserRecordType::PERF_HEADER_BUILD_ID => _ = self.events.add_build_id(header.misc, body),
            UserRecordType::PERF_HEADER_TRACING_DATA if body.len() >= 4 => {
                self.bytes_to_skip = integer::<4>(body, 0).next_multiple_of(8);
            }
            UserRecordType::PERF_AUXTRACE => {
                fail!(
                    Unsupported,
                    "This recording has a trace of the processor, which selftime does not decode. {CONVERT}"
                )
            }
            _ => {}
        }
        Ok(())
    }
}

impl Sink for Records<'_> {
    fn consume(&mut self, bytes: &[u8], last: bool) -> Result<usize> {
        let mut rest = bytes;
        loop {
            let skipped = self.bytes_to_skip.min(rest.len() as u64);
            (rest, self.bytes_to_skip) = (&rest[skipped as usize..], self.bytes_to_skip - skipped);
            let Some((header, body)) = split_record(&mut rest, &mut self.is_damaged) else { break };
            self.add(header, body)?;
        }
        self.is_cut |= last && !rest.is_empty();
        Ok(if self.is_damaged { bytes.len() } else { bytes.len() - rest.len() })
    }
}

pub fn read<'a>(
    file: &dyn Source,
    layout: Layout,
    sampler: Sampler<'a>,
) -> Result<(Sampler<'a>, Vec<Notice>)> {
    let Layout { records: range, events, loss } = layout;
    let most_unpacked_bytes = file
        .size()
        .saturating_mul(limits::PERF_UNPACK_RATIO)
        .saturating_add(limits::UNPACK_ALLOWANCE);
    let (order, unpacker, unpacked, bytes_to_skip, without_event, is_cut, is_damaged) =
        Default::default();
    let mut feeder = Feeder::new(Box::new(Records {
        events,
        sampler,
        order,
        unpacker,
        unpacked,
        most_unpacked_bytes,
        bytes_to_skip,
        without_event,
        is_cut,
        is_damaged,
    }));
    let mut chunk = Vec::new();
    for start in range.clone().step_by(READ_BYTES as usize) {
        chunk.resize((range.end - start).min(READ_BYTES) as usize, 0);
        file.read_at(start, &mut chunk)?;
        feeder.push(&chunk)?;
    }
    let mut records = feeder.close()?;
    let was_damaged = std::mem::take(&mut records.is_damaged);
    records.is_cut |= records.unpacker.end();
    records.unpack()?;
    records.release(u64::MAX)?;
    let is_cut = records.is_cut || !records.unpacked.is_empty();
    let text = match was_damaged || records.is_damaged {
        true => Some("A record of the file is damaged. The samples after it are missing."),
        false => (is_cut && loss.is_none())
            .then_some("The file ends in the middle of a record, so its last samples are missing."),
    };
    let strays = counted(records.without_event, "sample");
    let notices = [
        loss,
        text.map(Notice::incomplete),
        (records.without_event > 0)
            .then(|| Notice::skipped(format!("Left out {strays} of no known event."))),
    ];
    Ok((records.sampler, notices.into_iter().flatten().collect()))
}

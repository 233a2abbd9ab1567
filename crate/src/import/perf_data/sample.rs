//! One sample. The library misreads the counters that it may have, so those are cut out first.

use crate::import::source::integer;
use byteorder::LittleEndian;
use linux_perf_data::linux_perf_event_reader::*;

/// Each is one word, and they all come before the counters.
const FIRST_FIELDS: SampleFormat = SampleFormat::IDENTIFIER
    .union(SampleFormat::IP)
    .union(SampleFormat::TID)
    .union(SampleFormat::TIME)
    .union(SampleFormat::ADDR)
    .union(SampleFormat::ID)
    .union(SampleFormat::STREAM_ID)
    .union(SampleFormat::CPU)
    .union(SampleFormat::PERIOD);
/// Those that follow the call chain, up to the last that is used.
const LAST_FIELDS: SampleFormat = SampleFormat::RAW
    .union(SampleFormat::BRANCH_STACK)
    .union(SampleFormat::REGS_USER)
    .union(SampleFormat::STACK_USER);
const READ_FORMAT_LOST: u64 = 1 << 4;

pub type Word = [u8; 8];

pub struct Sample<'a> {
    pub fields: SampleRecord<'a>,
    /// Addresses from the leaf on. A marker comes before those of the kernel, and before those of the program.
    pub chain: &'a [Word],
    /// The id and the total of each event that was read along.
    pub counters: Vec<(u64, u64)>,
}

fn take_words<'a>(bytes: &mut &'a [u8], count: u64) -> Option<&'a [u8]> {
    bytes.split_off(..usize::try_from(count.checked_mul(8)?).ok()?)
}

fn take_word(bytes: &mut &[u8]) -> Option<u64> {
    take_words(bytes, 1).map(|it| integer::<8>(it, 0))
}

fn take_counters(bytes: &mut &[u8], format: u64) -> Option<Vec<(u64, u64)>> {
    let has = |flag: u64| u64::from(format & flag != 0);
    let times =
        has(ReadFormat::TOTAL_TIME_ENABLED.bits()) + has(ReadFormat::TOTAL_TIME_RUNNING.bits());
    let (first, is_group) = (take_word(bytes)?, has(ReadFormat::GROUP.bits()) == 1);
    take_words(bytes, times)?;
    let counter = |_| {
        let total = if is_group { take_word(bytes)? } else { first };
        let id = if has(ReadFormat::ID.bits()) == 1 { take_word(bytes)? } else { 0 };
        take_words(bytes, has(READ_FORMAT_LOST)).map(|_| (id, total))
    };
    (0..if is_group { first } else { 1 }).map(counter).collect()
}

impl<'a> Sample<'a> {
    #[inline]
    pub fn parse(
        mut body: &'a [u8],
        misc: u16,
        info: &RecordParseInfo,
        read_format: u64,
    ) -> Option<Self> {
        let format = info.sample_format;
        let first = take_words(&mut body, (format & FIRST_FIELDS).bits().count_ones().into())?;
        let counters = match format.contains(SampleFormat::READ) {
            true => take_counters(&mut body, read_format)?,
            false => Vec::new(),
        };
        let length =
            if format.contains(SampleFormat::CALLCHAIN) { take_word(&mut body)? } else { 0 };
        let chain = take_words(&mut body, length)?.as_chunks().0;
        let info =
            RecordParseInfo { sample_format: format & (FIRST_FIELDS | LAST_FIELDS), ..*info };
        let fields =
            SampleRecord::parse::<LittleEndian>(RawData::Split(first, body), misc, &info).ok()?;
        Some(Self { fields, chain, counters })
    }
}

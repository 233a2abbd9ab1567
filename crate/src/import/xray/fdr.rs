//! Flight-data-recorder mode: a ring of buffers, each of one thread. Once the ring has wrapped,
//! newer buffers precede older ones, so all are collected and then decoded in time order.

use super::calls::Calls;
use super::log::{Damage, HEADER_BYTES, Header};
use crate::error::Result;
use crate::import::content::Content;
use crate::import::feeder::Sink;
use crate::import::format::{Decoder, ImportOptions};
use crate::import::source::integer;
use crate::sort::SharedSort;

const FUNCTION_BYTES: usize = 8;
const METADATA_BYTES: usize = 16;

// The first byte of each metadata record.
const NEW_BUFFER: u8 = 0x01;
const END_OF_BUFFER: u8 = 0x03;
const NEW_CPU: u8 = 0x05;
const CLOCK_WRAP: u8 = 0x07;
const WALL_TIME: u8 = 0x09;
const CUSTOM_EVENT: u8 = 0x0B;
const ARGUMENT: u8 = 0x0D;
const EXTENTS: u8 = 0x0F;
const TYPED_EVENT: u8 = 0x11;
const PROCESS: u8 = 0x13;

struct Buffer {
    offset: u64,
    bytes: Vec<u8>,
}

/// What the records at the start of a buffer say.
struct Preamble {
    thread: u32,
    process: u32,
    first_tick: u64,
}

pub struct Fdr {
    header: Option<Header>,
    calls: Calls,
    buffers: Vec<Buffer>,
    /// Bytes of the last buffer that are yet to come.
    missing: u64,
    offset: u64,
    in_junk: bool,
    damage: Damage,
}

impl Buffer {
    fn preamble(&self) -> Option<Preamble> {
        let (mut thread, mut process) = (None, 0);
        for record in self.bytes.as_chunks::<METADATA_BYTES>().0 {
            match record[0] {
                NEW_BUFFER => thread = Some(integer::<4>(record, 1) as u32),
                PROCESS => process = integer::<4>(record, 1) as u32,
                WALL_TIME => {}
                NEW_CPU => {
                    return Some(Preamble {
                        thread: thread?,
                        process,
                        first_tick: integer::<8>(record, 3),
                    });
                }
                _ => break,
            }
        }
        None
    }
}

/// How far a run of records got.
enum Progress {
    More(usize),
    End,
    Broken(usize),
}

/// Decodes some records from `at` on. `tick` is the buffer's running clock.
#[inline(never)]
fn decode(
    bytes: &[u8],
    mut at: usize,
    version: u64,
    tick: &mut u64,
    calls: &mut Calls,
) -> Result<Progress> {
    for _ in 0..4096 {
        let Some(record) = bytes.get(at..at + FUNCTION_BYTES) else {
            return Ok(if at == bytes.len() { Progress::End } else { Progress::Broken(at) });
        };
        let word = integer::<4>(record, 0) as u32;
        if word & 1 == 0 {
            *tick = tick.wrapping_add(integer::<4>(record, 4));
            match word >> 1 & 7 {
                0 | 3 => calls.enter(word >> 4, *tick)?,
                1 | 2 => calls.exit(word >> 4, *tick)?,
                _ => return Ok(Progress::Broken(at)),
            }
            at += FUNCTION_BYTES;
            continue;
        }
        let Some(record) = bytes.get(at..at + METADATA_BYTES) else {
            return Ok(Progress::Broken(at));
        };
        match record[0] {
            NEW_BUFFER | WALL_TIME | PROCESS => {}
            END_OF_BUFFER if version == 1 => return Ok(Progress::End),
            NEW_CPU => *tick = integer::<8>(record, 3),
            CLOCK_WRAP => *tick = integer::<8>(record, 1),
            ARGUMENT => calls.argument(None, integer::<8>(record, 1)),
            kind @ (CUSTOM_EVENT | TYPED_EVENT) => {
                let payload = integer::<4>(record, 1) as usize;
                if payload > bytes.len() - at - METADATA_BYTES {
                    return Ok(Progress::Broken(at));
                }
                if kind == TYPED_EVENT || version >= 5 {
                    *tick = tick.wrapping_add_signed((integer::<4>(record, 5) as i32).into());
                }
                calls.event();
                at += payload;
            }
            _ => return Ok(Progress::Broken(at)),
        }
        at += METADATA_BYTES;
    }
    Ok(Progress::More(at))
}

impl Fdr {
    pub fn new(options: ImportOptions) -> Self {
        let (calls, damage) = (Calls::new(options), Damage::default());
        Self {
            header: None,
            calls,
            buffers: Vec::new(),
            missing: 0,
            offset: 0,
            in_junk: false,
            damage,
        }
    }

    /// Uses the start of `bytes`, and returns how much; 0 if more is needed.
    fn step(&mut self, header: Header, bytes: &[u8]) -> usize {
        if let Some(buffer) = self.buffers.last_mut().filter(|_| self.missing > 0) {
            let length = self.missing.min(bytes.len() as u64);
            // The claimed size is believed only as far as a real buffer goes.
            if buffer.bytes.is_empty() {
                buffer.bytes.reserve_exact(self.missing.min(4 << 20) as usize);
            }
            buffer.bytes.extend_from_slice(&bytes[..length as usize]);
            self.missing -= length;
            return length as usize;
        }
        let used = if header.version == 1 {
            self.missing = header.buffer_bytes.max(METADATA_BYTES as u64);
            0
        } else if bytes[0] != EXTENTS {
            if !std::mem::replace(&mut self.in_junk, true) {
                self.damage.add(self.offset);
            }
            return memchr::memchr(EXTENTS, bytes).unwrap_or(bytes.len());
        } else if bytes.len() < METADATA_BYTES {
            return 0;
        } else {
            (self.missing, self.in_junk) = (integer::<8>(bytes, 1), false);
            METADATA_BYTES
        };
        if self.missing > 0 {
            self.buffers.push(Buffer { offset: self.offset + used as u64, bytes: Vec::new() });
        }
        if used == 0 { self.step(header, bytes) } else { used }
    }
}

impl Sink for Fdr {
    fn consume(&mut self, bytes: &[u8], last: bool) -> Result<usize> {
        let mut used = 0;
        if self.header.is_none() {
            self.header = Header::read(bytes, last)?;
            (used, self.offset) = (HEADER_BYTES, HEADER_BYTES as u64);
        }
        let Some(header) = self.header else { return Ok(0) };
        while used < bytes.len()
            && let length @ 1.. = self.step(header, &bytes[used..])
        {
            used += length;
            self.offset += length as u64;
        }
        self.damage.is_cut = last && (used < bytes.len() || self.missing > 0);
        Ok(used)
    }
}

impl Decoder for Fdr {
    fn finish(self: Box<Self>) -> Result<Content> {
        let Self { header, mut calls, buffers, mut damage, .. } = *self;
        let (version, ticks_per_second) =
            header.map_or((0, 0), |it| (it.version, it.ticks_per_second));
        let cut_buffer = buffers.last().map(|buffer| buffer.offset).filter(|_| damage.is_cut);
        let mut broken = |buffer: &Buffer, at: usize| {
            if Some(buffer.offset) != cut_buffer {
                damage.add(buffer.offset + at as u64);
            }
        };
        let mut ordered = Vec::new();
        for buffer in buffers {
            match buffer.preamble() {
                Some(preamble) => ordered.push((preamble, buffer)),
                None => broken(&buffer, 0),
            }
        }
        ordered.order_by(|(preamble, _)| preamble.first_tick);
        for (preamble, buffer) in ordered {
            calls.on_thread(preamble.thread, preamble.process);
            let (mut progress, mut tick) = (Progress::More(0), preamble.first_tick);
            while let Progress::More(at) = progress {
                progress = decode(&buffer.bytes, at, version, &mut tick, &mut calls)?;
            }
            if let Progress::Broken(at) = progress {
                broken(&buffer, at);
            }
        }
        calls.finish(ticks_per_second, damage.notices("buffer")).map(Content::from)
    }
}

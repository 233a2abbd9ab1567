//! Puts records in order of time. perf empties one processor's buffer after another, in rounds.

use crate::error::{Result, fail};
use crate::limits;
use linux_perf_data::linux_perf_event_reader::PerfEventHeader;
use std::collections::VecDeque;

pub struct Record {
    pub header: PerfEventHeader,
    pub event: usize,
    pub body: Vec<u8>,
}

#[derive(Default)]
pub struct Order {
    /// The time of each that waits, and its position in `records`.
    times: Vec<(u64, u32)>,
    records: Vec<Option<Record>>,
    waiting_bytes: u64,
    spare_buffers: Vec<Vec<u8>>,
    newest: u64,
    newest_before_round: u64,
    /// For each round: the unpacked bytes by which all of it has come, and the time that is complete then.
    rounds: VecDeque<(u64, u64)>,
}

impl Order {
    pub fn push(
        &mut self,
        time: u64,
        header: PerfEventHeader,
        event: usize,
        bytes: &[u8],
    ) -> Result<()> {
        self.waiting_bytes += u64::from(header.size) + 64;
        if self.waiting_bytes > limits::WHOLE_FILE_BYTES {
            fail!(
                Limit,
                "Over 1.5 GiB of this recording would have to be put in order at once, which is the limit."
            );
        }
        let mut body = self.spare_buffers.pop().unwrap_or_default();
        body.clear();
        body.extend_from_slice(bytes);
        self.newest = self.newest.max(time);
        self.times.push((time, self.records.len() as u32));
        self.records.push(Some(Record { header, event, body }));
        Ok(())
    }

    /// Nothing that is still to come is older than what came before this round.
    pub fn end_round(&mut self, complete_at: u64) {
        let limit = std::mem::replace(&mut self.newest_before_round, self.newest);
        self.rounds.push_back((complete_at, limit));
    }

    /// Hands on the records of the rounds that are complete. All are at `u64::MAX`.
    pub fn release(
        &mut self,
        unpacked_bytes: u64,
        mut take: impl FnMut(&Record) -> Result<()>,
    ) -> Result<()> {
        let complete = self.rounds.partition_point(|it| it.0 <= unpacked_bytes);
        let limit = self.rounds.drain(..complete).next_back().map(|it| it.1);
        let Some(limit) = (unpacked_bytes == u64::MAX).then_some(u64::MAX).or(limit) else {
            return Ok(());
        };
        self.times.sort_unstable();
        let mut records = std::mem::take(&mut self.records);
        for (time, position) in std::mem::take(&mut self.times) {
            let Some(record) = records[position as usize].take() else { continue };
            if time <= limit {
                take(&record)?;
                self.waiting_bytes -= u64::from(record.header.size) + 64;
                self.spare_buffers.push(record.body);
            } else {
                self.times.push((time, self.records.len() as u32));
                self.records.push(Some(record));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_waits_for_the_next_round() {
        let (mut order, mut released) = (Order::default(), Vec::new());
        for (round, unpacked) in [(&[1, 4, 2][..], 0), (&[3, 6, 5], 0), (&[5, 7], u64::MAX)] {
            for &time in round {
                order
                    .push(time.into(), PerfEventHeader { type_: 9, misc: 0, size: 9 }, 0, &[time])
                    .unwrap();
            }
            order.end_round(0);
            let mut times = Vec::<u8>::new();
            order
                .release(unpacked, |it| {
                    times.extend(&it.body);
                    Ok(())
                })
                .unwrap();
            released.push(times);
        }
        assert_eq!(released, [&[][..], &[1u8, 2, 3, 4], &[5, 5, 6, 7]]);
    }
}

//! What the user has to be told of a recording's samples.

use super::unwind::Ending;
use crate::import::perf::Losses;
use crate::profile::{Notice, counted, grouped};

#[derive(Default)]
pub struct Tally {
    pub samples: u64,
    pub has_stacks: bool,
    pub losses: Losses,
    /// perf counts the same losses again at its end, by event.
    pub lost_samples: u64,
    pub unread_records: u64,
    /// The stacks that end early, by cause.
    early: [u64; CAUSES.len()],
}

const CAUSES: [(Ending, &str); 4] = [
    (
        Ending::DepthLimit,
        "at the kernel's limit of frames, which `sysctl kernel.perf_event_max_stack` raises",
    ),
    (
        Ending::CopyEnds,
        "where perf's copy of the stack does, which `--call-graph dwarf,65528` makes larger",
    ),
    (Ending::LacksProgram, "in a program or library that is missing"),
    (Ending::Unknown, "in code whose caller cannot be found"),
];

impl Tally {
    #[inline]
    pub fn add(&mut self, ending: Ending) {
        self.samples += 1;
        CAUSES.iter().position(|it| it.0 == ending).into_iter().for_each(|at| self.early[at] += 1);
    }

    pub fn notices(mut self) -> impl Iterator<Item = Notice> {
        self.losses.records = self.losses.records.max(self.lost_samples);
        let causes = CAUSES.iter().zip(self.early).filter(|it| it.1 > 0);
        let causes =
            Vec::from_iter(causes.map(|((_, cause), count)| format!("{} {cause}", grouped(count))));
        let early: u64 = self.early.iter().sum();
        let text = format!(
            "{} of {} end early: {}.",
            grouped(early),
            counted(self.samples, "stack"),
            causes.join("; ")
        );
        let unread =
            format!("Left out {} that cannot be read.", counted(self.unread_records, "record"));
        let notices = [
            self.losses.notice(),
            (self.unread_records > 0).then(|| Notice::skipped(unread)),
            // The totals of callers are then too low by enough to matter.
            (early > 0).then(|| {
                if early > self.samples / 100 {
                    Notice::remark(text)
                } else {
                    Notice::routine(text)
                }
            }),
        ];
        notices.into_iter().flatten()
    }
}

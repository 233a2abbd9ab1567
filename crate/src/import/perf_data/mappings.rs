//! Which binary lies where in the memory of a process, or of the kernel.

use crate::import::programs::BinaryId;
use std::collections::BTreeMap;

#[derive(Clone, Copy)]
pub struct Mapping {
    pub start: u64,
    pub end: u64,
    /// What makes an address one of the binary.
    pub shift: u64,
    pub binary: BinaryId,
}

#[derive(Clone, Default)]
pub struct Mappings {
    /// By start. None overlap.
    all: BTreeMap<u64, Mapping>,
    /// The next address is usually in one of these.
    recent: [Option<Mapping>; 2],
}

impl Mappings {
    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// It replaces whatever was there.
    pub fn insert(&mut self, new: Mapping) {
        if new.start >= new.end {
            return;
        }
        while let Some((_, &old)) =
            self.all.range(..new.end).next_back().filter(|it| it.1.end > new.start)
        {
            self.all.remove(&old.start);
            let pieces = [Mapping { end: new.start, ..old }, Mapping { start: new.end, ..old }];
            self.all
                .extend(pieces.into_iter().filter(|it| it.start < it.end).map(|it| (it.start, it)));
        }
        self.all.insert(new.start, new);
        self.recent = [None; 2];
    }

    #[inline]
    pub fn find(&mut self, address: u64) -> Option<Mapping> {
        let holds = |it: &Mapping| (it.start..it.end).contains(&address);
        self.recent.iter().flatten().copied().find(holds).or_else(|| {
            let found = self.all.range(..=address).next_back().map(|it| *it.1).filter(holds)?;
            self.recent = [Some(found), self.recent[0]];
            Some(found)
        })
    }
}

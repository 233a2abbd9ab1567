//! Counts what is unpacked, and stops at the limits.

use crate::error::{Result, fail};
use crate::limits;
use std::cell::Cell;
use std::io::{self, Read};

/// What keeps a small file from unpacking to an endless one.
#[derive(Default)]
pub struct Budget {
    pub packed: Cell<u64>,
    pub unpacked: Cell<u64>,
    pub entries: Cell<usize>,
}

impl Budget {
    pub fn count_entry(&self) -> Result<()> {
        self.entries.set(self.entries.get() + 1);
        self.check()
    }

    pub fn check(&self) -> Result<()> {
        let allowed = limits::UNPACK_ALLOWANCE + self.packed.get() * limits::UNPACK_RATIO;
        if self.unpacked.get() > allowed {
            fail!(
                Limit,
                "This file unpacks to more than 1 GiB plus {} times its size, which is the limit. \
                 If it is a real profile, unpack it first.",
                limits::UNPACK_RATIO
            );
        }
        if self.entries.get() > limits::ARCHIVE_ENTRIES {
            let limit = crate::profile::grouped(limits::ARCHIVE_ENTRIES);
            fail!(
                Limit,
                "This archive has more than {limit} files, which is the limit. Unpack it first."
            );
        }
        Ok(())
    }
}

pub struct Counting<'a>(pub &'a mut dyn Read, pub &'a Cell<u64>);

impl Read for Counting<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        self.1.set(self.1.get() + length as u64);
        Ok(length)
    }
}

/// Notes when its input ends. A decoder that fails after that was cut short, and not given wrong bytes.
pub struct Ending<'a>(pub &'a mut dyn Read, pub &'a Cell<bool>);

impl Read for Ending<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        self.1.set(length == 0 && !buffer.is_empty());
        Ok(length)
    }
}

/// Ends where its decoder fails, so that what came before can still be used.
pub struct Salvage<'a> {
    pub decoder: Counting<'a>,
    pub budget: &'a Budget,
    pub failure: Option<io::Error>,
}

impl Read for Salvage<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.budget.check().map_err(io::Error::other)?;
        if self.failure.is_some() {
            return Ok(0);
        }
        self.decoder.read(buffer).or_else(|failure| {
            self.failure = Some(failure);
            Ok(0)
        })
    }
}

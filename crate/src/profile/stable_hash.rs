//! Hashes that a saved report holds, and that so have to be the same on every machine.

use std::hash::{Hash, Hasher};
use twox_hash::XxHash64;

#[derive(Default)]
pub struct StableHasher(u64);

impl Hasher for StableHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = XxHash64::oneshot(self.0, bytes);
    }

    #[inline]
    fn write_u64(&mut self, number: u64) {
        // The steps of SplitMix64.
        let mixed = (self.0 ^ number).wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        self.0 = mixed ^ mixed >> 31;
    }

    #[inline]
    fn write_u32(&mut self, number: u32) {
        self.write_u64(number.into());
    }

    /// Lengths and the variants of enums are narrower in a browser.
    #[inline]
    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

#[inline]
pub fn stable_hash(value: impl Hash) -> u64 {
    let mut hasher = StableHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

/// What is kept of a hash where there are thousands of them.
pub fn short_hash(hash: u64) -> u64 {
    hash & ((1 << 48) - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hashes_are_those_that_saved_reports_hold() {
        assert_eq!(stable_hash(0u64), 0xe220_a839_7b1d_cdaf);
        assert_eq!(stable_hash(7usize), stable_hash(7u64));
        assert_eq!(stable_hash("typeck"), 0x04d4_703a_d169_84b5);
    }
}

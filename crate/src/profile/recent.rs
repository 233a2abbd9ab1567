/// A small table in front of a map, for keys that repeat: a hit takes no unpredictable branch, and
/// a collision only makes it forget.
pub struct Recent<T>(Box<[(u64, T); 1 << BITS]>);

const BITS: u32 = 12;

/// The place of `key` in a table of `2^bits` slots.
#[inline(always)]
pub fn slot(key: u64, bits: u32) -> usize {
    (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - bits)) as usize
}

impl<T: Copy + Default> Default for Recent<T> {
    fn default() -> Self {
        // Each slot starts with a key that belongs in another, and so is never found.
        let mut slots = Box::new([(0, T::default()); 1 << BITS]);
        slots[slot(0, BITS)].0 = 1;
        Self(slots)
    }
}

impl<T: Copy> Recent<T> {
    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<T> {
        let (known, value) = self.0[slot(key, BITS)];
        (known == key).then_some(value)
    }

    #[inline(always)]
    pub fn set(&mut self, key: u64, value: T) -> T {
        self.0[slot(key, BITS)] = (key, value);
        value
    }
}

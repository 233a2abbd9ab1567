//! Each use of the standard sorts with new types adds 6 kB to the page. This one shares its code, and is
//! for all that is off the hot paths.

use std::cmp::Ordering;

#[inline(never)]
fn sorted_positions(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..count).collect();
    positions.sort_by(|&a, &b| compare(a, b));
    positions
}

#[inline(never)]
fn rearrange(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for first in 0..sources.len() {
        let mut at = first;
        while sources[at] != first && sources[at] != at {
            swap(at, sources[at]);
            at = std::mem::replace(&mut sources[at], at);
        }
        sources[at] = at;
    }
}

/// The first of each set of equal items. It is for short lists.
pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

/// Both keep the order of equal items.
pub trait SharedSort<T> {
    fn order_with(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Asks for each key once.
    fn order_by<Key: Ord>(&mut self, key: impl FnMut(&T) -> Key);
}

impl<T> SharedSort<T> for [T] {
    fn order_with(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let sources = sorted_positions(self.len(), &|a, b| compare(&self[a], &self[b]));
        rearrange(sources, &mut |a, b| self.swap(a, b));
    }

    fn order_by<Key: Ord>(&mut self, key: impl FnMut(&T) -> Key) {
        let keys: Vec<Key> = self.iter().map(key).collect();
        let sources = sorted_positions(keys.len(), &|a, b| keys[a].cmp(&keys[b]));
        rearrange(sources, &mut |a, b| self.swap(a, b));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::seeded;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn it_equals_the_stable_sort(mut items: Vec<(u8, u8)>) {
            let (mut by_key, mut by_comparison) = (items.clone(), items.clone());
            by_key.order_by(|item| item.0 % 8);
            by_comparison.order_with(|a, b| (a.0 % 8).cmp(&(b.0 % 8)));
            items.sort_by_key(|item| item.0 % 8);
            prop_assert_eq!([by_key, by_comparison], [items.clone(), items]);
        }
    }
}

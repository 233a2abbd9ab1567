use std::ops::{Index, IndexMut};

pub(super) const CHUNK: usize = 4096;

/// A list that grows in chunks. wasm memory never shrinks, so doubling a `Vec` strands the old half.
#[derive(Clone)]
pub struct Column<T> {
    full: Vec<Vec<T>>,
    open: Vec<T>,
}

impl<T> Default for Column<T> {
    fn default() -> Self {
        Self { full: Vec::new(), open: Vec::new() }
    }
}

impl<T> Column<T> {
    #[inline]
    pub fn push(&mut self, item: T) {
        if self.open.len() == CHUNK {
            self.start_chunk();
        }
        self.open.push(item);
    }

    #[cold]
    fn start_chunk(&mut self) {
        self.full.push(std::mem::replace(&mut self.open, Vec::with_capacity(CHUNK)));
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.full.len() * CHUNK + self.open.len()
    }

    pub fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    pub fn chunks(&self) -> impl DoubleEndedIterator<Item = &[T]> {
        self.full.iter().chain([&self.open]).map(Vec::as_slice)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> {
        self.chunks().flatten()
    }
}

impl<T> Index<usize> for Column<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        &self.full.get(index / CHUNK).unwrap_or(&self.open)[index % CHUNK]
    }
}

impl<T> IndexMut<usize> for Column<T> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.full.get_mut(index / CHUNK).unwrap_or(&mut self.open)[index % CHUNK]
    }
}

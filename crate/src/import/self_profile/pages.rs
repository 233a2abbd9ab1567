//! The string stream, by 64-bit address. Most of a large profile is keys that nobody looks at, so
//! only recent pages stay in memory, and the others are read again from the file.

use crate::error::{Result, fail};
use crate::import::source::Source;
use crate::limits;
use std::{collections::VecDeque, rc::Rc};

/// Strings are mostly used soon after they are written, and keys are mostly read in order.
const LEAST_BYTES: usize = 12 << 20;
/// But keys refer to paths all over the file, and the store grows by each page that it needs twice.
const MOST_BYTES: usize = 512 << 20;
/// A page of the index is written after all the strings that it points to, which can be this many.
const INDEXED_BYTES: u64 = 64 << 20;

struct Page {
    address: u64,
    length: usize,
    file_offset: u64,
    /// Empty while the page is in the file only.
    bytes: Vec<u8>,
    /// In this pass.
    was_read_again: bool,
}

pub struct Pages {
    file: Option<Rc<dyn Source>>,
    pages: Vec<Page>,
    /// The pages in memory, oldest first.
    resident: VecDeque<usize>,
    resident_bytes: usize,
    budget: usize,
    is_loading: bool,
    /// The page that was used last.
    current: usize,
    pub end: u64,
}

impl Pages {
    pub fn new(file: Option<Rc<dyn Source>>) -> Self {
        let (pages, resident, budget) = (Vec::new(), VecDeque::new(), LEAST_BYTES);
        Self {
            file,
            pages,
            resident,
            resident_bytes: 0,
            budget,
            is_loading: true,
            current: 0,
            end: 0,
        }
    }

    /// Adds a piece of a page, of which `missing` bytes are yet to come.
    pub fn push(&mut self, piece: &[u8], missing: usize, file_offset: u64) -> Result<()> {
        if self.file.is_none() && self.end > limits::KEPT_STRING_BYTES {
            fail!(
                Limit,
                "This self-profile has more than {} of strings, which is the limit for compressed \
                 or piped ones. Unpack it, and open the plain file.",
                bytesize::ByteSize(limits::KEPT_STRING_BYTES)
            );
        }
        // Joined, so that no string straddles two pages that does not in the file.
        if self.pages.last().is_none_or(|last| last.file_offset + last.length as u64 != file_offset)
        {
            let bytes = self.make_room(piece.len() + missing);
            self.pages.push(Page {
                address: self.end,
                length: 0,
                file_offset,
                bytes,
                was_read_again: false,
            });
            self.resident.push_back(self.pages.len() - 1);
        }
        if let Some(page) = self.pages.last_mut() {
            // Unless it has just been evicted, which reading many old pages can do.
            if page.bytes.len() == page.length {
                page.bytes.extend_from_slice(piece);
                self.resident_bytes += piece.len();
            }
            page.length += piece.len();
        }
        self.end += piece.len() as u64;
        Ok(())
    }

    /// An empty buffer for a page, taken from an evicted one if there is one.
    fn make_room(&mut self, length: usize) -> Vec<u8> {
        let mut buffer = Vec::new();
        while self.file.is_some()
            && self.resident_bytes + length > self.budget
            && let Some(oldest) = self.resident.pop_front()
        {
            buffer = std::mem::take(&mut self.pages[oldest].bytes);
            self.resident_bytes -= buffer.len();
        }
        buffer.clear();
        buffer.reserve_exact(length);
        buffer
    }

    /// As [`Self::bytes_from`], but none if the page is in the file only.
    #[inline(always)]
    pub fn resident_from(&mut self, address: u64) -> &[u8] {
        if address >= self.end {
            return &[];
        }
        let page = &self.pages[self.current];
        if address.wrapping_sub(page.address) >= page.length as u64 {
            self.find(address);
        }
        let page = &self.pages[self.current];
        page.bytes.get((address - page.address) as usize..).unwrap_or_default()
    }

    fn find(&mut self, address: u64) {
        self.current = self.pages.partition_point(|page| page.address <= address) - 1;
    }

    /// The bytes from `address` to the end of its page; none past the end of the stream.
    #[inline]
    pub fn bytes_from(&mut self, address: u64) -> Result<&[u8]> {
        if address < self.end && self.resident_from(address).is_empty() {
            self.read_again(self.current)?;
        }
        Ok(self.resident_from(address))
    }

    fn read_again(&mut self, index: usize) -> Result<()> {
        let Page { address, length, file_offset, .. } = self.pages[index];
        if let Some(file) = self.file.clone() {
            // The pages after it are needed next, so none of them may make way for it.
            if self.is_loading && self.end - address < INDEXED_BYTES.min(3 * self.budget as u64) {
                self.budget = MOST_BYTES.min(self.budget + length);
            }
            let mut bytes = self.make_room(length);
            bytes.resize(length, 0);
            if let Err(error) = file.read_at(file_offset, &mut bytes) {
                fail!(
                    Io,
                    "Keys are read from the file when needed, and that failed ({error}). Open it again."
                );
            }
            if std::mem::replace(&mut self.pages[index].was_read_again, true) {
                self.budget = MOST_BYTES.min(self.budget + 4 * length);
            }
            self.resident.push_back(index);
            self.resident_bytes += length;
            self.pages[index].bytes = bytes;
        }
        Ok(())
    }

    pub fn release(&mut self) {
        for index in self.resident.drain(..).filter(|_| self.file.is_some()) {
            self.pages[index].bytes = Vec::new();
        }
        self.pages.iter_mut().for_each(|page| page.was_read_again = false);
        (self.resident_bytes, self.budget, self.is_loading) = (0, LEAST_BYTES, false);
    }
}

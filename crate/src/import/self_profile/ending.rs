//! Tells from its last pages whether a recording was finished. A page is written when it is full, and at
//! exit what is left of the events, the strings and the index is, in that order.

use measureme::PageTag;

/// A page of strings is written when the next string does not fit, and few are longer than this.
const LONG_STRING_BYTES: usize = 4096;

#[derive(Default)]
pub struct Ending {
    /// The streams of the last three pages.
    tags: [Option<PageTag>; 3],
    /// By stream: the room that is left in its last page.
    room: [Option<usize>; 3],
}

impl Ending {
    pub fn add(&mut self, tag: PageTag, room: usize) {
        self.tags = [self.tags[1], self.tags[2], Some(tag)];
        self.room[tag as usize] = Some(room);
    }

    pub fn is_abrupt(&self, id_bytes: usize) -> bool {
        let is_full =
            |tag: PageTag, record| self.room[tag as usize].is_some_and(|room| room < record);
        let events = is_full(PageTag::Events, 16 + 2 * id_bytes);
        let is_exit = self.tags
            == [PageTag::Events, PageTag::StringData, PageTag::StringIndex].map(Some)
            && !(events && is_full(PageTag::StringData, LONG_STRING_BYTES));
        !is_exit && (events || is_full(PageTag::StringIndex, 2 * id_bytes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use PageTag::*;

    #[test]
    fn a_full_last_page_is_no_cut_if_the_others_were_written_at_exit() {
        let is_abrupt = |pages: &[(PageTag, usize)]| {
            let mut ending = Ending::default();
            pages.iter().for_each(|&(tag, room)| ending.add(tag, room));
            ending.is_abrupt(8)
        };
        assert!(!is_abrupt(&[(Events, 0), (StringData, 90_000), (StringIndex, 800)]));
        assert!(!is_abrupt(&[(Events, 64), (StringData, 5), (StringIndex, 0)]));
        assert!(is_abrupt(&[(Events, 0), (StringData, 5), (StringIndex, 131_072)]));
        assert!(is_abrupt(&[(StringData, 90_000), (StringIndex, 800), (Events, 0)]));
    }
}

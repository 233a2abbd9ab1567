use crate::import::self_profile::arguments::Arguments;
use crate::import::self_profile::labels::{Meanings, Slot, WideIds};
use crate::import::self_profile::pages::Pages;
use crate::import::source::Source;
use crate::profile::recent::Recent;
use crate::profile::*;
use foldhash::HashMap;
use std::{collections::VecDeque, rc::Rc};

pub const SEPARATOR: u8 = measureme::event_id::SEPARATOR_BYTE.as_bytes()[0];

pub struct Strings {
    pub id_bytes: usize,
    pub(super) pages: Pages,
    pub meanings: Meanings,
    pub(super) wide: WideIds,
    pub(super) arguments: Arguments,
    pub metadata_id: Option<u64>,
    /// An id points past the end of the strings.
    pub has_dangling_ids: bool,
    /// Slots whose text has not been read yet, in the order of the file.
    pub(super) waiting: VecDeque<Slot>,
    /// Events without arguments repeat a few ids, which then share a slot.
    pub(super) recent_slots: Recent<Slot>,
    /// The label of each string that is one, whole.
    pub(super) labels: HashMap<u64, NameId>,
    pub(super) recent_labels: Recent<u32>,
    pub label_text: Names,
    pub(super) is_complete: bool,
    /// Bytes expanded in this pass.
    pub(super) spent: u64,
}

impl Strings {
    pub fn new(file: Option<Rc<dyn Source>>) -> Self {
        Self {
            id_bytes: 8,
            pages: Pages::new(file),
            meanings: Meanings::default(),
            wide: WideIds::default(),
            arguments: Arguments::default(),
            metadata_id: None,
            has_dangling_ids: false,
            waiting: VecDeque::new(),
            recent_slots: Recent::default(),
            recent_labels: Recent::default(),
            labels: HashMap::default(),
            label_text: Names::default(),
            is_complete: false,
            spent: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.pages.end == 0
    }
}

//! Inputs made for a test: self-profiles through measureme's own writer, and XRay logs.

use measureme::file_header::{FILE_MAGIC_EVENT_STREAM, FILE_MAGIC_TOP_LEVEL, write_file_header};
use measureme::{EventId, PageTag, RawEvent, SerializationSink, SerializationSinkBuilder};
use measureme::{StringComponent, StringId, StringTableBuilder};
use std::io::{Read, Seek};
use std::{fs::File, sync::Arc};

pub const METADATA: &str = r#"{ "start_time": 1000000000, "process_id": 1, "cmd": "rustc --crate-name kiln src/lib.rs " }"#;

pub struct Writer {
    file: File,
    events: SerializationSink,
    pub strings: StringTableBuilder,
    /// As in rustc, virtual ids are mapped at the end.
    virtuals: Vec<(String, Option<String>)>,
    known: std::collections::HashMap<String, StringId>,
}

impl Writer {
    pub fn new(metadata: &str) -> Self {
        let mut file = tempfile::tempfile().unwrap();
        write_file_header(&mut file, FILE_MAGIC_TOP_LEVEL).unwrap();
        let sinks = SerializationSinkBuilder::new_from_file(file.try_clone().unwrap()).unwrap();
        let events = sinks.new_sink(PageTag::Events);
        write_file_header(&mut events.as_std_write(), FILE_MAGIC_EVENT_STREAM).unwrap();
        let [data, index] =
            [PageTag::StringData, PageTag::StringIndex].map(|tag| Arc::new(sinks.new_sink(tag)));
        let strings = StringTableBuilder::new(data, index).unwrap();
        strings.alloc_metadata(metadata);
        Self { file, events, strings, virtuals: Vec::new(), known: Default::default() }
    }

    pub fn string(&mut self, text: &str) -> StringId {
        *self.known.entry(text.to_owned()).or_insert_with(|| self.strings.alloc(text))
    }

    pub fn id(&mut self, label: &str, key: Option<&str>) -> StringId {
        let label = self.string(label);
        let Some(key) = key.map(|key| self.string(key)) else { return label };
        self.strings.alloc(
            &[
                StringComponent::Ref(label),
                StringComponent::Value("\x1e"),
                StringComponent::Ref(key),
            ][..],
        )
    }

    pub fn virtual_id(&mut self, label: &str, key: Option<&str>) -> StringId {
        self.virtuals.push((label.to_owned(), key.map(str::to_owned)));
        StringId::new_virtual(self.virtuals.len() as u32)
    }

    fn event(&mut self, event: RawEvent) {
        self.events.write_atomic(size_of::<RawEvent>(), |bytes| event.serialize(bytes));
    }

    pub fn interval(&mut self, kind: &str, id: StringId, thread: u32, start: u64, end: u64) {
        let kind = self.string(kind);
        self.event(RawEvent::new_interval(kind, EventId::from_label(id), thread, start, end));
    }

    pub fn instant(&mut self, kind: &str, id: StringId, time: u64) {
        let kind = self.string(kind);
        self.event(RawEvent::new_instant(kind, EventId::from_label(id), 0, time));
    }

    pub fn integer(&mut self, kind: &str, id: StringId, value: u64) {
        let kind = self.string(kind);
        self.event(RawEvent::new_integer(kind, EventId::from_label(id), 0, value));
    }

    pub fn finish(mut self) -> Vec<u8> {
        for (position, (label, key)) in (1u32..).zip(std::mem::take(&mut self.virtuals)) {
            let concrete = self.id(&label, key.as_deref());
            self.strings.map_virtual_to_concrete_string(StringId::new_virtual(position), concrete);
        }
        drop((self.events, self.strings));
        let mut bytes = Vec::new();
        self.file.rewind().unwrap();
        self.file.read_to_end(&mut bytes).unwrap();
        bytes
    }
}

/// A profile of one query that takes `nanoseconds`.
pub fn one_query(command: &str, nanoseconds: u64) -> Vec<u8> {
    let mut writer = Writer::new(&METADATA.replace("--crate-name kiln src/lib.rs", command));
    let id = writer.virtual_id("analysis", None);
    writer.interval("Query", id, 1, 0, nanoseconds);
    writer.finish()
}

/// The same streams, in pages of another size, so that records straddle them.
pub fn repaged(profile: &[u8], size: usize) -> Vec<u8> {
    let (mut out, mut rest) = (profile[..8].to_vec(), &profile[8..]);
    while let Some((&[tag, a, b, c, d], after)) = rest.split_first_chunk() {
        let page;
        (page, rest) = after.split_at(u32::from_le_bytes([a, b, c, d]) as usize);
        for piece in page.chunks(size) {
            out.extend([&[tag][..], &(piece.len() as u32).to_le_bytes(), piece].concat());
        }
    }
    out
}

pub fn xray_header(version: u16, mode: u16, frequency: u64, buffer_bytes: u64) -> Vec<u8> {
    [
        &version.to_le_bytes()[..],
        &mode.to_le_bytes(),
        &[0xAB; 4],
        &frequency.to_le_bytes(),
        &buffer_bytes.to_le_bytes(),
        &[0xAA; 8],
    ]
    .concat()
}

/// A basic log of thread 1 from (function, tick): a negative function exits.
pub fn basic_log(frequency: u64, records: impl IntoIterator<Item = (i32, u64)>) -> Vec<u8> {
    let record = |(function, tick): (i32, u64)| {
        let kind = u8::from(function < 0);
        [
            &[0, 0, 0, kind][..],
            &function.abs().to_le_bytes(),
            &tick.to_le_bytes(),
            &[1, 0, 0, 0, 1, 0, 0, 0],
            &[0xAA; 8],
        ]
        .concat()
    };
    xray_header(3, 0, frequency, 0)
        .into_iter()
        .chain(records.into_iter().flat_map(record))
        .collect()
}

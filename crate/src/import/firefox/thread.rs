//! One thread, as the file has it.

use super::tables::{Tables, positions};
use crate::import::json::{Identifier, Json, Text};
use crate::profile::{LinkedFrames, ThreadName};

#[derive(Default)]
pub struct SampleTable {
    pub stacks: Vec<u32>,
    pub times_ms: Vec<f64>,
    /// Empty if each counts once.
    pub weights: Vec<f64>,
    pub weight_type: String,
    /// The processor time since the sample before.
    pub cpu: Vec<f64>,
}

impl SampleTable {
    fn read(json: &mut Json) -> Self {
        let (mut table, mut time_ns) = (Self::default(), 0.0);
        json.members(|json, key| match key {
            "stack" => table.stacks = positions(json),
            "time" => json.numbers(|time| table.times_ms.push(time)),
            "timeDeltas" => json.numbers(|delta| {
                time_ns += (delta * 1e6).round();
                table.times_ms.push(time_ns / 1e6);
            }),
            "weight" => json.numbers(|weight| table.weights.push(weight)),
            "weightType" => table.weight_type = json.value::<Text>().unwrap_or_default().0,
            "threadCPUDelta" => json.numbers(|delta| table.cpu.push(delta)),
            _ => {}
        });
        table
    }

    pub fn counts_samples(&self) -> bool {
        matches!(&*self.weight_type, "" | "samples")
    }

    #[inline]
    pub fn weight(&self, sample: usize) -> f64 {
        if self.weights.is_empty() {
            1.0
        } else {
            self.weights.get(sample).copied().unwrap_or(f64::NAN)
        }
    }
}

#[derive(Default)]
pub struct FileThread {
    pub name: ThreadName,
    pub samples: SampleTable,
    /// Those of JavaScript, and those of native code.
    pub allocations: [SampleTable; 2],
    pub markers: u64,
    pub tables: Tables,
}

impl FileThread {
    pub fn read(json: &mut Json) -> Self {
        let mut thread = Self::default();
        let text = |json: &mut Json| json.value::<Identifier>().unwrap_or_default().0;
        json.members(|json, key| match key {
            "name" => thread.name.name = text(json),
            "tid" => thread.name.id = text(json),
            "pid" => thread.name.process = text(json),
            "processName" => thread.name.process_name = text(json),
            "samples" => thread.samples = SampleTable::read(json),
            "jsAllocations" => thread.allocations[0] = SampleTable::read(json),
            "nativeAllocations" => thread.allocations[1] = SampleTable::read(json),
            "markers" => json.members(|json, key| {
                if key == "length" {
                    thread.markers = json.value().unwrap_or_default();
                }
            }),
            table => thread.tables.member(json, table),
        });
        thread
    }

    fn stacks(&self) -> impl Iterator<Item = &u32> {
        self.allocations.iter().chain([&self.samples]).flat_map(|table| &table.stacks)
    }

    pub fn has_records(&self) -> bool {
        self.markers > 0 || self.stacks().next().is_some()
    }

    pub fn has_stacks(&self) -> bool {
        self.stacks().any(|&stack| stack != LinkedFrames::NO_CALLER)
    }
}

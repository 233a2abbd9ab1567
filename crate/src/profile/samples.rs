use super::column::Column;
use super::ids::{KeyId, NodeId};
use super::names::Names;
use super::thread_name::ThreadName;
use super::unit::Unit;

#[derive(Clone, Copy, Hash)]
pub struct Sample {
    pub time_ns: u64,
    pub weight: u64,
    pub node: NodeId,
    /// A position in [`Samples::threads`].
    pub thread: u32,
}

pub enum EventWeights {
    BySample(Column<Sample>),
    /// Self weight by node, where samples have no times or threads.
    ByStack(Vec<i64>),
}

/// One thing that was counted. Weights of different events are never added.
pub struct Event {
    pub name: String,
    pub unit: Unit,
    pub total: i64,
    pub weights: EventWeights,
    /// The part of those weights that each of [`SampleKeys::stacks`] has.
    pub by_key: Vec<i64>,
}

impl Event {
    pub fn samples(&self) -> Option<&Column<Sample>> {
        match &self.weights {
            EventWeights::BySample(samples) => Some(samples),
            EventWeights::ByStack(_) => None,
        }
    }
}

/// What a program has said of its samples, such as the request that it was serving.
#[derive(Clone, Default)]
pub struct SampleKeys {
    pub texts: Names,
    pub stacks: Vec<(NodeId, KeyId)>,
}

#[derive(Default)]
pub struct Samples {
    /// There is at least one. The first is the default.
    pub events: Vec<Event>,
    pub threads: Vec<ThreadName>,
    /// The first and the last time, if samples have times.
    pub extent: Option<(u64, u64)>,
    pub keys: Option<SampleKeys>,
}

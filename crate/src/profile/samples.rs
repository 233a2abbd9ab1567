use super::{Column, NodeId, ThreadName, Unit};
use crate::error::{Result, fail};

#[derive(Clone, Copy)]
pub struct Sample {
    pub time_ns: u64,
    pub weight: u64,
    pub node: NodeId,
    /// A position in [`Samples::threads`].
    pub thread: u32,
}

/// The samples of one perf event. Weights of different events are never added.
pub struct Event {
    pub name: String,
    pub unit: Unit,
    pub samples: Column<Sample>,
}

pub struct Samples {
    /// The event with most samples comes first, and is the default.
    pub events: Vec<Event>,
    pub threads: Vec<ThreadName>,
    /// The first and the last time, if samples have times.
    pub extent: Option<(u64, u64)>,
}

impl Samples {
    /// The event of that name. Modifiers, such as the `:u` of `cycles:u`, may be left out.
    pub fn event(&self, name: Option<&str>) -> Result<&Event> {
        let Some(name) = name else { return Ok(&self.events[0]) };
        if let Some(event) = self.events.iter().find(|event| event.name == name) {
            return Ok(event);
        }
        let is_close = |event: &&Event| {
            event.name.strip_prefix(name).is_some_and(|rest| rest.starts_with([':', '/']))
        };
        if let [event] = self.events.iter().filter(is_close).collect::<Vec<_>>()[..] {
            return Ok(event);
        }
        let names: Vec<&str> = self.events.iter().map(|event| event.name.as_str()).collect();
        fail!("No single event is named “{name}”. The file has: {}.", names.join(", "))
    }
}

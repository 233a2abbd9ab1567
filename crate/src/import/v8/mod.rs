//! The `.cpuprofile` of V8, as Node and the browsers' developer tools write it.

mod call_tree;
mod runs;

pub use call_tree::{CallTree, Node};
pub use runs::{Run, Runs};

use super::json::{Json, ObjectReader};
use super::machine::Machine;
use crate::error::{Error, ErrorKind, Result};
use crate::profile::{Notice, Profile, counted};

#[derive(Default)]
pub struct CpuProfile {
    runs: Runs,
    run: Run,
    unread_nodes: u64,
}

impl ObjectReader for CpuProfile {
    fn member(&mut self, json: &mut Json, key: &str) {
        let Self { runs, run, unread_nodes } = self;
        match key {
            "nodes" => json.items(|json| match json.value() {
                Some(node) => run.tree.add(node, &mut runs.frames),
                None => *unread_nodes += u64::from(!json.has_stopped()),
            }),
            "startTime" => run.start_us = json.value().unwrap_or_default(),
            "samples" => {
                json.numbers(|id| run.nodes.push(if id >= 0.0 { id as u32 } else { u32::MAX }))
            }
            "timeDeltas" => json.numbers(|delta| run.deltas_us.push(delta)),
            _ => {}
        }
    }

    fn finish(self: Box<Self>, _: &dyn Machine) -> Option<Result<Profile>> {
        let Self { mut runs, mut run, unread_nodes } = *self;
        (!run.tree.is_empty()).then_some(())?;
        runs.without_time = run.nodes.len().saturating_sub(run.deltas_us.len());
        run.nodes.truncate(run.deltas_us.len());
        runs.all.push(run);
        let profile = runs.finish().transpose().unwrap_or_else(|| {
            Err(Error::new(ErrorKind::Empty, "This V8 profile has no samples of work with times."))
        });
        Some(profile.map(|mut profile| {
            let text = format!("Cannot read {} of the call tree.", counted(unread_nodes, "node"));
            profile.notices.extend((unread_nodes > 0).then(|| Notice::skipped(text)));
            profile
        }))
    }
}

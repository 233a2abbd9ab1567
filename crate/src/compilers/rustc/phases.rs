//! Gives each stack a phase of compilation. Top-level events are too coarse for that (constants
//! are evaluated under borrow checking), so the innermost label with a phase decides.

use super::labels;
use super::labels::Label;
use crate::compilers::phase::{Phase, Phases};
use crate::profile::{FrameKind, Id, Stacks, Trace};

pub fn of_stacks(stacks: &Stacks, trace: &Trace) -> Phases {
    let frames = &stacks.frames;
    let known: Vec<Label> =
        frames.all().iter().map(|frame| labels::find(&frames.names[frame.name])).collect();
    let workers = trace.threads.iter().filter_map(|thread| thread.spans.iter().next_back());
    let has_several_units =
        workers.filter(|last| stacks.name(last.node).ends_with("_module_optimize")).count() > 1;
    let has_queries = frames.all().iter().any(|frame| frame.kind == FrameKind::Query);
    let has = |label| frames.names.find(label).is_some();
    let hides_proofs = (has("typeck") || has("typeck_root")) && !has("evaluate_obligation");

    let mut inherited = vec![(Phase::Other, Phase::Other); stacks.tree.size()];
    let mut result = Phases {
        phases: vec![Phase::Other; inherited.len()],
        causes: vec![Phase::Other; inherited.len()],
    };
    for (node, parent, frame) in stacks.tree.iter() {
        let (label, kind, above) =
            (known[frame.index()], frames[frame].kind, inherited[parent.index()]);
        let own = match kind {
            FrameKind::IncrementalLoad | FrameKind::IncrementalHashing => Some(Phase::Incremental),
            FrameKind::LlvmPass => Some(Phase::Llvm),
            // Otherwise, the query around a pass says what it is for.
            _ if !has_queries && frames.name(frame).starts_with("mir_pass_") => {
                Some(Phase::MirOptimization)
            }
            _ => label.phase,
        };
        let mut both = match own {
            _ if above.0 == Phase::Profiler => above,
            Some(Phase::TraitSolving) => (above.0, Phase::TraitSolving),
            Some(Phase::TypeCheck) if hides_proofs => {
                (Phase::TypeCheck, Phase::TypeCheckWithProofs)
            }
            Some(phase) => (phase, phase),
            None => above,
        };
        inherited[node.index()] = both;
        // Between codegen units, the main thread waits for a free LLVM worker.
        let waits = label.waits
            || kind == FrameKind::Blocked
            || has_several_units && frames.name(frame) == "codegen_crate";
        if waits && both.0 != Phase::Profiler {
            both = (Phase::Waiting, Phase::Waiting);
        }
        (result.phases[node.index()], result.causes[node.index()]) = both;
    }
    result
}

//! Gives each of clang's stacks a phase: that of its innermost label with one.

use super::{INCLUDE_LABEL, INSTANTIATIONS};
use crate::compilers::phase::{Phase, Phases};
use crate::profile::{Id, Stacks};

fn of_label(label: &str, above: Phase) -> Phase {
    match label {
        "Frontend" => Phase::ParseSource,
        INCLUDE_LABEL => Phase::ParseHeaders,
        "PerformPendingInstantiations" => Phase::Templates,
        _ if INSTANTIATIONS.contains(&label) => Phase::Templates,
        "CodeGen Function" | "DebugFunction" | "DebugType" | "DebugGlobalVariable" => Phase::EmitIr,
        "Backend" | "Optimizer" => Phase::Optimize,
        "CodeGenPasses" => Phase::MachineCode,
        "ExecuteLinker" => Phase::Link,
        _ => above,
    }
}

pub fn of_stacks(stacks: &Stacks) -> Phases {
    let mut phases = vec![Phase::Other];
    for (_, parent, frame) in stacks.tree.iter() {
        phases.push(of_label(stacks.frames.name(frame), phases[parent.index()]));
    }
    Phases { causes: phases.clone(), phases }
}

use crate::compilers::cargo_unit::Milestones;
use crate::profile::{Id, Layer, Stacks, Trace};

pub const METADATA_LABEL: &str = "generate_crate_metadata";
/// The one event of a build script's run.
pub const SCRIPT_RUN_LABEL: &str = "run_build_script";

const LABELS: [&str; 6] = [
    METADATA_LABEL,
    "self_profile_alloc_query_strings",
    "llvm_dump_timing_file",
    "run_linker",
    "codegen_module",
    "codegen_copy_artifacts_from_incr_cache",
];

pub fn of(stacks: &Stacks, trace: &Trace) -> Milestones {
    let label = |frame| LABELS.iter().position(|it| *it == stacks.frames.name(frame));
    let labels: Vec<Option<usize>> = stacks.tree.iter().map(|(_, _, frame)| label(frame)).collect();
    // By label: the calls, their time, and the last end.
    let sums = |layer| {
        let mut sums = [(0u32, 0, 0); LABELS.len()];
        for thread in trace.threads_of(layer) {
            for (at, span) in thread.spans.iter().enumerate() {
                let Some(label) = labels[span.node.index() - 1] else { continue };
                let (calls, sum) =
                    (thread.calls.get(at).map_or(1, |it| it.count), &mut sums[label]);
                *sum = (sum.0 + calls, sum.1 + span.duration(), span.end.max(sum.2));
            }
        }
        sums
    };
    let [metadata, keys, trace_file, linker, compiled, reused] = sums(Layer::Whole);
    let metadata = if trace.condensed.is_some() { sums(Layer::LongSpans)[0] } else { metadata };
    Milestones {
        metadata: (metadata.0 > 0).then(|| (metadata.2 - trace.start) as f64),
        profiler: (keys.1 + trace_file.1) as f64,
        linker: linker.1 as f64,
        compiled: compiled.0,
        reused: reused.0,
    }
}

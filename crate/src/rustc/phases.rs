//! Gives each stack a phase of compilation. Top-level events are too coarse for that (constants
//! are evaluated under borrow checking), so the innermost label with a phase decides.

use super::labels::{self, Label};
use crate::profile::{FrameKind, Id, NodeId, Stacks, Trace};

macro_rules! phases {
    ($($phase:ident $title:literal $cause:literal $help:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Phase { $($phase),* }

        impl Phase {
            /// In the order of compilation.
            pub const ALL: &[Self] = &[$(Self::$phase),*];

            pub fn title(self) -> &'static str { match self { $(Self::$phase => $title),* } }
            /// The phase in a sentence about one item.
            pub fn cause(self) -> &'static str { match self { $(Self::$phase => $cause),* } }
            /// What it is, and what usually helps.
            pub fn help(self) -> &'static str { match self { $(Self::$phase => $help),* } }
        }
    };
}

phases! {
    Parse "Parse" "parsing" "Reading the crate root into a syntax tree.",
    Expand "Expand and resolve" "expansion" "Expanding declarative macros, loading other crates and resolving names. Macros that generate less code help.",
    ProcMacros "Proc macros" "proc macro" "Running procedural macros. Set `opt-level = 3` under `[profile.dev.build-override]`, or use the macro less.",
    Lower "Lower" "lowering" "Turning the syntax tree into HIR. It grows with the code after expansion.",
    TypeCheck "Type check" "type check" "Inferring and checking types. Split very long functions, and annotate the types in long chains.",
    TraitSolving "Trait solving" "trait solving" "Proving trait bounds. Flatten deeply nested generic types, or cut the chain with `Box<dyn Trait>`.",
    ConstEvaluation "Const evaluation" "const evaluation" "Interpreting constants and statics. Compute large ones in a build script, or at run time with `LazyLock`.",
    MirBuild "MIR build" "MIR build" "Building MIR from typed bodies. It grows with the size of functions.",
    BorrowCheck "Borrow check" "borrow check" "Checking lifetimes. Split the function, so that fewer borrows are alive at once.",
    MirOptimization "MIR optimization" "MIR optimization" "Optimizing and inlining MIR. Smaller functions and less `#[inline]` help.",
    Checks "Lints and other checks" "other checks" "Lints, privacy, patterns and the rest of the analysis.",
    Monomorphize "Monomorphize" "monomorphization" "Finding each instance of generic code. Fewer distinct instances help.",
    IrGeneration "IR generation" "IR generation" "Translating MIR to LLVM IR. Fewer instances, or less debug information, help.",
    Llvm "LLVM" "LLVM" "Optimizing and emitting machine code. Move the part of a generic function that needs no generics into a plain one, or lower `opt-level`.",
    Metadata "Metadata" "metadata" "Writing what dependent crates need to know.",
    Link "Link" "linking" "Archiving or linking. A faster linker and less debug information help.",
    Incremental "Incremental" "incremental cache" "Hashing, loading and saving the incremental cache. In CI, turn it off with `CARGO_INCREMENTAL=0`.",
    Other "Other" "other" "Start-up, clean-up and labels with no known phase.",
    Waiting "Waiting" "waiting" "A thread waits for another. This is no work.",
    Profiler "Profiler" "profiler" "The profiler spelling out its keys. A normal build does not do this.",
}

impl Phase {
    pub fn is_work(self) -> bool {
        !matches!(self, Self::Waiting | Self::Profiler)
    }

    pub fn with_title_or_cause(text: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|phase| phase.title() == text || phase.cause() == text)
    }
}

/// By node.
pub struct Phases {
    /// Trait solving counts towards the phase that asked for it.
    pub phases: Vec<Phase>,
    /// The same, but with trait solving set apart.
    pub causes: Vec<Phase>,
}

impl Phases {
    pub fn of(stacks: &Stacks, trace: &Trace) -> Self {
        let frames = &stacks.frames;
        let known: Vec<Label> =
            frames.all().iter().map(|frame| labels::find(&frames.names[frame.name])).collect();
        let workers = trace.threads.iter().filter_map(|thread| thread.spans.iter().next_back());
        let has_several_units =
            workers.filter(|last| stacks.name(last.node).ends_with("_module_optimize")).count() > 1;

        let mut inherited = vec![(Phase::Other, Phase::Other); stacks.tree.size()];
        let mut result = Self {
            phases: vec![Phase::Other; inherited.len()],
            causes: vec![Phase::Other; inherited.len()],
        };
        for (node, parent, frame) in stacks.tree.iter() {
            let (label, kind, above) =
                (known[frame.index()], frames[frame].kind, inherited[parent.index()]);
            let own = match kind {
                FrameKind::IncrementalLoad | FrameKind::IncrementalHashing => {
                    Some(Phase::Incremental)
                }
                FrameKind::LlvmPass => Some(Phase::Llvm),
                _ => label.phase,
            };
            let mut both = match own {
                _ if above.0 == Phase::Profiler => above,
                Some(Phase::TraitSolving) => (above.0, Phase::TraitSolving),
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

    pub fn is_waiting(&self, node: NodeId) -> bool {
        self.phases[node.index()] == Phase::Waiting
    }
}

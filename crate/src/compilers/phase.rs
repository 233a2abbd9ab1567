//! The phases of compilation.

use crate::profile::{Id, NodeId};

macro_rules! phases {
    ($($phase:ident $title:literal $cause:literal $help:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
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
    Llvm "LLVM" "LLVM" "Optimizing and emitting machine code. Move the part of a generic function that needs no generics into a plain one.",
    Metadata "Metadata" "metadata" "Writing what dependent crates need to know.",
    ParseHeaders "Front end: headers" "parsing headers" "Reading and checking what is included. Include less, or precompile it.",
    ParseSource "Front end: source" "parsing source" "Reading and checking the source file itself, and what clang has no label for.",
    Templates "Front end: templates" "instantiation" "Instantiating templates. Fewer distinct arguments, or `extern template`, help.",
    EmitIr "Front end: IR" "generating IR" "Translating functions to LLVM IR, with their debug information.",
    Optimize "Back end: optimization" "optimization" "Optimizing LLVM IR. Smaller functions and less inlining help.",
    MachineCode "Back end: machine code" "machine code" "Selecting instructions and registers. It grows with the size of functions.",
    Link "Link" "linking" "Archiving or linking. A faster linker and less debug information help.",
    BuildScripts "Build scripts" "build script" "Running `build.rs`, and whatever that starts.",
    Incremental "Incremental" "incremental cache" "Hashing, loading and saving the incremental cache. In CI, turn it off with `CARGO_INCREMENTAL=0`.",
    TypeCheckWithProofs "Type check and trait solving" "type check and trait solving" "The new trait solver has no events, so its proofs cannot be told from inferring types. Look for deeply nested generic types first. Recording with `-Znext-solver=coherence` tells the two apart, for the old solver.",
    Other "Other" "other" "Start-up, clean-up and labels with no known phase.",
    Waiting "Waiting" "waiting" "A thread waits for another. This is no work.",
    Profiler "Profiler" "profiler" "The profiler spelling out its keys, and LLVM writing its trace. A normal build does not do this.",
}

impl Phase {
    pub fn is_work(self) -> bool {
        !matches!(self, Self::Waiting | Self::Profiler)
    }

    pub fn is_front_end(self) -> bool {
        matches!(self, Self::ParseHeaders | Self::ParseSource | Self::Templates | Self::EmitIr)
    }

    pub fn is_back_end(self) -> bool {
        matches!(self, Self::Optimize | Self::MachineCode)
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
    pub fn is_waiting(&self, node: NodeId) -> bool {
        self.phases[node.index()] == Phase::Waiting
    }
}

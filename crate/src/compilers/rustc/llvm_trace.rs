//! What `-Zllvm-time-trace` says of each function. It alone tells whose machine code LLVM was emitting.

use super::items::is_mangled;
use crate::profile::{Id, KeyId, NameId, Names, Profile, Thread};
use serde::{Deserialize, Serialize};

/// LLVM's event for turning one function into machine code.
pub const EMISSION_LABEL: &str = "OptFunction";
/// A debug build runs a few idle passes on every function. Their time stays with the codegen unit.
const LEAST_PASS_NS: u64 = 20_000;

/// In nanoseconds from [`FunctionTimes::started_us`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct FunctionSpan {
    pub start: u64,
    pub end: u64,
    pub label: NameId,
    pub symbol: NameId,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FunctionTimes {
    pub process: String,
    /// In microseconds since 1970.
    pub started_us: u64,
    /// Labels and symbols.
    pub names: Names,
    /// Each has spans, which are in order and do not overlap.
    pub threads: Vec<Vec<FunctionSpan>>,
}

impl std::fmt::Debug for FunctionTimes {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "the times of process {}", self.process)
    }
}

impl FunctionTimes {
    /// The outermost spans that name a function. Nothing unless the trace is of rustc's LLVM.
    pub fn of(profile: &Profile) -> Option<Self> {
        let (trace, keys) = (profile.trace()?, profile.keys()?.names()?);
        let first = &trace.threads.first()?.name;
        let started_us = profile.origin.started_us.filter(|_| profile.origin.saved.is_none())?;
        (first.process_name == "rustc").then_some(())?;
        let (stacks, mut names) = (&profile.stacks, Names::default());
        let symbol = |key: KeyId| &keys[NameId(key.0)];
        let spans_of = |thread: &Thread| {
            let (mut spans, mut taken_from) = (Vec::new(), u64::MAX);
            // Backwards, a span comes before those inside it.
            for span in thread.spans.iter().rev().filter(|it| !it.key.is_none()) {
                if span.end > taken_from {
                    continue;
                }
                let label = stacks.name(span.node);
                let is_pass = span.duration() >= LEAST_PASS_NS && is_mangled(symbol(span.key));
                if is_pass || label == EMISSION_LABEL && span.duration() > 0 {
                    taken_from = span.start;
                    spans.push(FunctionSpan {
                        start: span.start - trace.start,
                        end: span.end - trace.start,
                        label: names.intern(label),
                        symbol: names.intern(symbol(span.key)),
                    });
                }
            }
            spans.reverse();
            spans
        };
        let threads = trace.threads.iter().map(spans_of).filter(|it| !it.is_empty()).collect();
        Some(Self { process: first.process.clone(), started_us, names, threads })
    }
}

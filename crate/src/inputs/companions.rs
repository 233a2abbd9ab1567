//! The files that add to a profile, and are no recordings of their own.

use super::files::{OpenEntry, OpenProfile};
use super::open_files::Inputs;
use super::roles::EntryId;
use super::symbols::Pairing;
use crate::compilers::FunctionTimes;
use crate::profile::Symbols;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct CompanionIds {
    pub symbols: Option<EntryId>,
    pub llvm_trace: Option<EntryId>,
}

/// What those files say.
#[derive(Default, Serialize, Deserialize)]
pub struct Companions {
    pub symbols: Option<Symbols>,
    pub function_times: Option<FunctionTimes>,
}

fn function_times<'a>(entry: &OpenEntry<'a>) -> Option<&'a FunctionTimes> {
    entry.description.outline()?.function_times.as_deref()
}

/// Whether LLVM wrote `trace` in the process of this self-profile.
pub(super) fn is_llvm_trace_of(trace: &OpenEntry, profile: &OpenProfile) -> bool {
    let (outline, origin) = (profile.outline, &profile.outline.origin);
    let holds = |times: &FunctionTimes| {
        let after_us = times.started_us.checked_sub(origin.started_us?)?;
        Some(after_us as f64 * 1e3 <= outline.wall? && times.process.parse() == Ok(origin.process?))
    };
    outline.has_keys && function_times(trace).and_then(holds) == Some(true)
}

/// Finds the companions of profiles.
pub struct CompanionFinder<'a> {
    pairing: Pairing<'a>,
    llvm_traces: Vec<OpenEntry<'a>>,
}

impl<'a> CompanionFinder<'a> {
    pub fn new(inputs: &'a Inputs) -> Self {
        let llvm_traces = inputs.entries().filter(|it| function_times(it).is_some()).collect();
        Self { pairing: Pairing::new(inputs), llvm_traces }
    }

    pub fn of(&self, profile: &OpenProfile) -> CompanionIds {
        let llvm_trace = self.llvm_traces.iter().find(|it| is_llvm_trace_of(it, profile));
        CompanionIds {
            symbols: self.pairing.symbols_of(profile).map(|map| map.id),
            llvm_trace: llvm_trace.map(|it| it.id),
        }
    }
}

impl Inputs {
    pub fn companions(&self, ids: &CompanionIds) -> Companions {
        Companions {
            symbols: ids.symbols.and_then(|id| self.symbols(id)).cloned(),
            function_times: ids.llvm_trace.and_then(|id| function_times(&self.entry(id)?)).cloned(),
        }
    }

    /// Takes the traces out of `new` that belong to an open self-profile.
    pub(super) fn set_llvm_traces_apart(&mut self, new: &mut Vec<EntryId>) {
        let profiles: Vec<OpenProfile> = self.entries().filter_map(OpenEntry::profile).collect();
        let is_joined = |trace: &OpenEntry| {
            let is_partner = |it: &OpenProfile| {
                is_llvm_trace_of(trace, it) && it.entry.file.side == trace.file.side
            };
            function_times(trace).is_some() && profiles.iter().any(is_partner)
        };
        let joined = Vec::from_iter(
            new.extract_if(.., |id| self.entry(*id).is_some_and(|it| is_joined(&it))),
        );
        self.llvm_traces.extend(joined);
    }
}

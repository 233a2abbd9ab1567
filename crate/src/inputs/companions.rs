//! The files that add to a profile, and are no recordings of their own.

use super::counted::Parts;
use super::files::{OpenEntry, OpenProfile};
use super::open_files::Inputs;
use super::roles::EntryId;
use super::sources::Sources;
use super::symbols::Pairing;
use crate::compilers::{Compilation, FunctionTimes, Workspace};
use crate::profile::{Symbols, stable_hash};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct CompanionIds {
    pub symbols: Option<EntryId>,
    pub llvm_trace: Option<EntryId>,
    pub workspace: Option<WorkspaceIds>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct WorkspaceIds {
    profile: EntryId,
    libraries: Vec<EntryId>,
    /// It changes when source files are opened or closed.
    sources: u32,
}

/// What those files say.
#[derive(Default, Serialize, Deserialize)]
pub struct Companions {
    pub symbols: Option<Symbols>,
    pub function_times: Option<FunctionTimes>,
    pub workspace: Workspace,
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

fn identity<'a>(profile: &OpenProfile<'a>) -> Option<&'a String> {
    profile.outline.compilation.as_ref()?.identity.as_ref()
}

/// One run of each.
pub(super) fn own_libraries<'a>(parts: &Parts<'a>) -> Vec<OpenProfile<'a>> {
    let is_one = |it: &Compilation| {
        it.is_own() && !it.is_helper && it.root.is_some() && it.kind.contains("lib")
    };
    parts.iter().map(|it| it.1[0]).filter(|it| it.outline.compiles(is_one)).collect()
}

/// Finds the companions of profiles.
pub struct CompanionFinder<'a> {
    pairing: Pairing<'a>,
    llvm_traces: Vec<OpenEntry<'a>>,
    sources: Option<u32>,
}

impl<'a> CompanionFinder<'a> {
    pub fn new(inputs: &'a Inputs) -> Self {
        let llvm_traces = inputs.entries().filter(|it| function_times(it).is_some()).collect();
        let ids = Vec::from_iter(Sources::new(inputs).all.iter().map(|it| it.id));
        let sources = (!ids.is_empty()).then(|| stable_hash(ids) as u32);
        Self { pairing: Pairing::new(inputs), llvm_traces, sources }
    }

    /// `libraries` are the user's own on its side.
    pub fn of(&self, profile: &OpenProfile, libraries: &[OpenProfile]) -> CompanionIds {
        let others = libraries.iter().filter(|it| identity(it) != identity(profile));
        let libraries = Vec::from_iter(others.map(|it| it.id));
        let has_workspace =
            profile.outline.names_own_items() && (self.sources.is_some() || !libraries.is_empty());
        let llvm_trace = self.llvm_traces.iter().find(|it| is_llvm_trace_of(it, profile));
        CompanionIds {
            symbols: self.pairing.symbols_of(profile).map(|map| map.id),
            llvm_trace: llvm_trace.map(|it| it.id),
            workspace: has_workspace.then(|| WorkspaceIds {
                profile: profile.id,
                libraries,
                sources: self.sources.unwrap_or(0),
            }),
        }
    }
}

impl Inputs {
    pub fn companions(&self, ids: &CompanionIds) -> Companions {
        let workspace = ids.workspace.as_ref().and_then(|ids| {
            let libraries = self.profiles(&ids.libraries);
            let roots =
                libraries.iter().filter_map(|it| it.outline.compilation.as_ref()?.root.clone());
            Some(
                Sources::new(self).workspace(&self.entry(ids.profile)?.profile()?, roots.collect()),
            )
        });
        Companions {
            workspace: workspace.unwrap_or_default(),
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

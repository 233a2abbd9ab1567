//! rustc's command lines, keys, source items, phases and labels.

mod command;
pub mod items;
pub mod keys;
mod labels;
mod llvm_trace;
mod mangling;
mod method;
mod milestones;
mod naming;
mod phases;

pub use llvm_trace::{EMISSION_LABEL, FunctionSpan, FunctionTimes};
pub use milestones::SCRIPT_RUN_LABEL;

use super::cargo_unit::{CargoUnit, Milestones, UnitKind};
use super::compilation::Compilation;
use super::compiler::{Compiler, CompilerTraits};
use super::item_naming::{KeyedItem, Naming};
use super::key_role::{KeyRole, KeySubject};
use super::phase::Phases;
use crate::error::Result;
use crate::profile::{BuildStep, FrameKind, ItemName, Package, Profile, Stacks, Trace};
use command::Command;

pub struct Rustc;

const DROP_ADVICE: &str = "The code that drops values, made anew for each type. Large recursive \
    enums and the state of async functions cost most.";

/// The manifest knows better than the command line.
fn with_step(mut compilation: Compilation, step: &BuildStep) -> Compilation {
    let unit = compilation.unit.get_or_insert_with(CargoUnit::default);
    (unit.id, unit.package) = (step.id.clone(), step.package.clone());
    unit.needs.extend(step.waits_for.iter().map(|id| (id.clone(), false)));
    if let Some(root) = compilation.root.as_mut().filter(|it| it.target.is_empty()) {
        root.target = step.build.host.clone();
    }
    let Package { name, version, .. } = &step.package;
    if step.is_script_run {
        unit.kind = UnitKind::ScriptRun;
        compilation.name = Some(format!("run of {name}’s build script"));
        compilation.identity = Some(format!("{name} {}", step.id));
        (compilation.qualifiers, compilation.is_helper) = (vec![version.clone()], true);
    } else if unit.kind == UnitKind::Script {
        compilation.name = Some(format!("build script of {name}"));
    }
    compilation
}

impl Compiler for Rustc {
    fn traits(&self) -> &'static CompilerTraits {
        &CompilerTraits {
            part: "crate",
            has_queries: true,
            has_phases: true,
            keys_name_items: true,
            keys_name_functions: true,
            keys_name_headers: false,
            frames_are_functions: false,
            folded_root: Some("rustc"),
            subject_label: None,
            metadata_label: Some(milestones::METADATA_LABEL),
            key_advice: "Record with `-Zself-profile-events=default,args,llvm`.",
        }
    }

    fn compilation(&self, profile: &Profile) -> Option<Compilation> {
        profile.trace()?;
        let frames = &profile.stacks.frames;
        let has_kind = |kind| frames.all().iter().any(|frame| frame.kind == kind);
        let command = profile.origin.command.as_deref().map(Command::parse);
        let named = command.map(|command| command.compilation()).unwrap_or_default();
        Some(Compilation {
            is_blank: profile.notices.is_empty()
                && profile.keys().is_none()
                && !has_kind(FrameKind::Query)
                && !frames.names.iter().any(labels::shows_code),
            is_incremental: has_kind(FrameKind::IncrementalLoad)
                || frames.names.find("codegen_copy_artifacts_from_incr_cache").is_some(),
            ..match &profile.origin.step {
                Some(step) => with_step(named, step),
                None => named,
            }
        })
    }

    fn without_environment(&self, command: &str) -> String {
        command::without_environment(command)
    }

    fn phases(&self, stacks: &Stacks, trace: &Trace) -> Option<Phases> {
        Some(phases::of_stacks(stacks, trace))
    }

    fn milestones(&self, stacks: &Stacks, trace: &Trace) -> Milestones {
        milestones::of(stacks, trace)
    }

    fn describe(&self, label: &str) -> &'static str {
        labels::find(label).help
    }

    fn advise(&self, item: &str) -> Option<&'static str> {
        item.starts_with("core::ptr::drop_").then_some(DROP_ADVICE)
    }

    fn whole_key(&self, key: &str) -> String {
        keys::whole(key)
    }

    fn short_key(&self, key: &str) -> String {
        keys::point(key)
    }

    fn key_role(&self, label: &str, kind: FrameKind) -> KeyRole {
        if kind == FrameKind::LlvmPass { KeyRole::Symbol } else { labels::find(label).role }
    }

    fn crate_of_key(&self, key: &str) -> Option<String> {
        Some(items::of_query(key, "")?.0.split_once("::")?.0.to_owned())
    }

    fn key_subject(&self, role: KeyRole, key: &str, local_crate: &str) -> KeySubject {
        let nothing = KeySubject::default();
        match role {
            KeyRole::None
            | KeyRole::Declaration
            | KeyRole::Instantiation
            | KeyRole::Header
            | KeyRole::Expansion => nothing,
            KeyRole::Unit => {
                KeySubject { item: Some(items::first_argument(key).to_owned()), ..nothing }
            }
            KeyRole::Macro => {
                let (name, place) = items::of_macro(key);
                KeySubject {
                    item: Some(name.to_owned()),
                    context: Some(place.to_owned()),
                    ..nothing
                }
            }
            KeyRole::Symbol => {
                let function = items::function(key);
                let (item, context) = function.as_ref().map(|it| items::of_symbol(key, it)).unzip();
                let is_mangled = items::is_mangled(key);
                KeySubject { item, function, is_mangled, context: context.flatten() }
            }
            KeyRole::LocalItem | KeyRole::ItemIfLocal | KeyRole::Instance => {
                let item = items::of_query(key, local_crate)
                    .filter(|(_, is_local)| *is_local || role != KeyRole::ItemIfLocal);
                KeySubject { item: item.map(|(item, _)| item), ..nothing }
            }
        }
    }

    fn instantiated_for(&self, function: &str, own_crates: &[String]) -> Option<String> {
        items::first_own(function, own_crates)
    }

    fn name_items(&self, items: &[KeyedItem], naming: Naming) -> Result<Vec<ItemName>> {
        naming::name_items(items, naming)
    }
}

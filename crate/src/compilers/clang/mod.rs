//! The time traces of clang, and those that LLVM writes for rustc.

mod phases;

use super::compilation::Compilation;
use super::compiler::{Compiler, CompilerTraits};
use super::key_role::{KeyRole, KeySubject};
use super::phase::Phases;
use super::rustc::{items, keys};
use crate::profile::path::without_dots;
use crate::profile::{FrameKind, Id, Profile, Stacks, Trace};

pub struct TimeTraces(&'static CompilerTraits);

const OF_LLVM: CompilerTraits = CompilerTraits {
    keys_name_functions: true,
    frames_are_functions: false,
    subject_label: Some(MODULE_LABEL),
    ..CompilerTraits::NONE
};

pub const LLVM: TimeTraces = TimeTraces(&OF_LLVM);
pub const CLANG: TimeTraces =
    TimeTraces(&CompilerTraits { has_phases: true, keys_name_headers: true, ..OF_LLVM });

const MODULE_LABEL: &str = "OptModule";
const INCLUDE_LABEL: &str = "Source";
const INSTANTIATIONS: [&str; 2] = ["InstantiateFunction", "InstantiateClass"];

/// The labels whose key is a function, class or variable, with what each does.
const DECLARATIONS: &[(&[&str], &str)] = &[
    (
        &["ParseFunctionDefinition", "ParseClass", "ParseTemplate"],
        "Parses and checks one definition.",
    ),
    (&INSTANTIATIONS, "Instantiates a template."),
    (
        &["CodeGen Function", "DebugFunction", "DebugType", "DebugGlobalVariable"],
        "Generates IR or debug information for one definition.",
    ),
    (&["EvaluateAsInitializer", "isPotentialConstantExpr"], "Evaluates a constant expression."),
    (&["PassManager<Function>", "PassManager<llvm::Function>"], "Optimizes one function."),
    (&["OptFunction"], "Generates the machine code of one function."),
];

fn declaration(label: &str) -> Option<&'static str> {
    DECLARATIONS.iter().find(|(labels, _)| labels.contains(&label)).map(|(_, help)| *help)
}

/// The name of the module that LLVM compiled. clang leaves it out if that took under 0.5 ms.
fn module(profile: &Profile) -> Option<String> {
    let (stacks, label) = (&profile.stacks, profile.stacks.frames.names.find(MODULE_LABEL)?);
    // It ends late, so the search is short from that end.
    let mut spans =
        profile.trace()?.threads.iter().rev().flat_map(|thread| thread.spans.iter().rev());
    let span = spans.find(|span| stacks.frame(span.node).name == label && !span.key.is_none())?;
    profile.keys()?.text(span.key).ok()
}

/// The crate or source file that a module is of, and its identity.
fn source(module: &str) -> Option<(&str, &str)> {
    match module.split_once("-cgu.") {
        // rustc's codegen units are called `CRATE.HASH-cgu.N`.
        Some((hashed_crate, _)) => Some((hashed_crate.split('.').next()?, hashed_crate)),
        // In an incremental build they are bare hashes.
        None => module.contains('.').then_some((module, module)),
    }
}

/// A pass over a cycle of C functions names it `(f, g)`.
fn first_of_cycle(key: &str) -> Option<&str> {
    let first = key.strip_prefix('(')?.strip_suffix(')')?.split(',').next()?;
    first.chars().all(|it| it.is_alphanumeric() || it == '_').then_some(first)
}

impl Compiler for TimeTraces {
    fn traits(&self) -> &'static CompilerTraits {
        self.0
    }

    fn phases(&self, stacks: &Stacks, _: &Trace) -> Option<Phases> {
        self.0.has_phases.then(|| phases::of_stacks(stacks))
    }

    fn compilation(&self, profile: &Profile) -> Option<Compilation> {
        let module = module(profile);
        let source = module.as_deref().and_then(source);
        let is_compilation = module.is_some()
            || profile.origin.started_us.is_some()
            || profile.stacks.frames.names.find("ExecuteCompiler").is_some();
        is_compilation.then(|| Compilation {
            name: source.map(|(name, _)| name.to_owned()),
            identity: source.map(|(_, identity)| identity.to_owned()),
            goes_by_file_name: true,
            ..Compilation::default()
        })
    }

    fn describe(&self, label: &str) -> &'static str {
        match label {
            INCLUDE_LABEL => "Reads one header.",
            _ => declaration(label).unwrap_or_default(),
        }
    }

    /// A trace may be of rustc's LLVM, or made from a self-profile, and then has rustc's keys.
    fn whole_key(&self, key: &str) -> String {
        keys::whole(key)
    }

    fn short_key(&self, key: &str) -> String {
        keys::point(key)
    }

    fn key_role(&self, label: &str, kind: FrameKind) -> KeyRole {
        match kind {
            FrameKind::LlvmPass => KeyRole::Symbol,
            _ if label == INCLUDE_LABEL => KeyRole::Header,
            _ if INSTANTIATIONS.contains(&label) => KeyRole::Instantiation,
            _ if declaration(label).is_some() => KeyRole::Declaration,
            FrameKind::Plain => KeyRole::Symbol,
            _ => KeyRole::None,
        }
    }

    fn key_subject(&self, role: KeyRole, key: &str, _: &str) -> KeySubject {
        let is_mangled = items::is_mangled(key);
        let function = match role {
            KeyRole::Header => {
                return KeySubject { item: Some(without_dots(key)), ..KeySubject::default() };
            }
            KeyRole::Declaration | KeyRole::Instantiation => {
                items::function(key).or_else(|| Some(keys::whole(key)))
            }
            // Mangling tells a function from the name of a pass or a file.
            _ if is_mangled => items::function(key),
            _ => first_of_cycle(key).map(str::to_owned),
        };
        KeySubject { function, is_mangled, ..KeySubject::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_names_its_source_or_crate() {
        assert_eq!(source("/src/cart.cpp"), Some(("/src/cart.cpp", "/src/cart.cpp")));
        assert_eq!(source("shop.8ed872671c626741-cgu.12"), Some(("shop", "shop.8ed872671c626741")));
        assert_eq!(source("0b4vqzvrkxpf5l5rtn4v4gbsn"), None);
    }
}

//! The time traces of clang, and those that LLVM writes for rustc.

use super::compilation::Compilation;
use super::compiler::{Compiler, CompilerTraits};
use super::key_role::{KeyRole, KeySubject};
use super::rustc::{items, keys};
use crate::profile::{FrameKind, Id, Profile};

pub struct Clang;

const MODULE_LABEL: &str = "OptModule";

/// The labels whose key is a function, class or variable, with what each does.
const DECLARATIONS: &[(&[&str], &str)] = &[
    (
        &["ParseFunctionDefinition", "ParseClass", "ParseTemplate"],
        "Parses and checks one definition.",
    ),
    (&["InstantiateFunction", "InstantiateClass"], "Instantiates a template."),
    (
        &["CodeGen Function", "DebugFunction", "DebugType", "DebugGlobalVariable"],
        "Generates IR or debug information for one definition.",
    ),
    (&["EvaluateAsInitializer", "isPotentialConstantExpr"], "Evaluates a constant expression."),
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

impl Compiler for Clang {
    fn traits(&self) -> &'static CompilerTraits {
        &CompilerTraits {
            keys_name_functions: true,
            frames_are_functions: false,
            subject_label: Some(MODULE_LABEL),
            ..CompilerTraits::NONE
        }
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
        declaration(label).unwrap_or_default()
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
            _ if declaration(label).is_some() => KeyRole::Declaration,
            FrameKind::Plain => KeyRole::Symbol,
            _ => KeyRole::None,
        }
    }

    fn key_subject(&self, role: KeyRole, key: &str, _: &str) -> KeySubject {
        let is_mangled = items::is_mangled(key);
        let function = match role {
            KeyRole::Declaration => items::function(key).or_else(|| Some(keys::whole(key))),
            // Only mangling tells a function from the name of a pass or a file.
            _ => items::function(key).filter(|_| is_mangled),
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

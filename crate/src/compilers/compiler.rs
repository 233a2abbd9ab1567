use super::cargo_unit::Milestones;
use super::compilation::Compilation;
use super::item_naming::{KeyedItem, Naming};
use super::key_role::{KeyRole, KeySubject};
use super::phase::Phases;
use crate::error::Result;
use crate::profile::{FrameKind, ItemName, Profile, Stacks, Trace};

/// What a compiler's profiles hold, and what their parts are called.
pub struct CompilerTraits {
    /// What one profile of a build is of.
    pub part: &'static str,
    /// Its labels are queries, which are cached, block each other and load incrementally.
    pub has_queries: bool,
    pub has_phases: bool,
    /// Keys name source items, and with them modules and macros.
    pub keys_name_items: bool,
    pub keys_name_functions: bool,
    /// Keys name headers, and the instances of templates.
    pub keys_name_headers: bool,
    /// Frames are the functions of a program, not the steps of a compiler.
    pub frames_are_functions: bool,
    /// The frame that its own tools put at the root of folded stacks.
    pub folded_root: Option<&'static str>,
    /// The label whose key says what was compiled.
    pub subject_label: Option<&'static str>,
    /// The label whose end lets the compilations that need this one start.
    pub metadata_label: Option<&'static str>,
    /// A sentence on how to record keys.
    pub key_advice: &'static str,
}

impl CompilerTraits {
    pub const NONE: Self = Self {
        part: "file",
        has_queries: false,
        has_phases: false,
        keys_name_items: false,
        keys_name_functions: false,
        keys_name_headers: false,
        frames_are_functions: true,
        folded_root: None,
        subject_label: None,
        metadata_label: None,
        key_advice: "",
    };
}

/// All that is particular to one compiler. The defaults suit a profile of any other program.
pub trait Compiler {
    fn traits(&self) -> &'static CompilerTraits {
        &CompilerTraits::NONE
    }

    /// What the profile compiled, if it is of a compilation.
    fn compilation(&self, _: &Profile) -> Option<Compilation> {
        None
    }

    /// A command line without the values of any environment variables that it sets.
    fn without_environment(&self, command: &str) -> String {
        command.to_owned()
    }

    fn phases(&self, _: &Stacks, _: &Trace) -> Option<Phases> {
        None
    }

    fn milestones(&self, _: &Stacks, _: &Trace) -> Milestones {
        Milestones::default()
    }

    /// What a label stands for, in a sentence.
    fn describe(&self, _label: &str) -> &'static str {
        ""
    }

    /// What usually helps with a source item, if there is more to say than its phase does.
    fn advise(&self, _item: &str) -> Option<&'static str> {
        None
    }

    /// A key, readable and the same from one build to the next.
    fn whole_key(&self, key: &str) -> String {
        key.to_owned()
    }

    /// The point of a key that may be thousands of characters long.
    fn short_key(&self, key: &str) -> String {
        self.whole_key(key)
    }

    fn key_role(&self, _label: &str, _: FrameKind) -> KeyRole {
        KeyRole::None
    }

    /// The crate of the item that a [`KeyRole::LocalItem`] key names.
    fn crate_of_key(&self, _key: &str) -> Option<String> {
        None
    }

    fn key_subject(&self, _: KeyRole, _key: &str, _local_crate: &str) -> KeySubject {
        KeySubject::default()
    }

    /// The user's item for which a function of another crate was instantiated.
    fn instantiated_for(&self, _function: &str, _own_crates: &[String]) -> Option<String> {
        None
    }

    /// `items` are all those of a profile.
    fn name_items(&self, items: &[KeyedItem], _: Naming) -> Result<Vec<ItemName>> {
        let plain = |it: &KeyedItem| ItemName { name: it.name.to_owned(), ..ItemName::default() };
        Ok(items.iter().map(plain).collect())
    }
}

pub struct NoCompiler;

impl Compiler for NoCompiler {}

//! A source file, and for Rust the outline of what is written in it.

use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SourceFile {
    pub text: Arc<str>,
    /// Empty unless it is Rust.
    pub items: Arc<Vec<SourceItem>>,
    /// Why Rust has no items.
    pub problem: Option<String>,
}

/// What `#[cfg(…)]` asks for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Condition {
    /// Such as `unix`, or `feature="std"`.
    Set(String),
    Not(Vec<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

/// A type or a trait in the heading of an impl.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WrittenPath {
    /// The last segment, without references around it. Empty for a tuple and the like.
    pub name: String,
    /// All of it, less lifetimes and the impl's own parameters.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ItemKind {
    /// With its items inside, or else in a file, which `#[path]` may name.
    Module {
        is_inline: bool,
        path: Option<String>,
    },
    /// A function, constant or static.
    Value {
        is_one_macro: bool,
    },
    /// A struct, enum or union.
    Type,
    Alias,
    Trait,
    Impl {
        subject: WrittenPath,
        is_blanket: bool,
        of_trait: Option<WrittenPath>,
    },
    MacroDefinition,
    /// The start of its arguments, and the first names among them.
    MacroUse {
        arguments: String,
        words: Vec<String>,
    },
}

/// A derive or an attribute macro on an item.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AttachedMacro {
    pub path: String,
    pub line: u32,
    pub is_derive: bool,
    /// The position of its attribute, which may have several derives.
    pub attribute: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceItem {
    pub kind: ItemKind,
    /// Empty for an impl. For the use of a macro, its path.
    pub name: String,
    pub line: u32,
    pub conditions: Vec<Condition>,
    pub macros: Vec<AttachedMacro>,
    /// No macro or tool has a hand in it. rustc numbers such impls first, in their order.
    pub is_plain: bool,
    /// Its members, or the items and macros in its body.
    pub children: Vec<SourceItem>,
}

/// How the keys' own spelling of an item is shown.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ItemName {
    pub name: String,
    pub module: String,
    /// `file:line`, if that is known.
    pub place: String,
    /// The macro that generated it, if any.
    pub macro_name: String,
    pub about: String,
    /// It is the user's to edit.
    pub is_own: bool,
    /// For a method of another of the user's crates: its numbered path, by which that crate's profile may call it.
    pub alias: String,
}

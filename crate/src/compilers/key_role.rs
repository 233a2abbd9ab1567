/// What a label's key names, if time under it is charged to that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum KeyRole {
    #[default]
    None,
    /// An item of the crate being compiled, always.
    LocalItem,
    /// An item of any crate, which owns the time only if it is local.
    ItemIfLocal,
    /// An instance of any crate's item: compiling it is a real cost here.
    Instance,
    Macro,
    /// Whatever an LLVM pass ran on, which may be a function.
    Symbol,
    /// A function, class or variable that clang or LLVM worked on.
    Declaration,
    /// The same, where clang made it from a template.
    Instantiation,
    Header,
    /// A codegen unit, whose time is shared among its functions.
    Unit,
    /// It has no key, and its time is shared among the macros that were expanded.
    Expansion,
}

impl KeyRole {
    pub fn names_function(self) -> bool {
        matches!(self, Self::Symbol | Self::Declaration | Self::Instantiation)
    }

    /// Whether some table says how often its spans occur.
    pub fn is_counted(self) -> bool {
        self.names_function() || matches!(self, Self::Macro | Self::Header)
    }
}

/// What one key names.
#[derive(Default)]
pub struct KeySubject {
    /// A source item, a macro or a header.
    pub item: Option<String>,
    /// A compiled function, with its generic arguments.
    pub function: Option<String>,
    /// The function was spelled as a symbol, not as in the source.
    pub is_mangled: bool,
    /// See [`super::KeyedItem::context`].
    pub context: Option<String>,
}

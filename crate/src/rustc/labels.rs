//! What is known of each of rustc's labels. `labels.txt` is the one table; a label that rustc
//! renames gets another spelling there.

use super::phases::Phase;
use foldhash::HashMap;
use std::sync::LazyLock;

/// What a label's key names, if time under it is charged to that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Owner {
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
}

#[derive(Clone, Copy, Default)]
pub struct Label {
    pub phase: Option<Phase>,
    /// Its self time is waiting.
    pub waits: bool,
    pub owner: Owner,
    pub help: &'static str,
}

static TABLE: LazyLock<HashMap<&str, Label>> = LazyLock::new(|| {
    let mut table = HashMap::default();
    for line in
        include_str!("labels.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        let fields: Vec<&str> = line.split('|').map(str::trim).collect();
        let [spellings, phase, role, help] = fields[..] else { panic!("labels.txt: {line}") };
        let owner = match role {
            "local" => Owner::LocalItem,
            "item" => Owner::ItemIfLocal,
            "instance" => Owner::Instance,
            "macro" => Owner::Macro,
            "declaration" => Owner::Declaration,
            "" | "waits" => Owner::None,
            _ => panic!("labels.txt: {line}"),
        };
        let label =
            Label { phase: Phase::with_title_or_cause(phase), waits: role == "waits", owner, help };
        assert_eq!(label.phase.is_none(), phase.is_empty(), "labels.txt: {line}");
        table.extend(spellings.split(' ').map(|spelling| (spelling, label)));
    }
    table
});

/// Nothing is known of a label that is not in the table, and it takes its caller's phase.
pub fn find(label: &str) -> Label {
    let spelling = label.replace(' ', "~");
    let families = ["incr_comp_", "metadata_decode_entry_", "mir_pass_"];
    let family = families.into_iter().find(|prefix| label.starts_with(prefix));
    TABLE.get(spelling.as_str()).or_else(|| TABLE.get(family?)).copied().unwrap_or_default()
}

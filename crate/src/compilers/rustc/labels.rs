//! What is known of each of rustc's labels. `labels.txt` is the one table; a label that rustc
//! renames gets another spelling there.

use crate::compilers::key_role::KeyRole;
use crate::compilers::phase::Phase;
use foldhash::HashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, Default)]
pub struct Label {
    pub phase: Option<Phase>,
    /// Its self time is waiting.
    pub waits: bool,
    pub role: KeyRole,
    pub help: &'static str,
}

static TABLE: LazyLock<HashMap<&str, Label>> = LazyLock::new(|| {
    let mut table = HashMap::default();
    for line in
        include_str!("labels.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        let fields: Vec<&str> = line.split('|').map(str::trim).collect();
        let [spellings, phase, role, help] = fields[..] else { panic!("labels.txt: {line}") };
        let key_role = match role {
            "local" => KeyRole::LocalItem,
            "item" => KeyRole::ItemIfLocal,
            "instance" => KeyRole::Instance,
            "macro" => KeyRole::Macro,
            "unit" => KeyRole::Unit,
            "expansion" => KeyRole::Expansion,
            "" | "waits" => KeyRole::None,
            _ => panic!("labels.txt: {line}"),
        };
        let label = Label {
            phase: Phase::with_title_or_cause(phase),
            waits: role == "waits",
            role: key_role,
            help,
        };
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

/// Whether an event comes only once the compiler has been given a crate to compile, or is a build script's.
pub fn shows_code(label: &str) -> bool {
    matches!(find(label).phase, Some(Phase::Checks | Phase::TypeCheck | Phase::BuildScripts))
}

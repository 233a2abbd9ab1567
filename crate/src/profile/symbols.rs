use super::{Frame, FrameId, FrameKind, Id, NameId, Notice, Stacks, counted};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Symbol {
    pub name: String,
    /// File name, line and column.
    pub place: Option<(String, u64, u64)>,
}

/// XRay's instrumentation map: what each function id of one build stands for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Symbols {
    pub functions: BTreeMap<u32, Symbol>,
}

impl Symbols {
    /// What a function is called until a map names it.
    pub fn placeholder(id: u32) -> String {
        format!("#{id}")
    }

    pub fn id_of_placeholder(name: &str) -> Option<u32> {
        name.strip_prefix('#')?.parse().ok()
    }

    /// A message, with names for the placeholders in it.
    pub fn name_in(&self, text: &str) -> String {
        let name = |word: &str| {
            let (placeholder, space) = word.split_at(word.trim_end().len());
            let symbol = self.functions.get(&Self::id_of_placeholder(placeholder)?)?;
            Some(format!("{}{space}", symbol.name))
        };
        text.split_inclusive([' ', '\n'])
            .map(|word| name(word).unwrap_or_else(|| word.to_owned()))
            .collect()
    }

    /// The stacks with names for ids, and a warning if the map does not fit them.
    pub fn name(&self, stacks: &Stacks) -> (Stacks, Option<Notice>) {
        let mut named = stacks.clone();
        let mut missing = Vec::new();
        for (index, frame) in stacks.frames.all().iter().enumerate() {
            let placeholder = &stacks.frames.names[frame.name];
            let Some(id) = Self::id_of_placeholder(placeholder) else { continue };
            let Some(symbol) = self.functions.get(&id) else {
                missing.push(placeholder);
                continue;
            };
            let names = &mut named.frames.names;
            let place = match &symbol.place {
                Some((file, line, _)) => names.intern(&format!("{file}:{line}")),
                None => NameId::NONE,
            };
            let name = names.intern(&symbol.name);
            let frame = Frame { name, kind: FrameKind::Plain, module: NameId::NONE, place };
            named.frames.replace(FrameId::at(index), frame);
        }
        let warning = missing.first().map(|first| {
            Notice::remark(format!(
                "The map lacks {} of the log, such as {first}. It is probably of another build, \
                 and then the other names are wrong too.",
                counted(missing.len(), "function id")
            ))
        });
        (named, warning)
    }
}

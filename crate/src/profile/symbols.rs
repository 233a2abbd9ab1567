use super::ids::{FrameId, Id};
use super::stacks::{Frame, FrameKind, Stacks};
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

    /// The stacks with names for the ids that the map has.
    pub fn name(&self, stacks: &Stacks) -> Stacks {
        let mut named = stacks.clone();
        for (index, frame) in stacks.frames.all().iter().enumerate() {
            let id = Self::id_of_placeholder(&stacks.frames.names[frame.name]);
            let Some(symbol) = id.and_then(|id| self.functions.get(&id)) else { continue };
            let names = &mut named.frames.names;
            let mut frame = Frame::new(names.intern(&symbol.name), FrameKind::Plain);
            if let Some((file, line, _)) = &symbol.place {
                (frame.file, frame.line) = (names.intern(file), *line as u32);
            }
            named.frames.replace(FrameId::at(index), frame);
        }
        named
    }
}

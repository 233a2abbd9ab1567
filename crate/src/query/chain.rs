use crate::profile::grouped;
use serde::{Deserialize, Serialize};

/// Few headers are reached in more ways, and each new one is compared with all.
const MOST_CHAINS: usize = 1000;

/// One way from source files to a header or a template.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Chain {
    /// The steps between, outermost first. Empty if a source file needs it directly.
    pub via: String,
    pub weight: i64,
    /// How many source files take this way, and the first of them by name.
    pub files: u32,
    pub file: String,
}

impl Chain {
    pub const ARROW: &str = " → ";

    pub fn add_to(self, chains: &mut Vec<Self>) {
        match chains.iter().position(|it| it.via == self.via).map(|at| &mut chains[at]) {
            Some(known) => {
                known.weight = known.weight.saturating_add(self.weight);
                known.files += self.files;
                known.file = std::mem::take(&mut known.file).min(self.file);
            }
            None => chains.extend((chains.len() < MOST_CHAINS).then_some(self)),
        }
    }

    pub fn steps(&self) -> impl Iterator<Item = &str> {
        self.via.split(Self::ARROW).filter(|step| !step.is_empty())
    }

    /// `cart.cpp and 2 more → shop.h`
    pub fn title(&self) -> String {
        let files = match self.files {
            ..=1 => self.file.clone(),
            files => format!("{} and {} more", self.file, grouped(files - 1)),
        };
        Vec::from_iter([files.as_str()].into_iter().chain(self.steps())).join(Self::ARROW)
    }
}

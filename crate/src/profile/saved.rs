use serde::{Deserialize, Serialize};

/// What was on screen, as the names and values of a link.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SavedView(pub Vec<(String, String)>);

impl SavedView {
    /// Empty if it is not there.
    pub fn get(&self, name: &str) -> &str {
        self.0.iter().find(|field| field.0 == name).map_or("", |field| &field.1)
    }

    /// An empty value takes the field out.
    pub fn set(&mut self, name: &str, value: &str) {
        if self.get(name) != value {
            self.0.retain(|field| field.0 != name);
            self.0.extend((!value.is_empty()).then(|| (name.to_owned(), value.to_owned())));
        }
    }
}

/// What a saved report says of one of its profiles.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Saved {
    /// The path of its file, below the folder that held its side.
    pub name: String,
    pub side_title: String,
    pub is_base: bool,
    /// That of the recording.
    pub fingerprint: u64,
    pub view: SavedView,
}

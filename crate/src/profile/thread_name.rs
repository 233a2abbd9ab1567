use serde::{Deserialize, Serialize};

/// Who a thread is. A file may give any part, or none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ThreadName {
    pub id: String,
    pub name: String,
    pub process: String,
    pub process_name: String,
}

impl ThreadName {
    /// A lone number in perf's text may be either id.
    pub fn process_id(&self) -> &str {
        if self.process.is_empty() { &self.id } else { &self.process }
    }

    pub fn title(&self) -> String {
        match (self.name.as_str(), self.id.as_str()) {
            ("", "") => "all threads".to_owned(),
            ("", id) => format!("thread {id}"),
            (name, "") => name.to_owned(),
            (name, id) => format!("{name} ({id})"),
        }
    }
}

//! What the recorder tells the wrappers that cargo starts.

use crate::error::Result;
use serde::{Deserialize, Serialize};
use std::io;
use std::path::{Path, PathBuf};

/// It names the folder of the recording, which holds the settings and a folder for each step.
pub const FOLDER_VARIABLE: &str = "SELFTIME_RECORDING";
const FILE: &str = "settings.json";

#[derive(Serialize, Deserialize)]
pub struct Settings {
    /// The folders of the workspace's packages.
    pub members: Vec<PathBuf>,
    /// The dependencies that get keys too, spelled as crates.
    pub deep: Vec<String>,
}

impl Settings {
    pub fn write(&self, folder: &Path) -> Result<()> {
        Ok(std::fs::write(folder.join(FILE), serde_json::to_vec(self).map_err(io::Error::from)?)?)
    }

    pub fn read(folder: &Path) -> Result<Self> {
        Ok(serde_json::from_slice(&std::fs::read(folder.join(FILE))?).map_err(io::Error::from)?)
    }
}

pub fn as_crate(package: &str) -> String {
    package.replace('-', "_")
}

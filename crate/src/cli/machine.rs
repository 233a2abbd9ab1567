//! The files of this machine, for the names of a recording's addresses.

use super::files::{name, open_regular};
use crate::import::{Disk, GivenFile, Machine, Source, given_files};
use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::{rc::Rc, sync::OnceLock};

/// A command's inputs. Most commands never ask which of them hold programs.
#[derive(Default)]
pub struct GivenPaths {
    all: Vec<PathBuf>,
    with_programs: OnceLock<Vec<PathBuf>>,
}

impl GivenPaths {
    pub fn new(all: Vec<PathBuf>) -> Self {
        Self { all, ..Self::default() }
    }
}

pub struct ThisMachine<'a> {
    recording: &'a Path,
    paths: &'a GivenPaths,
    given: OnceCell<Vec<GivenFile>>,
}

impl<'a> ThisMachine<'a> {
    pub fn new(recording: &'a Path, paths: &'a GivenPaths) -> Self {
        Self { recording, paths, given: OnceCell::new() }
    }
}

fn programs_in(path: &Path) -> Vec<GivenFile> {
    open_regular(path).map(|file| given_files(&name(path), file)).unwrap_or_default()
}

impl Machine for ThisMachine<'_> {
    fn given(&self) -> &[GivenFile] {
        let find =
            || self.paths.all.iter().filter(|it| !programs_in(it).is_empty()).cloned().collect();
        self.given.get_or_init(|| {
            self.paths
                .with_programs
                .get_or_init(find)
                .iter()
                .flat_map(|it| programs_in(it))
                .collect()
        })
    }

    fn disk(&self) -> Option<&dyn Disk> {
        Some(self)
    }
}

impl Disk for ThisMachine<'_> {
    fn open(&self, path: &str) -> Option<Rc<dyn Source>> {
        open_regular(Path::new(path))
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        std::fs::read(path).ok()
    }

    fn is_newer(&self, path: &str) -> bool {
        let modified = |path: &Path| path.metadata().and_then(|it| it.modified()).ok();
        modified(self.recording).is_some_and(|recorded| modified(Path::new(path)) > Some(recorded))
    }

    fn recording_folder(&self) -> String {
        let folder = self.recording.parent().filter(|it| !it.as_os_str().is_empty());
        folder.unwrap_or(Path::new(".")).display().to_string()
    }

    fn build_id_cache(&self) -> String {
        let default = || std::env::home_dir().unwrap_or_default().join(".debug");
        std::env::var_os("PERF_BUILDID_DIR")
            .map_or_else(default, PathBuf::from)
            .display()
            .to_string()
    }
}

//! The files that a command was given, and how each is read.

use super::files;
use super::machine::{GivenPaths, ThisMachine};
use super::options::Common;
use super::output::Output;
use super::overwrite::Product;
use crate::error::{Result, fail};
use crate::import::{Content, Entry, ImportOptions, Importer, is_named_as_source};
use crate::inputs::{EntryId, Inputs, OpenedFile, Role, describe, importer};
use crate::profile::{Profile, Symbols};
use crate::query::LoadedProfile;
use crate::record::RecordedStep;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::UNIX_EPOCH;

/// From this many bytes on, a terminal shows a progress bar.
const SLOW_BYTES: u64 = 100 << 20;

pub struct InputFile<'a> {
    pub path: PathBuf,
    /// All that is known of it before it is read.
    pub opened: OpenedFile,
    /// Unlike a pipe.
    pub can_be_read_again: bool,
    /// It was given as source alone.
    pub is_source: bool,
    /// If this command has just recorded it.
    pub step: Option<&'a RecordedStep>,
}

pub struct Request<'a> {
    pub common: &'a Common,
    pub files: Vec<InputFile<'a>>,
    pub given: GivenPaths,
    /// The map that was given for each side, if any.
    pub maps: Vec<(Role, &'a Path, Symbols)>,
    pub options: ImportOptions,
    /// The command has no use for a base.
    pub is_one_sided: bool,
    /// Nor for the rules of a saved report.
    pub is_unfiltered: bool,
}

/// A profile that has been read, and has not answered yet.
pub type Unanswered = (EntryId, LoadedProfile);

/// The inputs of the two sides.
pub fn named_sides<'a>(
    base: Option<&'a PathBuf>,
    change: &'a [PathBuf],
) -> Vec<(Option<Role>, &'a PathBuf)> {
    let base = base.map(|path| (Some(Role::Base), path));
    base.into_iter().chain(change.iter().map(|path| (Some(Role::Change), path))).collect()
}

impl<'a> Request<'a> {
    pub fn new(
        inputs: &[(Option<Role>, &PathBuf)],
        common: &'a Common,
        base_map: Option<&'a Path>,
    ) -> Result<Self> {
        let (mut files, mut all) = (Vec::new(), Vec::new());
        for given in &common.source {
            let mut paths = files::expand(given)?;
            paths.retain(|it| is_named_as_source(&files::name(it)) && it.exists());
            if paths.is_empty() {
                fail!(Io, "There is no source file in {}.", given.display());
            }
            all.push((None, given, paths, true));
        }
        for &(side, given) in inputs {
            all.push((side, given, files::expand(given)?, false));
        }
        for (side, given, paths, is_source) in all {
            for path in paths {
                let metadata =
                    path.metadata().ok().filter(|it| it.is_file() && path != Path::new("-"));
                let modified = metadata
                    .as_ref()
                    .and_then(|it| it.modified().ok()?.duration_since(UNIX_EPOCH).ok());
                let opened = OpenedFile {
                    id: files.len() as u32,
                    path: files::name(&path),
                    is_found: path != *given || is_source,
                    side,
                    size: metadata.as_ref().map_or(0, |it| it.len()),
                    modified_ms: modified.map(|since| since.as_millis() as u64),
                    ..OpenedFile::default()
                };
                files.push(InputFile {
                    path,
                    opened,
                    can_be_read_again: metadata.is_some(),
                    is_source,
                    step: None,
                });
            }
        }
        let mut request = Self {
            common,
            given: GivenPaths::new(
                files.iter().filter(|it| !it.is_source).map(|it| it.path.clone()).collect(),
            ),
            files,
            maps: Vec::new(),
            options: ImportOptions::default(),
            is_one_sided: false,
            is_unfiltered: false,
        };
        let map = common.instr_map.as_deref();
        if request.paths().chain(map).chain(base_map).filter(|path| *path == Path::new("-")).count()
            > 1
        {
            fail!(Usage, "Standard input can be read only once.");
        }
        let read = |path: Option<&'a Path>| {
            path.map(|it| files::read_map(it).map(|map| (it, map))).transpose()
        };
        let change = read(map)?;
        let sides = [(Role::Base, read(base_map)?.or(change.clone())), (Role::Change, change)];
        request
            .maps
            .extend(sides.into_iter().filter_map(|(role, map)| map.map(|it| (role, it.0, it.1))));
        Ok(request)
    }

    /// For a build that has just been recorded.
    pub fn of_steps(
        steps: &'a [RecordedStep],
        base: Option<&PathBuf>,
        common: &'a Common,
    ) -> Result<Self> {
        let traces = steps.iter().filter_map(|it| it.llvm_trace.clone());
        let paths = Vec::from_iter(traces.chain(steps.iter().map(|it| it.path.clone())));
        let mut request = Self::new(&named_sides(base, &paths), common, None)?;
        for (file, step) in request.files.iter_mut().rev().zip(steps.iter().rev()) {
            // What an interrupted compiler leaves may be unreadable, which is no fault of the user's.
            (file.step, file.opened.is_found) = (Some(step), true);
        }
        Ok(request)
    }

    /// For a command that shows no diff.
    pub fn one_sided(inputs: &[PathBuf], common: &'a Common) -> Result<Self> {
        Ok(Self { is_one_sided: true, ..Self::new(&named_sides(None, inputs), common, None)? })
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let paths = self.files.iter().map(|file| &file.path).chain(&self.common.rules);
        paths.map(PathBuf::as_path).chain(self.maps.iter().map(|map| map.1))
    }

    /// Where `-o` says.
    pub fn output(&self, product: Product) -> Result<Output> {
        Output::new(self.common.output.as_deref(), product, self.paths())
    }

    /// Where `-o` says, but measureme writes its JSON beside the last input.
    pub fn table_output(&self, json: Option<Product>, last: &Path) -> Result<Output> {
        match json {
            Some(product) if self.common.output.is_none() => {
                if last.as_os_str() == "-" || last.is_dir() {
                    fail!(
                        Usage,
                        "--json writes beside the last input. For a folder or standard input, name a file with -o."
                    )
                }
                Output::new(Some(&last.with_extension("json")), product, self.paths())
            }
            json => self.output(json.unwrap_or(Product::Other)),
        }
    }

    pub fn progress_bar(&self) -> ProgressBar {
        let bytes = self.files.iter().map(|file| file.opened.size).sum();
        let bar = if bytes > SLOW_BYTES { ProgressBar::new(bytes) } else { ProgressBar::hidden() };
        let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        bar.with_style(style).with_finish(ProgressFinish::AndClear)
    }

    /// Describes a file, and loads its profiles.
    pub fn read(&self, file: &InputFile, progress: &ProgressBar) -> (OpenedFile, Vec<Unanswered>) {
        let machine = &ThisMachine::new(&file.path, &self.given);
        let mut entries =
            files::read(&file.path, Importer { machine, ..importer(self.options) }, progress);
        if let (Some(recorded), [Entry { content: Content::Profile(profile), .. }]) =
            (file.step, &mut entries[..])
            && let Some(Profile { origin, .. }) = Rc::get_mut(profile)
        {
            origin.command = Some(recorded.command.clone());
            origin.step = Some(Box::new(recorded.step.clone()));
        }
        let (entries, profiles) = describe(file.opened.id, entries);
        let loaded = profiles.into_iter().map(|(id, profile)| (id, LoadedProfile::new(profile)));
        (OpenedFile { entries, ..file.opened.clone() }, loaded.collect())
    }

    /// Opens the described files, with the maps that were given for them.
    pub fn inputs(&self, mut files: Vec<OpenedFile>) -> Inputs {
        files.sort_by_key(|file| file.id);
        let mut inputs = Inputs::default();
        inputs.open(files);
        if self.is_one_sided {
            inputs.set_saved_base_aside();
        }
        for (id, (role, path, symbols)) in (self.files.len() as u32..).zip(&self.maps) {
            let path = files::name(path);
            let entries =
                describe(id, vec![Entry::new(&path, Content::Symbols(symbols.clone()))]).0;
            inputs.open(vec![OpenedFile {
                id,
                batch: id,
                path,
                side: Some(*role),
                entries,
                ..OpenedFile::default()
            }]);
            inputs.choose_side_symbols(*role, EntryId { file: id, index: 0 });
        }
        inputs
    }
}

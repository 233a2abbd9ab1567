//! Pairs recordings of addresses with the programs that name them, and says which are missing.

use super::files::{Described, OpenEntry, OpenProfile, OpenedFile};
use super::open_files::Inputs;
use crate::profile::{Binary, BinaryKind, Found, Notice, Program, some_names, without_home};
use crate::sort::{SharedSort, distinct};
use serde::Serialize;

const MOST_LISTED: usize = 6;

/// A file that would name some samples.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct WantedFile {
    pub path: String,
    /// Of the samples, those that end in its code.
    pub share: String,
    /// Why the file at that path does not do, if there is one.
    pub remark: String,
    /// It is of enough samples to be told of unasked.
    #[serde(skip)]
    pub is_costly: bool,
}

/// The files that a file of recordings is to be read with.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ProgramFiles {
    pub file: u32,
    pub programs: Vec<u32>,
}

impl<'a> OpenEntry<'a> {
    pub fn program(&self) -> Option<&'a Program> {
        match &self.description.content {
            Described::Program(program) => Some(program),
            _ => None,
        }
    }

    /// Whether it is a program that names some addresses of the profile.
    pub(super) fn names(&self, profile: &OpenProfile) -> bool {
        let binaries = &profile.outline.origin.binaries;
        self.program().is_some_and(|it| binaries.iter().any(|binary| it.fits(self.name(), binary)))
    }
}

/// The one that would name most comes first.
pub fn wanted_files(profile: &OpenProfile) -> Vec<WantedFile> {
    let (binaries, samples) = (&profile.outline.origin.binaries, profile.outline.events[0].samples);
    let is_wanted = |it: &&Binary| match it.kind {
        BinaryKind::KernelFunction | BinaryKind::Anonymous => false,
        BinaryKind::Program if it.is_found() => it.unnamed_samples > samples / 100,
        _ => !it.is_found() && (it.unnamed_samples > 0 || it.path.starts_with('/')),
    };
    let mut wanted = Vec::from_iter(binaries.iter().filter(is_wanted));
    wanted.order_by(|it| !it.unnamed_samples);
    // One list names the kernel and its modules.
    let mut has_kernel = false;
    wanted.retain(|it| it.kind != BinaryKind::Kernel || !std::mem::replace(&mut has_kernel, true));
    let file = |binary: &Binary| WantedFile {
        path: match binary.kind {
            BinaryKind::Kernel => "a copy of /proc/kallsyms".to_owned(),
            _ => without_home(&binary.path).into_owned(),
        },
        share: format!("{:.0}%", 100.0 * binary.unnamed_samples as f64 / samples.max(1) as f64),
        remark: match binary.found {
            Found::Nothing => "",
            Found::OtherBuild => "it has been built again since",
            Found::ByName | Found::Verified => "it is stripped, so its debug file is needed",
        }
        .to_owned(),
        is_costly: binary.unnamed_samples > samples / 100 || binary.found == Found::OtherBuild,
    };
    wanted.into_iter().take(MOST_LISTED).map(file).collect()
}

/// For the programs that could not be checked. Those of the system seldom change, and perf often has no id for them.
pub fn doubt(profile: &OpenProfile) -> Option<Notice> {
    let is_doubtful = |it: &&Binary| {
        it.found == Found::ByName
            && !["/usr/lib", "/lib", "/usr/bin/"].iter().any(|start| it.path.starts_with(start))
    };
    let names = Vec::from_iter(
        profile.outline.origin.binaries.iter().filter(is_doubtful).map(Binary::file_name),
    );
    (!names.is_empty()).then(|| {
        Notice::routine(format!(
            "The recording has no build id for {}, so a file of that name is taken for it. `perf record --buildid-mmap` writes all ids.",
            some_names(names.into_iter())
        ))
    })
}

/// Why a program is of no use to any of these profiles. Nothing if it is, or if they may be yet to come.
pub fn misfit(entry: &OpenEntry, profiles: &[OpenProfile]) -> Option<String> {
    if profiles.is_empty() || entry.symbols().is_some() || profiles.iter().any(|it| entry.names(it))
    {
        return None;
    }
    let mut binaries = profiles.iter().flat_map(|it| &it.outline.origin.binaries).peekable();
    let has_addresses = binaries.peek().is_some();
    Some(match binaries.find(|it| Program::is_named_as(entry.name(), it)) {
        Some(binary) => format!(
            "This is another build than the {} that was recorded, so its names would be wrong.",
            binary.file_name()
        ),
        None if has_addresses && entry.program()?.kind == BinaryKind::Kernel => {
            "These symbols are of another kernel or another boot than was recorded, or their addresses are hidden.".to_owned()
        }
        None if !has_addresses && profiles.iter().any(|it| it.outline.traits.needs_symbols) => {
            Program::LACKS_XRAY_MAP.to_owned()
        }
        None => "No open recording has addresses in this.".to_owned(),
    })
}

impl Inputs {
    /// For each file that has a recording of addresses.
    pub fn program_files(&self) -> Vec<ProgramFiles> {
        let programs = Vec::from_iter(self.entries().filter(|it| it.program().is_some()));
        let of_file = |file: &OpenedFile| {
            let profiles = file.all_entries().filter_map(OpenEntry::profile);
            let profiles =
                Vec::from_iter(profiles.filter(|it| !it.outline.origin.binaries.is_empty()));
            let fitting =
                programs.iter().filter(|it| profiles.iter().any(|profile| it.names(profile)));
            let programs = distinct(fitting.map(|it| it.id.file));
            (!profiles.is_empty()).then_some(ProgramFiles { file: file.id, programs })
        };
        self.files.values().filter_map(of_file).collect()
    }
}

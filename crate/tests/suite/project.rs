//! Small cargo workspaces, and the compilers to record them with.

use crate::support::*;
use std::path::PathBuf;
use std::process::Command;

/// The variables that choose it.
pub type Toolchain = Vec<(&'static str, String)>;

/// A package `app` in a workspace of its own, and others beside that.
pub struct Project {
    pub folder: tempfile::TempDir,
    pub toolchain: Toolchain,
}

impl Project {
    pub fn new(dependencies: &str, main: &str) -> Self {
        let project = Self { folder: tempfile::tempdir().unwrap(), toolchain: Vec::new() };
        project.package("app", "app 0.1.0", &format!("{dependencies}\n[workspace]"), None);
        project.write("app/src/main.rs", main);
        project
    }

    pub fn write(&self, path: &str, text: &str) {
        write(self.folder.path(), path, text);
    }

    pub fn package(&self, folder: &str, title: &str, dependencies: &str, library: Option<&str>) {
        let (name, version) = title.split_once(' ').unwrap();
        let head = format!("[package]\nname = {name:?}\nversion = {version:?}\nedition = \"2021\"");
        self.write(
            &format!("{folder}/Cargo.toml"),
            &format!("{head}\n[dependencies]\n{dependencies}\n"),
        );
        library.inspect(|text| self.write(&format!("{folder}/src/lib.rs"), text));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join("app").join(name)
    }

    pub fn report(&self) -> String {
        self.path("report.selftime").display().to_string()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-selftime"));
        command.current_dir(self.path("")).args(["selftime", "-o", &self.report()]).args(arguments);
        // These are the test runner's.
        for (name, _) in
            std::env::vars().filter(|it| it.0.starts_with("CARGO") && it.0 != "CARGO_HOME")
        {
            command.env_remove(name);
        }
        command.env_remove("OUT_DIR").envs(self.toolchain.clone());
        command
    }

    pub fn record(&self, arguments: &[&str]) -> Run {
        run_command(&mut self.command(arguments), b"")
    }

    pub fn findings(&self) -> Rows {
        rows(&["overview", &self.report()])
    }
}

fn of_rustup(name: &str) -> Option<Toolchain> {
    let list = Command::new("rustup").args(["toolchain", "list"]).output().ok()?.stdout;
    let list = String::from_utf8(list).ok()?;
    let found = list.lines().find(|it| it.starts_with(name))?.split(' ').next()?;
    Some(vec![("RUSTUP_TOOLCHAIN", found.to_owned())])
}

/// The usual toolchain, and nightly where rustup has one.
pub fn toolchains() -> Vec<Toolchain> {
    [Vec::new()].into_iter().chain(of_rustup("nightly")).collect()
}

pub fn with_new_solver() -> Option<Toolchain> {
    Some([of_rustup("nightly")?, vec![("RUSTFLAGS", "-Znext-solver=globally".to_owned())]].concat())
}

/// Those, and the new trait solver, and 1.80 from rustup or from `.old-rust`.
pub fn all_compilers() -> Vec<Toolchain> {
    let programs = format!("{}/../.old-rust/bin", env!("CARGO_MANIFEST_DIR"));
    let of_conda = std::path::Path::new(&programs).exists().then(|| {
        vec![
            ("PATH", format!("{programs}:{}", std::env::var("PATH").unwrap())),
            ("RUSTC", format!("{programs}/rustc")),
        ]
    });
    toolchains()
        .into_iter()
        .chain(with_new_solver())
        .chain(of_rustup("1.80").or(of_conda))
        .collect()
}

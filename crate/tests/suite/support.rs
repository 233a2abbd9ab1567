pub use crate::testing::*;
use selftime::{query::Figure, report::Report};
use serde_json::Value;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub fn fixture(name: &str) -> String {
    format!("{}/../tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))
}

pub fn shared(name: &str) -> String {
    format!("{}/../../shared/{name}", env!("CARGO_MANIFEST_DIR"))
}

pub fn files_under(folder: &str) -> Vec<String> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    entries.filter(|it| it.path().is_file()).map(|it| it.path().display().to_string()).collect()
}

/// Unpacked, if it is gzipped.
pub fn bytes(path: &str) -> Vec<u8> {
    let raw = std::fs::read(path).unwrap_or_else(|error| panic!("{path}: {error}"));
    if !path.ends_with(".gz") {
        return raw;
    }
    let mut unpacked = Vec::new();
    flate2::read::GzDecoder::new(&raw[..]).read_to_end(&mut unpacked).unwrap();
    unpacked
}

pub fn text(path: &str) -> String {
    String::from_utf8(bytes(path)).unwrap()
}

pub fn write(folder: &Path, name: &str, content: impl AsRef<[u8]>) -> String {
    let path: PathBuf = folder.join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, content).unwrap();
    path.display().to_string()
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn run_command(command: &mut Command, input: &[u8]) -> Run {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // A refusal may come before all input is read.
        scope.spawn(move || stdin.write_all(input).is_ok());
        child.wait_with_output().unwrap()
    });
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code().unwrap_or(-1), out, err }
}

pub fn piped(arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    run_command(Command::new(env!("CARGO_BIN_EXE_selftime")).args(arguments), input.as_ref())
}

pub fn run(arguments: &[&str]) -> Run {
    piped(arguments, "")
}

impl Run {
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, 0, "{}", self.err);
        self.out
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.err.contains(words), "expected “{words}” in: {}", self.err);
        self
    }

    #[track_caller]
    pub fn fails(self, status: i32, words: &str) {
        assert_eq!((self.status, self.out.as_str()), (status, ""), "{}", self.err);
        self.says(words);
    }

    #[track_caller]
    pub fn rows(self) -> Rows {
        Rows(serde_json::from_str(&self.ok()).unwrap())
    }
}

/// What `--format json` prints.
pub struct Rows(pub Vec<Value>);

#[track_caller]
pub fn rows(arguments: &[&str]) -> Rows {
    run(&[arguments, &["--format", "json"]].concat()).rows()
}

impl Rows {
    #[track_caller]
    pub fn row(&self, name: &str) -> &Value {
        self.0
            .iter()
            .find(|row| row["name"] == name)
            .unwrap_or_else(|| panic!("no {name} in {:?}", self.names()))
    }

    #[track_caller]
    pub fn get(&self, name: &str, column: &str) -> i64 {
        self.row(name)[column].as_i64().unwrap()
    }

    pub fn names(&self) -> Vec<&str> {
        self.0.iter().map(|row| row["name"].as_str().unwrap()).collect()
    }

    pub fn sum(&self, column: &str) -> i64 {
        self.0.iter().map(|row| row[column].as_i64().unwrap()).sum()
    }
}

/// The lines of an `.expect.txt` that are no comment.
pub fn expected_stacks(name: &str) -> String {
    let all = text(&fixture(&format!("reported/{name}.expect.txt")));
    all.lines().filter(|line| !line.starts_with("# ")).map(|line| format!("{line}\n")).collect()
}

/// The rows with self weight, by name.
pub fn self_weights(report: &Report) -> std::collections::BTreeMap<String, i64> {
    let rows = report
        .listed()
        .map(|name| (report.names[name].to_owned(), report.change.row(name)[Figure::SelfWeight]));
    rows.filter(|row| row.1 != 0).collect()
}

/// A folder with these files, and its path.
pub fn folder(files: &[(&str, &[u8])]) -> (tempfile::TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        write(folder.path(), name, content);
    }
    let path = folder.path().display().to_string();
    (folder, path)
}

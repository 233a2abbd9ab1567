//! Tells the compiler runs of a build apart by their command lines.

use crate::compilers::cargo_unit::{CargoUnit, UnitKind};
use crate::compilers::compilation::Compilation;
use crate::compilers::workspace::CrateRoot;
use crate::profile::Package;
use crate::profile::path::{components, file_name, is_relative};

/// Flags whose values say where files go or how messages look. They change no work.
const WITHOUT_EFFECT: &[&str] = &[
    "--out-dir",
    "-o",
    "-L",
    "--sysroot",
    "--remap-path-prefix",
    "-Cextra-filename",
    "--error-format",
    "--json",
    "--color",
    "--diagnostic-width",
    "-Zself-profile",
    "-Zself-profile-events",
    "-Zllvm-time-trace",
    "-Csymbol-mangling-version",
];

pub struct Command<'a> {
    words: Vec<&'a str>,
    /// The source file, and each flag as `--flag=value`, however it was written.
    arguments: Vec<String>,
}

fn arguments(words: &[&str]) -> Vec<String> {
    let mut arguments: Vec<String> = Vec::new();
    for &word in words {
        // The line has no quotes, so a word that is no flag continues a value with a space.
        let is_value = !word.starts_with('-') && !word.ends_with(".rs");
        match arguments.last_mut().filter(|last| is_value && last.starts_with('-')) {
            Some(flag) => {
                let is_family = matches!(flag.as_str(), "-C" | "-Z");
                let separator = if flag.contains('=') { " " } else { "=" };
                flag.extend([if is_family { "" } else { separator }, word]);
            }
            // Part of the compiler's path, or the start of the source's.
            None if is_value => {}
            None => arguments.push(word.to_owned()),
        }
    }
    arguments
}

impl<'a> Command<'a> {
    pub fn parse(line: &'a str) -> Self {
        let words: Vec<&str> = line.split_whitespace().collect();
        Self { arguments: arguments(&words), words }
    }

    /// The value of `--flag value` or `--flag=value`.
    fn value(&self, flag: &str) -> Option<&'a str> {
        self.words.iter().enumerate().find_map(|(at, word)| match word.strip_prefix(flag)? {
            "" => self.words.get(at + 1).copied(),
            rest => rest.strip_prefix('='),
        })
    }

    fn source_path(&self) -> Vec<&'a str> {
        let source = self.words.iter().find(|word| word.ends_with(".rs"));
        source.map_or(Vec::new(), |path| components(path).collect())
    }

    fn crate_name(&self) -> Option<String> {
        let from_source =
            || Some(self.source_path().last()?.strip_suffix(".rs")?.replace('-', "_"));
        self.value("--crate-name").map(str::to_owned).or_else(from_source)
    }

    /// cargo asks rustc about the target by compiling nothing under this name.
    fn is_probe(&self) -> bool {
        self.value("--crate-name") == Some("___")
    }

    /// The package's folder, which for a published one ends in its version.
    fn package(&self) -> Option<&'a str> {
        let path = self.source_path();
        let folders = path.split_last()?.1;
        let inner = folders.iter().rposition(|folder| {
            matches!(*folder, "src" | "build" | "tests" | "examples" | "benches")
        });
        let inner = inner.filter(|at| {
            at + 3 >= folders.len() && !folders[at + 1..].iter().any(|folder| folder.contains('.'))
        });
        folders[..inner.unwrap_or(folders.len())]
            .last()
            .copied()
            .filter(|folder| !folder.is_empty())
    }

    /// The command without its folders, the profiler's flags and the form of its diagnostics.
    fn identity(&self) -> String {
        let without_folders = |argument: String| {
            let (flag, value) = argument.split_once('=').unwrap_or((&argument, ""));
            Some(match flag {
                _ if WITHOUT_EFFECT.contains(&flag) || flag.starts_with("-L") => return None,
                "-Cincremental" => flag.to_owned(),
                "--extern" | "--emit" => format!("{flag}={}", value.split('=').next()?),
                // cargo gives a workspace's sources from its root, and these folders do tell crates apart.
                _ if !flag.starts_with('-') && is_relative(flag) => argument,
                _ if !flag.starts_with('-') => file_name(&argument).to_owned(),
                _ => format!("{flag}={}", file_name(value)),
            })
        };
        let arguments: Vec<String> =
            self.arguments.iter().cloned().filter_map(without_folders).collect();
        let published = self.package().filter(|package| without_version(package) != *package);
        format!("{} {} {}", self.title(), published.unwrap_or_default(), arguments.join(" "))
    }

    /// The crates that `--extern` names. Their files tell their own names, where cargo has renamed them.
    fn dependencies(&self) -> Vec<String> {
        let name = |argument: &String| {
            let (alias, path) = argument.strip_prefix("--extern=")?.split_once('=')?;
            let file = file_name(path);
            // Only a DLL has no prefix.
            let stem = if file.ends_with(".dll") { Some(file) } else { file.strip_prefix("lib") };
            Some(stem.and_then(|stem| stem.split(['-', '.']).next()).unwrap_or(alias).to_owned())
        };
        self.arguments.iter().filter_map(name).collect()
    }

    /// Build scripts try out the compiler in their own folder, `build/PACKAGE-HASH/out`.
    fn is_helper(&self) -> bool {
        let is_in_script_folder = |argument: &String| {
            let folder = argument.strip_prefix("--out-dir=").unwrap_or_default();
            let folders: Vec<&str> = components(folder).collect();
            folders.windows(3).any(|it| it[0] == "build" && it[2] == "out")
        };
        self.crate_name().is_some_and(|name| name.starts_with("build_script_"))
            || self.arguments.iter().any(is_in_script_folder)
    }

    fn title(&self) -> String {
        let name = self.crate_name().unwrap_or_else(|| "unknown crate".to_owned());
        match self.package().filter(|_| name.starts_with("build_script_")) {
            Some(package) => format!("build script of {}", without_version(package)),
            None => name,
        }
    }

    /// Nothing unless cargo has given it a hash.
    fn unit(&self) -> Option<CargoUnit> {
        let values = |flag| self.arguments.iter().filter_map(move |it| it.strip_prefix(flag));
        let id = values("-Cextra-filename=-").chain(values("-Cmetadata=")).next()?;
        let need = |path: &str| {
            let (stem, extension) = file_name(path.split_once('=')?.1).rsplit_once('.')?;
            Some((stem.rsplit_once('-')?.1.to_owned(), extension == "rmeta"))
        };
        let name = self.crate_name().unwrap_or_default();
        let is_library = values("--crate-type=").all(|it| matches!(it, "lib" | "rlib"))
            && !self.words.contains(&"--test");
        let folder = self.package().unwrap_or(&name);
        // cargo gives a workspace's sources from its root, and all others in full.
        let source = self.words.iter().find(|word| word.ends_with(".rs"));
        let package = Package {
            name: without_version(folder).to_owned(),
            version: folder[without_version(folder).len()..].trim_start_matches('-').to_owned(),
            is_own: source.is_some_and(|it| is_relative(it)),
            ..Package::default()
        };
        let folders: Vec<&str> = values("--out-dir=").flat_map(components).collect();
        let profile = folders.windows(2).rfind(|it| matches!(it[1], "deps" | "build" | "examples"));
        Some(CargoUnit {
            id: id.to_owned(),
            kind: match is_library {
                _ if name.starts_with("build_script_") => UnitKind::Script,
                true => UnitKind::Library,
                false => UnitKind::Linked,
            },
            package,
            source_folder: source.map_or("", |it| &it[..it.len() - file_name(it).len()]).to_owned(),
            needs: values("--extern=").filter_map(need).collect(),
            features: values("--cfg=feature=").map(|it| it.trim_matches('"').to_owned()).collect(),
            profile: profile
                .map(|it| it[0])
                .filter(|it| *it != "debug")
                .unwrap_or("dev")
                .to_owned(),
            has_full_debuginfo: matches!(values("-Cdebuginfo=").next_back(), Some("2" | "full")),
            has_chosen_linker: self.words.iter().any(|it| {
                it.contains("linker=") || it.contains("-fuse-ld") || it.contains("--ld-path")
            }),
        })
    }

    fn root(&self) -> Option<CrateRoot> {
        let values = |flag| self.arguments.iter().filter_map(move |it| it.strip_prefix(flag));
        let is_optimized = self.words.contains(&"-O")
            || values("-Copt-level=").next_back().is_some_and(|it| it != "0");
        let has_assertions = values("-Cdebug-assertions=")
            .next_back()
            .map_or(!is_optimized, |it| matches!(it, "on" | "y" | "yes" | "true"));
        let implied =
            [("test", self.words.contains(&"--test")), ("debug_assertions", has_assertions)];
        let settings = values("--cfg=").chain(implied.into_iter().filter(|it| it.1).map(|it| it.0));
        Some(CrateRoot {
            name: self.crate_name()?,
            file: self.words.iter().find(|word| word.ends_with(".rs"))?.replace('\\', "/"),
            settings: settings.map(str::to_owned).collect(),
            target: self.value("--target").unwrap_or_default().to_owned(),
        })
    }

    pub fn compilation(&self) -> Compilation {
        let kind =
            if self.words.contains(&"--test") { Some("test") } else { self.value("--crate-type") };
        let optimisation =
            self.words.iter().find_map(|word| word.find("opt-level=").map(|at| &word[at..]));
        let qualifiers = [self.package(), kind, self.value("--target"), optimisation];
        Compilation {
            name: Some(self.title()),
            kind: kind.unwrap_or_default().to_owned(),
            identity: Some(self.identity()),
            qualifiers: qualifiers.map(|part| part.unwrap_or_default().to_owned()).into(),
            is_probe: self.is_probe(),
            dependencies: self.dependencies(),
            is_helper: self.is_helper(),
            has_llvm_trace: self.arguments.iter().any(|it| it.starts_with("-Zllvm-time-trace")),
            unit: self.unit(),
            root: self.root(),
            ..Compilation::default()
        }
    }
}

/// `--env-set NAME=value` becomes `--env-set NAME=…`.
pub fn without_environment(line: &str) -> String {
    let without_value =
        |(position, rest): (usize, &str)| match rest.get(1..).and_then(|it| it.find('=')) {
            // The line has no quotes, so a value ends only at the next flag or source file.
            Some(at) if position > 0 => {
                let words = rest[at + 1..].split_inclusive(' ').enumerate();
                let is_value = |(at, word): &(usize, &str)| {
                    *at == 0 || !word.starts_with('-') && !word.trim_end().ends_with(".rs")
                };
                let length: usize = words.take_while(is_value).map(|it| it.1.len()).sum();
                format!("{}=… {}", &rest[..=at], &rest[at + 1 + length..])
            }
            _ => rest.to_owned(),
        };
    line.split("--env-set").enumerate().map(without_value).collect::<Vec<_>>().join("--env-set")
}

fn without_version(package: &str) -> &str {
    let is_version = |at: &usize| {
        package[at + 1..].starts_with(|c: char| c.is_ascii_digit())
            && package[at + 1..].split('-').next().is_some_and(|it| it.contains('.'))
    };
    package
        .match_indices('-')
        .map(|(at, _)| at)
        .find(is_version)
        .map_or(package, |at| &package[..at])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_values_of_variables_are_left_out() {
        let line = "rustc --env-set KEY=a b=c -O --env-set=X= src/lib.rs --cfg a=b";
        let expected = "rustc --env-set KEY=… -O --env-set=X=… src/lib.rs --cfg a=b";
        assert_eq!(without_environment(line), expected);
    }

    const CARGO: &str = "/home/a/rustc --crate-name app --edition=2021 app/src/lib.rs \
        --error-format=json --json=diagnostic-short --diagnostic-width=80 --crate-type lib \
        -C debuginfo=2 -C metadata=01 -C extra-filename=-aa --out-dir /w/target/deps \
        -C incremental=/w/target/inc -L dependency=/w/target/deps \
        --extern log=/w/target/deps/liblog-aa.rmeta -Z self-profile=/w/1";

    fn is_same(old: &str, new: &str) -> bool {
        assert!(CARGO.contains(old));
        Command::parse(CARGO).identity() == Command::parse(&CARGO.replace(old, new)).identity()
    }

    #[test]
    fn folders_hashes_in_file_names_and_diagnostics_make_no_other_compilation() {
        let harmless = [
            ("/home/a", "/Users/b c"),
            ("/w/target", "/my builds/other target"),
            ("/w/target", "C:\\w\\t"),
            ("-aa", "-bb"),
            ("width=80", "width=200"),
            (" --diagnostic-width=80", ""),
            ("diagnostic-short", "diagnostic-rendered-ansi,artifacts"),
            ("-Z self-profile=/w/1", "-Zself-profile=2 -Zself-profile-events=default,args"),
            ("-C debuginfo", "-Cdebuginfo"),
        ];
        for (old, new) in harmless {
            assert!(is_same(old, new), "{old} to {new}");
        }
    }

    #[test]
    fn what_changes_the_work_makes_another() {
        let telling = [
            ("debuginfo=2", "debuginfo=0"),
            ("metadata=01", "metadata=02"),
            ("--crate-type lib", "--test"),
            ("app/src", "other/src"),
            ("--extern log", "--extern tracing"),
            ("-C incremental=/w/target/inc", ""),
            ("-Z self", "--cfg fixed -Z self"),
        ];
        for (old, new) in telling {
            assert!(!is_same(old, new), "{old} to {new}");
        }
    }

    #[test]
    fn dependencies_go_by_their_own_names_and_probes_are_helpers() {
        let line = "rustc a.rs --extern libc=/t/liblibc-1.rmeta --extern alias=/t/libreal.so \
            --extern proc_macro --extern library=C:\\t\\library-2.dll";
        assert_eq!(Command::parse(line).dependencies(), ["libc", "real", "library"]);
        assert!(!Command::parse(CARGO).is_helper());
        assert!(Command::parse("rustc p.rs --out-dir /t/debug/build/a-12/out/probe").is_helper());
    }

    #[test]
    fn a_published_package_is_told_by_its_version_and_not_by_its_home() {
        let identity =
            |path| Command::parse(&format!("rustc --crate-name syn {path}/src/lib.rs")).identity();
        assert_eq!(identity("/home/a/syn-2.0.1"), identity("/home/b/syn-2.0.1"));
        assert_ne!(identity("/home/a/syn-2.0.1"), identity("/home/a/syn-1.0.9"));
    }
}

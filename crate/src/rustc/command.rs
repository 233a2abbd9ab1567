//! Tells the compiler runs of a build apart by their command lines.

pub struct Command<'a>(Vec<&'a str>);

impl<'a> Command<'a> {
    pub fn parse(line: &'a str) -> Self {
        Self(line.split_whitespace().collect())
    }

    /// The value of `--flag value` or `--flag=value`.
    fn value(&self, flag: &str) -> Option<&'a str> {
        self.0.iter().enumerate().find_map(|(at, word)| match word.strip_prefix(flag)? {
            "" => self.0.get(at + 1).copied(),
            rest => rest.strip_prefix('='),
        })
    }

    fn source_path(&self) -> Vec<&'a str> {
        let source = self.0.iter().find(|word| word.ends_with(".rs"));
        source.map_or(Vec::new(), |path| path.split(['/', '\\']).collect())
    }

    pub fn crate_name(&self) -> Option<String> {
        let from_source =
            || Some(self.source_path().last()?.strip_suffix(".rs")?.replace('-', "_"));
        self.value("--crate-name").map(str::to_owned).or_else(from_source)
    }

    /// cargo asks rustc about the target by compiling nothing under this name.
    pub fn is_probe(&self) -> bool {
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

    /// Runs with the same identity are repeats. Where the profile went does not matter.
    pub fn identity(&self) -> String {
        let mut words = Vec::new();
        for &word in &self.0 {
            if word.starts_with("self-profile") {
                words.pop_if(|flag| *flag == "-Z");
            } else if !word.starts_with("-Zself-profile") {
                words.push(word);
            }
        }
        words.join(" ")
    }

    /// The crate's name, then ever finer ways to tell it from others of that name.
    pub fn titles(&self) -> Vec<String> {
        let name = self.crate_name().unwrap_or_else(|| "unknown crate".to_owned());
        let package = self.package();
        let is_build_script = name.starts_with("build_script_");
        let mut titles = vec![match package.filter(|_| is_build_script) {
            Some(package) => format!("build script of {}", without_version(package)),
            None => name,
        }];
        let kind =
            if self.0.contains(&"--test") { Some("test") } else { self.value("--crate-type") };
        let optimisation =
            self.0.iter().find_map(|word| word.find("opt-level=").map(|at| &word[at..]));
        let hash =
            self.0.iter().find_map(|word| word.split_once("metadata=")).map(|(_, hash)| hash);
        titles.extend(
            [package, kind, self.value("--target"), optimisation, hash]
                .map(|part| part.unwrap_or_default().to_owned()),
        );
        titles
    }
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

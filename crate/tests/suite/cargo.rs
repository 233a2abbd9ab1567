//! `cargo selftime`, with the real cargo, on workspaces with planted causes.

use crate::project::*;
use crate::support::*;
use std::process::Command;
use std::time::{Duration, Instant};

/// About a third of a second of const evaluation.
const HEAVY: &str = "#![allow(long_running_const_eval)]
pub static SUM: u64 = { let (mut i, mut sum) = (0, 0); while i < 150_000 { sum += i; i += 1 } sum };";

#[test]
fn a_heavy_dependency_that_is_hardly_used_comes_first() {
    for toolchain in toolchains() {
        let main = "fn main() {\nprintln!(\"{}\", thin::sum());\n}";
        let project = Project { toolchain, ..Project::new("thin.path = \"../thin\"", main) };
        project.package(
            "thin",
            "thin 1.0.0",
            "heavy.path = \"../heavy\"",
            Some("pub fn sum() -> u64 { heavy::SUM }"),
        );
        project.package("heavy", "heavy 1.0.0", "", Some(HEAVY));
        let text = project.record(&[]).says("Compiling app").says("saved: ").ok();
        assert!(text.starts_with("1. Drop thin (Cargo.toml:6)"), "{text}");
        assert!(
            text.contains("on 1 line, from src/main.rs:2 on. Nothing else needs heavy."),
            "{text}"
        );
        assert!(text.contains("On the critical path: heavy ("), "{text}");
        assert_eq!(text, run(&["overview", &project.report()]).ok());

        let [crates, dependencies] =
            ["crate", "dependency"].map(|by| rows(&["summarize", &project.report(), "--by", by]));
        assert_eq!(
            dependencies.get("thin", "self"),
            crates.get("thin", "self") + crates.get("heavy", "self")
        );
        assert_eq!(crates.row("heavy")["about"], "Needed by app → thin.");
        let left =
            std::fs::read_dir(project.path("target")).unwrap().map(|it| it.unwrap().file_name());
        assert_eq!(Vec::from_iter(left), ["selftime"]);
        assert!(!project.path("target/selftime/profiles").exists());
    }
}

#[test]
fn a_sleeping_build_script_holds_up_the_build_and_meets_the_usual_compiler() {
    let script = r#"fn main() {
        assert!(["RUSTC_WRAPPER", "RUSTC_BOOTSTRAP"].iter().all(|it| std::env::var_os(it).is_none()));
        std::thread::sleep(std::time::Duration::from_secs(2));
    }"#;
    for toolchain in toolchains() {
        let project = Project { toolchain, ..Project::new("", "#[cfg(planted)]\nfn main() {}") };
        project.write("app/build.rs", script);
        let mut command = project.command(&["check"]);
        command.env("RUSTFLAGS", "--cfg planted").env("RUSTC_WRAPPER", "no-such-cache");
        run_command(&mut command, b"").says("no-such-cache is bypassed").ok();
        let (findings, name) = (project.findings(), "Shorten the build script of app");
        assert_eq!(findings.names()[0], name);
        assert!(findings.get(name, "wall_saving") >= 2_000_000_000);
        assert!(findings.get(name, "saving") < 500_000_000);
    }
}

#[test]
fn two_versions_of_a_package_and_a_feature_that_nobody_asked_for_are_found() {
    let dependencies = "user.path = \"../user\"\ntwice.path = \"../new\"";
    let main = format!("fn main() {{\n{}}}", "let _ = (user::N, twice::N);\n".repeat(20));
    let project = Project::new(dependencies, &main);
    let features = "twice.path = \"../old\"\nextra = { path = \"../extra\", optional = true }\n\
        [features]\ndefault = [\"fancy\", \"plain\"]\nfancy = [\"dep:extra\"]\nplain = []";
    project.package("user", "user 1.0.0", features, Some("pub const N: u8 = 1;"));
    project.package("old", "twice 1.0.0", "", Some(HEAVY));
    project.package("new", "twice 2.0.0", "", Some("pub const N: u8 = 2;"));
    project.package("extra", "extra 1.0.0", "", Some(HEAVY));
    project.record(&[]).ok();
    let findings = project.findings();
    assert!(
        !findings.names().iter().any(|name| name.starts_with("Drop")),
        "{:?}",
        findings.names()
    );
    assert_eq!(findings.row("Use one version of twice")["change"], "cargo update user");
    let trimmed = r#"user = { …, default-features = false, features = ["plain"] }"#;
    assert_eq!(findings.row("Trim the features of user")["change"], trimmed);
}

#[test]
fn a_failed_build_gives_cargos_status_and_a_report_that_no_gate_passes() {
    for toolchain in toolchains() {
        let project = Project { toolchain, ..Project::new("", "fn main() { let _: u8 = \"\"; }") };
        let result = project.record(&[]).says("mismatched types");
        assert!(result.status == 101 && result.out.contains("The build failed"), "{result:?}");
        let gate = run(&["diff", &project.report(), &project.report(), "--fail-above", "5"]);
        assert_eq!(gate.says("build failed or was interrupted").status, 1);
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_build_is_saved_as_far_as_it_came() {
    use std::os::unix::process::CommandExt;
    let project = Project::new("", "fn main() {}");
    let script =
        r#"fn main() { std::fs::write("started", "").unwrap(); loop { std::thread::park() } }"#;
    project.write("app/build.rs", script);
    let mut command = project.command(&["-q"]);
    let child = command.process_group(0).stdout(std::process::Stdio::piped()).spawn().unwrap();
    let start = Instant::now();
    while !project.path("started").exists() && start.elapsed() < Duration::from_secs(60) {
        std::thread::sleep(Duration::from_millis(20));
    }
    Command::new("sh").args(["-c", &format!("kill -INT -{}", child.id())]).status().unwrap();
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
    let crates = rows(&["summarize", &project.report(), "--by", "crate"]);
    for part in ["build script of app", "run of app’s build script"] {
        assert!(crates.get(part, "self") > 0, "{part}");
    }
}

#[test]
fn a_warm_build_says_why_and_how_each_crate_was_rebuilt() {
    let main = |word| {
        format!(
            "mod a {{ pub fn f() {{ println!(\"a\") }} }}\nfn main() {{ a::f(); println!({word:?}) }}"
        )
    };
    let project = Project::new("heavy.path = \"../heavy\"", &main("old"));
    project.package("heavy", "heavy 1.0.0", "", Some(""));
    project.record(&["--warm"]).fails(1, "there is none yet");
    project.record(&[]).ok();
    project.record(&["--warm"]).fails(0, "Nothing was compiled");
    project.write("app/src/main.rs", &main("new"));
    let result = project.record(&["--warm"]).says("Compiling app");
    assert!(!result.err.contains("Running") && !result.out.contains("heavy"), "{result:?}");
    let expected = regex::Regex::new(
        r"Rebuilt app: Because the file `src/main.rs` has changed. It reused [1-9]\d* of \d+ codegen units. Linking took",
    );
    assert!(expected.unwrap().is_match(&result.out), "{result:?}");
}

#[test]
fn runs_are_averaged_and_the_gate_goes_by_cpu_time() {
    let project = Project::new("other.path = \"../other\"", "fn main() {}");
    project.package("other", "other 1.0.0", "", Some(""));
    assert!(
        project
            .record(&["--runs", "2", "check"])
            .ok()
            .contains("2 crates, added, with 2 runs of each")
    );
    let base = project.path("base.selftime").display().to_string();
    std::fs::rename(project.report(), &base).unwrap();

    project.write("other/src/lib.rs", HEAVY);
    assert!(project.record(&["--base", &base, "check"]).ok().contains("Total thread time: "));
    let gate =
        |more: &[&str]| run(&[&["diff", &project.report(), "--fail-above", "200"], more].concat());
    assert!(gate(&[]).out.contains(": the CPU time grew"));
    assert!(gate(&["--workspace"]).ok().starts_with("Passed: the workspace’s CPU time"));
}

#[test]
fn the_critical_path_is_the_chain_in_cargos_own_timings() {
    let dependencies = "slow.path = \"../slow\"\nmiddle.path = \"../middle\"";
    let project = Project::new(dependencies, "fn main() {}");
    project.package("middle", "middle 1.0.0", "slowest.path = \"../slowest\"", Some(""));
    for (name, seconds) in [("slow", 1), ("slowest", 4)] {
        project.package(name, &format!("{name} 1.0.0"), "", Some(""));
        let script =
            format!("fn main() {{ std::thread::sleep(std::time::Duration::new({seconds}, 0)) }}");
        project.write(&format!("{name}/build.rs"), &script);
    }
    let text = project.record(&["check", "--timings", "--jobs", "8"]).ok();
    let path = text.lines().find_map(|it| it.strip_prefix("On the critical path: ")).unwrap();
    let is_package = |word: &&str| ["app", "middle", "slow", "slowest"].contains(word);
    let ours = Vec::from_iter(path.split([' ', '’']).filter(is_package));

    let html = project.path("target/selftime/build/cargo-timings/cargo-timing.html");
    let html = std::fs::read_to_string(html).unwrap();
    let data = html.split_once("const UNIT_DATA = ").unwrap().1.split_once(';').unwrap().0;
    let units: Vec<serde_json::Value> = serde_json::from_str(data).unwrap();
    // Older versions call the lists `unlocked_…`.
    let lets_start = |unit: &serde_json::Value, next: &serde_json::Value| {
        let lists = unit.as_object().unwrap().iter().filter(|it| it.0.ends_with("_units"));
        lists.flat_map(|it| it.1.as_array().unwrap()).any(|id| *id == next["i"])
    };
    let last = units.iter().find(|unit| unit["name"] == "app");
    let chain = std::iter::successors(last, |next| units.iter().find(|it| lets_start(it, next)));
    let mut cargos = Vec::from_iter(chain.map(|unit| unit["name"].as_str().unwrap()));
    cargos.reverse();
    assert_eq!((ours.len(), &ours), (5, &cargos), "{path}");
}

#[test]
fn machine_code_has_its_functions_in_any_kind_of_build() {
    let arms: String = (0..300).map(|it| format!("{it} => println!(\"{it} {{n}}\"),\n")).collect();
    let main = format!(
        "#[inline(never)] fn wide(n: usize) {{ match n {{ {arms} _ => {{}} }} }}\n\
         fn main() {{ wide(std::env::args().count()) }}\n#[test] fn runs() {{ main() }}"
    );
    for toolchain in toolchains() {
        let project = Project { toolchain, ..Project::new("other.path = \"../other\"", &main) };
        project.package("other", "other 1.0.0", "", Some("pub fn deep() { println!() }"));
        for arguments in [&["--deep", "other"][..], &["build", "--release"], &["test"]] {
            let result = project.record(arguments);
            assert!(
                !result.err.contains("note:") && !result.err.contains("left out"),
                "{result:?}"
            );
            result.ok();
            let functions = rows(&["summarize", &project.report(), "--by", "function"]);
            assert!(functions.get("app::wide", "self") > functions.get("app::main", "self"));
            assert_eq!(functions.names().contains(&"other::deep"), arguments[0] == "--deep");
        }
    }
}

//! Names, lines and macros, with each compiler that is at hand.

use crate::project::*;
use crate::support::*;
use std::process::Command;

/// A copy of `fixtures/names`, and the rows that its comments expect with their places.
fn annotated(toolchain: Toolchain) -> (Project, Vec<(String, String)>) {
    let (project, mut expected) =
        (Project { toolchain, ..Project::new("makers.path = \"../makers\"", "") }, Vec::new());
    project.package("makers", "makers 1.0.0", "[lib]\nproc-macro = true", None);
    for path in files_under(&fixture("names")) {
        let (inside, source) = (path.split_once("names/").unwrap().1, text(&path));
        project.write(inside, &source);
        for (line, names) in
            (1..).zip(source.lines()).filter_map(|it| Some((it.0, it.1.split_once("// = ")?.1)))
        {
            let place = format!("{}:{line}", inside.trim_start_matches("app/"));
            expected.extend(names.split("; ").map(|name| (name.to_owned(), place.clone())));
        }
    }
    assert!(expected.len() > 20);
    (project, expected)
}

fn own_items(input: &str, more: &[&str]) -> Rows {
    rows(&[&["summarize", input, "--by", "item", "--workspace"], more].concat())
}

#[track_caller]
fn assert_placed(items: &Rows, expected: &[(String, String)], case: &str) {
    let place =
        |name: &str| items.0.iter().find(|it| it["name"] == name).map(|it| it["place"].clone());
    let wrong =
        Vec::from_iter(expected.iter().filter(|(name, at)| place(name).is_none_or(|it| it != *at)));
    let numbered = Vec::from_iter(items.names().into_iter().filter(|it| it.contains("{impl")));
    assert!(
        wrong.is_empty() && numbered.is_empty(),
        "{case}: {wrong:#?} {numbered:?} among {:#?}",
        items.names()
    );
}

#[test]
fn every_item_has_one_row_at_its_line() {
    for toolchain in all_compilers() {
        let (project, expected) = annotated(toolchain.clone());
        for command in ["check", "build"] {
            project.record(&[command]).ok();
            assert_placed(
                &own_items(&project.report(), &[]),
                &expected,
                &format!("{command} {toolchain:?}"),
            );
        }
        let items = own_items(&project.report(), &[]);
        // The program instantiates these, and the library checks them.
        for name in ["<app::Load as Report>::report", "#[derive(Label)] on app::Van"] {
            assert!(items.get(name, "functions") > 0, "{name} {toolchain:?}");
            assert!((1..items.get(name, "self")).contains(&items.get(name, "estimated")), "{name}");
        }
        // Only its trait's argument tells it from the impl before it.
        assert!(items.get("<app::Van as From<bool>>::from", "induced") > 0, "{toolchain:?}");
        let macros = rows(&["summarize", &project.report(), "--by", "macro"]);
        let uses =
            ["Van", "Bike"].map(|it| items.get(&format!("#[derive(Label)] on app::{it}"), "self"));
        assert_eq!(macros.get("#[derive(Label)]", "self"), uses.iter().sum::<i64>());
        assert_eq!(["#[derive(Label)]", "numbers!"].map(|it| macros.get(it, "count")), [2, 2]);
        assert_eq!(
            items.sum("self"),
            rows(&["summarize", &project.report(), "--workspace"]).sum("self")
        );
        let all = rows(&["summarize", &project.report(), "--by", "item"]);
        let drops =
            all.0.iter().find(|it| it["name"].as_str().unwrap().starts_with("core::ptr::drop_"));
        assert!(drops.unwrap()["for"].as_str().unwrap().contains("app::"), "{drops:?}");
    }
}

/// Records with plain rustc into a folder of this name, with LLVM's trace.
fn record_by_hand(folder: &str, name: &str, source: &str) -> String {
    write(folder.as_ref(), "shop.rs", source);
    let mut rustc = Command::new("rustc");
    rustc.current_dir(folder).env("RUSTC_BOOTSTRAP", "1").args([
        "shop.rs",
        "--crate-type=lib",
        "--out-dir",
        name,
    ]);
    rustc.args([
        &format!("-Zself-profile={name}"),
        "-Zself-profile-events=default,args",
        "-Zllvm-time-trace",
    ]);
    run_command(&mut rustc, b"").ok();
    format!("{folder}/{name}")
}

#[test]
fn rows_pair_up_when_an_impl_and_a_derive_are_added_above_them() {
    let (_keep, folder) = folder(&[]);
    let of = |name: &str| {
        format!(
            "#[derive(Clone)]\npub struct {name};\nimpl Report for {name} {{ fn report(&self) {{}} }}\n\
            impl {name} {{ pub fn of_{}() {{}} }}\n",
            name.to_lowercase()
        )
    };
    let source = |names: &[&str]| {
        "pub trait Report { fn report(&self); }\n".to_owned()
            + &String::from_iter(names.iter().map(|it| of(it)))
    };
    let before = record_by_hand(&folder, "before", &source(&["A", "B"]));
    let after = record_by_hand(&folder, "after", &source(&["New", "A", "B"]));
    let file = format!("{folder}/shop.rs");
    for (more, name) in [
        (&["--source", &file][..], "<shop::B as Report>::report"),
        (&[], "<shop::B as shop::Report>::report"),
    ] {
        let diff = rows(&[&["diff", &before, &after, "--by", "item"], more].concat());
        let changed =
            diff.0.iter().filter(|it| it["status"] != "").map(|it| it["name"].as_str().unwrap());
        assert_eq!(Vec::from_iter(changed.filter(|it| !it.contains("New"))), [""; 0], "{more:?}");
        assert_eq!(diff.row(name)["place"], if more.is_empty() { "" } else { "shop.rs:12" });
        assert_eq!(diff.row("shop::B::of_b")["status"], "");
    }
}

#[test]
fn llvms_trace_adds_functions_and_no_time() {
    let (_keep, folder) = folder(&[]);
    let functions = String::from_iter(
        (0..40).map(|it| format!("pub fn f{it}(n: u8) {{ println!(\"{{n}}\") }}\n")),
    );
    let both = record_by_hand(&folder, "both", &functions);
    let [profile, trace] = [".mm_profdata", ".json"]
        .map(|end| files_under(&both).into_iter().find(|it| it.ends_with(end)).unwrap());
    let [joined, alone] = [&both, &profile].map(|it| rows(&["summarize", it]));
    assert_eq!(joined.sum("self"), alone.sum("self"));

    let trace: serde_json::Value = serde_json::from_str(&text(&trace)).unwrap();
    let emitted = Vec::from_iter(
        trace["traceEvents"].as_array().unwrap().iter().filter(|it| it["name"] == "OptFunction"),
    );
    assert_eq!(joined.get("OptFunction", "count"), emitted.len() as i64);
    assert_eq!(
        joined.get("OptFunction", "self"),
        emitted.iter().map(|it| 1000 * it["dur"].as_i64().unwrap()).sum::<i64>()
    );
    let about = |input: &str| run(&["summarize", input, "--by", "generic"]).ok();
    assert!(
        about(&profile).contains("have only 0% of LLVM’s time")
            && !about(&both).contains("have only")
    );
}

#[test]
fn a_report_has_lines_and_only_on_request_the_source() {
    let (project, _) = annotated(Vec::new());
    let has_source = || {
        String::from_utf8_lossy(&bytes_of_report(&project.report()))
            .contains("A comment that starts")
    };
    project.record(&["check"]).ok();
    assert!(!has_source());
    project.record(&["--with-source", "check"]).ok();
    assert!(has_source());
    run(&["save", &project.report(), "-o", &project.path("again.selftime").display().to_string()])
        .says("Source text and the")
        .ok();
}

fn bytes_of_report(path: &str) -> Vec<u8> {
    let mut all = Vec::new();
    std::io::Read::read_to_end(
        &mut flate2::read::GzDecoder::new(std::fs::File::open(path).unwrap()),
        &mut all,
    )
    .unwrap();
    all
}

#[test]
fn a_macro_that_only_takes_long_to_expand_is_found() {
    let words = String::from_iter((0..2500).map(|it| format!("a{it} ")));
    let main = format!(
        "#![recursion_limit = \"3000\"]\nmacro_rules! last {{ ($a:ident) => {{ 1 }}; ($a:ident $($rest:tt)*) => {{ last!($($rest)*) }} }}\n\
         fn main() {{\nlet _ = last!({words});\nprintln!();\n}}"
    );
    let text = Project::new("", &main).record(&["check"]).ok();
    assert!(
        text.starts_with("1. last!(a0 a1 a2 a3 a4 a5 a6 a7 …) in app::main (src/main.rs:4)"),
        "{text}"
    );
}

#[test]
fn the_new_solvers_proofs_are_not_blamed_on_long_functions() {
    let Some(toolchain) = with_new_solver() else { return };
    let (project, _) = annotated(toolchain);
    project.record(&["check"]).ok();
    let causes = own_items(&project.report(), &[]).row("app::main")["causes"].to_string();
    assert!(causes.contains("type check and trait solving"), "{causes}");
}

/// A label takes its caller's phase, so one that has no such caller has to be in `labels.txt`.
#[test]
fn no_label_is_other_unless_the_table_knows_it() {
    let table = include_str!("../../src/compilers/rustc/labels.txt");
    let known = Vec::from_iter(
        table.lines().filter_map(|it| it.split_once(" |")).flat_map(|it| it.0.split(' ')),
    );
    let is_known = |label: &str| {
        known.iter().any(|it| *it == label || it.ends_with('_') && label.starts_with(it))
    };
    for toolchain in all_compilers() {
        let (project, _) = annotated(toolchain.clone());
        project.record(&[]).ok();
        let phases = run(&["fold", &project.report(), "--by", "phase"]).ok();
        let in_other = Vec::from_iter(
            phases.lines().filter_map(|it| it.strip_prefix("rustc;Other;")?.split(' ').next()),
        );
        let unknown = Vec::from_iter(in_other.iter().filter(|it| !is_known(it)));
        assert!(
            !in_other.is_empty() && unknown.is_empty(),
            "{toolchain:?} has these labels: {unknown:?}"
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn without_source_two_methods_of_one_name_have_a_row_each() {
    let items = own_items(&shared("samples/rustc/courier.mm_profdata.gz"), &[]);
    for name in ["courier::Van::load", "<courier::Bike as core::fmt::Display>::fmt"] {
        let causes = items.row(name)["causes"].to_string();
        assert!(causes.contains("LLVM") && causes.contains(','), "{causes}");
    }
    assert!(!items.names().concat().contains("{impl"), "{:?}", items.names());
}

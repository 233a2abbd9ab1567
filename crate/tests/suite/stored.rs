//! Reports that version 1 has written. Every later release has to open these very files, so they are never made anew.

use crate::support::*;

/// A report, the recordings that it was saved from, and commands that have to give the same for both.
const REPORTS: [(&str, &[&str], &[&str]); 5] = [
    (
        "builds",
        &["rustc/build-before", "rustc/build-after"],
        &["diff", "diff --by crate", "diff --by item", "diff --by phase"],
    ),
    (
        "xray",
        &["xray/fdr-threads.xray", "xray/workload.map.yaml"],
        &["account", "summarize --by key"],
    ),
    ("clang", &["rustc/cart-clang-time-trace.json.gz"], &["overview", "summarize --by header"]),
    ("go", &["profilers/go-cpu.pb.gz"], &["summarize --by line", "summarize --by key"]),
    (
        "perf",
        &["perf/mixed-events.txt"],
        &["summarize --by module", "summarize --event cpu-clock --from 5ms"],
    ),
];

#[test]
fn reports_of_version_1_give_the_figures_of_their_recordings() {
    for (name, recordings, commands) in REPORTS {
        let report = [fixture(&format!("saved/version-1/{name}.selftime"))];
        let recordings = Vec::from_iter(recordings.iter().map(|it| fixture(it)));
        for command in commands {
            let [stored, recorded] = [&report[..], &recordings].map(|inputs| {
                let words = command.split(' ').chain(["--format", "csv"]);
                run(&Vec::from_iter(words.chain(inputs.iter().map(String::as_str)))).ok()
            });
            assert!(recorded.lines().count() > 1, "{name}: {command}");
            assert_eq!(stored, recorded, "{name}: {command}");
        }
    }
}

/// It is condensed, and has a manifest and the lines of its items. The figures are those that version 1 gave.
#[test]
fn a_report_of_cargo_selftime_keeps_its_findings() {
    let report = fixture("saved/version-1/cargo.selftime");
    let (findings, items) =
        (rows(&["overview", &report]), rows(&["summarize", &report, "--by", "item"]));
    assert_eq!(findings.row("Drop regex")["place"], "shop/Cargo.toml:7");
    assert_eq!(items.row("kitchen::oven::preheat")["place"], "kitchen/src/lib.rs:19");
    assert_eq!(items.get("kitchen::oven::preheat", "self"), 2_355_439_926);
}

//! A C++ build with a planted header, template and function, compiled by the real clang.

use crate::support::*;
use serde_json::Value;
use std::process::Command;

const SOURCES: [&str; 3] = ["cart", "order", "stock"];

/// The folder of its traces. Nothing without clang.
fn build() -> Option<(tempfile::TempDir, String)> {
    let clang = ["clang++-19", "clang++"]
        .into_iter()
        .find(|it| Command::new(it).arg("-v").output().is_ok())?;
    let repeated =
        |count: usize, line: &dyn Fn(usize) -> String| String::from_iter((0..count).map(line));
    let planted = repeated(4000, &|n| {
        format!("struct S{n} {{ int a, b; int f() const {{ return a * {n} + b; }} }};\n")
    });
    let members = repeated(150, &|n| format!("int m{n}[N + 1]; int get{n}(int, long) const;\n"));
    let tower = format!(
        "template <int N> struct Tower : Tower<N - 1> {{ {members} }};\ntemplate <> struct Tower<0> {{}};"
    );
    let branches = repeated(300, &|n| {
        format!("if (p[{n}] > {n}) s += p[{n} + 1] * {n}; else s ^= p[{n} + 2];\n")
    });
    let (folder, path) = folder(&[
        ("include/planted.h", planted.as_bytes()),
        ("include/tower.h", tower.as_bytes()),
        ("include/shop.h", b"#include \"../include/planted.h\"\nint price();"),
        ("cart.cpp", b"#include \"shop.h\"\n#include \"tower.h\"\nint cart = sizeof(Tower<300>);"),
        ("order.cpp", b"#include \"shop.h\"\n#include \"tower.h\"\nint order = sizeof(Tower<200>);"),
        ("stock.cpp", format!("#include \"planted.h\"\nextern \"C\" int tally(volatile int *p) {{ int s = 0; {branches} return s; }}").as_bytes()),
    ]);
    for name in SOURCES {
        let flags = ["-O2", "-ftime-trace", "-ftime-trace-granularity=100", "-Iinclude", "-c"];
        run_command(
            Command::new(clang).current_dir(&path).args(flags).arg(format!("{name}.cpp")),
            b"",
        )
        .ok();
    }
    Some((folder, path))
}

/// In nanoseconds: the time that the events of a label cover, of those whose detail has a text.
fn covered(folder: &str, label: &str, detail: &str) -> i64 {
    let of_file = |name| {
        let trace: Value = serde_json::from_str(&text(&format!("{folder}/{name}.json"))).unwrap();
        let (events, mut spans) = (trace["traceEvents"].as_array().unwrap(), Vec::new());
        for (at, event) in
            events.iter().enumerate().filter(|it| it.1["name"] == label && it.1["ph"] != "e")
        {
            let start = event["ts"].as_i64().unwrap();
            let end = event["dur"]
                .as_i64()
                .map_or_else(|| events[at + 1]["ts"].as_i64().unwrap(), |it| start + it);
            spans.extend(
                event["args"]["detail"]
                    .as_str()
                    .unwrap_or_default()
                    .contains(detail)
                    .then_some((start, end)),
            );
        }
        spans.sort_unstable();
        spans
            .into_iter()
            .fold((0, 0), |(sum, done), (start, end)| {
                (sum + (end - start.max(done)).max(0), end.max(done))
            })
            .0
    };
    1000 * SOURCES.into_iter().map(of_file).sum::<i64>()
}

#[test]
fn the_planted_come_first_with_the_times_that_the_json_has() {
    let Some((folder, path)) = build() else { return eprintln!("clang is not installed") };
    let by = |grouping| rows(&["summarize", &path, "--by", grouping]);
    let (headers, templates, header) = (by("header"), by("template"), "include/planted.h");
    assert_eq!([headers.names()[0], templates.names()[0]], [header, "Tower"]);
    assert_eq!(
        [headers.get(header, "total"), headers.get(header, "count")],
        [covered(&path, "Source", "planted.h"), 3]
    );
    let chains = headers.row(header)["chains"].as_str().unwrap();
    assert!(
        chains.contains("cart.cpp and 1 more → shop.h (") && chains.contains("stock.cpp ("),
        "{chains}"
    );
    assert_eq!(templates.get("Tower", "total"), covered(&path, "InstantiateClass", "Tower<"));
    assert_eq!(
        by("instance").get("Tower<200>", "total"),
        covered(&path, "InstantiateClass", "Tower<200>")
    );

    let phases = by("phase");
    for (start, label) in [("Front end", "Frontend"), ("Back end", "Backend")] {
        let names = phases.names().into_iter().filter(|name| name.starts_with(start));
        assert_eq!(
            names.map(|name| phases.get(name, "self")).sum::<i64>(),
            covered(&path, label, "")
        );
    }
    assert_eq!(
        rows(&["summarize", &path, "--by", "function", "--sort", "back_end"]).names()[0],
        "tally"
    );
    let findings = rows(&["overview", &path]);
    assert!(
        [header, "Tower", "tally"].iter().all(|it| findings.names().contains(it)),
        "{:?}",
        findings.names()
    );
    assert_eq!(findings.get(header, "saving"), headers.get(header, "total"));

    let (elsewhere, cart) = (tempfile::tempdir().unwrap(), format!("{path}/cart.json"));
    let report = elsewhere.path().join("build.selftime").display().to_string();
    run(&["save", &path, "-o", &report]).ok();
    assert_eq!(rows(&["summarize", &report, "--by", "header"]).0, headers.0);
    let fewer = rows(&["diff", &path, &cart, "--by", "header"]);
    assert_eq!((fewer.names()[0], fewer.get(header, "count")), (header, -2));
    drop(folder);
}

#[test]
fn rows_are_sorted_by_any_column() {
    let sorted =
        |column| piped(&["summarize", "-", "--sort", column, "--format", "json"], "c;a 1\nc;b 2\n");
    assert_eq!(sorted("total").rows().names(), ["c", "b", "a"]);
    assert_eq!(sorted("name").rows().names(), ["a", "b", "c"]);
    sorted("size").fails(2, "There are: name, self");
    let diff = piped(&["diff", "-", "--sort", "total", "--format", "json"], "c;a 9 1\nc;b 2 5\n");
    assert_eq!(diff.rows().names(), ["a", "c", "b"]);
}

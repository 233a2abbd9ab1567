//! What the command makes of a set of files. `tests/sets.test.js` holds the page to the same.

use crate::containers::{gzip, zip};
use crate::generate::{METADATA, Writer, basic_log, one_query};
use crate::support::*;

fn shop(name: &str) -> String {
    fixture(&format!("rustc/shop-{name}.mm_profdata.gz"))
}

fn total(path: &str) -> i64 {
    rows(&["summarize", path]).sum("self")
}

#[test]
fn runs_in_their_own_folders_are_averaged() {
    let runs = fixture("reported/33-mm-runs-in-own-folders");
    let folded = run(&["fold", &runs]).says("3 runs, averaged").ok();
    assert_eq!(folded, expected_stacks("33-mm-runs-in-own-folders"));
    assert_eq!(rows(&["summarize", &runs, "--as", "parts"]).sum("self"), 3_000_000_000);
    assert!(run(&["summarize", &runs]).ok().contains("\n3 runs, averaged.\n"));
}

#[test]
fn a_clean_build_and_an_incremental_one_are_two_recordings() {
    let [clean, incremental] = ["incr-first", "incr-second"].map(shop);
    let dependency = one_query("--crate-name dependency", 1000);
    let (_keep, both) =
        folder(&[("1", &dependency), ("2", &bytes(&incremental)), ("3", &bytes(&clean))]);
    let summary =
        run(&["summarize", &both, "--format", "json"]).says("2: It is of an incremental build");
    assert_eq!(summary.rows().sum("self"), total(&clean) + 1000);
    let diff = run(&["diff", &both, "--format", "json"]).says("(incremental build)").rows();
    assert_eq!(
        [diff.sum("self_base"), diff.sum("self_change")],
        [total(&clean) + 1000, total(&incremental)]
    );
    // Like is compared with like.
    assert_eq!(rows(&["diff", &both, &incremental]).sum("self"), 0);
    run(&["runs", &both]).fails(1, "two or more runs");
}

#[test]
fn one_input_is_a_diff_only_for_diff() {
    let archive = zip(&[("after/a", b"main;f 7\n"), ("before/a", b"main;f 5\n")]);
    let diff = piped(&["diff", "-", "--format", "json"], &archive);
    assert_eq!(diff.says("base: standard input/before/a").rows().get("f", "self"), 2);
    let summary =
        piped(&["fold", "-"], &archive).says("2 files, added").says("named as a base and a change");
    assert_eq!(summary.ok(), "main;f 12\n");
}

#[test]
fn the_older_entry_of_an_archive_is_the_base() {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, text, modified) in [("a", "main;f 7\n", 2000), ("b", "main;f 5\n", 1000)] {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        header.set_mtime(modified);
        archive.append_data(&mut header, name, text.as_bytes()).unwrap();
    }
    assert_eq!(
        piped(&["diff", "-", "--format", "json"], archive.into_inner().unwrap())
            .rows()
            .get("f", "self"),
        2
    );
}

#[test]
fn uneven_sides_have_to_be_declared() {
    let runs = [("a/1", 99), ("a/2", 100), ("a/3", 101), ("b/1", 139), ("b/2", 141)];
    let runs = runs.map(|(name, weight)| (name, format!("main;f {weight}\n")));
    let (_keep, path) = folder(&runs.each_ref().map(|(name, text)| (*name, text.as_bytes())));
    let [base, change] = ["a", "b"].map(|side| format!("{path}/{side}"));
    run(&["diff", &base, &change, "--fail-above", "5"]).fails(2, "`--as runs` or `--as parts`");
    run(&["chart", &change, "--base", &base]).fails(2, "The base has 3 files and the change has 2");
    let percent = |several| {
        rows(&["diff", &base, &change, "--as", several]).row("f")["self_change_percent"].clone()
    };
    assert_eq!([percent("runs"), percent("parts")], [40.0, -6.667]);
    assert_eq!(rows(&["runs", &base]).get("f", "range"), 2);
}

#[test]
fn copies_and_exports_count_once_even_when_they_are_named() {
    let (profile, perf) = (shop("default"), fixture("perf/callgraph-threads.txt"));
    let trace = fixture("rustc/cart-clang-time-trace.json.gz");
    let repeats = [
        (&perf, gzip(&bytes(&perf))),
        (&perf, bytes(&fixture("perf/crlf.txt"))),
        (&perf, bytes(&fixture("perf/stackcollapse/callgraph-threads.folded"))),
        (&profile, run(&["summarize", &profile, "--json", "-o", "-"]).ok().into()),
        (&profile, run(&["trace", &profile]).ok().into()),
        (&profile, run(&["fold", &profile]).ok().into()),
        (&trace, run(&["trace", &trace]).ok().into()),
    ];
    for (recording, repeat) in repeats {
        let both = piped(&["summarize", "-", recording, "--format", "json"], repeat);
        assert_eq!(both.says("counts once").rows().sum("self"), total(recording));
    }
}

#[test]
fn what_cannot_be_added_is_refused_if_named_and_left_out_if_found() {
    let (profile, perf) = (shop("default"), fixture("perf/flat.txt"));
    run(&["summarize", &profile, &perf]).fails(1, "Its format is perf script");
    let (_keep, both) = folder(&[("a", &bytes(&perf)), ("b", &bytes(&profile))]);
    let summary =
        run(&["summarize", &both, "--format", "json"]).says("a: Its format is perf script");
    assert_eq!(summary.rows().sum("self"), total(&profile));
}

#[test]
fn each_log_is_named_by_the_map_in_its_folder() {
    let map = |names: [&str; 2]| {
        let line = |(id, name)| {
            format!("- {{ id: {id}, always-instrument: true, function-name: {name} }}\n")
        };
        (1..).zip(names).map(line).collect::<String>().into_bytes()
    };
    let log = |ticks| basic_log(1_000_000_000, [(1, 0), (-1, ticks)]);
    let (_keep, path) = folder(&[
        ("before/log", &log(5)),
        ("before/map", &map(["slow", "quick"])),
        ("after/log", &log(2)),
        ("after/map", &map(["quick", "slow"])),
    ]);
    let [before, after] = ["before", "after"].map(|side| format!("{path}/{side}"));
    for diff in [rows(&["diff", &before, &after]), rows(&["diff", &path])] {
        assert_eq!([diff.get("slow", "self"), diff.get("quick", "self")], [-5, 2]);
    }
    assert!(run(&["account", &before]).ok().contains(": slow\n"));
    let overruled = rows(&["diff", &before, &after, "-m", &format!("{after}/map")]);
    assert_eq!(overruled.names(), ["quick"]);
}

#[test]
fn a_thread_is_chosen_on_both_sides_or_not_at_all() {
    let perf =
        |thread, period| format!("pool {thread} 1.000000: {period} cycles:\n\t10 f (/a)\n\n");
    let (_keep, path) =
        folder(&[("before", perf(11, 5).as_bytes()), ("after", perf(22, 7).as_bytes())]);
    let diff =
        run(&["diff", &path, "--thread", "22", "--format", "json"]).says("by its name, pool");
    assert_eq!(diff.rows().get("f", "self"), 2);
    let [single, other] =
        ["basic-single", "fdr-single"].map(|name| fixture(&format!("xray/{name}.xray")));
    let thread = load(bytes(&single)).outline.threads.remove(0).id;
    run(&["diff", &single, &other, "--thread", &thread]).fails(1, "has no name");
}

#[test]
fn crates_without_keys_are_one_row_on_both_sides() {
    let keyed = |name: &str| {
        let mut writer = Writer::new(&METADATA.replace("kiln", name));
        let id = writer.id("typeck", Some(&format!("{name}::f")));
        writer.interval("Query", id, 1, 0, 30);
        writer.finish()
    };
    let (_keep, path) = folder(&[
        ("before/app", &keyed("app")),
        ("before/log", &keyed("log")),
        ("after/app", &keyed("app")),
        ("after/log", &one_query("--crate-name log src/lib.rs", 10)),
    ]);
    let items = run(&["summarize", &format!("{path}/after"), "--by", "item", "--format", "json"]);
    let items = items.says("Keys are missing for 1 crate (log), with 25.0% of the total").rows();
    assert_eq!([items.get("app::f", "self"), items.get("(no keys)", "self")], [30, 10]);
    let diff = rows(&["diff", &path, "--by", "item"]);
    assert_eq!((diff.names(), diff.sum("self")), (vec!["app::f", "(no keys)"], -20));
}

#[test]
fn a_build_folder_says_one_line_of_its_other_files() {
    let commands = format!("[{}{{}}]", r#"{"directory":"/b","command":"cc -c a.c"},"#.repeat(3000));
    let trace = fixture("rustc/cart-clang-time-trace.json.gz");
    let (_keep, build) = folder(&[
        (".gitkeep", b""),
        ("README.txt", b"Built on 3 March 2027\nNeeds clang 19\n"),
        ("TODO.txt", b"drop the old parser\nhide debug output\n"),
        ("cart.json", &bytes(&trace)),
        ("cart.o", &bytes(env!("CARGO_BIN_EXE_selftime"))[..4096]),
        ("compile_commands.json", commands.as_bytes()),
    ]);
    let result = run(&["diff", &build, &trace, "--fail-above", "0"]);
    let lines: Vec<&str> = result.err.lines().filter(|line| !line.contains("not spans")).collect();
    assert!(
        matches!(lines[..], [line] if line.starts_with("note: 5 other files left out: ")),
        "{lines:?}"
    );
    assert_eq!(result.status, 0);
}

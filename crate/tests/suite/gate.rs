//! `diff --fail-above` neither passes on missing data nor fails on noise.

use crate::generate::one_query;
use crate::support::*;

fn gate(base: &[(&str, &[u8])], change: &[(&str, &[u8])], more: &[&str]) -> Run {
    let ((_base, base), (_change, change)) = (folder(base), folder(change));
    run(&[&["diff", &base, &change, "--fail-above", "5"], more].concat())
}

/// It exits with 1 and gives the cause, in its output too, unless missing data is allowed.
#[track_caller]
fn is_undecided(base: &[(&str, &[u8])], change: &[(&str, &[u8])], more: &[&str], cause: &str) {
    let result = gate(base, change, more).says(cause).says("--allow-missing");
    assert!(result.out.starts_with("Undecided: ") && result.out.contains(cause), "{result:?}");
    assert_eq!(result.status, 1);
    assert_eq!(gate(base, change, &[more, &["--allow-missing"]].concat()).status, 0);
}

#[test]
fn a_crate_may_be_dropped_but_not_skipped() {
    let log = one_query("--crate-name log /r/log-1.0.0/src/lib.rs", 900);
    let script = one_query("--crate-name build_script_build /r/log-1.0.0/build.rs", 50);
    let app = one_query("--crate-name app src/main.rs --extern logging=/t/liblog-1a.rlib", 100);
    let base: &[(&str, &[u8])] = &[("1", &log), ("2", &script), ("3", &app)];
    is_undecided(base, &[("3", &app)], &[], "The base compiled log, and the change did not");
    is_undecided(base, &[("1", &log)], &[], "The base compiled app, and the change did not");
    let lean = one_query("--crate-name app src/main.rs", 100);
    assert!(gate(base, &[("3", &lean)], &[]).ok().starts_with("Passed: "));
}

#[test]
fn a_warm_build_is_no_gain() {
    let [clean, warm] = ["first", "second"]
        .map(|it| bytes(&fixture(&format!("rustc/shop-incr-{it}.mm_profdata.gz"))));
    is_undecided(&[("a", &clean)], &[("a", &warm)], &[], "reused the results of an earlier build");
    let trace = |source: &str| {
        format!(
            r#"[{{"name":"OptModule","ph":"X","ts":0,"dur":9,"args":{{"detail":"{source}"}}}}]"#
        )
    };
    let [a, b] = ["a.c", "b.c"].map(trace);
    let both = [("a.json", a.as_bytes()), ("b.json", b.as_bytes())];
    is_undecided(&both, &both[..1], &[], "The base compiled b.json");
}

#[test]
fn a_file_that_is_named_as_a_profile_has_to_be_one() {
    let app = one_query("--crate-name app", 100);
    let pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";
    let damaged: [(&str, &[u8], &str); 4] = [
        ("log.mm_profdata", &[0; 5000], "nothing but zeros"),
        ("log.mm_profdata", pointer, "Git LFS pointer"),
        ("log.mm_profdata.xz", b"\xfd7zXZ\0\0\x04", "compressed with xz"),
        ("log.mm_profdata", b"<html>Not found</html>\n", "not a profile"),
    ];
    for (name, content, cause) in damaged {
        let change = [("app.mm_profdata", &app[..]), (name, content)];
        let result = gate(&change[..1], &change, &[]);
        assert!(result.status == 1 && result.out.contains(cause), "{result:?}");
    }
    let stacks: (&str, &[u8]) = ("1.txt", b"main;a 5\n");
    assert_eq!(gate(&[stacks], &[stacks, ("2.txt", pointer)], &[]).says("Git LFS").status, 1);
    gate(
        &[stacks],
        &[stacks, ("README.txt", b"Runs.\n"), ("perf.data", b"2ELIFREP, of a big-endian machine")],
        &[],
    )
    .ok();
}

#[test]
fn skipped_and_cut_lines_count_but_titles_and_warnings_do_not() {
    let whole: &[(&str, &[u8])] = &[("run", b"main;a 600\nmain;b 9400\n")];
    is_undecided(whole, &[("run", b"main;a 600\nmain;b 9")], &[], "no line feed");
    is_undecided(whole, &[("run", b"main;a 600\nmain;b 94OO\n")], &[], "Skipped 1 line");
    is_undecided(whole, &[("run", b"main;b 94OO\nmain;a 600\n")], &[], "Skipped 1 line");
    gate(whole, &[("run", b"Monday; the first try\n# fine\nmain;a 600\nmain;b 9400\n")], &[]).ok();
    assert_eq!(piped(&["fold", "-"], "main;b 9").ok(), "main;b 9\n");

    let sample = "app 1 1.000000: 5 cycles:\n\t10 f (/a)\n\n";
    let with = |line: &str| format!("A title\n{sample}{line}\n{sample}").into_bytes();
    let perf: &[(&str, &[u8])] = &[("run", &with(""))];
    gate(perf, &[("run", &with("Warning:\n3 out of order events recorded.\nFailed to open /x, continuing without symbols"))], &[]).ok();
    is_undecided(perf, &[("run", &with("app 1 1.0000~~~"))], &[], "Skipped 2 lines");
}

#[test]
fn a_side_that_a_filter_leaves_empty_is_no_gain() {
    let perf = |thread: &str, second: u32, name: &str| {
        format!(
            "main 1 1.000000: 5 cycles:\n\t10 start (/a)\n\n{thread} 2 {second}.000000: 5 cycles:\n\t10 {name} (/a)\n\n"
        )
    };
    let (base, change) = (perf("pool", 5, "old"), perf("worker", 2, "new"));
    let (_keep, rules) = folder(&[("rules", b"keep old\n")]);
    for filter in [["--thread", "pool"], ["--from", "3s"], ["--rules", &format!("{rules}/rules")]] {
        let (base, change) = ([("run", base.as_bytes())], [("run", change.as_bytes())]);
        is_undecided(&base, &change, &filter, "leave the change empty");
    }
}

#[test]
fn runs_are_judged_by_their_measured_spread() {
    let judged = |base: [u64; 3], change: [u64; 3]| {
        let [base, change] =
            [base, change].map(|runs| runs.map(|ms| one_query("--crate-name app", ms * 1_000_000)));
        let [base, change] =
            [&base, &change].map(|it| [("1", &it[0][..]), ("2", &it[1]), ("3", &it[2])]);
        let result = gate(&base, &change, &["--format", "markdown"]);
        (result.status, result.out)
    };
    let (status, markdown) = judged([99, 100, 101], [109, 110, 111]);
    let opening = "**Failed: the total grew from 100.00 ms to 110.00 ms (+10.0%), which is more than 5%.**\n\n\
        - Total thread time: 100.00 ms → 110.00 ms\n";
    assert!(status == 3 && markdown.starts_with(opening), "{markdown}");
    let (status, markdown) = judged([100, 160, 101], [102, 400, 203]);
    assert!(
        status == 1 && markdown.lines().next().unwrap().contains("too noisy to tell"),
        "{markdown}"
    );
    assert_eq!(judged([100, 160, 101], [102, 130, 120]).0, 0);
}

#[test]
fn every_command_fails_if_it_could_not_read_a_named_input() {
    let (_keep, path) = folder(&[
        ("a", &one_query("--crate-name a", 5)),
        ("b", &one_query("--crate-name a", 7)),
        ("c", b"\x01\x02"),
    ]);
    let [a, b, c, missing] = ["a", "b", "c", "d"].map(|name| format!("{path}/{name}"));
    for command in ["summarize", "runs", "account", "fold", "chart", "trace"] {
        for unreadable in [&c, &missing] {
            let result = run(&[command, &a, &b, unreadable]).says(unreadable);
            assert!(result.status == 1 && !result.out.is_empty(), "{command}: {result:?}");
        }
        run(&[command, &path]).ok();
    }
}

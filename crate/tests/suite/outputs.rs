//! An output loses nothing, and gives away no home folder.

use crate::containers::{gzip, zip};
use crate::generate::{METADATA, Writer, basic_log, one_query};
use crate::support::*;

#[test]
fn no_recording_is_replaced() {
    let (profile, perf) = (one_query("--crate-name a", 5), bytes(&fixture("perf/flat.txt")));
    let recordings = [
        profile.clone(),
        gzip(&profile),
        zip(&[("a", &profile)]),
        perf,
        bytes(&fixture("rustc/cart-clang-time-trace.json.gz")),
        bytes(&fixture("xray/fdr-single.xray")),
        b"PERFILE2\x68\0\0\0".to_vec(),
        b"MMPD\x63\0\0\0".to_vec(),
    ];
    for recording in recordings {
        let (_keep, path) = folder(&[("x-1", &recording), ("x-2", &profile)]);
        let [first, second] = ["x-1", "x-2"].map(|name| format!("{path}/{name}"));
        for command in ["chart", "fold", "trace", "summarize"] {
            run(&[command, "-o", &first, &second]).fails(2, "would be lost");
        }
        assert_eq!(bytes(&first), recording);
    }
    let (_keep, path) = folder(&[("stacks", b"main;a 1\n")]);
    piped(&["chart", "-", "-o", &format!("{path}/stacks")], profile).fails(2, "folded stacks");
}

#[test]
fn a_command_replaces_its_own_earlier_output() {
    let (shop, perf) = (fixture("rustc/shop-before.mm_profdata.gz"), fixture("perf/mangled.txt"));
    let (after, xray) =
        (fixture("rustc/shop-after.mm_profdata.gz"), fixture("xray/fdr-single.xray"));
    let mut calls = vec![
        vec!["summarize", &shop, "--json"],
        vec!["diff", &shop, &after, "--json"],
        vec!["fold", &after, "--base", &shop],
        vec!["trace", &shop],
        vec!["chart", &perf],
        vec!["fold", &perf],
        vec!["raw", &perf],
    ];
    for format in ["text", "csv", "json", "markdown"] {
        calls.push(vec!["summarize", &shop, "--by", "key", "--format", format]);
        calls.push(vec!["summarize", &perf, "--top", "1", "--format", format]);
        calls.push(vec!["account", &xray, "--format", format]);
    }
    for call in calls {
        let (_keep, path) = folder(&[]);
        let out = format!("{path}/out");
        (0..2).for_each(|_| drop(run(&[&call[..], &["-o", &out]].concat()).ok()));
        assert_eq!(files_under(&path), [out]);
    }
}

#[test]
fn a_diff_leaves_a_summary_alone() {
    let (_keep, path) = folder(&[("a.mm", &one_query("", 5)), ("b.mm", &one_query("", 7))]);
    let [a, b, summary] = ["a.mm", "b.mm", "b.json"].map(|name| format!("{path}/{name}"));
    run(&["summarize", &b, "--json"]).ok();
    let written = text(&summary);
    run(&["diff", &a, &b, "--json"]).fails(2, "summarize JSON");
    assert_eq!(text(&summary), written);
}

#[test]
fn a_command_that_fails_while_it_writes_leaves_the_old_output() {
    let calls = (0..5000).flat_map(|call| [(1, 2 * call), (-1, 2 * call + 1)]);
    // The second log has no clock, which shows only once the first has been written.
    let (timed, untimed) = (basic_log(1000, calls), basic_log(0, [(1, 0), (-1, 1)]));
    let (_keep, path) = folder(&[("1", &timed), ("2", &untimed), ("out", b"Earlier.\n")]);
    let [first, second, out] = ["1", "2", "out"].map(|name| format!("{path}/{name}"));
    let sample = "app 1 1.000000: 5 cycles:\n\t10 f (/a)\n\n";
    let too_deep = sample.repeat(9000) + sample.trim_end() + &"\n\t10 f (/a)".repeat(1_000_001);
    piped(&["raw", "-", "-o", &out], too_deep).fails(1, "1,000,000");
    assert_eq!(run(&["trace", &first, &second, "-o", &out]).status, 1);
    assert_eq!((text(&out), files_under(&path).len()), ("Earlier.\n".to_owned(), 3));
}

#[cfg(unix)]
#[test]
fn an_output_keeps_its_link_and_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (_keep, path) = folder(&[("target", b"")]);
    let [target, link] = ["target", "link"].map(|name| format!("{path}/{name}"));
    symlink("target", &link).unwrap();
    std::fs::set_permissions(&target, PermissionsExt::from_mode(0o600)).unwrap();
    piped(&["fold", "-", "-o", &link], "a;b 1\n").ok();
    assert_eq!(text(&target), "a;b 1\n");
    assert_eq!(std::fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(piped(&["fold", "-", "-o", "/dev/stdout"], "a;b 1\n").ok(), "a;b 1\n");
}

#[test]
fn two_homes_compare_and_no_export_names_them() {
    let profile = |home: &str, nanoseconds| {
        let mut writer = Writer::new(&METADATA.replace("src/lib.rs", &format!("{home}/lib.rs")));
        let id =
            writer.id("expand_proc_macro", Some(&format!("Serialize\u{1e}{home}/lib.rs:3:10")));
        writer.interval("Query", id, 1, 0, nanoseconds);
        writer.finish()
    };
    let stacks = |home: &str, weight| format!("main;run ({home}/app.py) {weight}\n").into_bytes();
    let (_keep, path) = folder(&[
        ("a", &profile("/home/ann", 5)),
        ("b", &profile("/Users/ann", 7)),
        ("c", &stacks("/home/ann", 5)),
        ("d", &stacks("/Users/ann", 7)),
    ]);
    let [a, b, c, d] = ["a", "b", "c", "d"].map(|name| format!("{path}/{name}"));
    assert_eq!(
        rows(&["diff", &a, &b, "--by", "key"])
            .get("expand_proc_macro(Serialize, ~/lib.rs:3:10)", "self"),
        2
    );
    assert_eq!(run(&["fold", &d, "--base", &c]).ok(), "main;run (~/app.py) 5 7\n");
    let calls = [
        &["summarize", &a, "--by", "macro", "--format", "markdown"][..],
        &["fold", &a, "--split", "expand_proc_macro"],
        &["trace", &a],
        &["chart", &c],
    ];
    for call in calls {
        let output = run(call).ok();
        assert!(output.contains('~') && !output.contains("/ann"), "{output}");
    }
    // A rule may have the folder as it was recorded, or as it is shown.
    for rule in ["hide \"/home/ann/\"", "hide =\"run (~/app.py)\""] {
        assert_eq!(fold(&report(&mut load(bytes(&c)), &with_stacks(rule))), "main 5\n");
    }
}

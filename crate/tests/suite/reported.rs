//! Small files of the kinds that other viewers were reported to get wrong.

use crate::support::*;

fn reported(name: &str) -> String {
    fixture(&format!("reported/{name}"))
}

#[test]
fn each_gives_its_stacks_and_its_notice() {
    let cases = [
        ("13-trace-begin-before-end.json", ""),
        ("14-trace-async-only.json", ""),
        ("15-trace-bare-backslash.json", "Mended the invalid JSON of 1 event"),
        ("17-trace-epoch-times.json", ""),
        ("18-trace-samples-only.json", ""),
        ("19-perf-simpleperf-tabs.txt", ""),
        ("20-perf-hybrid-cores.txt", "Showing cycles:P"),
        ("21-folded-space-after-semicolon.folded", ""),
        ("22-folded-exponents.folded", ""),
        ("24-perf-period-without-time.txt", ""),
        ("25-perf-time-of-day.txt", ""),
        ("26-perf-physical-address.txt", ""),
        ("27-perf-lost-samples.txt", "perf lost 90,000 records"),
        ("29-folded-title-with-number.folded", "line 1: Profile of build 4711"),
        ("32-mm-last-page-full.mm_profdata.gz", ""),
    ];
    for (name, notice) in cases {
        let result = run(&["fold", &reported(name)]);
        assert_eq!(result.err.is_empty(), notice.is_empty(), "{name}: {}", result.err);
        let expected = expected_stacks(name.split('.').next().unwrap());
        // The expected stacks are those of the file's own events.
        let stacks = result.says(notice).ok().replace("(between events) 5000\n", "");
        assert_eq!(stacks, expected, "{name}");
    }
    let table = rows(&["summarize", &reported("16-trace-control-byte.json")]);
    assert_eq!(table.sum("self") - table.get("(between events)", "self"), 95_000);
}

#[test]
fn what_cannot_be_read_rightly_is_refused_with_the_cause() {
    run(&["fold", &reported("30-folded-ci-timestamps.folded")])
        .fails(1, "timestamp, as in a CI log: “2027-01-02T12:33:59.0000002Z main;a 7”");
    run(&["fold", &reported("31-archive-bad-checksum.tar.gz")]).fails(1, "is damaged");
}

#[test]
fn the_keys_of_newer_compilers_are_read() {
    let by =
        |by| rows(&["summarize", &reported("34-mm-newer-key-spellings.mm_profdata"), "--by", by]);
    assert_eq!(by("key").get("evaluate_obligation(Big: Deep)", "self"), 800);
    let items = by("item");
    assert_eq!(["oven::slow", "core::ptr::drop_glue"].map(|it| items.get(it, "self")), [1000, 500]);
}

//! The JSON of V8, speedscope and the Firefox Profiler, against what their own viewers say.

use crate::support::*;
use selftime::import::Content;
use selftime::profile::NoticeKind;
use std::collections::BTreeMap;

fn profiler(name: &str) -> String {
    fixture(&format!("profilers/{name}"))
}

/// In nanoseconds, and how far speedscope may have rounded it.
fn duration(cell: &str) -> [f64; 2] {
    let text = cell.split(' ').next().unwrap();
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = ["ns", "µs", "ms", "s"].iter().position(|it| *it == &text[number.len()..]).unwrap();
    [number.parse().unwrap(), 0.0051].map(|it| it * 1000f64.powi(unit as i32))
}

#[test]
fn self_times_equal_speedscopes() {
    for (file, arguments) in [
        ("node.cpuprofile", &[][..]),
        ("chromium.json.gz", &[]),
        ("pyinstrument.speedscope.json", &[]),
        ("pyspy.speedscope.json", &["--thread", "1"]),
    ] {
        let ours = rows(&[&["summarize", &profiler(file)], arguments].concat());
        let answer = text(&profiler(&format!("{}.expect.txt", file.split('.').next().unwrap())));
        // It has a row for each column that a function of one name starts at.
        let mut theirs = BTreeMap::<&str, Vec<[[f64; 2]; 2]>>::new();
        for line in answer.lines().skip_while(|line| !line.starts_with("Total")).skip(1) {
            let cells = Vec::from_iter(line.split('\t'));
            theirs.entry(cells[2]).or_default().push([duration(cells[1]), duration(cells[0])]);
        }
        assert!(theirs.len() > 3);
        for (name, parts) in theirs {
            for (at, column) in ["self", "total"].into_iter().enumerate() {
                let [time, slack] =
                    [0, 1].map(|it| parts.iter().map(|part| part[at][it]).sum::<f64>());
                let is_comparable = column == "self" || parts.len() == 1;
                let found = ours.get(name, column) as f64;
                assert!(
                    !is_comparable || (found - time).abs() <= slack,
                    "{file}: {name} {column} {found} {time}"
                );
            }
        }
    }
}

#[test]
fn a_chromium_trace_leads_with_its_scripts_and_keeps_its_spans() {
    let path = profiler("chromium.json.gz");
    assert_eq!(rows(&["summarize", &path]).names()[0], "fib");
    assert!(rows(&["summarize", &path, "--event", "time"]).names().contains(&"RunTask"));
    assert!(rows(&["account", &path]).names().contains(&"RunTask"));
    assert!(run(&["trace", &path]).ok().contains("RunTask"));
}

#[test]
fn samples_are_put_in_order_and_a_worker_is_a_thread() {
    let frame = |id, name| {
        format!(
            r#"{{"id":{id},"parent":1,"callFrame":{{"functionName":"{name}","url":"file:///a%20b.js","lineNumber":0}}}}"#
        )
    };
    let profile = |thread, name, deltas| {
        let nodes = format!(
            r#"{{"id":1,"callFrame":{{"functionName":"(root)"}}}},{},{}"#,
            frame(2, "f"),
            frame(3, name)
        );
        format!(
            r#"{{"ph":"M","name":"thread_name","pid":1,"tid":{thread},"args":{{"name":"{name}"}}}},
            {{"ph":"P","name":"Profile","id":"0x{thread}","pid":1,"tid":{thread},"ts":1,"args":{{"data":{{"startTime":0}}}}}},
            {{"ph":"P","name":"ProfileChunk","id":"0x{thread}","pid":1,"tid":9,"ts":2,"args":{{"data":
            {{"cpuProfile":{{"nodes":[{nodes}],"samples":[2,3,2]}},"timeDeltas":{deltas},"lines":[4,5,6]}}}}}}"#
        )
    };
    let trace =
        format!("[{},{}]", profile(1, "page", "[10,30,-20]"), profile(2, "worker", "[0,1,2]"));
    let fold = |arguments: &[&str]| piped(&[&["fold", "-"], arguments].concat(), &trace).ok();
    assert_eq!(fold(&["--thread", "worker"]), "f 1000\nworker 2000\n");
    assert_eq!(
        fold(&["--thread", "page", "--by", "line"]),
        "f (a b.js:4) 10000\nf (a b.js:6) 20000\n"
    );
}

#[test]
fn speedscopes_units_are_events_and_py_spy_has_lines() {
    let track =
        |unit| format!(r#"{{"type":"sampled","unit":"{unit}","samples":[[0]],"weights":[1.5]}}"#);
    // The keys that tell come after a megabyte.
    let file = format!(
        r#"{{"name":"{}","profiles":[{},{},{}],"shared":{{"frames":[{{"name":"f"}}]}}}}"#,
        "x".repeat(1 << 20),
        track("seconds"),
        track("milliseconds"),
        track("none")
    );
    assert_eq!(piped(&["fold", "-"], &file).ok(), "f 1501500000\n");
    assert_eq!(piped(&["fold", "-", "--event", "samples"], &file).ok(), "f 1.5\n");
    let lines =
        rows(&["summarize", &profiler("pyspy.speedscope.json"), "--by", "line", "--thread", "1"]);
    let squares = [5, 6].map(|line| lines.get(&format!("squares (app.py:{line})"), "self"));
    assert_eq!(
        (squares[0].min(squares[1]), squares[0].max(squares[1])),
        (110_000_000, 590_000_000)
    );
}

#[test]
fn firefox_and_samply_have_their_samples() {
    let samply = profiler("samply.json.gz");
    let mut threads = load(bytes(&samply)).outline.threads;
    threads.dedup_by(|a, b| a.id == b.id);
    let counts =
        threads.iter().map(|it| rows(&["summarize", &samply, "--thread", &it.id]).sum("self"));
    assert_eq!(Vec::from_iter(counts), [394, 121]);
    assert_eq!(rows(&["summarize", &samply]).row("hot+0x11ce")["place"], "hot");
    // One thread of Firefox 153, in version 75. The figures are those of the Firefox Profiler's command line.
    let firefox = rows(&["summarize", &profiler("firefox.json.gz")]);
    let figures =
        ["fib", "sortMany"].map(|name| [firefox.get(name, "self"), firefox.get(name, "total")]);
    assert_eq!(figures, [[16, 20], [1, 15]]);
    assert_eq!(firefox.row("fib")["place"], "/opt/example/p.html:1");
}

#[test]
fn a_cut_at_any_offset_is_told_or_refused() {
    let small = [
        "go-cpu.pb.gz",
        "node.cpuprofile",
        "pyspy.speedscope.json",
        "pyinstrument.speedscope.json",
    ];
    let all = small
        .map(|it| (it, 1))
        .into_iter()
        .chain([("samply.json.gz", 37), ("firefox.json.gz", 37)]);
    for (name, step) in all {
        let whole = bytes(&profiler(name));
        let (format, end) = (load(&whole).outline.origin.format, whole.trim_ascii_end().len());
        let weight = load(&whole).outline.events[0].weight;
        for length in (1..end).step_by(step) {
            match entries("input", &whole[..length], &[4096]).remove(0).content {
                Content::Profile(it) if it.origin.format == format => {
                    let is_told = it.notices.iter().any(|it| it.kind == NoticeKind::Incomplete);
                    // pprof's last fields may be strings that nothing uses.
                    let is_whole = name.starts_with("go-") && it.events()[0].weight == weight;
                    assert!(is_told || is_whole, "{name} at {length}");
                }
                Content::Failed(_) => {}
                _ => assert!(length < 100, "{name} at {length} is taken for something else"),
            }
        }
    }
}

#[test]
fn endless_stacks_and_values_are_refused() {
    let circle = r#"{"nodes":[{"id":1,"callFrame":{},"children":[2]},{"id":2,"callFrame":{},"children":[1]}],"samples":[1,1],"timeDeltas":[1,1]}"#;
    let deep = format!(
        r#"{{"shared":{{"frames":[{{"name":"f"}}]}},"profiles":[{{"type":"sampled","samples":[[{}0]],"weights":[1]}}]}}"#,
        "0,".repeat(1_000_000)
    );
    let own_caller = r#"{"meta":{"preprocessedProfileVersion":55},"threads":[{"samples":{"stack":[0],"time":[1]},"stringArray":["f"],
        "stackTable":{"frame":[0],"prefix":[0]},"frameTable":{"func":[0]},"funcTable":{"name":[0]}}]}"#;
    for input in [circle, &deep, own_caller] {
        piped(&["fold", "-"], input).fails(1, "1,000,000 frames deep");
    }
    piped(
        &["fold", "-"],
        format!(r#"{{"nodes":[{{"id":1,"callFrame":{{"url":"{}"#, "x".repeat(130 << 20)),
    )
    .fails(1, "64 MiB");
}

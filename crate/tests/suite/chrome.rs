use crate::support::*;

fn span(name: &str, start: f64, duration: f64) -> String {
    format!(r#"{{"name":"{name}","ph":"X","pid":1,"tid":1,"ts":{start},"dur":{duration}}}"#)
}

fn edge(phase: &str, name: &str, time: i32) -> String {
    format!(
        r#"{{"name":"{name}","ph":"{phase}","pid":"p","tid":"t","ts":{time},"args":{{"detail":[1]}}}}"#
    )
}

#[test]
fn both_forms_in_any_order_with_or_without_the_last_bracket() {
    let events = [span("b", 2.5, 1.0), span("a", 0.0, 10.0), span("c", 5.0, 5.0)].join(",\n");
    let object =
        format!(r#"{{"otherData":{{"traceEvents":[]}},"traceEvents":[{events}],"n":1.5e3}}"#);
    for text in [format!("[{events}]"), format!("[{events},\n"), object] {
        let result = piped(&["fold", "-"], text);
        assert_eq!(
            (result.err.as_str(), result.out.as_str()),
            ("", "a 4000\na;b 1000\na;c 5000\n")
        );
    }
}

#[test]
fn begins_and_ends_pair_up_and_other_kinds_are_counted() {
    let events = [
        edge("E", "", 3),
        edge("B", "a", -5),
        edge("B", "b", 1),
        edge("E", "", 5),
        edge("i", "x", 2),
        edge("C", "y", 2),
        edge("C", "y", 3),
    ];
    let result = piped(&["fold", "-"], format!("[{}]", events.join(",")));
    assert_eq!(result.says("counter: 2; instant: 1").ok(), "a 8000\na;b 2000\n");
}

#[test]
fn clangs_async_sources_nest_and_overlaps_are_mended() {
    let source = |phase, time| {
        format!(r#"{{"name":"Source","ph":"{phase}","id":0,"pid":1,"tid":1,"ts":{time}}}"#)
    };
    let events = [
        span("Parse", 0.0, 12.0),
        source("b", 20),
        source("e", 30),
        source("b", 10),
        source("e", 90),
        span("Frontend", 0.0, 100.0),
    ];
    let result = piped(&["fold", "-"], format!("[{}]", events.join(",")));
    assert_eq!(
        result.ok(),
        "Frontend 10000\nFrontend;Parse 10000\nFrontend;Source 70000\nFrontend;Source;Source 10000\n"
    );
    // A header keeps its time, though the other would lose less.
    let events = [source("b", 10), source("e", 20), span("Parse", 11.0, 50.0)];
    let result = piped(&["fold", "-"], format!("[{}]", events.join(",")));
    assert_eq!(result.ok(), "Source 1000\nSource;Parse 9000\n");
    let crossing = format!("[{},{}]", span("a", 10.0, 10.0), span("b", 12.0, 50.0));
    assert_eq!(piped(&["fold", "-"], crossing).says("Shortened 1 span").ok(), "a 2000\nb 50000\n");
}

#[test]
fn compiler_traces_name_their_functions() {
    let clang =
        rows(&["summarize", &fixture("rustc/cart-clang-time-trace.json.gz"), "--by", "function"]);
    assert_eq!(clang.names()[..2], ["slow_sum", "kSum"]);
    assert_eq!(
        [clang.get("slow_sum", "self"), clang.get("kSum", "self"), clang.sum("self")]
            .map(|ns| ns / 1_000_000),
        [112, 111, 303]
    );
    let llvm = fixture("rustc/shop-llvm-time-trace.json.gz");
    let table = rows(&["summarize", &llvm]);
    assert_eq!(
        (table.get("OptFunction", "total") / 1_000_000, table.get("OptFunction", "count")),
        (106, 25)
    );
    assert_eq!(
        rows(&["summarize", &llvm, "--by", "generic"]).get("shop::report::render_row", "instances"),
        24
    );
}

#[test]
fn an_instance_counts_once_however_it_is_spelled() {
    let event = |name, start, detail| {
        format!(
            r#"{{"name":"{name}","ph":"X","ts":{start},"dur":1,"args":{{"detail":"{detail}"}}}}"#
        )
    };
    let events =
        [event("InstantiateFunction", 0, "a::f<size_t>"), event("OptFunction", 1, "_ZN1a1fImEEvv")];
    let table = piped(
        &["summarize", "-", "--by", "generic", "--format", "json"],
        format!("[{}]", events.join(",")),
    )
    .rows();
    assert_eq!((table.get("a::f", "self"), table.get("a::f", "instances")), (2000, 1));
}

#[test]
fn an_export_reads_back_with_the_same_self_times() {
    let folder = tempfile::tempdir().unwrap();
    let rules = [
        "hide /^mir_/\nrename typeck \"t\"",
        "drop evaluate_obligation",
        "keep typeck_root\nstart-at typeck_root",
    ];
    let rules: Vec<String> = (0..)
        .zip(rules)
        .map(|(name, text)| write(folder.path(), &name.to_string(), text))
        .collect();
    let filters: [&[&str]; 5] = [
        &[],
        &["--from", "300ms", "--to", "1.5s"],
        &["--rules", &rules[0]],
        &["--rules", &rules[1]],
        &["--rules", &rules[2]],
    ];
    for input in ["rustc/shop-before.mm_profdata.gz", "xray/fdr-threads.xray"].map(fixture) {
        for filter in &filters[..if input.ends_with("xray") { 1 } else { 5 }] {
            let trace = run(&[&["trace", &input], *filter].concat()).ok();
            serde_json::from_str::<serde_json::Value>(&trace).unwrap();
            let (direct, again) = (
                rows(&[&["summarize", &input], *filter].concat()),
                piped(&["summarize", "-", "--format", "json"], trace).rows(),
            );
            for name in direct
                .names()
                .into_iter()
                .filter(|name| *name != "(between events)" && direct.get(name, "self") > 0)
            {
                assert_eq!(
                    again.get(name, "self"),
                    direct.get(name, "self"),
                    "{name} with {filter:?}"
                );
            }
        }
    }
}

#[test]
fn short_spans_can_be_left_out() {
    let events = format!("[{},{}]", span("short", 1.0, 2.0), span("long", 0.0, 50.0));
    for minimum in ["3", "3us"] {
        let trace = piped(&["trace", "-", "--minimum-duration", minimum], &events).ok();
        assert_eq!(piped(&["fold", "-"], trace).ok(), "long 50000\n");
    }
}

/// Events as `phase name time [duration]`, on one thread.
fn trace(events: &str) -> String {
    let event = |text: &str| {
        let words: Vec<&str> = text.split(' ').chain(["0"]).collect();
        let [phase, name, time, duration, ..] = words[..] else { panic!("{text}") };
        let name = name.trim_matches('_');
        format!(
            r#"{{"ph":"{phase}","name":"{name}","pid":1,"tid":1,"id":1,"ts":{time},"dur":{duration}}}"#
        )
    };
    format!("[{}]", events.split(", ").map(event).collect::<Vec<_>>().join(","))
}

#[test]
fn ends_go_by_their_names_and_equal_spans_nest_as_the_file_lists_them() {
    let cases = [
        ("B a 0, E x 1, E a 2", "a 2000\n"),
        ("B inner 0, B outer 0, E inner 1, E outer 2", "outer 1000\nouter;inner 1000\n"),
        ("B a 0, E b 1, B b 1, E a 2", "a 2000\n"),
        ("B a 0, B lost 1, E a 2, B c 2, E _ 3", "a 1000\na;lost 1000\nc 1000\n"),
        ("X a 0 2, X b 0 2", "a;b 2000\n"),
        ("B a 0, B b 0, E _ 2, E _ 2", "a;b 2000\n"),
        ("B a 0, X b 0 2, E a 2", "a;b 2000\n"),
        ("X a 0 2, B b 0, X c 0 2, E b 2", "a;b;c 2000\n"),
        // A writer that lists spans as they end shows that in others.
        ("X b 0 2, X a 0 2, X top 0 3", "top 1000\ntop;a;b 2000\n"),
        ("X d 0 1, X c 0 2, B b 2, E b 4, X a 2 2", "a;b 2000\nc 1000\nc;d 1000\n"),
    ];
    for (events, stacks) in cases {
        assert_eq!(piped(&["fold", "-"], trace(events)).ok(), stacks, "{events}");
    }
}

#[test]
fn an_invalid_event_costs_at_most_itself() {
    let cases = [
        (r#"{"ph":"C","name":"c","ts":1,"args":{"a":NaN,"b":-Infinity,"c":[{"d":inf}]}}"#, true),
        (r#"{"ph":"M","name":"thread_name","args":{"name":"C:\users\x"},}"#, true),
        ("{\"ph\":\"i\",\"name\":\"two\nlines \\ud800\",\"ts\":1}", true),
        (r#"{"ph":"i","name":"a "quoted" word","ts":1}"#, false),
        (r#"{"ph":"X","name":"5" disk","ts":1,"dur":1,"args":{"a":1}}"#, false),
        (r#"{"ph":"X","name":"C:\dir\","ts":1,"dur":1}"#, false),
        (r#"{"ph":"X","name":"cut","ts":1"#, false),
        (r#"{"ph":"X","name":"cu"#, false),
        ("null", false),
    ];
    let (first, last) = (span("a", 0.0, 5.0), span("b", 5.0, 5.0));
    for (bad, is_mended) in cases {
        let orders = [[bad, &first, &last], [&first, bad, &last], [&first, &last, bad]];
        for (events, separator) in orders.iter().flat_map(|it| [(it, ","), (it, ",\n")]) {
            let text =
                format!("{{\"other\":\"\\q\",\"traceEvents\":[{}]}}", events.join(separator));
            let result = piped(&["fold", "-"], &text);
            let is_told = match is_mended {
                true => result.err.contains("Mended") && !result.err.contains("cannot be read"),
                false => result.err.contains("cannot be read") || result.err.contains("cut short"),
            };
            assert!(is_told, "{text}: {}", result.err);
            assert_eq!(result.ok(), "a 5000\nb 5000\n", "{text}");
        }
    }
}

#[test]
fn spans_async_spans_and_samples_are_events_of_their_own() {
    let list = trace("X run 0 10, b fetch 2, b parse 3, e parse 5, e fetch 40");
    let text = format!(
        r#"{{"stackFrames":{{"a":{{"name":"main"}},"7":{{"name":"f","parent":"a"}}}},"traceEvents":{list},
        "samples":[{{"ts":1,"tid":1,"sf":7,"weight":3}},{{"ts":2,"tid":1,"sf":"a"}}]}}"#
    );
    let fold = |event: &[&str]| piped(&[&["fold", "-"], event].concat(), &text);
    assert_eq!(fold(&[]).says("time, async, samples (2 samples)").ok(), "run 10000\n");
    assert_eq!(fold(&["--event", "async"]).ok(), "fetch 36000\nfetch;parse 2000\n");
    assert_eq!(fold(&["--event", "samples"]).ok(), "main 1\nmain;f 3\n");
    let account = |event| piped(&["account", "-", "--event", event, "--format", "json"], &text);
    assert_eq!(account("async").rows().get("fetch", "max"), 38_000);
    account("samples").fails(1, "no calls with durations");
    let tasks = r#"[{"ph":"b","name":"a","id":1,"ts":0},{"ph":"b","name":"a","id2":{"local":"0x2"},"ts":1},
        {"ph":"e","name":"a","id":1,"ts":3},{"ph":"e","name":"a","id2":{"local":"0x2"},"ts":9},
        {"ph":"S","name":"b","id":1,"ts":1},{"ph":"F","name":"b","id":1,"ts":2}]"#;
    assert_eq!(piped(&["fold", "-"], tasks).ok(), "a 11000\nb 1000\n");
    let diff = folder(&[("base", text.as_bytes()), ("change", tasks.as_bytes())]);
    assert_eq!(rows(&["diff", &diff.1]).sum("self"), 12_000 - 38_000);
}

#[test]
fn fields_of_odd_types_cost_no_span() {
    let text = r#"[{"ph":"X","name":404,"ts":0,"dur":1,"args":"text"},{"ph":"X","name":"a","ts":1,"dur":1,"args":[1]}]"#;
    let result = piped(&["fold", "-"], text);
    assert_eq!((&*result.err, &*result.out), ("", "404 1000\na 1000\n"));
}

#[test]
fn typescript_has_keys_and_a_stopped_chromium_is_whole() {
    let keys = rows(&["summarize", &fixture("profilers/tsc.json"), "--by", "key"]);
    assert_eq!(keys.get("createSourceFile(app.ts)", "self"), 8_538_382);
    let chromium = fixture("profilers/chromium.json.gz");
    let result = run(&["diff", &chromium, &chromium, "--fail-above", "5"]);
    assert!(!result.err.contains("incomplete"), "{}", result.err);
    result.says("8 spans had no end").ok();
}

#[test]
fn large_json_is_a_trace_only_if_it_has_events() {
    let preamble = format!(r#""data":["{}"]"#, "x".repeat(65 << 20));
    let with = |member: &str| piped(&["fold", "-"], format!("{{{preamble},{member}}}"));
    with(r#""ph":7"#).fails(1, "not a profile");
    with(r#""samples":[1,2],"timeDeltas":[5,5]"#).fails(1, "V8");
    assert_eq!(with(&format!(r#""traceEvents":{}"#, trace("X a 0 1"))).ok(), "a 1000\n");
    piped(&["fold", "-"], r#"[{"ph":7.1},{"ph":6.9}]"#).fails(1, "not a profile");
}

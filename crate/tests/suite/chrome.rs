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
        result.says("Shortened 1 span").ok(),
        "Frontend 10000\nFrontend;Parse 10000\nFrontend;Source 70000\nFrontend;Source;Source 10000\n"
    );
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

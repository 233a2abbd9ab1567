use crate::generate::{basic_log, xray_header};
use crate::support::*;

fn xray(name: &str) -> String {
    fixture(&format!("xray/{name}"))
}

/// A row of LLVM's text or CSV, up to its `debug` column.
fn figures(line: &str) -> &str {
    let end = if line.starts_with(' ') {
        line.find("  workload.cpp").or(line.find("  <invalid>"))
    } else {
        line.find(",\"")
    };
    &line[..end.unwrap_or(line.len())]
}

#[test]
fn every_expected_report_is_matched() {
    let reports = files_under(&xray("expected"));
    let reports: Vec<&String> = reports.iter().filter(|path| !path.contains("stderr")).collect();
    assert_eq!(reports.len(), 40);
    for path in reports {
        let parts: Vec<&str> = path.rsplit('/').next().unwrap().split('.').collect();
        let log = xray(&format!(
            "{}.{}",
            parts[0],
            if parts[0].starts_with("trace") { "yaml" } else { "xray" }
        ));
        let map = xray(if parts[1] == "yaml-map" {
            "workload.map-nonames.yaml"
        } else {
            "workload.map.yaml"
        });
        let flags: &[&str] = match parts[1] {
            "recursive" => &["--recursive-calls-only"],
            "top3-sum-dsc" => &["-sort=sum", "--sortorder", "dsc", "-p", "3"],
            "keep-going" => &["--deduce-sibling-calls=false", "-k"],
            "deduce" => &["-d", "--keep-going=false"],
            "txt" | "csv" => &["--deduce-sibling-calls=false", "--keep-going=false"],
            _ => &[],
        };
        let map: &[&str] = if parts[1] == "no-map" { &[] } else { &["--instr_map", &map] };
        let format = ["-f", if path.ends_with("csv") { "csv" } else { "text" }];
        let (ours, theirs) =
            (run(&[&["account", &log], flags, map, &format].concat()).ok(), text(path));
        assert_eq!(
            ours.lines().map(figures).collect::<Vec<_>>(),
            theirs.lines().map(figures).collect::<Vec<_>>(),
            "{path}"
        );
        assert!(!parts[1].ends_with("map") || ours == theirs, "{path}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_binary_gives_names_and_real_lines() {
    let ours = run(&[
        "account",
        &xray("basic-unwind.xray"),
        "-m",
        &shared("samples/xray/xray-workload.gz"),
        "-f",
        "csv",
    ])
    .ok();
    let records = |text: &str| {
        csv::Reader::from_reader(text.as_bytes()).records().map(Result::unwrap).collect::<Vec<_>>()
    };
    for (ours, theirs) in
        records(&ours).iter().zip(records(&text(&xray("expected/basic-unwind.deduce.csv"))))
    {
        assert!(ours[8].starts_with("workload.cpp:") && !ours[8].contains(":0:"), "{ours:?}");
        assert!(ours[9] == theirs[9] || ours[9].contains("_rounds"), "{ours:?}");
    }
    assert!(ours.contains(r#""workload.cpp:43:0","spin(unsigned int)""#), "{ours}");
}

#[test]
fn strictness_is_a_choice_and_leniency_is_counted() {
    let log = xray("basic-unwind.xray");
    let strict = run(&["account", &log, "--deduce-sibling-calls=false", "--keep-going=false"]);
    strict.fails(1, "exit of #11 on thread 20093 at tick 1798868835704868708");
    run(&["account", &log, "--deduce-sibling-calls=false"]).says("passed over 21 exits").ok();
    let named = run(&["account", &log, "-m", &xray("workload.map.yaml")]);
    named.says("worker(void*) > request(long) > catcher(long) > middle(long) > thrower(long)").ok();
}

#[test]
fn self_time_and_bad_logs() {
    assert_eq!(
        run(&["fold", &fixture("reported/12-xray-self-time.xray")]).ok(),
        expected_stacks("12-xray-self-time")
    );
    run(&["account", &fixture("reported/12-xray-self-time.header-only.xray")])
        .fails(1, "no calls were recorded");
    run(&["account", &xray("basic-orphan-args.xray")])
        .says("10 arguments whose calls are not in the log")
        .ok();
    run(&["account", &xray("fdr-typed-truncated.xray")]).says("could not be read to the end").ok();
    run(&["account", &xray("basic-freq0.xray")]).says("in ticks").ok();
    assert_eq!(
        run(&["account", &xray("trace-v5.yaml")]).ok(),
        run(&["account", &xray("trace-v1.yaml")]).ok()
    );
    run(&["account", &xray("basic-single.xray"), "-m", env!("CARGO_BIN_EXE_selftime")])
        .fails(1, "-fxray-instrument");
}

#[test]
fn open_calls_count_in_sums_but_not_in_latencies() {
    let log = basic_log(1000, [(1, 0), (2, 10), (-2, 30), (2, 40)]);
    assert_eq!(
        piped(&["fold", "-"], &log).says("2 calls had not returned").ok(),
        "#1 20\n#1;#2 20\n"
    );
    let latency = piped(&["account", "-", "-f", "json"], &log).rows();
    assert_eq!((latency.names(), latency.get("#2", "count")), (vec!["#2"], 1));
}

#[test]
fn a_diff_pairs_by_name_across_maps_and_clocks() {
    let folder = tempfile::tempdir().unwrap();
    let map = |name, id| {
        write(
            folder.path(),
            name,
            format!(
                "- {{ id: {id}, function: 0x10, always-instrument: true, function-name: _Z4firev }}\n"
            ),
        )
    };
    let before = write(folder.path(), "before", basic_log(1_000_000, [(1, 0), (-1, 5)]));
    let after = write(folder.path(), "after", basic_log(2_000_000_000, [(9, 0), (-9, 4000)]));
    let diff =
        rows(&["diff", &before, &after, "-m", &map("new", 9), "--base-instr_map", &map("old", 1)]);
    assert_eq!(
        ["self", "median", "p99", "max"].map(|column| diff.get("fire()", column)),
        [-3000; 4]
    );
    run(&["account", &after, "-m", &map("old", 1)]).says("probably of another build").ok();
}

#[test]
fn old_flight_recorder_versions() {
    let metadata =
        |kind: u8, fields: &[u8]| [&[kind][..], fields, &[0xAA; 15]].concat()[..16].to_vec();
    let function = |id: u32, kind: u32, delta: u32| {
        [(id << 4 | kind << 1).to_le_bytes(), delta.to_le_bytes()].concat()
    };
    for version in 1..=4 {
        let start = [
            metadata(0x01, &[7, 0, 0, 0]),
            metadata(0x09, &[0; 12]),
            metadata(0x05, &[0, 0, 100, 0, 0, 0, 0, 0, 0, 0]),
        ];
        // Before version 5, an event's time does not move the clock.
        let event = [metadata(0x0B, &[3, 0, 0, 0, 99, 0, 0, 0, 0, 0, 0, 0]), b"abc".to_vec()];
        let body = [start.concat(), function(1, 0, 0), event.concat(), function(1, 1, 25)].concat();
        let buffer = match version {
            1 => [body, metadata(0x03, &[]), vec![0xEE; 200]].concat()[..200].to_vec(),
            _ => [metadata(0x0F, &(body.len() as u64).to_le_bytes()), body].concat(),
        };
        let result = piped(&["fold", "-"], [xray_header(version, 1, 1000, 200), buffer].concat());
        assert!(!result.err.contains("incomplete"), "{}", result.err);
        assert_eq!(result.ok(), "#1 25\n");
    }
}

#[test]
fn arguments_are_keys() {
    let keys = rows(&[
        "summarize",
        &xray("fdr-single.xray"),
        "--by",
        "key",
        "-m",
        &xray("workload.map.yaml"),
    ]);
    assert_eq!(keys.get("lookup(unsigned long)(0)", "count"), 1);
}

#[test]
fn a_yaml_trace_has_its_own_names() {
    let trace = xray("trace-v5.yaml");
    let result = run(&["fold", &trace]);
    assert!(!result.err.contains("go by their ids"), "{}", result.err);
    assert_eq!(result.ok(), run(&["fold", &trace, "-m", &xray("workload.map.yaml")]).ok());
}

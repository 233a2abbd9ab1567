use crate::generate::{METADATA, Writer, repaged};
use crate::support::*;
use analyzeme::ProfilingData;
use measureme::{StringComponent, StringId};
use selftime::export::measureme::results;
use selftime::import::{Entry, Input, Opened, Source};
use selftime::inputs::{Grouping, Query, importer};
use serde_json::Value;

/// measureme writes its lists in no order.
fn sorted(mut json: Value) -> Value {
    for list in ["query_data", "artifact_sizes"] {
        json[list].as_array_mut().unwrap().sort_by_key(|row| row["label"].to_string());
    }
    json
}

pub fn assert_equals_analyzeme(bytes: &[u8]) {
    let theirs = ProfilingData::from_paged_buffer(bytes.to_vec(), None).unwrap().perform_analysis();
    let theirs = sorted(serde_json::to_value(theirs).unwrap());
    let piped = importer(Default::default()).read("input", Input::Pipe(&mut &bytes[..]));
    for mut loaded in [load(bytes), only_profile(piped)] {
        let ours = results(&report(&mut loaded, &Query::default()));
        assert_eq!(sorted(serde_json::to_value(ours).unwrap()), theirs);
    }
}

fn assert_equals_measureme(profile: &str, summary: &str, folded: Option<&str>) {
    let ours = run(&["summarize", profile, "--json", "-o", "-"]).ok();
    let [ours, theirs] =
        [ours, text(summary)].map(|json| sorted(serde_json::from_str(&json).unwrap()));
    assert!(ours == theirs, "{profile}");
    if let Some(folded) = folded {
        let (ours, theirs) = (run(&["fold", profile]).ok(), text(folded));
        let mut theirs: Vec<&str> = theirs.lines().collect();
        theirs.sort_unstable();
        assert!(ours.lines().eq(theirs), "{profile}");
    }
}

#[test]
fn summary_and_stacks_equal_measureme() {
    let expected = |ending| fixture(&format!("rustc/expected/shop-before.{ending}.gz"));
    assert_equals_measureme(
        &fixture("rustc/shop-before.mm_profdata.gz"),
        &expected("summarize.json"),
        Some(&expected("folded")),
    );
    for name in ["shop-after", "shop-default", "shop-incr-second", "shop-sigint-unwound"] {
        assert_equals_analyzeme(&bytes(&fixture(&format!("rustc/{name}.mm_profdata.gz"))));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_shared_profile_equals_measureme() {
    let summaries = files_under(&shared("samples/rustc/expected"));
    let summaries: Vec<_> = summaries
        .iter()
        .filter_map(|path| Some((path, path.split_once(".summarize.json")?.0)))
        .collect();
    assert_eq!(summaries.len(), 21);
    for (summary, stem) in summaries {
        let profile = format!("{}.mm_profdata.gz", stem.replace("expected/", ""));
        assert_equals_measureme(&profile, summary, Some(&format!("{stem}.folded.gz")));
    }
    for version in ["v8", "v9"] {
        let stem = shared(&format!("public/measureme/{version}"));
        assert_equals_measureme(
            &format!("{stem}.mm_profdata.gz"),
            &format!("{stem}.summarize.json"),
            None,
        );
    }
}

#[test]
fn diff_equals_measureme_from_a_profile_or_a_summary() {
    let theirs = sorted(
        serde_json::from_str(&text(&fixture("rustc/expected/shop-before-after.diff.json.gz")))
            .unwrap(),
    );
    for base in ["rustc/shop-before.mm_profdata.gz", "rustc/expected/shop-before.summarize.json.gz"]
    {
        let ours = run(&[
            "diff",
            &fixture(base),
            &fixture("rustc/shop-after.mm_profdata.gz"),
            "--json",
            "-o",
            "-",
        ])
        .ok();
        assert!(sorted(serde_json::from_str(&ours).unwrap()) == theirs, "{base}");
    }
}

#[test]
fn recursion_counts_once_unless_a_side_is_a_summary() {
    let profile = fixture("reported/10-mm-threads-recursion-hits.mm_profdata");
    assert_eq!(run(&["fold", &profile]).ok(), expected_stacks("10-mm-threads-recursion-hits"));
    let table = rows(&["summarize", &profile]);
    assert_eq!(
        ["self", "total", "count", "cache_hits"].map(|column| table.get("typeck", column)),
        [390_000_000, 4_900_000_000, 2, 12]
    );
    assert_eq!(
        (table.get("(between events)", "self"), table.sum("self")),
        (900_000_000, 6_900_000_000)
    );

    let summary = run(&["summarize", &profile, "--json", "-o", "-"]).ok();
    let diff = piped(&["diff", "-", &profile, "--format", "json"], summary).rows();
    assert_eq!(
        ["total", "total_base", "total_change"].map(|column| diff.get("typeck", column)),
        [0, 5_000_000_000, 5_000_000_000]
    );
}

#[test]
fn records_and_references_may_straddle_pages() {
    let whole = bytes(&fixture("rustc/shop-before.mm_profdata.gz"));
    let by_key = Query { grouping: Grouping::Key, ..Query::default() };
    let expected = self_weights(&report(&mut load(&whole), &by_key));
    for size in [7, 1001] {
        assert!(self_weights(&report(&mut load(repaged(&whole, size)), &by_key)) == expected);
    }
}

#[test]
fn keys_are_read_again_from_the_file() {
    let mut writer = Writer::new(METADATA);
    for call in 0..3000 {
        // 30 MB of keys is several times what stays in memory.
        let id =
            writer.virtual_id("typeck", Some(&format!("kiln::f{call}_{}", "x".repeat(10_000))));
        writer.interval("Query", id, 1, call * 10_000, call * 10_001 + 1);
    }
    let weights = self_weights(&report(
        &mut load(writer.finish()),
        &Query { grouping: Grouping::Item, ..Query::default() },
    ));
    for call in [0, 1500, 2999] {
        assert_eq!(weights[&format!("kiln::f{call}_{}", "x".repeat(10_000))], call + 1);
    }
}

#[test]
fn instructions_are_not_shown_as_seconds() {
    // Rust's escapes in the command line are not JSON, and must not hide the counter.
    let metadata = r#"{ "start_time": 1, "process_id": 1, "cmd": "rustc /home/ren\u{e9}/it\'s.rs ", "counter": { "name": "instructions:u", "units": [["instructions", 1]] } }"#;
    let mut writer = Writer::new(metadata);
    let id = writer.id("typeck", None);
    writer.interval("Query", id, 1, 0, 2_500_000);
    let out = piped(&["summarize", "-"], writer.finish()).ok();
    assert!(
        out.contains("Self instructions:u") && out.contains("Total instructions:u: 2,500,000"),
        "{out}"
    );
    assert!(!out.contains(" ms") && !out.contains("Wall"), "{out}");
}

#[test]
fn each_kind_of_bad_file_has_its_own_message() {
    let reported = |name| fixture(&format!("reported/11-mm-unreadable.{name}.mm_profdata"));
    run(&["summarize", &reported("empty")]).fails(1, "is empty");
    run(&["summarize", &reported("header-only")]).fails(1, "rustc probably did not finish");
    run(&["summarize", &reported("future")])
        .fails(1, "version 99, which is newer than this reader; selftime reads versions 8 and 9");
    run(&["summarize", &reported("cut")]).says("cut short").ok();
    piped(&["summarize", "-"], b"MMPD\x07\0\0\0").fails(1, "old format version 7");
    piped(&["summarize", "-"], b"MMES\x05\0\0\0").fails(1, "three files");
    piped(&["summarize", "-"], "Dear reader,\nthis is a letter.\n").fails(1, "not a profile");

    let mut writer = Writer::new(METADATA);
    let id = StringId::new_virtual(7u32);
    let cycle = writer.strings.alloc(&[StringComponent::Value("a"), StringComponent::Ref(id)][..]);
    writer.strings.map_virtual_to_concrete_string(id, cycle);
    writer.interval("Query", id, 1, 0, 1);
    piped(&["summarize", "-"], writer.finish()).fails(1, "cycle");
}

#[test]
fn unfinished_builds_give_what_they_hold() {
    let summarize =
        |name| run(&["summarize", &fixture(&format!("rustc/shop-{name}.mm_profdata.gz"))]);
    summarize("sigint-early").fails(1, "no events");
    assert!(
        summarize("sigkill").says("times and nesting, but no names").ok().contains("Events: 8,191")
    );
    let late = summarize("sigkill-late").says("queries and the last activities have no names").ok();
    assert!(late.contains("expand_proc_macro") && late.contains("Events: 24,575"));
    summarize("sigint-unwound").says("Compilation stopped early").ok();
    assert_eq!(summarize("before").err, "");
}

#[test]
fn threads_and_ranges_clip_sums_but_not_calls() {
    let profile = fixture("reported/10-mm-threads-recursion-hits.mm_profdata");
    assert_eq!(
        run(&["fold", &profile, "--thread", "2"]).ok(),
        "rustc;LLVM_module_optimize 700000000\n"
    );
    run(&["fold", &profile, "--thread", "99"]).fails(1, "No thread");
    let range = ["--from", "1s", "--to", "2.5s", "--thread", "1"];
    assert_eq!(
        run(&[&["fold", &profile][..], &range].concat()).ok(),
        "rustc;analysis;typeck;evaluate_obligation 1500000000\n"
    );
    assert_eq!(rows(&[&["account", &profile][..], &range].concat()).names(), [""; 0]);
    let early = rows(&["account", &profile, "--to", "1s"]);
    assert_eq!(
        (early.get("evaluate_obligation", "count"), early.get("evaluate_obligation", "max")),
        (1, 4_500_000_000)
    );
}

/// In a browser each read takes a millisecond, however short it is.
#[test]
fn long_keys_are_not_all_read_twice_for_their_labels() {
    struct Counted(Vec<u8>, std::cell::Cell<usize>);
    impl Source for Counted {
        fn size(&self) -> u64 {
            self.0.size()
        }

        fn read_at(&self, offset: u64, buffer: &mut [u8]) -> std::io::Result<()> {
            self.1.set(self.1.get() + 1);
            self.0.read_at(offset, buffer)
        }
    }
    // Each page of the index then points to 15 MB of strings, in 58 pages.
    let mut writer = Writer::new(METADATA);
    for call in 0..33_000 {
        let id = writer.virtual_id("typeck", Some(&format!("{call:900}")));
        writer.interval("Query", id, 1, call * 10, call * 10 + 3);
    }
    let file = std::rc::Rc::new(Counted(writer.finish(), 0.into()));
    let Opened::Stream(mut stream) = importer(Default::default()).open("input", file.clone())
    else {
        panic!("a plain self-profile is streamed")
    };
    stream.push(&file.0).unwrap();
    let mut loaded = only_profile(vec![Entry::new("input", stream.finish())]);
    assert!(file.1.get() < 25, "{} reads", file.1.get());
    let weights = self_weights(&report(&mut loaded, &Query::default()));
    assert_eq!(weights["typeck"], 99_000);
}

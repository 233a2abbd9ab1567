//! `selftime save`, and saved reports as inputs.

use crate::containers::gzip;
use crate::exercise::check_every_view;
use crate::generate::{METADATA, Writer, one_query};
use crate::open_set::check_saving;
use crate::support::*;
use proptest::prelude::*;
use selftime::export::saved::with_page;
use std::io::Read;
use std::path::Path;

/// A report in a folder of its own.
struct Saved {
    folder: tempfile::TempDir,
    path: String,
}

#[track_caller]
fn save(arguments: &[&str]) -> Saved {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report.selftime").display().to_string();
    run(&[&["save", "-o", &path], arguments].concat()).says("saved: ").ok();
    Saved { folder, path }
}

impl Saved {
    fn unpacked(&self) -> Vec<u8> {
        let mut unpacked = Vec::new();
        flate2::read::GzDecoder::new(&bytes(&self.path)[..]).read_to_end(&mut unpacked).unwrap();
        unpacked
    }

    fn has(&self, text: &str) -> bool {
        String::from_utf8_lossy(&self.unpacked()).contains(text)
    }
}

fn shop(name: &str) -> String {
    fixture(&format!("rustc/shop-{name}.mm_profdata.gz"))
}

/// Too large to be kept whole. Most of its keys are rare, and `extra` ones are of its own.
fn large_profile(extra: &[(&str, u64)]) -> Vec<u8> {
    let (mut writer, mut now) = (Writer::new(METADATA), 0);
    let rare = (0..20_000).map(|it| (format!("Goal{it}"), 1000 + it % 7));
    let inner = writer.id("layout_of", None);
    for (key, duration) in rare.chain(extra.iter().map(|it| (it.0.to_owned(), it.1))) {
        let id = writer.id("evaluate_obligation", Some(&key));
        (0..25).for_each(|at| writer.interval("Query", inner, 1, now + 30 * at, now + 31 * at + 1));
        writer.interval("Query", id, 1, now, now + duration);
        now += duration + 3;
    }
    writer.finish()
}

#[test]
fn every_command_gives_for_a_report_what_it_gives_for_the_recording() {
    let map = fixture("xray/workload.map.yaml");
    let cases: [(&str, &[&str], &[&str]); 13] = [
        (
            "rustc/build-after",
            &[],
            &["summarize --by item", "summarize --by key", "account", "trace"],
        ),
        ("rustc/repeat", &[], &["runs", "summarize", "fold"]),
        ("rustc/cart-clang-time-trace.json.gz", &[], &["summarize --by generic", "fold"]),
        ("perf/mixed-events.txt", &[], &["summarize --by module", "fold"]),
        ("xray/fdr-threads.xray", &["-m", &map], &["account", "account --format csv", "fold"]),
        ("profilers/pyspy.raw.txt", &[], &["fold", "summarize"]),
        (
            "profilers/chromium.json.gz",
            &[],
            &["fold", "account", "summarize --from 20ms", "fold --event time"],
        ),
        (
            "profilers/go-cpu.pb.gz",
            &[],
            &["summarize --by line", "summarize --by key", "fold --split main.spin"],
        ),
        (
            "profilers/go-heap.pb.gz",
            &[],
            &["summarize", "summarize --event alloc_objects --by key"],
        ),
        ("profilers/node.cpuprofile", &[], &["summarize --by line --from 200ms"]),
        ("profilers/pyinstrument.speedscope.json", &[], &["fold", "account"]),
        ("profilers/firefox.json.gz", &[], &["summarize --event cpu", "summarize --by module"]),
        (
            "rustc/cart-clang-time-trace.json.gz",
            &[],
            &["overview", "summarize --by header", "summarize --by template"],
        ),
    ];
    for (input, flags, commands) in cases {
        let input = fixture(input);
        let saved = save(&[&[input.as_str()], flags].concat());
        for command in commands.iter().map(|it| it.split(' ').collect::<Vec<_>>()) {
            let expected = run(&[&command[..], &[&input], flags].concat()).ok();
            assert_eq!(run(&[&command[..], &[&saved.path]].concat()).ok(), expected, "{input}");
        }
    }
}

#[test]
fn a_report_stands_on_either_side_of_a_diff_and_may_hold_both() {
    let (before, after) = (shop("before"), shop("after"));
    let (old, new, both) = (save(&[&before]), save(&[&after]), save(&[&after, "--base", &before]));
    let diff = |inputs: &[&str]| rows(&[&["diff", "--by", "item"], inputs].concat()).0;
    let expected = diff(&[&before, &after]);
    for inputs in [
        &[&*old.path, &after][..],
        &[&before, &new.path],
        &[&old.path, &new.path],
        &[&both.path],
        // Beside another input, a saved diff stands for its change.
        &[&before, &both.path],
    ] {
        assert_eq!(diff(inputs), expected, "{inputs:?}");
    }
    assert_eq!(rows(&["summarize", &both.path]).0, rows(&["summarize", &after]).0);
    let gate = |base, change| run(&["diff", base, change, "--fail-above", "5"]).status;
    assert_eq!([gate(&old.path, &after), gate(&new.path, &before)], [0, 3]);
}

#[test]
fn saved_rules_apply_until_others_are_given() {
    let (_folder, at) = folder(&[
        ("p", b"a;b 1\na;c 2\n"),
        ("no-b.rules", b"drop b\n"),
        ("no-c.rules", b"drop c\n"),
    ]);
    let saved = save(&[&format!("{at}/p"), "--rules", &format!("{at}/no-b.rules")]);
    assert_eq!(run(&["fold", &saved.path]).says("was saved with apply").ok(), "a;c 2\n");
    assert_eq!(run(&["fold", &saved.path, "--rules", &format!("{at}/no-c.rules")]).ok(), "a;b 1\n");
    // They apply to both sides, or the diff would show what they drop as new.
    let same = rows(&["diff", &saved.path, &format!("{at}/p")]);
    assert_eq!((same.names().contains(&"b"), same.sum("self")), (false, 0));
    assert!(save(&[&saved.path]).unpacked() == saved.unpacked());
}

#[test]
fn a_key_that_was_pooled_is_unknown_and_never_new_or_gone() {
    let (before, after) = (large_profile(&[("Old", 900_000)]), large_profile(&[("New", 800_000)]));
    let (_folder, at) = folder(&[("before", &before), ("after", &after)]);
    let (before, after) = (format!("{at}/before"), format!("{at}/after"));
    let saved = save(&[&before]);
    assert!(bytes(&saved.path).len() * 20 < bytes(&before).len());
    assert_eq!(rows(&["summarize", &saved.path]).0, rows(&["summarize", &before]).0);
    assert_eq!(rows(&["account", &saved.path]).0, rows(&["account", &before]).0);

    let (diff, exact) =
        [&saved.path, &before].map(|it| rows(&["diff", it, &after, "--by", "key"])).into();
    let marked = diff.0.iter().filter(|row| row["status"] != "");
    let marked: Vec<_> = marked.map(|row| format!("{} {}", row["name"], row["status"])).collect();
    let (old, new) = ("evaluate_obligation(Old)", "evaluate_obligation(New)");
    assert_eq!(marked, [format!(r#""{old}" "gone""#), format!(r#""{new}" "unknown""#)]);
    assert_eq!(diff.row(old), exact.row(old));
    assert_eq!(diff.row(new)["self_change"], exact.row(new)["self_change"]);
    assert_eq!(diff.sum("self_change"), exact.sum("self_change"));

    run(&["summarize", &saved.path, "--from", "1ms", "--format", "csv"]).says("estimate").ok();
    let ranged = save(&[&before, "--from", "1ms"]);
    let from = |input| run(&["summarize", input, "--from", "1ms"]).ok();
    assert_eq!(from(&ranged.path), from(&before));
}

#[test]
fn homes_and_the_environment_are_left_out() {
    let command = "--crate-name app /home/robin/app/src/main.rs --env-set TOKEN=hunter2";
    let (_folder, at) = folder(&[
        ("home/robin/app.mm_profdata", &one_query(command, 5)),
        ("stacks", b"main (/Users/robin/app/main.py:3);C:\\Users\\robin\\lib.dll 4\n"),
        ("rules", b"hide \"/home/robin/lib\"\n"),
    ]);
    let compiled = save(&[&format!("{at}/home/robin/app.mm_profdata")]);
    assert!(compiled.has("~/app/src/main.rs") && !compiled.has("hunter2"));
    let sampled = save(&[&format!("{at}/stacks"), "--rules", &format!("{at}/rules")]);
    assert!(sampled.has("~/app/main.py"));
    for saved in [compiled, sampled] {
        assert!(!saved.has("robin") && !saved.has(&at));
    }
}

#[test]
fn a_page_opens_like_its_data_and_holds_names_only_as_base64() {
    let stacks = "</script><script>alert(1)</script>;<!-- 3\n";
    let (_folder, at) = folder(&[("p", stacks.as_bytes())]);
    let saved = save(&[&format!("{at}/p")]);
    let page = with_page("<html><head></head><body></body></html>", &bytes(&saved.path)).unwrap();
    assert_eq!(page.matches("script").count(), 2);
    for content in
        [page.clone().into_bytes(), gzip(page.as_bytes()), format!("\u{feff}{page}").into()]
    {
        assert_eq!(piped(&["fold", "-"], content).ok(), stacks);
    }
    piped(&["fold", "-"], &page[..page.len() - 60]).fails(1, "cut short");

    let wanted = saved.folder.path().join("page.html").display().to_string();
    let result = run(&["save", &saved.path, "-o", &wanted]);
    if Path::new(env!("CARGO_MANIFEST_DIR")).join("page/index.html").exists() {
        result.ok();
        assert_eq!(run(&["fold", &wanted]).ok(), stacks);
    } else {
        result.fails(1, "npm run build");
        assert_eq!(run(&["fold", &wanted.replace(".html", ".selftime")]).ok(), stacks);
    }
}

#[test]
fn a_newer_a_cut_and_a_damaged_report_are_each_named() {
    let saved = save(&[&shop("after")]);
    let (packed, plain) = (bytes(&saved.path), saved.unpacked());
    let replaced = |old: &str, new: &str| {
        let at = plain.windows(old.len()).position(|it| it == old.as_bytes()).unwrap();
        [&plain[..at], new.as_bytes(), &plain[at + old.len()..]].concat()
    };
    let fold = |content: &[u8]| piped(&["fold", "-"], content);
    fold(&replaced(r#""version":1"#, r#""version":2"#)).fails(1, "Open it with a newer selftime");
    for content in
        [&packed[..packed.len() / 2], &packed[..packed.len() - 3], &plain[..plain.len() - 1]]
    {
        fold(content).fails(1, "cut short");
    }
    let mut flipped = packed.clone();
    flipped[packed.len() / 2] ^= 4;
    fold(&flipped).fails(1, "damaged");
    fold(&replaced("node.parent", "node.mother")).fails(1, "damaged");

    // A later selftime may add columns.
    let grown = [replaced("]]}\n", "],[\"later\",3]]}\n"), b"abc".to_vec()].concat();
    assert_eq!(fold(&grown).ok(), fold(&packed).ok());
}

#[test]
fn a_report_replaces_only_a_report_and_is_not_added_to_its_recording() {
    let (_folder, at) = folder(&[("app.mm_profdata", &one_query("--crate-name app", 5))]);
    let (recording, report) = (format!("{at}/app.mm_profdata"), format!("{at}/app.selftime"));
    run(&["save", &shop("after"), "-o", &recording]).fails(2, "a profile");
    run(&["save", &shop("after"), "-o", &report]).ok();
    run(&["save", &recording, "-o", &report]).ok();
    run(&["fold", &recording, "-o", &report]).fails(2, "a saved report");
    assert_eq!(run(&["fold", &at]).says("saved report").ok(), "rustc;analysis 5\n");
    run(&["raw", &report]).fails(1, "perf script");
}

#[test]
fn samples_can_be_saved_if_only_some_have_times() {
    let text = "app 1 1 cycles:\n\t10 b (/app)\n\napp 1 5.000000: 1 cycles:\n\t10 a (/app)\n\n";
    assert!(check_saving(text.as_bytes()).is_some());
}

#[test]
fn calls_can_be_saved_if_the_clock_went_back_between_them() {
    let mut writer = Writer::new(METADATA);
    let id = writer.id("typeck", None);
    for (start, end) in [(50, 60), (10, 30), (0, 99)] {
        writer.interval("Query", id, 1, start, end);
    }
    let profile = writer.finish();
    assert!(check_saving(&profile).is_some());
    let table = piped(&["summarize", "-", "--format", "json"], profile).says("Shortened").rows();
    assert_eq!(table.sum("self"), 99);
}

#[test]
fn every_sample_can_be_saved() {
    let is_input =
        |path: &String| !["expect", "/src/", "bad-checksum"].iter().any(|it| path.contains(it));
    let inputs = files_under(&fixture("")).into_iter().filter(is_input);
    assert!(inputs.filter(|path| check_saving(&bytes(path)).is_some()).count() > 100);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, ..seeded() })]

    #[test]
    fn a_report_with_any_bytes_changed_is_refused_or_adds_up(
        calls in crate::strategies::calls(),
        kind in crate::strategies::kind(),
        changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
    ) {
        let mut report = check_saving(&crate::strategies::profile(kind, &calls, 0)).unwrap();
        let columns = report.iter().position(|&byte| byte == b'\n').unwrap();
        for (at, byte) in changes {
            *at.get_mut(&mut report[columns..]) = byte;
        }
        check_every_view(&report, "");
    }
}

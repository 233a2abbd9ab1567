use crate::generate::{METADATA, Writer, one_query};
use crate::support::*;

#[test]
fn folders_diff_crate_by_crate() {
    let [before, after] = ["before", "after"].map(|it| fixture(&format!("rustc/build-{it}")));
    let crates = rows(&["diff", &before, &after, "--by", "crate"]);
    assert_eq!(
        crates.names(),
        ["shop", "till", "(waiting)", "(profiler overhead)", "(between events)"]
    );
    assert!(crates.0.iter().all(|row| row["status"] == ""));
    let items = rows(&["diff", &before, &after, "--by", "item"]);
    assert_eq!(items.names()[0], "shop::checkout::validate_order");
    assert_eq!((items.get("shop::checkout::validate_order", "self_base") + 50_000) / 100_000, 3607);
    let parts: i64 =
        files_under(&before).iter().map(|file| rows(&["summarize", file]).sum("self")).sum();
    assert_eq!(rows(&["summarize", &before]).sum("self"), parts);
}

#[test]
fn a_range_in_a_build_is_on_one_clock() {
    let build = fixture("rustc/build-before");
    // `till` starts when `shop` has ended, after more than a second.
    let early = rows(&["summarize", &build, "--by", "crate", "--to", "1s"]);
    assert_eq!((early.get("shop", "total"), early.get("till", "total")), (1_000_000_000, 0));
}

#[test]
fn crates_of_one_name_are_kept_apart_and_bystanders_are_listed() {
    let folder = tempfile::tempdir().unwrap();
    let commands = [
        "--crate-name build_script_build /registry/serde-1.0.2/build.rs",
        "--crate-name build_script_build /registry/proc-macro2-1.0.9/build.rs",
        "--crate-name syn /registry/syn-1.0.109/src/lib.rs",
        "--crate-name syn /registry/syn-2.0.1/src/lib.rs",
        "--crate-name app src/lib.rs --crate-type lib",
        "--crate-name app src/main.rs --crate-type bin",
        "- --crate-name ___ --print=file-names",
    ];
    for (position, command) in commands.iter().enumerate() {
        write(folder.path(), &position.to_string(), one_query(command, 100 - position as u64));
    }
    write(folder.path(), "notes.txt", "These were recorded on Monday.\n");
    write(folder.path(), "broken", b"MMPD\x09\0\0\0");
    let path = folder.path().to_str().unwrap();
    run(&["summarize", &format!("{path}/0"), "--json"]).ok();
    let result = run(&["summarize", path, "--by", "crate", "--format", "json"]);
    let crates = result
        .says("cargo probing")
        .says("1 other file left out: ")
        .says("broken: This is a self-profile header")
        .says("0.json: It was made from the recording in")
        .rows();
    let titles = [
        "build script of serde",
        "build script of proc-macro2",
        "syn (syn-1.0.109)",
        "syn (syn-2.0.1)",
        "app (lib)",
        "app (bin)",
    ];
    assert_eq!(crates.names(), titles);
    assert_eq!(run(&["diff", path, path, "--fail-above", "5"]).says("Undecided").status, 1);
}

#[test]
fn repeated_runs_have_a_spread_and_a_mean() {
    let folder = tempfile::tempdir().unwrap();
    for (run, nanoseconds) in [100, 130, 400].into_iter().enumerate() {
        write(
            folder.path(),
            &run.to_string(),
            one_query(&format!("--crate-name a -Zself-profile=run{run}"), nanoseconds),
        );
    }
    let path = folder.path().to_str().unwrap();
    let spread = rows(&["runs", path]);
    assert_eq!(
        ["median", "min", "max", "range"].map(|column| spread.get("analysis", column)),
        [130, 100, 400, 300]
    );
    let mean = rows(&["summarize", path]);
    assert_eq!((mean.get("analysis", "self"), mean.get("analysis", "count")), (210, 1));
    run(&["runs", &format!("{path}/0")]).fails(1, "two or more runs");
}

#[test]
fn runs_of_one_build_split_in_two_give_next_to_no_findings() {
    let runs = files_under(&fixture("rustc/repeat"));
    let mut findings = 0;
    for (first, second) in (0..5).flat_map(|first| (0..first).map(move |second| (first, second))) {
        let folder = tempfile::tempdir().unwrap();
        for (run, path) in runs.iter().enumerate() {
            let side = if run == first || run == second { "base" } else { "change" };
            write(folder.path(), &format!("{side}/{run}"), std::fs::read(path).unwrap());
        }
        let [base, change] =
            ["base", "change"].map(|side| folder.path().join(side).display().to_string());
        let diff = rows(&["diff", &base, &change]);
        assert!(diff.0.len() > 300);
        findings += diff.0.iter().filter(|row| row["above_noise"] != "").count();
    }
    assert!(findings <= 1, "{findings} findings in ten splits");
}

#[test]
fn a_real_change_is_above_the_noise() {
    let folder = tempfile::tempdir().unwrap();
    for (name, nanoseconds) in
        [("a/1", 1000), ("a/2", 1040), ("a/3", 980), ("b/1", 1500), ("b/2", 1460), ("b/3", 1530)]
    {
        write(folder.path(), name, one_query("--crate-name a", nanoseconds));
    }
    let [base, change] = ["a", "b"].map(|side| folder.path().join(side).display().to_string());
    let diff = run(&["diff", &base, &change, "--format", "json"]).says("standard errors").rows();
    assert_eq!(diff.row("analysis")["above_noise"], "yes");
}

#[test]
fn the_wall_time_of_a_build_runs_from_its_first_start_to_its_last_end() {
    let compilation = |name: &str, start_ns: u64| {
        let metadata = METADATA.replace("kiln", name).replace("1000000000", &start_ns.to_string());
        let mut writer = Writer::new(&metadata);
        let id = writer.id("analysis", None);
        writer.interval("Query", id, 1, 0, 2_000_000);
        writer.finish()
    };
    let (first, second) = (compilation("a", 1_000_000_000), compilation("b", 1_005_000_000));
    let (_folder, at) = folder(&[("a", &first), ("b", &second)]);
    for flags in [&[][..], &["--from", "0ms"]] {
        let text = run(&[&["summarize", &at], flags].concat()).ok();
        assert!(text.contains("Wall time: 7.00 ms"), "{text}");
    }
}

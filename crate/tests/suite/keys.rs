use crate::generate::{METADATA, Writer};
use crate::support::*;
use selftime::inputs::{Grouping, Query};
use selftime::views::ranking;

fn shop(by: &str) -> Rows {
    rows(&["summarize", &fixture("rustc/shop-before.mm_profdata.gz"), "--by", by])
}

#[track_caller]
fn assert_near(nanoseconds: i64, milliseconds: f64) {
    assert!(
        (nanoseconds as f64 / 1e6 / milliseconds - 1.0).abs() < 0.05,
        "{nanoseconds} ns is not {milliseconds} ms"
    );
}

#[test]
fn the_planted_culprits_come_out_on_top() {
    let planted = [
        ("shop::checkout::validate_order", 375.1, "trait solving"),
        ("shop::ledger::reconcile", 281.7, "borrow check"),
        ("shop_macros::price_list!", 250.1, "proc macro"),
        ("shop::tax::TAX_SEED", 243.2, "const evaluation"),
        ("shop::stock::Inventory::restock", 166.7, "const evaluation"),
        ("shop::report::render_row", 156.4, "LLVM"),
    ];
    let items = shop("item");
    for (row, (name, milliseconds, cause)) in items.0.iter().zip(planted) {
        assert_eq!(row["name"], name);
        assert_near(items.get(name, "self"), milliseconds);
        assert!(row["causes"].as_str().unwrap().starts_with(cause));
    }
    assert!(items.0[6]["self"].as_i64().unwrap() < 5_000_000);
}

#[test]
fn every_grouping_adds_up_to_the_total() {
    for by in ["name", "key", "item", "module", "macro", "function", "generic", "phase", "crate"] {
        assert_eq!(shop(by).sum("self"), 2_268_462_272, "{by}");
    }
}

#[test]
fn macros_generics_modules_and_phases() {
    let macros = shop("macro");
    assert_eq!(macros.row("shop_macros::price_list!")["place"], "shop.rs:5");
    assert_eq!(macros.get("#[derive(shop_macros::Label)]", "count"), 1);
    let generics = shop("generic");
    assert_eq!(generics.get("shop::report::render_row", "instances"), 24);
    assert_near(generics.get("shop::report::render_row", "self"), 144.6);
    assert!(
        shop("function").get("shop::report::render_row::<shop::report::A>", "self") < 16_000_000
    );
    assert_eq!(shop("module").names()[..3], ["shop::checkout", "shop::ledger", "shop_macros"]);
    let phases = shop("phase");
    for (phase, milliseconds) in [
        ("Type check", 474.2),
        ("Const evaluation", 407.7),
        ("LLVM", 282.2),
        ("Waiting", 529.5),
        ("Profiler", 30.3),
    ] {
        assert_near(phases.get(phase, "self"), milliseconds);
    }
}

#[test]
fn a_diff_pairs_rows_across_builds() {
    let [before, after] =
        ["before", "after"].map(|it| fixture(&format!("rustc/shop-{it}.mm_profdata.gz")));
    for by in ["item", "module", "function", "generic", "macro", "phase"] {
        let diff = rows(&["diff", &before, &after, "--by", by]);
        assert_eq!(diff.sum("self"), -387_462_802);
        assert!(
            diff.0
                .iter()
                .all(|row| row["status"] == "" || row["self"].as_i64().unwrap().abs() < 100_000),
            "{by}"
        );
    }
    let diff = rows(&["diff", &before, &after, "--by", "item"]);
    assert_eq!(diff.names()[0], "shop::checkout::validate_order");
    assert!(diff.get("shop::checkout::validate_order", "self_change") < 400_000);
}

#[test]
fn rules_see_the_keys_of_a_split_frame() {
    let folder = tempfile::tempdir().unwrap();
    let rules = write(
        folder.path(),
        "rules",
        "keep \"typeck_root(shop::ledger\"\nstart-at typeck_root\nstop-at typeck_root",
    );
    let out = run(&[
        "fold",
        &fixture("rustc/shop-before.mm_profdata.gz"),
        "--split",
        "typeck_root",
        "--rules",
        &rules,
    ])
    .ok();
    let stacks: Vec<&str> = out.lines().map(|line| line.rsplit_once(' ').unwrap().0).collect();
    assert_eq!(
        stacks,
        ["rustc;typeck_root(shop::ledger::post)", "rustc;typeck_root(shop::ledger::reconcile)"]
    );
}

#[test]
fn a_profile_without_keys_says_how_to_record_them() {
    run(&["summarize", &fixture("rustc/shop-default.mm_profdata.gz"), "--by", "item"])
        .fails(1, "-Zself-profile-events=default,args,llvm");
}

#[test]
fn a_limit_on_keys_keeps_the_costliest_exact() {
    let mut writer = Writer::new(METADATA);
    for call in 0..300_000 {
        let id = writer.virtual_id("typeck", Some(&format!("k{call}")));
        writer.interval(
            "Query",
            id,
            1,
            call * 1000,
            call * 1000 + if call % 50_000 == 0 { 900 } else { 2 },
        );
    }
    let query = Query { grouping: Grouping::Key, key_limit: Some(6), ..Query::default() };
    let mut loaded = load(writer.finish());
    // The page reads keys ahead of need, and may be interrupted.
    assert!((0..3).all(|_| loaded.profile.read_keys_ahead(&query).unwrap()));
    let weights = self_weights(&report(&mut loaded, &query));
    assert!(!loaded.profile.read_keys_ahead(&query).unwrap());
    assert_eq!(
        (weights.len(), weights["typeck(k250000)"], weights["typeck(other keys)"]),
        (8, 900, 2 * 299_994)
    );
}

#[test]
fn the_overview_counts_codegen_as_work_unless_it_waits_for_several_units() {
    for (units, steps) in
        [(1, &["codegen_crate", "LLVM_module_optimize"][..]), (2, &["LLVM_module_optimize"])]
    {
        let mut writer = Writer::new(METADATA);
        let labels =
            [("codegen_crate", 900), ("LLVM_module_optimize", 10), ("LLVM_module_optimize", 10)];
        for (thread, (label, length)) in (0..=units).zip(labels) {
            let id = writer.id(label, None);
            writer.interval("GenericActivity", id, thread, 0, length);
        }
        let findings = ranking(&report(&mut load(writer.finish()), &Query::default())).rows;
        assert_eq!(findings.iter().map(|it| it.name.as_str()).collect::<Vec<_>>(), steps);
    }
}

#[test]
fn a_key_that_reads_as_the_time_between_events_loses_no_time() {
    let trace = r#"[{"name":"ExecuteCompiler","ph":"X","ts":0,"dur":1},
        {"name":"InstantiateClass","ph":"X","ts":3,"dur":4,"args":{"detail":"(between events)"}}]"#;
    let query = Query { grouping: Grouping::Function, ..Query::default() };
    assert_eq!(self_weights(&report(&mut load(trace), &query))["(between events)"], 6000);
}

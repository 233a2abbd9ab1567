//! Figures that looked plausible and were wrong.

use crate::generate::{METADATA, Writer, basic_log, one_query};
use crate::support::*;
use selftime::inputs::{Filter, Grouping, Query, Role, Selection, Within};
use selftime::query::Figure;
use selftime::views::charts::Icicle;
use selftime::views::tables::{TableKind, table_of};
use selftime::views::{histogram, ranking};
use std::rc::Rc;

fn reported(name: &str) -> String {
    fixture(&format!("reported/{name}"))
}

fn shop(name: &str) -> String {
    fixture(&format!("rustc/shop-{name}.mm_profdata.gz"))
}

/// A crate whose `typeck` runs once with each key, for so long.
fn keyed(name: &str, keys: impl Iterator<Item = (String, u64)>) -> Vec<u8> {
    let (mut writer, mut now) = (Writer::new(&METADATA.replace("kiln", name)), 0);
    for (key, length) in keys {
        let id = writer.virtual_id("typeck", Some(&key));
        writer.interval("Query", id, 1, now, now + length);
        now += length;
    }
    writer.finish()
}

#[test]
fn a_key_that_is_cheap_in_each_crate_can_be_the_costliest_of_the_build() {
    let crates = ["a", "b", "c"].map(|name| {
        let own = (0..1500).map(|key| (format!("{name}::f{key}"), 100 + key % 7));
        keyed(name, own.chain([("core::shared".to_owned(), 60)]))
    });
    let (_keep, path) = folder(&[("a", &crates[0]), ("b", &crates[1]), ("c", &crates[2])]);
    let top = rows(&["summarize", &path, "--by", "key", "--top", "1"]);
    assert_eq!(["self", "count"].map(|it| top.get("typeck(core::shared)", it)), [180, 3]);
    let [a, b] = ["a", "b"].map(|name| format!("{path}/{name}"));
    let rest = rows(&["diff", &a, &b, "--by", "key", "--top", "5", "-e", "::f"]);
    assert_eq!(rest.names(), ["typeck(core::shared)"]);
}

#[test]
fn the_top_keys_are_the_first_of_all_keys() {
    let [before, after] = ["before", "after"].map(shop);
    for call in [
        &["diff", &before, &after][..],
        &["diff", &before, &after, "--normalize"],
        &["summarize", &before, &after],
        &["runs", &before, &after],
    ] {
        let all = rows(&[call, &["--by", "key"]].concat()).0;
        assert!(all.len() > 3000);
        assert_eq!(rows(&[call, &["--by", "key", "--top", "300"]].concat()).0, all[..300]);
    }
}

#[test]
fn a_scaled_base_is_rounded_last() {
    let [before, after] =
        ["before", "after"].map(|it| reported(&format!("36-diff-scaled-base.{it}.folded")));
    let table = rows(&["diff", &before, &after, "--normalize"]);
    assert_eq!(["main", "parse", "emit"].map(|name| table.get(name, "total")), [0; 3]);
    assert_eq!(table.row("rule7")["self_base"], 0.333333);

    let query = Query { normalize: true, ..with_stacks("") };
    let report = Rc::new(diff([&before, &after].map(|it| load(bytes(it))), &query));
    let callees = table_of(&report, &TableKind::Callees("main".into())).unwrap();
    assert_eq!([0, 1].map(|row| callees.cell("total", row).unwrap().number()), [0.0; 2]);
    let mut chart = Icicle::of(report.clone(), false);
    let parse = chart.find(&["main", "parse"]);
    assert_eq!(chart.tip(parse).facts[0].text, "100 → 100 samples (0, 0.0%)");
    let base_of = |start: &str| -> i64 {
        let folded = fold(&report);
        let lines = folded.lines().filter(|line| line.starts_with(start));
        lines.map(|line| line.split(' ').nth(1).unwrap().parse::<i64>().unwrap()).sum()
    };
    assert_eq!(["main", "main;parse", "main;emit"].map(base_of), [200, 100, 100]);
}

#[test]
fn the_keys_of_a_row_are_scaled_as_the_row_is() {
    let query = Query { grouping: Grouping::Item, normalize: true, ..Query::default() };
    let of = |query| diff(["before", "after"].map(|it| load(bytes(&shop(it)))), query);
    let (items, name) = (of(&query), "shop::checkout::validate_order");
    let within = Some(Within { grouping: Grouping::Item, name: name.into() });
    let keyed_query = Query { grouping: Grouping::Key, within, ..query.clone() };
    let keys = of(&keyed_query);
    let sum = keys.listed().map(|key| keys.difference(key, Figure::SelfWeight)).sum();
    let row = items.difference(items.names.find(name).unwrap(), Figure::SelfWeight);
    assert_eq!(keys.unit.format(sum), items.unit.format(row));
}

#[test]
fn a_mean_is_rounded_last() {
    let (_keep, path) = folder(&[("1", b"m;a 1\n"), ("2", b"m;b 1\n"), ("3", b"m;c 1\n")]);
    assert_eq!(rows(&["summarize", &path, "--as", "runs"]).row("a")["self"], 0.333333);
    assert_eq!(run(&["fold", &path, "--as", "runs"]).ok(), "m;a 0\nm;b 1\nm;c 0\n");
}

#[test]
fn modules_are_those_of_the_code() {
    let perf = reported("28-perf-inlined-module.txt");
    let modules = run(&["summarize", &perf, "--by", "module", "--format", "json"])
        .says("Inlined code counts")
        .rows();
    assert_eq!(modules.names(), ["oven", "liba.so", "libb.so"]);
    assert_eq!(["self", "total"].map(|it| modules.get("oven", it)), [900, 900]);
    assert_eq!(run(&["fold", &perf, "--by", "module"]).ok(), "liba.so 60\nlibb.so 40\noven 900\n");
    assert_eq!(rows(&["summarize", &perf]).row("init")["place"], "liba.so, libb.so");
    assert_eq!(run(&["fold", &perf]).ok(), expected_stacks("28-perf-inlined-module"));
    let dwarf = rows(&["summarize", &fixture("perf/dwarf-inlined.txt")]);
    assert_eq!(dwarf.row("__libc_start_main_impl")["place"], "libc.so.6");
}

#[test]
fn the_totals_are_of_the_selection() {
    let kiln = reported("10-mm-threads-recursion-hits.mm_profdata");
    let totals = |filter: &[&str]| {
        let text = run(&[&["summarize", &kiln, "--format", "markdown"], filter].concat()).ok();
        text.lines()
            .filter_map(|line| Some(line.strip_prefix("- ")?.split_once(": ")?.1))
            .collect::<Vec<_>>()
            .join(", ")
    };
    assert_eq!(totals(&[]), "6.900 s, 6.200 s, 2, 10");
    assert_eq!(totals(&["--thread", "1", "--from", "1s", "--to", "2s"]), "1.000 s, 1.000 s, 1, 0");
    let samples = "a 1 1.000000: 5 cycles:\n\t10 f (/a)\n\nb 2 2.000000: 5 cycles:\n\t10 f (/a)\n\nb 2 4.000000: 5 cycles:\n\t10 f (/a)\n";
    let text = piped(&["summarize", "-", "--thread", "b", "--by", "crate"], samples).ok();
    assert!(text.contains("Wall time: 2.000 s\nThreads: 1\nSamples: 2\n"), "{text}");
}

#[test]
fn a_range_that_cuts_off_one_side_says_so() {
    let [before, after] = ["before", "after"].map(shop);
    assert!(
        run(&["diff", &before, &after, "--to", "1s"])
            .ok()
            .contains("The selection holds 44% of the base and")
    );
    assert!(!run(&["diff", &before, &after, "--to", "9s"]).ok().contains("The selection holds"));
}

#[test]
fn a_call_is_listed_at_its_time_in_the_build() {
    let mut loaded = load(one_query("", 5));
    let filter = Filter { build_started_us: Some(1_000_000 - 250_000), ..Filter::default() };
    let calls = loaded.profile.calls(&Query { filter, ..Query::default() }, "analysis").unwrap();
    let call = &histogram(vec![calls]).longest[0];
    assert_eq!((&*call.start, call.position.from), ("250.00 ms", 250e6));
}

#[test]
fn crates_rank_by_work_everywhere() {
    let waits = |name: &str, work: u64, wait: u64| {
        let mut writer = Writer::new(&METADATA.replace("kiln", name));
        let ids = ["typeck", "finish_ongoing_codegen"].map(|label| writer.id(label, None));
        writer.interval("Query", ids[0], 1, 0, work);
        writer.interval("GenericActivity", ids[1], 1, work, work + wait);
        writer.finish()
    };
    let crates = [waits("idle", 10, 60), waits("busy", 30, 0)];
    let (_keep, path) = folder(&[("1", &crates[0]), ("2", &crates[1])]);
    let table = rows(&["summarize", &path, "--by", "crate"]);
    assert_eq!(table.names(), ["busy", "idle", "(waiting)"]);
    assert_eq!(
        (table.get("idle", "total"), &table.row("busy")["self_percent"]),
        (70, &30.0.into())
    );
    let mut profiles = crates.map(load);
    let sides =
        plan(&profiles.each_ref().map(|it| (Role::Change, &it.outline)), &Selection::default())
            .sides;
    let report =
        report_on(&sides, &mut profiles, &Query { grouping: Grouping::Crate, ..Query::default() });
    let findings: Vec<_> =
        ranking(&report).rows.into_iter().map(|it| (it.name, it.share, it.bar)).collect();
    assert_eq!(
        findings,
        [("busy".into(), "30.00%".into(), 0.3), ("idle".into(), "10.00%".into(), 0.1)]
    );
}

#[test]
fn latencies_of_runs_are_of_all_their_calls() {
    let runs = [10, 20, 90].map(|length| one_query("", length));
    let (_keep, path) = folder(&[("1", &runs[0]), ("2", &runs[1]), ("3", &runs[2])]);
    let calls = rows(&["account", &path]);
    assert_eq!(["count", "max", "sum"].map(|it| calls.get("analysis", it)), [3, 90, 120]);
}

#[test]
fn programs_are_told_the_unit() {
    let csv = |bytes: Vec<u8>| piped(&["summarize", "-", "--format", "csv"], bytes).ok();
    let ticks = csv(basic_log(2_500_000_000, [(1, 0), (-1, 5)]));
    assert!(
        ticks.contains(",unit,per_second\n") && ticks.ends_with(",ticks,2500000000\n"),
        "{ticks}"
    );
    assert!(csv(b"a;b 1\n".to_vec()).ends_with(",samples,\n"));
    assert_eq!(rows(&["summarize", &fixture("perf/flat.txt")]).0[0]["unit"], "ns");
}

#[test]
fn the_length_of_an_array_is_no_hash() {
    let keys = rows(&["summarize", &reported("35-trace-array-sizes.json"), "--by", "key"]);
    assert_eq!(
        keys.names(),
        ["InstantiateClass(a::B<char[1024]>)", "InstantiateClass(a::B<char[2048]>)"]
    );
}

#[test]
fn events_that_cross_count_once() {
    let crossing = reported("23-mm-crossing-events.mm_profdata");
    let table = run(&["summarize", &crossing, "--format", "json"]).says("Shortened 1 span").rows();
    assert_eq!(table.sum("self") - table.get("(between events)", "self"), 210_000);
    assert!(table.0.iter().all(|row| row["self"].as_i64() > Some(0)));
}

#[test]
fn a_clock_that_goes_back_gives_no_negative_time() {
    let log = basic_log(1_000_000_000, [(1, 100), (2, 110), (-2, 190), (-1, 150)]);
    let table = piped(&["summarize", "-", "--format", "json"], log).says("Shortened 1 span").rows();
    assert_eq!((table.get("#1", "self"), table.get("#2", "self"), table.sum("self")), (10, 40, 50));
}

#[test]
fn a_few_samples_are_within_the_noise() {
    let both = "main;rare 1 8\nmain;hot 100 200\n";
    let table = piped(&["diff", "-", "--format", "json"], both).rows();
    assert_eq!(["rare", "hot"].map(|name| table.row(name)["above_noise"].clone()), ["", "yes"]);
    let perf = |count: usize| {
        let sample = |at| format!("app 1 {at}.000000: 250000 cpu-clock:\n\t10 f (/a)\n\n");
        load((0..count).map(sample).collect::<String>())
    };
    let is_above = |counts: [usize; 2]| {
        let report = diff(counts.map(perf), &Query::default());
        report.is_above_noise(report.names.find("f").unwrap())
    };
    assert_eq!([[1, 8], [10, 80]].map(is_above), [Some(false), Some(true)]);
}

#[test]
fn crates_that_did_the_same_work_in_another_time_are_pointed_out() {
    let build = |untouched: u64, calls: u64| {
        let app = keyed("app", (0..calls).map(|key| (format!("f{key}"), 100)));
        folder(&[("log", &one_query("--crate-name log", untouched)), ("app", &app)])
    };
    let [(_a, base), (_b, busy), (_c, quiet)] = [build(100, 9), build(350, 8), build(101, 8)];
    let text = run(&["diff", &base, &busy]).ok();
    assert!(
        text.contains("log has as many events on both sides, yet its time changed by +250%"),
        "{text}"
    );
    assert!(!run(&["diff", &base, &quiet]).ok().contains("as many events"));
}

#[test]
fn a_row_that_one_of_thousands_of_runs_has_is_0_in_the_others() {
    let files: Vec<(String, String)> = (0..2000)
        .map(|run| (run.to_string(), format!("m;own{run} 4\nm;all {}\n", 5 + run % 2)))
        .collect();
    let (_keep, path) =
        folder(&files.iter().map(|(name, text)| (&**name, text.as_bytes())).collect::<Vec<_>>());
    let runs = rows(&["runs", &path]);
    assert_eq!(
        ["min", "median", "max"].map(|it| [runs.get("own7", it), runs.get("all", it)]),
        [[0, 5], [0, 6], [4, 6]]
    );
}

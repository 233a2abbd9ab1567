use crate::support::*;

#[test]
fn an_error_in_a_rule_file_names_its_line() {
    piped(
        &["fold", &fixture("folded/cg-clif.folded"), "--rules", "-"],
        "\u{feff}keep a\r\nkep b\r\n",
    )
    .fails(1, "line 2: “kep” is not a rule");
}

#[test]
fn hidden_calls_vanish_and_renamed_ones_pool() {
    let profile = fixture("reported/10-mm-threads-recursion-hits.mm_profdata");
    let with = |command, rules| {
        piped(&[command, &profile, "--rules", "-", "--format", "json"], rules).rows()
    };
    let hidden = with("summarize", "hide evaluate_obligation");
    assert_eq!(
        ["self", "count", "cache_hits"].map(|column| hidden.get("typeck", column)),
        [4_900_000_000, 2, 12]
    );
    assert_eq!(hidden.sum("self"), 6_900_000_000);
    let pooled = with("account", "rename /^(typeck|link)$/ \"x\"");
    assert_eq!(
        ["count", "min", "max"].map(|column| pooled.get("x", column)),
        [3, 100_000_000, 4_900_000_000]
    );
    assert_eq!(with("summarize", "rename typeck \"x\"").get("x", "cache_hits"), 12);
    // Neither the `rustc` root nor the time between events is a frame to match.
    assert_eq!(with("summarize", "keep rustc between").names(), [""; 0]);
}

#[test]
fn a_preset_that_is_given_twice_applies_once() {
    let profile = fixture("folded/cg-clif.folded");
    let twice = run(&["fold", &profile, "--preset", "cg-clif", "--preset", "cg-clif"]);
    assert_eq!(twice.ok().as_bytes(), bytes(&fixture("folded/cg-clif.expected.folded")));
}

#[test]
fn a_rule_file_can_split_by_key() {
    let profile = fixture("rustc/shop-before.mm_profdata.gz");
    let keep = "keep =\"mir_borrowck(shop::ledger::reconcile)\"";
    let by_flag = piped(&["fold", &profile, "--split", "mir_borrowck", "--rules", "-"], keep).ok();
    let by_rule =
        piped(&["fold", &profile, "--rules", "-"], format!("{keep}\nsplit-by-key mir_borrowck"));
    assert!(by_flag.contains("reconcile"));
    assert_eq!(by_rule.ok(), by_flag);
}

use crate::support::*;

#[track_caller]
fn fold(text: &str) -> String {
    piped(&["fold", "-"], text).ok()
}

#[test]
fn names_may_hold_spaces_numbers_and_arrays() {
    assert_eq!(
        fold("# 4\nmain;worker 3 5\nmain;f 1\n#1;#2 2\nmain;worker 3 2\n"),
        "#1;#2 2\nmain;f 1\nmain;worker 3 7\n"
    );
    let table =
        piped(&["summarize", "-", "--format", "json"], "a;[T; 4]::f;b 2\na;[T;x 1\n").rows();
    assert_eq!((table.get("[T; 4]::f", "total"), table.get("[T", "total")), (2, 1));
}

#[test]
fn fractions_are_exact() {
    assert_eq!(
        fold("a 0.1\na 0.2\nb 9000000000.000001\nc 1e+06\n"),
        "a 0.3\nb 9000000000.000001\nc 1000000\n"
    );
    assert_eq!(fold("a 4000000000000000001\n"), "a 4000000000000000001\n");
    piped(&["fold", "-"], "a 99999999999999999999999\n").fails(1, "limit");
}

#[test]
fn a_utf16_file_with_a_bad_line() {
    let result = run(&["fold", &fixture("reported/07-folded-utf16-crlf.folded")]);
    assert_eq!(
        result.says("Skipped 1 line").says("line 5").ok(),
        expected_stacks("07-folded-utf16-crlf")
    );
}

#[test]
fn a_diff_keeps_parents_and_one_sided_rows() {
    let [before, after] = ["before", "after"]
        .map(|it| fixture(&format!("reported/09-diff-parent-and-one-sided.{it}.folded")));
    let two_columns = expected_stacks("09-diff-parent-and-one-sided");
    assert_eq!(run(&["fold", &after, "--base", &before]).ok(), two_columns);
    for diff in [
        rows(&["diff", &before, &after]),
        piped(&["diff", "-", "--format", "json"], &two_columns).rows(),
    ] {
        assert_eq!(diff.names()[..4], ["heat", "old_probe", "vent", "new_probe"]);
        assert_eq!(
            (diff.sum("self"), diff.get("bake", "self"), diff.get("bake", "total")),
            (24, 0, 31)
        );
        assert_eq!(diff.row("bake")["total_change_percent"], 155.0);
        assert_eq!(
            [&diff.row("old_probe")["status"], &diff.row("new_probe")["status"]],
            ["gone", "new"]
        );
    }
    let scaled = run(&["diff", &before, &after, "--normalize", "--format", "json"])
        .says("scaled by 1.4444")
        .rows();
    assert_eq!(scaled.get("old_probe", "self_base"), 13);
}

#[test]
fn the_cg_clif_preset_equals_its_filter() {
    let result = run(&["fold", &fixture("folded/cg-clif.folded"), "--preset", "cg-clif"]);
    assert_eq!(
        result.says("keep rustc_codegen_cranelift: removed").ok(),
        text(&fixture("folded/cg-clif.expected.folded"))
    );
}

#[test]
#[ignore = "needs ../shared"]
fn public_files_give_their_totals() {
    let summarize = |name| run(&["summarize", &shared(&format!("public/inferno/{name}.folded"))]);
    let fractional = summarize("fractional").ok();
    assert!(
        fractional.contains("Total samples: 334.618")
            && fractional.contains("for [T; _]>::default")
    );
    assert!(summarize("bad-lines").says("Skipped 2 lines").ok().contains("Total samples: 607"));
    assert!(summarize("two-column").ok().contains("333 → 513"));
}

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

#[test]
fn tiny_weights_keep_their_digits_beside_any_others() {
    assert_eq!(
        fold("a 1.5e-12\nb 0.333333333333333\n"),
        "a 0.0000000000015\nb 0.333333333333333\n"
    );
    assert_eq!(fold("a 0.30000000000000004\n"), "a 0.3\n");
    piped(&["fold", "-"], "a 1e-12\nb 1000000000000\n").says("Some weights are lost").ok();
    let (_folder, path) = folder(&[("base", b"m;a 1e-15\n"), ("change", b"m;a 1000000000\n")]);
    assert_eq!(rows(&["diff", &path]).row("a")["self"].as_f64(), Some(1e9));
}

#[test]
fn an_empty_stack_counts() {
    let result = run(&["summarize", &fixture("profilers/pyspy.raw.txt"), "--format", "json"]);
    assert_eq!(result.err, "");
    let table = result.rows();
    assert_eq!((table.sum("self"), table.get("[no stack]", "self")), (190, 3));
    assert_eq!(
        piped(&["diff", "-", "--format", "json"], " 3 4\nm;a 1 1\n")
            .rows()
            .get("[no stack]", "self"),
        1
    );
}

#[test]
fn blanks_marks_colours_and_returns_change_nothing() {
    for saved in [
        "main ; a 1\nmain;\ta  2\n main; ;b 3\n",
        "\u{feff}main;a 1\n\u{feff}main;a 2\nmain;b 3\n",
        "\x1b[32mmain\x1b[0m;a 3\x1b[0m\nmain;b 3\n",
        "main;a 3\rmain;b 3\r\n",
    ] {
        assert_eq!(fold(saved), "main;a 3\nmain;b 3\n", "{saved:?}");
    }
}

#[test]
fn a_title_that_ends_in_a_number_is_told_from_a_stack() {
    for stacks in ["app;a 5\nidle;b 2\n", "<module> (a.py:1);f (a.py:9) 5\n", "m;a 1 2\nm;b 3 4\n"]
    {
        let command = if stacks.contains("1 2") { "diff" } else { "summarize" };
        let table = |text: &str| piped(&[command, "-", "--format", "csv"], text);
        for title in ["Profile of build 4711", "Samples: 7", "Run of 2 January 2027\n"] {
            assert_eq!(
                table(&format!("{title}\n{stacks}")).says("line 1: ").ok(),
                table(stacks).ok()
            );
        }
    }
    for stacks in [
        "<module> (a.py:1) 5\n<module> (a.py:2);f (a.py:9) 7\n",
        "GC worker 5\nGC worker;mark 7\n",
        "idle 5\nmain;a 7\n",
    ] {
        let result = piped(&["fold", "-"], stacks);
        assert_eq!((&*result.err, &*result.out), ("", stacks));
    }
    piped(&["fold", "-"], "GC worker 5\nWeb Content;a 7\n").says("Line 1 counts as a stack").ok();
    assert_eq!(piped(&["diff", "-", "--format", "json"], "a 1 2\nb 3 5\n").rows().sum("self"), 3);
}

#[test]
fn a_weight_with_separators_is_never_misread_in_silence() {
    for weight in ["1,234", "12,5", "1.234.567", "1'234", "1\u{202f}234", "1 050"] {
        for before in ["", "main;b 7\n"] {
            piped(&["fold", "-"], format!("{before}main;a {weight}\n"))
                .fails(1, &format!("“main;a {weight}”"));
        }
    }
    piped(&["fold", "-"], "main;b 7\nmain;a 1 234\n").says("thousands separator").ok();
}

#[test]
fn other_formats_and_empty_profiles_are_refused() {
    let cases = [
        ("version: 1\npositions: line\nevents: Ir\nfn=(1) main\n16 20\n+1 3\n+2 4\n", "callgrind"),
        (
            "\tMon Jan 4 Time and Allocation Profiling Report  (Final)\nCOST CENTRE MODULE %time %alloc\nfib Main 99.0 100.0\n",
            "GHC",
        ),
        ("JOB \"app\"\nBEGIN_SAMPLE 0.1\nMAIN 160\nEND_SAMPLE 0.1\n", "GHC"),
        ("a;b 1\nwhat;is\nall;this\n", "2 of its 3 lines cannot be read"),
        ("a;b 0\na;c 0\n", "the weight 0"),
    ];
    cases.iter().for_each(|(text, cause)| piped(&["summarize", "-"], text).fails(1, cause));
}

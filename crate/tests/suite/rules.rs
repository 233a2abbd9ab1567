use crate::support::*;
use selftime::rules::{PRESETS, Rules, Verb, rule_for};

#[track_caller]
fn check(stacks: &str, rules: &str, expected: &str) {
    assert_eq!(
        fold(&report(&mut analyst(stacks), &with_stacks(rules))).trim_end(),
        expected,
        "{rules}"
    );
}

#[test]
fn each_verb_with_and_without_a_match() {
    let cases = [
        ("keep C", "A;B;C;B;D 1"),
        ("drop C", "E 2"),
        ("start-at B", "B;C;B;D 1\nE 2"),
        ("start-at X D B", "D 1\nE 2"),
        ("stop-at C B", "A;B 1\nE 2"),
        ("hide B", "A;C;D 1\nE 2"),
        ("hide D E", "A;B;C;B 1"),
        ("only B", "B;B 1"),
        ("rename /^[BC]$/ \"X\"", "A;X;X;X;D 1\nE 2"),
        ("rename /^[BC]$/ \"X\"\n# then\n\ncollapse-recursion", "A;X;D 1\nE 2"),
        ("hide C\nkeep C", ""),
    ];
    for (rules, expected) in cases {
        check("A;B;C;B;D 1\nE 2\n", rules, expected);
    }
}

#[test]
fn patterns_match_parts_wholes_and_expressions() {
    let stacks = "main;a/b \"c\" 1\nmain;free 2\nmain;_int_free 4\n";
    check(stacks, "keep free", "main;_int_free 4\nmain;free 2");
    check(stacks, "keep =\"free\"", "main;free 2");
    check(stacks, "keep Free", "");
    check(stacks, r#"keep "b \"c""#, "main;a/b \"c\" 1");
    check(stacks, r"keep /^a\/b\s/", "main;a/b \"c\" 1");
    check(stacks, "keep int\nrename /^_(\\w+)_(\\w+)/ \"$2_$1\"", "main;free_int 4");
    check(stacks, "keep int\nrename int \"$1\"", "main;_$1_free 4");
}

#[test]
fn a_rule_from_a_menu_matches_exactly_its_frame() {
    let name = r#"operator"" _a\b /c/"#;
    check(&format!("{name} 1\n{name}x 2\n"), &rule_for(Verb::Keep, name), &format!("{name} 1"));
}

#[test]
fn errors_name_their_line() {
    let errors =
        Rules::parse("keep a\nkep b\n\nhide \"c\ndrop /(/\nrename x\nkeep\ncollapse-recursion x")
            .err()
            .unwrap();
    assert_eq!(errors.iter().map(|error| error.line).collect::<Vec<_>>(), [2, 4, 5, 6, 7, 8]);
    piped(
        &["fold", &fixture("folded/cg-clif.folded"), "--rules", "-"],
        "\u{feff}keep a\r\nkep b\r\n",
    )
    .fails(1, "line 2: “kep” is not a rule");
}

#[test]
fn each_rule_says_what_it_did() {
    let headline =
        report(&mut analyst("a;b 1\na;c 3\n"), &with_stacks("drop b\nhide nothing\nhide c"))
            .headline();
    let outcomes: Vec<&str> = headline.rules.iter().map(|rule| rule.outcome.as_str()).collect();
    assert_eq!(outcomes, ["removed 25.0%", "matched nothing", "changed 75.0%"]);
    assert_eq!(headline.kept.unwrap(), "75.0%");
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
fn presets_remove_what_they_say() {
    let preset = |name| PRESETS.iter().find(|preset| preset.name == name).unwrap().text;
    check(
        "main;std::rt::lang_start;app::run;<alloc::vec::Vec<T> as core::ops::Drop>::drop;<app::Job as core::ops::Drop>::drop 1\n",
        preset("no-rust-std"),
        "main;app::run;<app::Job as core::ops::Drop>::drop 1",
    );
    check(
        "main;void std::sort<int*>;less_than;operator new 1\n",
        preset("no-cpp-std"),
        "main;less_than 1",
    );
    check(
        "main;tokio::runtime::poll;<core::pin::Pin<P> as core::future::Future>::poll;app::serve 1\n",
        preset("no-async"),
        "main;app::serve 1",
    );
    check("main;read;sys_read_[k] 1\n", preset("no-kernel"), "main;read 1");
}

//! Text stacks in, text stacks out.

use super::{PRESETS, Rules, Verb, rule_for};
use crate::testing::*;

#[track_caller]
fn check(stacks: &str, rules: &str, expected: &str) {
    assert_eq!(
        fold(&report(&mut load(stacks), &with_stacks(rules))).trim_end(),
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

#[test]
fn errors_name_their_line() {
    let text = "keep a\nkep b\n\nhide \"c\ndrop /(/\nrename x\nkeep\ncollapse-recursion x";
    let errors = Rules::parse(text).err().unwrap();
    assert_eq!(errors.iter().map(|error| error.line).collect::<Vec<_>>(), [2, 4, 5, 6, 7, 8]);
}

#[test]
fn a_comment_may_follow_a_rule_and_other_number_signs_are_patterns() {
    let stacks = "a;b 1\na;hot 2\na;#3 4\na;x # y 8\n";
    check(stacks, "drop b # not hot\t#", "a;#3 4\na;hot 2\na;x # y 8");
    check(stacks, "keep #3", "a;#3 4");
    check(stacks, "keep #", "a;#3 4\na;x # y 8");
    check(stacks, "keep \"x # y\" # it's \"open", "a;x # y 8");
}

#[test]
fn every_kind_of_line_end_and_quote_reads_alike() {
    let stacks = "a;b c 1\na;b 2\na;c 4\na;b c d 8\n";
    for end in ["\n", "\r\n", "\r", "\r\r\n"] {
        check(stacks, &["# why", "drop c", "hide a", ""].join(end), "b 2");
    }
    for quoted in ["\"b c\"", "'b c'", "“b c”", "‘b c’", "„b c“", "”b c”"] {
        check(stacks, &format!("keep {quoted}"), "a;b c 1\na;b c d 8");
        check(stacks, &format!("keep ={quoted} # only"), "a;b c 1");
    }
}

#[test]
fn a_lifetime_is_a_pattern() {
    let stacks = "f<'a> 1\nf<'b> 2\nf 4\n";
    check(stacks, "keep 'a", "f<'a> 1");
    check(stacks, "keep 'a 'b # the users' two", "f<'a> 1\nf<'b> 2");
}

#[test]
fn a_new_name_may_use_only_groups_that_exist() {
    check("ab 1\n", "rename /(?<x>a)(b)/ \"$2_${1}$x$$3$\"", "b_aa$3$ 1");
    for name in ["$2", "${2}", "$x"] {
        let errors = Rules::parse(&format!("\nrename /(a)b/ \"{name}\"")).err().unwrap();
        assert_eq!(errors[0].line, 2);
        assert!(errors[0].message.contains("the pattern has 1 group"), "{}", errors[0].message);
    }
}

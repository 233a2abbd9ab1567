//! Changes to rule text. Comments and lines with mistakes stay as they were typed.

use super::parse::rule_text;
use super::verb::Verb;
use super::words::lines;

fn joined<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    lines.into_iter().collect::<Vec<_>>().join("\n").trim_matches('\n').to_owned()
}

/// For each line of `added`, the line of `used` with the same rule. These are in rising order.
fn same_rules(used: &[&str], added: &[&str]) -> Vec<Option<usize>> {
    let used: Vec<Option<&str>> = used.iter().map(|line| rule_text(line)).collect();
    let mut next = 0;
    let find = |line: &&str| {
        let rule = rule_text(line)?;
        next += used[next..].iter().position(|it| *it == Some(rule))? + 1;
        Some(next - 1)
    };
    added.iter().map(find).collect()
}

/// The rules in use, followed by those of a file or a preset.
///
/// Rules act on each other's results, so a set that runs twice can lose much of a profile. If the
/// added set is already there, whole or for the most part, only the rules that it lacks are put in.
pub fn with_rules(used: &str, added: &str) -> String {
    let [used, added] = [used, added].map(|text| lines(text).collect::<Vec<_>>());
    let count = |lines: &[&str]| lines.iter().filter_map(|line| rule_text(line)).count();
    let mut same = same_rules(&used, &added);
    let shared = same.iter().flatten().count();
    if 2 * shared <= count(&added) && shared < count(&used) {
        same.fill(None);
    }
    let (mut all, mut missing, mut next) = (Vec::new(), Vec::new(), 0);
    for (&line, same) in added.iter().zip(same) {
        match same {
            Some(at) => {
                all.extend(&used[next..at]);
                all.extend(missing.drain(..).filter(|line: &&str| !line.trim().is_empty()));
                all.push(used[at]);
                next = at + 1;
            }
            None if line.trim_start().starts_with('#') && used.contains(&line) => {}
            None => missing.push(line),
        }
    }
    joined(all.into_iter().chain(used[next..].iter().copied()).chain(missing))
}

/// The rule that does `verb` to exactly the frame `name`.
pub fn rule_for(verb: Verb, name: &str) -> String {
    let quoted = format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""));
    let pattern = match name.contains(['\n', '\r']) {
        true => format!(
            "/^{}$/",
            regex::escape(name).replace('/', "\\/").replace('\n', "\\n").replace('\r', "\\r")
        ),
        false => format!("={quoted}"),
    };
    match verb {
        Verb::CollapseRecursion => verb.word().to_owned(),
        Verb::Rename => format!("rename {pattern} {}", quoted.replace(['\n', '\r'], " ")),
        _ => format!("{} {pattern}", verb.word()),
    }
}

/// Adds one rule for what is on screen. That is the result of all the others, so it comes last, even
/// if it has run before.
pub fn with_last_rule(used: &str, rule: &str) -> String {
    let is_there = match rule.starts_with(Verb::SplitByKey.word()) {
        true => lines(used).any(|line| rule_text(line) == Some(rule)),
        false => lines(used).filter_map(rule_text).last() == Some(rule),
    };
    joined(lines(used).chain((!is_there).then_some(rule)))
}

/// Takes out the line with `rule` that is nearest to `line`, counted from 1.
pub fn without_rule(text: &str, rule: &str, line: usize) -> String {
    let numbered = || (1usize..).zip(lines(text));
    let found = numbered().filter(|it| rule_text(it.1) == Some(rule));
    let nearest = found.map(|it| it.0).min_by_key(|at| at.abs_diff(line));
    joined(numbered().filter(|it| Some(it.0) != nearest).map(|it| it.1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::PRESETS;

    #[test]
    fn a_set_that_is_in_use_is_not_added_again() {
        for preset in PRESETS {
            let once = with_rules("hide mine", preset.text);
            assert_eq!(once, format!("hide mine\n{}", preset.text.trim_end()));
            assert_eq!(with_rules(&once, preset.text), once);
            assert_eq!(with_rules(&once, &once.replace('\n', "\r\n")), once);
        }
    }

    #[test]
    fn a_set_that_is_partly_in_use_is_completed_in_its_own_order() {
        let set = "# why\nkeep a\ndrop b\nhide c";
        assert_eq!(with_rules("# why\ndrop b\nhide c\nhide x", set), format!("{set}\nhide x"));
        assert_eq!(with_rules("keep a # mine", set), "# why\nkeep a # mine\ndrop b\nhide c");
    }

    #[test]
    fn another_set_follows_whole_though_it_shares_a_rule() {
        let (used, added) = ("collapse-recursion\nhide a", "rename b c\ncollapse-recursion");
        assert_eq!(with_rules(used, added), format!("{used}\n{added}"));
    }

    #[test]
    fn a_rule_from_a_menu_comes_last() {
        assert_eq!(with_last_rule("hide a\nrename b a", "hide a"), "hide a\nrename b a\nhide a");
        assert_eq!(with_last_rule("kep x\nhide a\n# end", "hide a"), "kep x\nhide a\n# end");
    }

    #[test]
    fn removing_a_rule_keeps_comments_and_its_repeats() {
        assert_eq!(without_rule("# why\nhide a", "hide a", 2), "# why");
        assert_eq!(without_rule("hide a\ndrop b\nhide a", "hide a", 3), "hide a\ndrop b");
    }
}

//! Files in, a line of text about the plan out.

use super::*;
use crate::error::{Error, ErrorKind};
use crate::import::{Content, Entry};
use crate::testing::{entries, seeded};
use proptest::prelude::*;

fn stacks(weight: u32) -> String {
    format!("main;work {weight}\n")
}

fn perf(thread: &str, events: &[(&str, usize)]) -> String {
    let sample = |&(event, count): &(&str, usize)| {
        format!("{thread} 1.000000: 10 {event}:\n\t1000 work (/app)\n\n").repeat(count)
    };
    events.iter().map(sample).collect()
}

/// A trace of compiling `source`, which starts after so many seconds.
fn clang(source: &str, second: u64) -> String {
    let module =
        format!(r#"{{"name":"OptModule","ph":"X","ts":0,"dur":9,"args":{{"detail":"{source}"}}}}"#);
    format!(r#"{{"traceEvents":[{module}],"beginningOfTime":{}}}"#, second * 1_000_000)
}

fn xray_log(function: u32) -> String {
    let record =
        |kind, tick| format!("- {{ func-id: {function}, thread: 1, kind: {kind}, tsc: {tick} }}\n");
    let records = record("function-enter", 0) + &record("function-exit", 9);
    format!("header:\n  cycle-frequency: 1000\nrecords:\n{records}")
}

fn xray_map(function: u32) -> String {
    format!("- {{ id: {function}, function: 0x10, always-instrument: true, function-name: f }}\n")
}

#[derive(Default)]
struct User {
    inputs: Inputs,
    files: u32,
}

impl User {
    fn describe(&mut self, files: &[(&str, String)]) -> Vec<OpenedFile> {
        let batch = self.files;
        self.files += files.len() as u32;
        let file = |(id, (path, text)): (u32, &(&str, String))| OpenedFile {
            id,
            batch,
            path: path.to_string(),
            is_found: path.contains('/'),
            entries: describe(id, entries(path, text.as_bytes(), &[usize::MAX])).0,
            ..OpenedFile::default()
        };
        (batch..).zip(files).map(file).collect()
    }

    fn open(&mut self, files: &[(&str, String)]) -> &mut Self {
        let files = self.describe(files);
        self.inputs.open(files);
        self
    }

    fn close(&mut self, title: &str) -> &mut Self {
        let groups = self.inputs.listing(None).groups;
        let group = groups.iter().find(|group| group.title == title).unwrap();
        self.inputs.close(&group.profiles.iter().map(|it| it.id).collect::<Vec<_>>());
        self
    }

    fn plan(&self, selection: Selection) -> Plan {
        self.inputs.plan(&selection).unwrap()
    }

    /// `base -> change`, with `+` between parts and `,` between runs.
    fn shown_as(&self, several: Option<Several>) -> String {
        let Some(plan) = self.inputs.plan(&Selection { several, ..Selection::default() }) else {
            return String::new();
        };
        let runs =
            |part: &sides::Part| part.runs.iter().map(|it| &*it.name).collect::<Vec<_>>().join(",");
        let side = |side: &Side| side.parts.iter().map(runs).collect::<Vec<_>>().join(" + ");
        plan.sides.iter().map(side).collect::<Vec<_>>().join(" -> ")
            + plan.question.map_or("", |_| "?")
    }

    fn shown(&self) -> String {
        self.shown_as(None)
    }
}

fn opened(files: &[(&str, String)]) -> User {
    let mut user = User::default();
    user.open(files);
    user
}

#[track_caller]
fn check(files: &[(&str, String)], expected: &str) {
    assert_eq!(opened(files).shown(), expected);
}

#[test]
fn names_make_sides_wherever_they_stand_in_a_path() {
    check(&[("ci/after/a", stacks(1)), ("ci/before/a", stacks(2))], "ci/before/a -> ci/after/a");
    check(&[("pr", stacks(1)), ("base", stacks(2))], "base -> pr");
    let runs =
        [("1/new", stacks(1)), ("1/old", stacks(2)), ("2/new", stacks(3)), ("2/old", stacks(4))];
    check(&runs, "1/old + 2/old -> 1/new + 2/new");
    check(&[("before/1", stacks(1)), ("before/2", stacks(2))], "before/1 + before/2");
    check(&[("before", stacks(1)), ("after", stacks(1))], "before -> after");
}

#[test]
fn a_source_that_is_called_base_is_no_side() {
    let runs = [1, 2, 3]
        .map(|run| [("base.json", clang("base.cpp", run)), ("app.json", clang("app.cpp", run))]);
    assert!(!opened(&runs.concat()).shown().contains("->"));
    check(
        &[
            ("b/base/util.json", clang("base/util.cpp", 1)),
            ("b/net/util.json", clang("net/util.cpp", 2)),
        ],
        "b/base/util.json + b/net/util.json",
    );
}

#[test]
fn without_names_the_older_is_the_base_and_else_the_first() {
    check(&[("x", clang("a.cpp", 9)), ("y", clang("a.cpp", 1))], "y -> x");
    check(&[("y", stacks(1)), ("x", stacks(2))], "y -> x");
    let mut user = User::default();
    let mut files = user.describe(&[("x", stacks(1)), ("y", stacks(2))]);
    (files[0].modified_ms, files[1].modified_ms) = (Some(9), Some(1));
    user.inputs.open(files);
    assert_eq!(user.shown(), "y -> x");
}

#[test]
fn it_makes_no_difference_which_file_is_read_first() {
    for (small, expected) in
        [(stacks(2), "large -> small"), (perf("app 1", &[("cycles", 1)]), "small")]
    {
        let mut user = User::default();
        let large = user.describe(&[("large", stacks(1))]);
        user.open(&[("small", small)]).inputs.open(large);
        assert_eq!(user.shown(), expected);
    }
}

#[test]
fn two_folders_are_a_diff_in_turn_as_they_are_together() {
    let main = [("main/1", clang("a.cpp", 1)), ("main/2", clang("a.cpp", 2))];
    let pr = [("pr/1", clang("a.cpp", 3)), ("pr/2", clang("a.cpp", 4))];
    let expected = "main/1,main/2 -> pr/1,pr/2";
    check(&[main.clone(), pr.clone()].concat(), expected);
    assert_eq!(opened(&main).open(&pr).shown(), expected);
    assert_eq!(opened(&pr).open(&main).close("pr").shown(), "main/1,main/2");
}

#[test]
fn compilations_are_runs_or_parts_by_their_source() {
    check(&[("a", clang("a.cpp", 1)), ("b", clang("b.cpp", 2))], "a + b");
    let runs = [("1/a", clang("a.cpp", 1)), ("2/a", clang("a.cpp", 2)), ("3/a", clang("a.cpp", 3))];
    let user = opened(&runs);
    assert_eq!(user.shown(), "1/a,2/a,3/a");
    assert_eq!(user.plan(Selection::default()).sides.decision().unwrap(), "3 runs, averaged");
    assert_eq!(user.shown_as(Some(Several::Parts)), "1/a + 2/a + 3/a");
}

#[test]
fn checkouts_in_different_folders_still_pair() {
    let build = |folder: &str, second| {
        ["a", "b"].map(|name| clang(&format!("/{folder}/{name}.cpp"), second))
    };
    let ([a, b], [c, d]) = (build("one", 1), build("two", 2));
    check(&[("x/a", a), ("x/b", b), ("y/a", c), ("y/b", d)], "x/a + x/b -> y/a + y/b");
}

#[test]
fn uneven_sides_are_a_question_until_it_is_answered() {
    let user = opened(&[("old/1", stacks(1)), ("old/2", stacks(2)), ("new/1", stacks(3))]);
    assert_eq!(user.shown(), "old/1 + old/2 -> new/1?");
    assert_eq!(user.shown_as(Some(Several::Runs)), "old/1,old/2 -> new/1");
    assert_eq!(user.shown_as(Some(Several::Parts)), "old/1 + old/2 -> new/1");
}

#[test]
fn a_copy_or_a_link_counts_once() {
    check(&[("a", "x;y 1\nx;z 2\n".into()), ("sorted", "x;z 2\r\nx;y 1\r\n".into())], "a");
    check(&[("a", "x;y;z 1\n".into()), ("b", "w;y;z 1\n".into())], "a -> b");
    let linked = [("c/after/a", stacks(1)), ("c/before/a", stacks(2)), ("c/latest/a", stacks(1))];
    check(&linked, "c/before/a -> c/after/a");
    check(&[("perf", perf("app 1", &[("cycles", 3)])), ("folded", "app;work 3\n".into())], "perf");
    assert_eq!(opened(&[("a", stacks(1))]).open(&[("b", stacks(1))]).shown(), "a");
}

#[test]
fn a_folder_that_is_dropped_again_brings_its_new_recording() {
    let first = ("out/1", clang("a.cpp", 1));
    let mut user = opened(std::slice::from_ref(&first));
    assert_eq!(user.open(&[first, ("out/2", clang("a.cpp", 2))]).shown(), "out/1 -> out/2");
}

#[test]
fn a_side_keeps_the_files_that_it_shares_with_the_other() {
    let same = clang("b.cpp", 1);
    let mut user = opened(&[("x/a", clang("a.cpp", 1)), ("x/b", same.clone())]);
    user.open(&[("y/a", clang("a.cpp", 5)), ("y/b", same)]);
    assert_eq!(user.shown(), "x/a + x/b -> y/a + y/b");
}

#[test]
fn a_diff_outlasts_what_is_opened_and_closed_beside_it() {
    let mut user = opened(&[("x", clang("a.cpp", 1)), ("y", clang("a.cpp", 2))]);
    assert_eq!(user.open(&[("other", stacks(1))]).shown(), "x -> y");
    assert_eq!(user.open(&[("pasted", "Hello there".into())]).close("other").shown(), "x -> y");
    assert_eq!(user.open(&[("z", clang("a.cpp", 3))]).shown(), "y -> z");
    assert_eq!(user.close("z").shown(), "x -> y");
    assert_eq!(user.open(&[("p", stacks(1)), ("q", stacks(2))]).shown(), "p -> q");
    assert_eq!(user.close("p").shown(), "q");
    assert_eq!(user.close("q").shown(), "x -> y");
}

#[test]
fn a_crash_and_a_retry_keep_the_sides() {
    let mut user = opened(&[("x", stacks(1)), ("y", stacks(2))]);
    user.inputs.swap();
    let crash = Content::Failed(Error::new(ErrorKind::Crashed, "gone"));
    user.inputs.replace(0, describe(0, vec![Entry::new("x", crash)]).0);
    assert_eq!(user.shown(), "y");
    assert_eq!(user.inputs.listing(None).problems[0].remedy, Some(listing::Remedy::Retry));
    user.inputs.replace(0, describe(0, entries("x", stacks(1).as_bytes(), &[9])).0);
    assert_eq!(user.shown(), "y -> x");
}

#[test]
fn prose_and_rules_in_a_folder_are_counted_and_not_used() {
    let mut user = User::default();
    let files = user.describe(&[
        ("out/README.txt", "Recorded on Monday; see build 17\nNeeds version 3\n".into()),
        ("out/TODO.txt", "drop the old parser\nhide debug output\n".into()),
        ("out/VERSION", "Version 3\n".into()),
        ("out/.gitkeep", String::new()),
        ("out/lost.folded", String::new()),
        ("out/a.folded", stacks(1)),
    ]);
    assert!(user.inputs.open(files).rules.is_empty());
    let listing = user.inputs.listing(None);
    assert_eq!(
        (&*user.shown(), &*listing.others_title),
        ("out/a.folded", "4 other files left out")
    );
    assert_eq!(
        listing.problems.iter().map(|it| &*it.name).collect::<Vec<_>>(),
        ["out/lost.folded"]
    );
    assert_eq!(user.close("out/a.folded").inputs.listing(None).others.len(), 0);

    let alone = user.describe(&[("my.rules", "drop 404\nhide b\n".into())]);
    assert_eq!(user.inputs.open(alone).rules[0].text, "drop 404\nhide b\n");
}

#[test]
fn symbols_go_with_the_log_that_they_fit_and_else_with_their_folder() {
    let maps = |files: &[(&str, String)]| {
        let plan = opened(files).plan(Selection::default());
        let members = plan.sides.iter().flat_map(Side::members);
        members
            .map(|it| it.companions.symbols.map_or("", |id| files[id.file as usize].0).to_owned())
            .collect::<Vec<_>>()
    };
    let (old, new) = (("old/log", xray_log(1)), ("new/log", xray_log(2)));
    let both = xray_map(1) + &xray_map(2);
    assert_eq!(
        maps(&[old.clone(), new.clone(), ("new/app", both.clone()), ("old/app", both)]),
        ["old/app", "new/app"]
    );
    assert_eq!(
        maps(&[old.clone(), new.clone(), ("b", xray_map(2)), ("a", xray_map(1))]),
        ["a", "b"]
    );
    assert_eq!(maps(&[old, new, ("old/app", xray_map(7))]), ["old/app", ""]);
}

#[test]
fn one_event_and_one_thread_are_chosen_for_both_sides() {
    let before = perf("pool 11", &[("page-faults:u", 4), ("cpu-clock:u", 2), ("cycles", 9)]);
    let after = perf("pool 22", &[("page-faults:u", 1), ("cpu-clock:u", 2)])
        + &perf("io 23", &[("cpu-clock:u", 2)]);
    let user = opened(&[("before", before), ("after", after)]);
    let plan = |event: Option<&str>, thread: Option<&str>| {
        let [event, thread] = [event, thread].map(|it| it.map(str::to_owned));
        user.plan(Selection {
            filter: Filter { event, thread, ..Filter::default() },
            ..Selection::default()
        })
    };
    assert_eq!(plan(None, None).query.filter.event.unwrap(), "cpu-clock:u");
    let Filter { event, thread, .. } = plan(Some("page-faults"), Some("11")).query.filter;
    assert_eq!([event.unwrap(), thread.unwrap()], ["page-faults:u", "pool"]);
    assert_eq!(plan(Some("cycles"), Some("99")).unmatched.len(), 2);
    let titles: Vec<String> =
        plan(None, None).menus.threads.into_iter().map(|it| it.title).collect();
    assert_eq!(titles, ["pool", "io (only in the change)"]);
}

#[test]
fn the_inputs_can_be_saved() {
    let mut user = opened(&[("x", stacks(1)), ("y", stacks(2))]);
    user.inputs.swap();
    let inputs = postcard::from_bytes(&postcard::to_stdvec(&user.inputs).unwrap()).unwrap();
    assert_eq!(User { inputs, files: 2 }.shown(), "y -> x");
}

fn any_file() -> impl Strategy<Value = (&'static str, String)> {
    let paths = &["a", "b", "before/a", "after/a", "ci/1/a", "ci/2/a", "ci/old", "ci/README"][..];
    let content = (0..7, 1..4u32).prop_map(|(kind, number)| match kind {
        0 => stacks(number),
        1 => perf("app 1", &[("cycles", number as usize)]),
        2 => clang("a.cpp", number.into()),
        3 => clang("b.cpp", number.into()),
        4 => xray_log(number),
        5 => format!("main;work 1 {number}\n"),
        _ => format!("Needs version {number}\n"),
    });
    (prop::sample::select(paths), content)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_file_is_accounted_for_and_none_counts_twice(batches in prop::collection::vec(prop::collection::vec(any_file(), 1..6), 1..4)) {
        let mut user = User::default();
        for batch in &batches {
            user.open(batch);
            let listing = user.inputs.listing(None);
            let unused = listing.problems.iter().chain(&listing.others).map(|it| it.id);
            let mut listed: Vec<EntryId> = listing.profiles().map(|it| it.id).chain(unused).collect();
            listed.sort();
            prop_assert_eq!(listed, user.inputs.entries().map(|it| it.id).collect::<Vec<_>>());
            for side in user.plan(Selection::default()).sides.iter() {
                let profiles = user.inputs.profiles(side.members().map(|it| &it.id));
                prop_assert_eq!(copies::fingerprints(&profiles).len(), profiles.len());
                prop_assert!(profiles.iter().all(|it| it.format() == profiles[0].format()));
            }
        }
        user.inputs.close_files(&(0..user.files).collect::<Vec<_>>());
        prop_assert_eq!((user.shown(), user.inputs.entries().count()), (String::new(), 0));
    }

    #[test]
    fn closing_what_was_opened_brings_the_diff_back(batch in prop::collection::vec(any_file(), 1..6)) {
        let mut user = opened(&[("x", clang("a.cpp", 8)), ("y", clang("a.cpp", 9))]);
        user.open(&batch);
        for file in 2..user.files {
            user.inputs.close_files(&[file]);
        }
        prop_assert_eq!(user.shown(), "x -> y");
    }
}

fn fetched(files: &[(&str, Role, String)]) -> User {
    let mut user = User::default();
    let texts: Vec<_> = files.iter().map(|it| (it.0, it.2.clone())).collect();
    let mut described = user.describe(&texts);
    for (file, (url, side, _)) in described.iter_mut().zip(files) {
        (file.url, file.side, file.is_found) = (Some(url.to_string()), Some(*side), false);
    }
    user.inputs.open(described);
    user
}

#[test]
fn a_link_follows_a_swap() {
    let mut user = fetched(&[("a", Role::Base, stacks(1)), ("b", Role::Change, stacks(2))]);
    let first = user.inputs.link();
    user.inputs.swap();
    let swapped = LinkedFiles { base: vec!["b".into()], change: vec!["a".into()], ..first.clone() };
    assert_eq!((user.inputs.link(), first.base_file.len()), (swapped, 0));
    assert!(user.inputs.has_fetched(&first));
    user.inputs.follow(&first);
    assert_eq!((user.shown(), user.inputs.link()), ("a -> b".to_owned(), first));
}

#[test]
fn a_link_to_two_swapped_columns_names_them() {
    let both = [("both", Role::Change, "a;b 1 2\na;c 3 4\n".to_owned())];
    let mut user = fetched(&both);
    assert_eq!(user.inputs.link().change_file.len(), 0);
    user.inputs.swap();
    let (link, mut colleague) = (user.inputs.link(), fetched(&both));
    colleague.inputs.follow(&link);
    assert!(link.base_file[0].starts_with("both (after)@"));
    assert_eq!(colleague.inputs.roles.shown(), user.inputs.roles.shown());
    assert!(!user.close("both (after)").inputs.has_fetched(&link));
}

#[test]
fn a_link_finds_local_files_by_content_and_else_by_name() {
    let mut user = opened(&[("perf.txt", stacks(1))]);
    user.open(&[("perf.txt", stacks(2))]).inputs.swap();
    let link = user.inputs.link();
    let mut colleague = opened(&[("one", stacks(1))]);
    let missing = colleague.inputs.missing(&link).unwrap().message;
    assert_eq!(missing, "This link needs perf.txt as the base. Drop it here.");
    colleague.open(&[("two", stacks(2))]).inputs.follow(&link);
    assert_eq!(colleague.shown(), "two -> one");

    let link = colleague.inputs.link();
    let mut later = opened(&[("one", stacks(3)), ("two", stacks(4))]);
    later.inputs.follow(&link);
    assert_eq!((later.shown(), later.inputs.missing(&link).is_none()), ("two -> one".into(), true));
}

#[test]
fn a_link_with_an_unreadable_side_is_broken() {
    let user = fetched(&[("a", Role::Base, stacks(1)), ("b", Role::Change, "Log in".to_owned())]);
    assert!(user.inputs.missing(&user.inputs.link()).unwrap().is_broken);
}

#[test]
fn only_unchanged_published_crates_tell_the_speed_of_the_machine() {
    let example = include_bytes!("../../../www/example/bakery.selftime");
    let slowness = |change: fn(&mut crate::profile::BuildStep)| {
        let file = |(id, side): (u32, Role)| {
            let mut entries = describe(id, entries("a", example, &[usize::MAX])).0;
            for entry in entries.iter_mut().filter(|_| side == Role::Change) {
                let Described::Profile(outline) = &mut entry.content else { continue };
                change(outline.origin.step.as_mut().unwrap());
            }
            OpenedFile { id, side: Some(side), entries, ..OpenedFile::default() }
        };
        let mut inputs = Inputs::default();
        inputs.open([(0, Role::Base), (1, Role::Change)].map(file).into());
        inputs.plan(&Selection::default()).unwrap().sides.slowness
    };
    assert_eq!(slowness(|it| it.cpu_us = it.cpu_us.map(|us| 2 * us)), Some([vec![0.5], vec![1.0]]));
    let own_alone =
        slowness(|it| it.cpu_us = it.cpu_us.map(|us| if it.package.is_own { 2 * us } else { us }));
    assert_eq!(own_alone, Some([vec![1.0], vec![1.0]]));
    assert_eq!(slowness(|it| it.build.compiler.push('!')), None);
}

//! A saved report gives the figures of its recordings, or says that it cannot.

use crate::open_set::{OpenSet, tight_budget};
use crate::strategies::{Call, Kind, calls_of, kind, profile, rule_text, rules};
use crate::support::*;
use proptest::prelude::*;
use selftime::inputs::{Filter, Grouping, Query, Role, Selection, Several, Tab, Within};
use selftime::profile::{POOLED_KEYS, SavedView};
use selftime::query::Figure;
use selftime::report::{Budget, Report};
use selftime::views::tables::{Cell, TableKind, table_of};
use selftime::views::{headline, histogram};
use std::collections::BTreeMap;

/// With labels and keys for every grouping.
fn calls() -> impl Strategy<Value = Vec<(u32, Call)>> {
    calls_of(
        &[
            "typeck",
            "check_well_formed",
            "evaluate_obligation",
            "expand_proc_macro",
            "InstantiateClass",
            "Source",
            "ParseClass",
            "idea",
        ],
        &[
            None,
            Some("()"),
            Some("kiln::a"),
            Some("kiln::a::{{closure}}"),
            Some("kiln::{{impl}}[3]"),
            Some("other::b"),
            Some("_ZN4kiln1a17h0123456789abcdefE"),
            Some("_ZN4kiln1a17hfedcba9876543210E"),
            Some("TraitPredicate(<Pot as Fire>, polarity)"),
            Some("TraitPredicate(<Pot as Fire>, other)"),
            Some("TraitPredicate(<Jug as Pour>, polarity)"),
        ],
    )
}

type Cells = BTreeMap<String, BTreeMap<String, String>>;

/// By row and column.
fn cells(report: &Report, kind: &TableKind) -> Cells {
    let table = table_of(report, kind).unwrap();
    let spelled =
        |cell: &Cell| cell.plain(&table.unit).unwrap_or_else(|| cell.text(&table.unit, false));
    let row = |&row: &usize| {
        let cells =
            table.columns.iter().map(|column| (column.id.clone(), spelled(&column.cells[row])));
        (table.name(row).to_owned(), cells.collect())
    };
    table.order.iter().map(row).collect()
}

fn is_pool(name: &str) -> bool {
    name.contains(POOLED_KEYS)
}

fn facts(report: &Report) -> Vec<String> {
    let headline = headline(report);
    let rules = headline.rules.into_iter().map(|rule| rule.outcome);
    headline.facts.into_iter().map(|fact| fact.text).chain(headline.decision).chain(rules).collect()
}

/// What was not saved may be unknown. Keys may be pooled, but those that are listed are exact.
#[track_caller]
fn assert_same_table(original: &Report, saved: &Report, kind: &TableKind, may_be_unknown: bool) {
    let (mut expected, mut found) = (cells(original, kind), cells(saved, kind));
    if found.keys().any(|name| is_pool(name)) {
        let sum = |report: &Report| {
            report.listed().map(|it| report.change.row(it)[Figure::SelfWeight]).sum::<i64>()
        };
        assert!(
            sum(original).abs_diff(sum(saved)) <= 100 * u64::from(original.unit.subdivisions > 100)
        );
        found.retain(|name, _| !is_pool(name));
        expected.retain(|name, _| found.contains_key(name));
    }
    for (name, row) in found.iter().filter(|_| may_be_unknown) {
        for (column, _) in row.iter().filter(|cell| cell.1 == "unknown") {
            assert!(
                ["min", "median", "p90", "p99"].iter().any(|rank| column.starts_with(rank)),
                "{column}"
            );
            expected.get_mut(name).unwrap().insert(column.clone(), "unknown".into());
        }
    }
    assert_eq!(expected, found, "{:?} {kind:?}", original.query);
}

/// Compares every table and chart. `has_percentiles` says that the selection is the saved one.
fn assert_same_views(sets: [&mut OpenSet; 2], selection: &Selection, has_percentiles: bool) {
    let plans = sets.each_ref().map(|set| set.inputs.plan(selection).unwrap());
    let [original, saved] = sets;
    let menus = &plans[0].menus;
    assert_eq!(
        (&menus.tabs, &menus.groupings, &menus.threads),
        (&plans[1].menus.tabs, &plans[1].menus.groupings, &plans[1].menus.threads)
    );
    let mut both = |query: Query| {
        [
            original.report(&plans[0].sides, &query).unwrap(),
            saved.report(&plans[1].sides, &query).unwrap(),
        ]
    };
    let query = Query { latency: None, ..plans[0].query.clone() };
    for &grouping in &menus.groupings {
        let [expected, found] = both(Query { grouping, stacks: true, ..query.clone() });
        assert_eq!(facts(&expected), facts(&found));
        assert_same_table(&expected, &found, &TableKind::Summary, false);
        assert_same_table(&expected, &found, &TableKind::Artifacts, false);
        if grouping != Grouping::Key {
            assert_eq!(fold(&expected), fold(&found), "{grouping:?}");
        }
        let Some(name) = expected.listed().next().map(|name| expected.names[name].to_owned())
        else {
            continue;
        };
        if menus.groupings.contains(&Grouping::Key) && grouping != Grouping::Key {
            let within = Some(Within { grouping, name });
            let [expected, found] =
                both(Query { grouping: Grouping::Key, within, ..query.clone() });
            assert_same_table(&expected, &found, &TableKind::Brief, false);
        }
    }
    if plans[0].tab != Tab::Latency {
        return;
    }
    let [expected, found] = both(plans[0].query.clone());
    assert_same_table(&expected, &found, &TableKind::Latency, !has_percentiles);
    for name in expected.listed().map(|name| &expected.names[name]) {
        let [expected, found] =
            [(&mut *original, &plans[0]), (&mut *saved, &plans[1])].map(|(set, plan)| {
                let (side, mut all) = (&plan.sides.change, Vec::new());
                for member in side.members() {
                    let query =
                        Query { filter: side.filter(&plan.query.filter), ..plan.query.clone() };
                    all.push(
                        set.profile(member.id, &member.companions).calls(&query, name).unwrap(),
                    );
                }
                let histogram = histogram(all);
                let longest = histogram.longest.into_iter().map(|call| call.duration);
                (
                    histogram
                        .buckets
                        .into_iter()
                        .flatten()
                        .map(|bar| bar.title)
                        .collect::<Vec<_>>(),
                    longest.collect::<Vec<_>>(),
                )
            });
        assert!(
            expected.0 == found.0 || found.0.is_empty() && !has_percentiles,
            "{expected:?} {found:?}"
        );
        assert!(expected.1.starts_with(&found.1), "{expected:?} {found:?}");
    }
}

fn budget() -> impl Strategy<Value = Budget> {
    (0..6u64).prop_map(|keys| if keys == 5 { Budget::USUAL } else { tight_budget(keys) })
}

fn view_as(several: Several) -> SavedView {
    SavedView(vec![("as".into(), format!("{several:?}").to_lowercase())])
}

/// Generated files with their sides.
#[derive(Debug)]
struct Sides(Vec<(Role, Vec<u8>)>);

impl Sides {
    fn open(&self) -> OpenSet {
        OpenSet::new(&self.0.iter().map(|(role, bytes)| (*role, &bytes[..])).collect::<Vec<_>>())
    }
}

fn sides(most_in_base: usize) -> impl Strategy<Value = Sides> {
    let files = |counts| prop::collection::vec(calls(), counts);
    (kind(), files(0..=most_in_base), files(1..=3)).prop_map(
        |(kind, base, change): (Kind, _, _)| {
            let all = base
                .iter()
                .map(|it| (Role::Base, it))
                .chain(change.iter().map(|it| (Role::Change, it)));
            // The runs of a side have one clock rate.
            Sides(
                all.map(|(role, calls)| {
                    (role, profile(kind, calls, 2 * usize::from(role == Role::Base)))
                })
                .collect(),
            )
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, ..seeded() })]

    #[test]
    fn saving_and_opening_gives_the_original(
        sides in sides(2),
        budget in budget(),
        (are_runs, normalize, whole_keys, is_split) in any::<(bool, bool, bool, bool)>(),
        (recursive_only, thread) in (prop::bool::weighted(0.2), prop::option::weighted(0.2, 0..3u32)),
        (saved_rules, other_rules) in (rules(), rules()),
        range in prop::option::weighted(0.4, (0..100u32, 1..3000u32)),
    ) {
        let several = if are_runs { Several::Runs } else { Several::Parts };
        let (from, to) = range.map(|(from, length)| (f64::from(from), f64::from(from + length))).unzip();
        let rules = if is_split { "split-by-key typeck\n" } else { "" }.to_owned() + &rule_text(&saved_rules);
        let selection = Selection {
            tab: Some(Tab::Latency),
            filter: Filter { rules, from, to, thread: thread.map(|it| it.to_string()), ..Filter::default() },
            several: Some(several),
            normalize,
            whole_keys,
            recursive_only,
            ..Selection::default()
        };
        let mut original = sides.open();
        let report = original.save(&selection, view_as(several), budget).unwrap().unwrap();
        let mut saved = OpenSet::new(&[(Role::Change, &report)]);
        let again = saved.save(&selection, view_as(several), budget).unwrap().unwrap();
        prop_assert!(again == report, "saving it again changes it");

        assert_same_views([&mut original, &mut saved], &selection, true);
        let rules = selection.filter.rules.clone();
        let whole = Selection { filter: Filter { rules, ..Filter::default() }, ..selection };
        assert_same_views([&mut original, &mut saved], &whole, true);
        let filter = Filter { rules: rule_text(&other_rules), ..Filter::default() };
        assert_same_views([&mut original, &mut saved], &Selection { filter, recursive_only: false, ..whole }, false);
        let decision = |set: &OpenSet, several| set.inputs.plan(&Selection { several, ..Selection::default() }).unwrap().sides.decision();
        prop_assert_eq!(decision(&original, Some(several)), decision(&saved, None));
    }

    #[test]
    fn nothing_changes_between_a_report_and_its_own_recording(
        sides in sides(0),
        budget in budget(),
        (are_runs, is_base, is_split) in any::<(bool, bool, bool)>(),
        rules in rules(),
    ) {
        let several = if are_runs { Several::Runs } else { Several::Parts };
        let mut selection = Selection { tab: Some(Tab::Chart), several: Some(several), ..Selection::default() };
        let report = sides.open().save(&selection, view_as(several), budget).unwrap().unwrap();
        let role = if is_base { Role::Base } else { Role::Change };
        let recording = sides.0.into_iter().map(|(_, bytes)| (role.other(), bytes));
        let mut both = Sides(recording.chain([(role, report)]).collect()).open();

        // Rules that follow a split see keys, and cannot see those that are pooled.
        selection.filter.rules = if is_split { "split-by-key typeck\n".to_owned() } else { rule_text(&rules) };
        let plan = both.inputs.plan(&selection).unwrap();
        for &grouping in plan.menus.groupings.iter().filter(|&&it| it != Grouping::Crate) {
            let report = both.report(&plan.sides, &Query { grouping, ..plan.query.clone() }).unwrap();
            for name in report.listed() {
                let change = [Figure::SelfWeight, Figure::Count, Figure::Max].map(|it| report.difference(name, it));
                let row = (&report.names[name], grouping, change, report.only_side(name));
                prop_assert_eq!(row, (row.0, grouping, [0; 3], None));
                prop_assert!(!report.is_unknown(name, Figure::SelfWeight));
            }
            prop_assert_eq!(&report.base.unwrap().sums.self_weights, &report.change.sums.self_weights);
        }
    }
}

//! Whatever the profiles and the view, a row has one figure wherever it is shown, and rows add up.

use crate::strategies::{calls, kind, profile, rule_text, rules};
use crate::support::*;
use proptest::prelude::*;
use proptest::sample::Index;
use selftime::export::table::TableFormat;
use selftime::export::{chrome, svg, table};
use selftime::inputs::{Filter, Grouping, Plan, Query, Role, Selection, Several, Tab, Within};
use selftime::profile::{BETWEEN_EVENTS, NameId};
use selftime::query::Figure;
use selftime::report::{Report, SideSums};
use selftime::views::charts::Icicle;
use selftime::views::tables::{Cell, Table, TableKind, table_of};
use selftime::views::{headline, ranking};
use std::rc::Rc;

fn self_weight(side: &SideSums, name: NameId) -> i64 {
    side.row(name)[Figure::SelfWeight]
}

/// Each of `terms` may have been rounded, to a part of the unit that no view shows.
#[track_caller]
fn assert_close(report: &Report, sum: i64, expected: i64, terms: usize) {
    let is_exact = report.unit.subdivisions < 1000 && report.base_factor.is_none();
    let allowed = if is_exact {
        0.0
    } else {
        (terms + 20) as f64 * report.base_factor.unwrap_or(1.0).max(1.0)
    };
    assert!((sum - expected).abs() as f64 <= allowed, "{sum} is not {expected}");
}

/// How the chart begins to say a figure of each side.
fn spelled(report: &Report, figure: impl Fn(&SideSums) -> i64) -> String {
    let change = report.unit.format_named(figure(&report.change));
    match report.base.as_ref().map(&figure) {
        Some(0) if figure(&report.change) == 0 => "0".to_owned(),
        Some(base) => format!("{} → {change} (", report.unit.format(base)),
        None => format!("{change} ("),
    }
}

fn check_chart(report: &Rc<Report>, summary: &Table) {
    let [mut upright, mut inverted] = [false, true].map(|it| Icicle::of(report.clone(), it));
    let total = spelled(report, |side| side.sums.total);
    let picture = svg::render(&mut upright, &svg::whole_chart(300.0), false).unwrap();
    let root = match report.sides().all(|side| side.sums.total == 0) {
        true => "Nothing is left".to_owned(),
        false => format!("<title>all\nTotal: {total}"),
    };
    assert!(picture.contains(&root), "{root} in {picture}");
    let (grouping, compiler) = (report.query.grouping, report.traits().compiler());
    let is_of_frames =
        grouping == Grouping::Name || grouping == Grouping::Module && compiler.frames_are_functions;
    for name in report.listed().filter(|&name| {
        report
            .sides()
            .any(|side| self_weight(side, name) > 1000 * (report.unit.subdivisions / 1_000_000))
    }) {
        let (text, own) = (&report.names[name], spelled(report, |side| self_weight(side, name)));
        let pattern = format!("/^{}$/", regex::escape(text));
        let said = if is_of_frames || grouping == Grouping::Key {
            let leaf = inverted.find(&[text]);
            inverted.tip(leaf).facts.remove(0).text
        } else if grouping == Grouping::Module {
            // Its box may be that of a whole crate.
            continue;
        } else {
            upright.matched(&pattern, None).unwrap().rsplit("Matched: ").next().unwrap().to_owned()
        };
        assert!(said.starts_with(&own), "{text}: {said} is not {own}");
        if let Some(share) = summary.cell("self_percent", summary.position(text).unwrap()) {
            assert!(said.ends_with(&format!("({} of the total)", share.text(&report.unit, false))));
        }
        // measureme leaves hashing out of a query's time.
        if is_of_frames && !compiler.has_queries {
            let total = spelled(report, |side| side.row(name)[Figure::Total]);
            assert!(
                upright.matched(&pattern, None).unwrap().contains(&format!("Matched: {total}"))
            );
        }
    }
}

/// Returns the folded stacks, each with its weight on each side.
fn check_folded(report: &Report) -> Vec<(Vec<String>, Vec<i64>)> {
    let sides = report.sides().count();
    let parse = |line: &str| {
        let mut words: Vec<&str> = line.rsplitn(sides + 1, ' ').collect();
        let stack = words.pop().unwrap().split(';').map(str::to_owned).collect();
        (stack, words.iter().rev().map(|it| it.parse().unwrap()).collect::<Vec<i64>>())
    };
    let lines: Vec<_> = fold(report).lines().map(parse).collect();
    for (at, side) in report.sides().enumerate() {
        let sum: i64 = lines.iter().map(|line| line.1[at]).sum();
        let exact = side.sums.total as f64 / report.unit.subdivisions as f64;
        assert!((sum as f64 - exact).abs() <= 0.51, "{sum} is not {exact}");
    }
    lines
}

fn check_side_panel(plan: &Plan, profiles: &mut [Loaded], report: &Report, name: NameId) {
    let (text, features, lines) = (&report.names[name], &plan.menus.features, check_folded(report));
    if features.row_keys && text != BETWEEN_EVENTS {
        let within = Some(Within { grouping: report.query.grouping, name: text.to_owned() });
        let keys = report_on(
            &plan.sides,
            profiles,
            &Query { grouping: Grouping::Key, within, ..plan.query.clone() },
        );
        let ratio = keys.unit.ratio_to(&report.unit);
        for (keyed, side) in keys.sides().zip(report.sides()) {
            let sum = keys.listed().map(|key| self_weight(keyed, key)).sum();
            assert_close(
                report,
                ratio.of(sum),
                self_weight(side, name),
                keys.names.len() * ratio.of(1).max(1) as usize,
            );
        }
    }
    if features.row_callers {
        let callees = table_of(report, &TableKind::Callees(text.to_owned())).unwrap();
        for &row in &callees.order {
            let pair = [text, callees.name(row)].map(|name| name.replace('\x07', "\\u{7}"));
            let through: Vec<_> =
                lines.iter().filter(|line| line.0.windows(2).any(|it| it == pair)).collect();
            let change = |weights: &[i64]| {
                weights[weights.len() - 1] - weights[..weights.len() - 1].iter().sum::<i64>()
            };
            let expected: i64 = through.iter().map(|line| change(&line.1)).sum();
            let shown =
                callees.cell("total", row).unwrap().number() / report.unit.subdivisions as f64;
            let allowed = if report.unit.subdivisions == 1 { 0 } else { 2 * through.len() };
            assert!(
                (shown - expected as f64).abs() <= allowed as f64,
                "{pair:?}: {shown} is not {expected}"
            );
        }
    }
}

fn check_overview(report: &Report, summary: &Table) {
    for finding in ranking(report).rows {
        let cell = |id| summary.cell(id, summary.position(&finding.name).unwrap()).unwrap();
        let text = |id, is_signed| cell(id).text(&report.unit, is_signed);
        let expected = match report.base {
            None => (text("self", false), text("self_percent", false)),
            Some(_) => (
                format!("{} → {}", text("self_base", false), text("self_change", false)),
                text("self", true),
            ),
        };
        assert_eq!((&finding.amount, &finding.share), (&expected.0, &expected.1));
    }
}

fn check_table_exports(report: &Report, summary: &Table) {
    let written = |format| {
        let mut out = Vec::new();
        table::write_report(summary, &headline(report), None, format, &mut out).unwrap();
        String::from_utf8(out).unwrap()
    };
    let json: Vec<serde_json::Value> = serde_json::from_str(&written(TableFormat::Json)).unwrap();
    let (csv, markdown) = (written(TableFormat::Csv), written(TableFormat::Markdown));
    let csv: Vec<_> =
        csv::Reader::from_reader(csv.as_bytes()).into_records().map(Result::unwrap).collect();
    assert_eq!((json.len(), csv.len()), (summary.order.len(), summary.order.len()));
    for (row, line) in markdown.lines().skip(2).take(json.len()).enumerate() {
        let weight =
            report.difference(report.names.find(summary.name(row)).unwrap(), Figure::SelfWeight);
        let (exact, plain) =
            (weight as f64 / report.unit.subdivisions as f64, csv[row][1].parse::<f64>().unwrap());
        assert!((plain - exact).abs() <= if report.unit.is_time() { 0.501 } else { 1e-6 });
        assert!((json[row]["self"].as_f64().unwrap() - plain).abs() <= 1e-9 * plain.abs());
        assert!(line.contains(&format!(
            " | {} |",
            Cell::Weight(weight).text(&report.unit, report.base.is_some())
        )));
    }
    let totals: Vec<_> = report.sides().map(|side| report.unit.format(side.sums.total)).collect();
    assert!(markdown.contains(&format!(": {}\n", totals.join(" → "))));
}

/// An exported trace reads back as the same stacks.
fn check_trace(report: &Report, profile: &mut Loaded) {
    let mut trace = Vec::new();
    let process = chrome::Process { title: "p".into(), position: 0, count: 1, minimum_ns: 0.0 };
    chrome::write(&profile.profile.filtered(&report.query.filter).unwrap(), &process, &mut trace)
        .unwrap();
    let of_spans = |report: &Report| {
        let mut weights = self_weights(report);
        weights.retain(|name, _| ![BETWEEN_EVENTS, "(removed by rules)"].contains(&name.as_str()));
        weights
    };
    if !of_spans(report).is_empty() {
        assert_eq!(
            of_spans(&crate::support::report(&mut load(trace), &Query::default())),
            of_spans(report)
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, ..seeded() })]

    #[test]
    fn every_view_and_export_agrees_and_adds_up(
        kind in kind(),
        base in prop_oneof![Just(Vec::new()), prop::collection::vec(calls(), 1..4)],
        change in prop_oneof![prop::collection::vec(calls(), 1), prop::collection::vec(calls(), 2..4)],
        (are_runs, normalize, grouping, row) in any::<(bool, bool, Index, Index)>(),
        rules in rules(),
        range in prop::option::weighted(0.4, (0..100u32, 1..3000u32)),
    ) {
        let files = base.iter().map(|it| (Role::Base, it)).chain(change.iter().map(|it| (Role::Change, it)));
        let (roles, mut profiles): (Vec<_>, Vec<_>) =
            files.enumerate().map(|(at, (role, calls))| (role, load(profile(kind, calls, at)))).unzip();
        let (from, to) = range.map(|(from, length)| (f64::from(from), f64::from(from + length))).unzip();
        let mut selection = Selection {
            tab: Some(Tab::Chart),
            filter: Filter { rules: rule_text(&rules), from, to, ..Filter::default() },
            several: Some(if are_runs { Several::Runs } else { Several::Parts }),
            normalize,
            key_limit: Some(2),
            ..Selection::default()
        };
        let outlines: Vec<_> = roles.iter().copied().zip(profiles.iter().map(|it| &it.outline)).collect();
        selection.grouping = *grouping.get(&plan(&outlines, &selection).menus.groupings);
        let plan = plan(&outlines, &selection);
        let report = Rc::new(report_on(&plan.sides, &mut profiles, &plan.query));
        let (summary, names) = (table_of(&report, &TableKind::Summary).unwrap(), report.listed().collect::<Vec<_>>());

        for side in report.sides() {
            prop_assert!(names.iter().all(|&name| self_weight(side, name) >= 0));
            assert_close(&report, names.iter().map(|&name| self_weight(side, name)).sum(), side.sums.total, names.len());
        }
        check_chart(&report, &summary);
        check_table_exports(&report, &summary);
        if plan.menus.tabs.contains(&Tab::Overview) && plan.menus.overview.contains(&plan.query.grouping) {
            check_overview(&report, &summary);
        }
        if !names.is_empty() {
            check_side_panel(&plan, &mut profiles, &report, *row.get(&names));
        }
        if plan.query.grouping == Grouping::Key {
            // A key that is listed has the figures that it has when none is pooled.
            let all = report_on(&plan.sides, &mut profiles, &Query { key_limit: None, ..plan.query.clone() });
            for &name in names.iter().filter(|&&name| !report.row(name).is_aside) {
                let same = all.names.find(&report.names[name]).unwrap();
                let figures = |report: &Report, name| {
                    let rows = report.sides().map(|side| side.row(name));
                    rows.map(|row| (report.unit.plain(row[Figure::SelfWeight]), row[Figure::Count], row.is_listed)).collect::<Vec<_>>()
                };
                prop_assert_eq!(figures(&report, name), figures(&all, same));
            }
        }
        if let ([only], Grouping::Name, "ns") = (&mut profiles[..], plan.query.grouping, &*report.unit.name) {
            check_trace(&report, only);
        }
    }
}

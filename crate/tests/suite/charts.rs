use crate::generate::basic_log;
use crate::support::*;
use selftime::export::svg::whole_chart;
use selftime::views::charts::{Icicle, Layout, Step, Viewport};
use selftime::views::tables::TableKind;
use selftime::views::{Filter, Report};
use std::rc::Rc;

/// Each box as `row name left-right`, on 100 pixels.
fn boxes(report: Report, inverted: bool, viewport: Viewport) -> Vec<String> {
    let mut found = Vec::new();
    let mut describe = |icicle: &Icicle,
                        painted: selftime::views::charts::Painted,
                        bar: Option<usize>| {
        let name = bar.map_or("(merged)".to_owned(), |bar| icicle.tip(bar).name);
        found
            .push(format!("{} {name} {:.0}-{:.0}", painted.row, painted.left_px, painted.right_px));
    };
    Icicle::new(Rc::new(report), inverted).layout(&viewport, false, &mut describe).unwrap();
    found.sort();
    found
}

const STACKS: &str = "main;a;x 20\nmain;b;x 30\nmain;b 47\nmain;c 1\nmain;d 1\nmain;e 1\n";

fn plain() -> Report {
    report(&mut analyst(STACKS), &with_stacks(""))
}

#[test]
fn heaviest_first_and_narrow_boxes_merge() {
    let expected = [
        "0 all 0-100",
        "1 main 0-100",
        "2 (merged) 97-100",
        "2 a 77-97",
        "2 b 0-77",
        "3 x 0-30",
        "3 x 77-97",
    ];
    assert_eq!(boxes(plain(), false, whole_chart(100.0)), expected);
    let zoomed = Viewport { from: 0.98, first_row: 2, rows: 1, ..whole_chart(100.0) };
    assert_eq!(boxes(plain(), false, zoomed), ["2 d 0-50", "2 e 50-100"]);
}

#[test]
fn inverted_has_the_callers_below_the_leaves() {
    let expected = [
        "0 all 0-100",
        "1 (merged) 97-100",
        "1 b 50-97",
        "1 x 0-50",
        "2 a 30-50",
        "2 b 0-30",
        "2 main 50-97",
        "3 main 0-30",
        "3 main 30-50",
    ];
    assert_eq!(boxes(plain(), true, whole_chart(100.0)), expected);
}

#[test]
fn a_diff_keeps_what_vanished() {
    let query = with_stacks("");
    let [base, change] = ["gone 25\nkept 10\n", "kept 60\nnew 15\n"]
        .map(|stacks| vec![analyst(stacks).part(&query).unwrap()]);
    let report = Report::new(query, base, change).unwrap();
    assert_eq!(
        boxes(report, false, whole_chart(100.0)),
        ["0 all 0-100", "1 gone 60-85", "1 kept 0-60", "1 new 85-100"]
    );
}

#[test]
fn hits_steps_and_searches() {
    let mut icicle = Icicle::new(Rc::new(plain()), false);
    let bar = icicle.hit(0.8, 3).unwrap();
    assert_eq!(icicle.info(bar).path, ["main", "a", "x"]);
    assert_eq!(icicle.hit(0.5, 3), None);
    let bar = [Step::Up, Step::Left, Step::Down]
        .into_iter()
        .fold(bar, |bar, step| icicle.step(bar, step));
    assert_eq!(icicle.info(bar).path, ["main", "b", "x"]);
    assert_eq!(icicle.matched("/^[bx]$/").unwrap(), "Matched: 97 samples (97.00% of all)");
}

#[test]
fn callers_count_a_recursive_stack_once() {
    let report = report(&mut analyst("a;f;f;f 5\nb;f;g 2\n"), &with_stacks(""));
    let callers = report.table(&TableKind::Callers("f".into())).unwrap();
    let rows: Vec<_> = callers
        .order
        .iter()
        .map(|&row| (callers.name(row), callers.cell("total", row).unwrap().number()))
        .collect();
    assert_eq!(rows, [("a", 5.0), ("f", 5.0), ("b", 2.0)]);
}

#[test]
fn the_timeline_finds_calls_and_follows_rules() {
    let mut analyst = analyst(basic_log(
        1_000_000,
        [(1, 100), (2, 110), (3, 120), (-3, 130), (-2, 150), (3, 160), (-3, 190), (-1, 200)],
    ));
    let timeline =
        analyst.timeline(&Filter { rules: "hide #2".into(), ..Filter::default() }).unwrap();
    let (spot, tip) = timeline.hit(0, 1, 25_000.0, 0.0).unwrap().unwrap();
    assert_eq!((tip.name.as_str(), spot.row, spot.from, spot.to), ("#3", 1, 20_000.0, 30_000.0));
    assert!(timeline.hit(0, 1, 45_000.0, 0.0).unwrap().is_none());
    assert_eq!(timeline.next_match("#3", spot.from, true).unwrap().unwrap().0.from, 60_000.0);
}

#[test]
fn waiting_is_not_busy_and_workers_share_a_lane() {
    let mut analyst = analyst(bytes(&fixture("rustc/shop-before.mm_profdata.gz")));
    let outline = analyst.outline.clone();
    let layout =
        Layout::new(&[analyst.timeline(&Filter::default()).unwrap().shape(&outline)], 40, &[]);
    assert_eq!((outline.thread_count, layout.lanes.len()), (4, 3));
    // All thread time, less waiting and gaps.
    let busy_ms =
        layout.busy.iter().sum::<f64>() / layout.busy.len() as f64 * layout.duration / 1e6;
    assert!((busy_ms - (2268.5 - 529.4 - 11.9)).abs() < 1.0, "{busy_ms}");
}

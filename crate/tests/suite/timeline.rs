use crate::generate::basic_log;
use crate::support::*;
use selftime::inputs::{Filter, Role, Selection};
use selftime::views::charts::{Layout, TimelineChart};

#[test]
fn the_timeline_finds_calls_and_follows_rules() {
    let mut loaded = load(basic_log(
        1_000_000,
        [(1, 100), (2, 110), (3, 120), (-3, 130), (-2, 150), (3, 160), (-3, 190), (-1, 200)],
    ));
    let filter = Filter { rules: "hide #2".into(), ..Filter::default() };
    let mut timeline = TimelineChart::new(loaded.profile.timeline(&filter).unwrap());
    let (call, tip) = timeline.hit(0, 1, 25_000.0, 0.0).unwrap().unwrap();
    assert_eq!((tip.name.as_str(), call.row, call.from, call.to), ("#3", 1, 20_000.0, 30_000.0));
    assert!(timeline.hit(0, 1, 45_000.0, 0.0).unwrap().is_none());
    assert_eq!(timeline.next_match("#3", call.from, true).unwrap().unwrap().0.from, 60_000.0);
}

#[test]
fn waiting_is_not_busy_and_workers_share_a_lane() {
    let mut loaded = load(bytes(&fixture("rustc/shop-before.mm_profdata.gz")));
    let shape = loaded.profile.timeline(&Filter::default()).unwrap().shape();
    let sides = plan(&[(Role::Change, &loaded.outline)], &Selection::default()).sides;
    let layout = Layout::new(&sides, &[shape], 40, &[]);
    assert_eq!((loaded.outline.threads.len(), layout.lanes.len()), (4, 3));
    // All thread time, less waiting and gaps.
    let busy_ms =
        layout.busy.iter().sum::<f64>() / layout.busy.len() as f64 * layout.duration / 1e6;
    assert!((busy_ms - (2268.5 - 529.4 - 11.9)).abs() < 1.0, "{busy_ms}");
}

#[test]
fn start_at_moves_calls_and_samples_to_the_top() {
    let log = basic_log(1_000_000, [(1, 0), (2, 10), (3, 20), (-3, 30), (-2, 50), (-1, 100)]);
    let sample = |at: u32, frames: &[&str]| {
        let frames: String = frames.iter().map(|name| format!("\t10 {name} (/a)\n")).collect();
        format!("#1 7 0.{at:06}: 10000 cpu-clock:\n{frames}\n")
    };
    let stack = |at| match at {
        20 => sample(at, &["#3", "#2"]),
        10..50 => sample(at, &["#2"]),
        _ => sample(at, &[]),
    };
    let samples: String = (0..100).step_by(10).map(stack).collect();
    for mut loaded in [load(log), load(samples)] {
        let filter = Filter { rules: "start-at #2".into(), ..Filter::default() };
        let timeline = TimelineChart::new(loaded.profile.timeline(&filter).unwrap());
        let at = |row, us: f64| {
            let (call, tip) = timeline.hit(0, row, us * 1e3, 0.0).unwrap().unwrap();
            format!("{} {} {}-{}", tip.name, call.row, call.from / 1e3, call.to / 1e3)
        };
        let boxes = [at(0, 5.0), at(0, 25.0), at(1, 25.0), at(0, 75.0)];
        assert_eq!(boxes, ["#1 0 0-10", "#2 0 10-50", "#3 1 20-30", "#1 0 50-100"]);
    }
}

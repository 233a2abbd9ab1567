use crate::generate::basic_log;
use crate::support::*;
use selftime::inputs::Filter;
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
    let layout = Layout::new(&sides(&[&loaded.outline]), &[shape], 40, &[]);
    assert_eq!((loaded.outline.threads.len(), layout.lanes.len()), (4, 3));
    // All thread time, less waiting and gaps.
    let busy_ms =
        layout.busy.iter().sum::<f64>() / layout.busy.len() as f64 * layout.duration / 1e6;
    assert!((busy_ms - (2268.5 - 529.4 - 11.9)).abs() < 1.0, "{busy_ms}");
}

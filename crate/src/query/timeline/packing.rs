//! Puts threads into lanes, and the lanes in order.

use super::piece::Track;
use super::samples::SampleTrack;
use super::spans::SpanTrack;
use crate::query::filtered_profile::FilteredProfile;
use crate::sort::SharedSort;
use std::cmp::Reverse;

pub enum TrackContent {
    Spans(SpanTrack),
    Samples(SampleTrack),
}

pub type AnyTrack = Track<TrackContent>;

/// rustc starts a thread for each piece of LLVM work. Threads with no name share lanes, and a
/// profile with many threads shares them all.
pub fn pack(filtered: &FilteredProfile, mut tracks: Vec<AnyTrack>) -> Vec<Vec<AnyTrack>> {
    let threads = filtered.profile.threads();
    tracks.retain(|track| track.depth > 0);
    tracks.order_by(|track| track.start);
    let shares = |track: &AnyTrack| {
        tracks.len() > 24 || filtered.phases().is_some() && threads[track.thread].name.is_empty()
    };
    let sharing: Vec<bool> = tracks.iter().map(shares).collect();
    let mut lanes: Vec<Vec<AnyTrack>> = Vec::new();
    let mut free = std::collections::BinaryHeap::new();
    for (track, shares) in tracks.into_iter().zip(sharing) {
        let is_free = free.peek().is_some_and(|&Reverse((end, _))| end < track.start);
        let lane = if shares && is_free { free.pop().map(|it| it.0.1) } else { None }
            .unwrap_or(lanes.len());
        if shares {
            free.push(Reverse((track.end, lane)));
        }
        lanes.resize_with(lanes.len().max(lane + 1), Vec::new);
        lanes[lane].push(track);
    }
    // Among a build's or a server's hundreds of sampled threads, most hardly run.
    let samples = |track: &AnyTrack| match &track.content {
        TrackContent::Samples(run) => run.count(),
        TrackContent::Spans(_) => 0,
    };
    if filtered.profile.trace().is_none() {
        lanes.order_by(|lane| Reverse(lane.iter().map(samples).sum::<usize>()));
        return lanes;
    }
    // rustc's first thread only starts the one that compiles.
    let length = |lane: &Vec<AnyTrack>| {
        lane.iter()
            .map(|track| (track.end - track.start).saturating_mul(track.depth.min(4) as u64))
            .max()
    };
    if let Some(main) = (0..lanes.len()).rev().max_by_key(|&lane| length(&lanes[lane])) {
        lanes[..=main].rotate_right(1);
    }
    lanes
}

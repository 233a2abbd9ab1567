//! Chooses how much of its profiles a saved report keeps. All keep the same keys and equally long
//! spans, so that what they keep adds up.

use crate::inputs::{Side, Sides};
use crate::profile::short_hash;
use crate::query::{CallSet, Detail, Importance, Survey, Thresholds};
use crate::sort::SharedSort;
use foldhash::HashMap;

/// What a report may hold. The figures aim at 3 MB, or at 1% of a recording of over 300 MB.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// Traces that come to no more than this are kept whole.
    pub whole_bytes: u64,
    /// The least numbers of spans on the timeline and of listed keys. Large recordings get more.
    pub spans: u64,
    pub keys: u64,
    /// See [`Thresholds::most_share`].
    pub most_share: f64,
}

impl Budget {
    pub const USUAL: Self =
        Self { whole_bytes: 2_500_000, spans: 120_000, keys: 4000, most_share: 0.7 };
}

/// What a span takes in a report, and by how much the text of keys is compressed.
const SPAN_BYTES: u64 = 6;
const KEY_COMPRESSION: u64 = 6;

/// The least round duration that no more than `most` spans reach.
fn least_span(surveys: &[Survey], most: u64) -> f64 {
    let mut count = 0;
    let too_many = (0..64).rev().find(|&bits| {
        count += surveys.iter().filter_map(|it| it.span_counts.get(bits)).sum::<u64>();
        count > most
    });
    let least = too_many.map_or(1.0, |bits| 2f64.powi(bits as i32 + 1));
    let round = (0..20).flat_map(|zeros| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(zeros)));
    round.into_iter().find(|&duration| duration >= least).unwrap_or(least)
}

fn listed_keys(surveys: &[Survey], most: usize) -> Vec<u64> {
    let mut keys = HashMap::<u64, (Importance, f32)>::default();
    for &(digest, importance, weight) in surveys.iter().flat_map(|it| &it.keys) {
        let sum = keys.entry(digest).or_default();
        *sum = (sum.0.max(importance), sum.1 + weight);
    }
    let mut ranked: Vec<_> = keys.into_iter().collect();
    // The bits of a float that is not negative are in its order.
    ranked.order_by(|&(digest, (_, weight))| (!u64::from(weight.to_bits()), digest));
    let of = |importance| ranked.iter().filter(move |it| it.1.0 == importance);
    let listed = ranked
        .iter()
        .take(most)
        .chain(of(Importance::Sought).take(most))
        .chain(of(Importance::Needed));
    let mut digests: Vec<u64> = listed.map(|it| it.0).collect();
    digests.sort_unstable();
    digests.dedup();
    digests
}

/// Takes the percentiles of the rows that hold calls of several of these profiles.
fn share_percentiles(surveys: &[Survey], details: &mut [Detail]) {
    let sets = surveys
        .iter()
        .enumerate()
        .flat_map(|(member, it)| it.call_sets.iter().map(move |set| (member, set)));
    let mut sets: Vec<(usize, &CallSet)> = sets.collect();
    sets.order_by(|(_, set)| set.row);
    for sets in sets.chunk_by(|a, b| a.1.row == b.1.row).filter(|sets| sets.len() > 1) {
        let (member, first) = sets[0];
        let calls_id =
            short_hash(sets.iter().fold(0, |sum: u64, it| sum.wrapping_add(it.1.calls_id)));
        let durations = sets.iter().map(|it| &it.1.durations[..]).collect::<Vec<_>>().concat();
        let percentiles = CallSet { calls_id, durations, ..*first }.percentiles();
        details[member].shared_percentiles[first.trace].push(percentiles);
    }
}

fn share_within(side: &Side, surveys: &[Survey], details: &mut [Detail]) {
    share_percentiles(surveys, details);
    // The page can show one part alone.
    let mut first = 0;
    for runs in side.parts.iter().map(|part| part.runs.len()).filter(|_| side.parts.len() > 1) {
        share_percentiles(&surveys[first..first + runs], &mut details[first..first + runs]);
        first += runs;
    }
}

/// `surveys` are those of the sides' members, and so are the details.
pub fn choose_details(sides: &Sides, surveys: Vec<Survey>, budget: Budget) -> Vec<Detail> {
    let sum = |figure: fn(&Survey) -> u64| surveys.iter().map(figure).sum::<u64>();
    let (spans, spans_with_keys) = (sum(|it| it.spans), sum(|it| it.spans_with_keys));
    if spans * SPAN_BYTES + sum(|it| it.key_bytes) / KEY_COMPRESSION <= budget.whole_bytes {
        return vec![Detail::default(); surveys.len()];
    }
    let thresholds = Thresholds {
        least_span: least_span(&surveys, budget.spans.max(spans / 200).min(5 * budget.spans)),
        listed_keys: listed_keys(
            &surveys,
            budget.keys.max(spans_with_keys / 2000).min(5 * budget.keys) as usize,
        ),
        most_share: budget.most_share,
    };
    let detail = |survey: &Survey| Detail {
        thresholds: Some(thresholds.clone()),
        own_percentiles: survey.percentiles.clone(),
        shared_percentiles: vec![Vec::new(); survey.percentiles.len()],
    };
    let (mut details, mut first) = (surveys.iter().map(detail).collect::<Vec<_>>(), 0);
    for side in sides.iter() {
        let members = first..first + side.members().count();
        first = members.end;
        share_within(side, &surveys[members.clone()], &mut details[members]);
    }
    details
}

//! Tells a recording from its copies by what was read, so that compression, line ends and the
//! file's name make no difference.

use super::ids::{Id, pair};
use super::model::{Body, Profile};
use super::samples::EventWeights;
use super::stable_hash::{StableHasher, stable_hash as hash};
use super::stacks::Stacks;
use std::hash::{Hash, Hasher};

/// Equal for copies of one recording.
pub fn fingerprint(profile: &Profile) -> u64 {
    let Profile { origin, stacks, .. } = profile;
    if let Some(saved) = &origin.saved {
        return saved.fingerprint;
    }
    let mut hasher = StableHasher::default();
    (&origin.format, &origin.command, origin.started_us, profile.threads()).hash(&mut hasher);
    match &profile.body {
        Body::Traced(trace) => {
            hash_stacks(stacks, &mut hasher);
            (trace.events, trace.unit.per_second).hash(&mut hasher);
            // The id of a key that stays in the file depends on where the chunks of a read end.
            let keys = profile.keys().and_then(|keys| keys.names());
            keys.hash(&mut hasher);
            for thread in &trace.threads {
                thread.duration_sum.hash(&mut hasher);
                let spans = both_ends(thread.spans.chunks()).flat_map(|chunk| chunk.iter());
                spans.for_each(|it| {
                    (it.start, it.end, it.node, keys.map(|_| it.key)).hash(&mut hasher)
                });
            }
        }
        // Its stacks depend on the programs that are at hand.
        Body::Sampled(samples) if !origin.binaries.is_empty() => {
            for all in samples.events.iter().filter_map(|event| event.samples()) {
                all.len().hash(&mut hasher);
                let ends = both_ends(all.chunks()).flatten();
                ends.for_each(|it| (it.time_ns, it.weight, it.thread).hash(&mut hasher));
            }
        }
        Body::Sampled(samples) => {
            if samples.events.iter().any(|event| event.samples().is_some()) {
                hash_stacks(stacks, &mut hasher);
            }
            for event in &samples.events {
                (&event.name, event.total).hash(&mut hasher);
                match &event.weights {
                    EventWeights::BySample(all) => {
                        both_ends(all.chunks()).for_each(|chunk| chunk.hash(&mut hasher))
                    }
                    EventWeights::ByStack(weights) => weighted(stacks, weights).hash(&mut hasher),
                }
            }
        }
        Body::Summarized(summary) => {
            // measureme writes its rows in no order.
            let rows = summary.rows.iter().map(|row| hash((&row.name, row.self_time, row.count)));
            (summary.total, rows.fold(0, u64::wrapping_add)).hash(&mut hasher);
        }
    }
    hasher.finish()
}

/// Two runs that agree in their sums, and in every time at both ends, are one. Hashing what lies
/// between would slow each load by a tenth.
fn both_ends<T>(mut chunks: impl DoubleEndedIterator<Item = T>) -> impl Iterator<Item = T> {
    [chunks.next(), chunks.next_back()].into_iter().flatten()
}

fn hash_stacks(stacks: &Stacks, hasher: &mut impl Hasher) {
    let names = &stacks.frames.names;
    for frame in stacks.frames.all() {
        (&names[frame.name], frame.kind, &names[frame.module]).hash(hasher);
    }
    stacks.tree.iter().for_each(|(_, parent, frame)| hasher.write_u64(pair(parent, frame)));
}

/// The same in whatever order the stacks were written, since tools sort them.
#[inline(never)]
fn weighted(stacks: &Stacks, weights: &[i64]) -> u64 {
    let frames = &stacks.frames;
    let names: Vec<u64> = frames.all().iter().map(|it| hash(&frames.names[it.name])).collect();
    let (mut paths, mut sum) = (vec![0; stacks.tree.size()], 0u64);
    for (node, parent, frame) in stacks.tree.iter() {
        paths[node.index()] = hash((paths[parent.index()], names[frame.index()]));
        sum = sum.wrapping_add(paths[node.index()].wrapping_mul(weights[node.index()] as u64));
    }
    sum
}

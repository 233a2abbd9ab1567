//! Makes an event of each sample type, and a key of each set of labels.

use super::messages::{Label, ValueType, tag};
use super::records::Records;
use super::stacks::stacks;
use crate::error::{Result, fail};
use crate::import::content::Content;
use crate::limits;
use crate::profile::*;
use crate::sort::SharedSort;
use foldhash::HashMap;
use std::rc::Rc;

/// `pprof -diff_base` marks the samples of the base with it.
const BASE_LABEL: &str = "pprof::base";
const MOST_KEY_COLUMNS: usize = 4096;

/// `job=resize, size=2048 bytes`, and whether the labels are those of a base.
fn key_text(records: &Records, labels: &[Label]) -> Result<(String, bool)> {
    let (mut parts, mut is_base, mut length) = (Vec::new(), false, 0);
    for label in labels {
        let [key, text, unit] = [label.key, label.text, label.unit]
            .map(|it| records.string(it).map(|it| leading(it, MOST_KEY_COLUMNS)));
        match (key?, text?, unit?) {
            (BASE_LABEL, ..) => is_base = true,
            (key, "", unit) => {
                parts.push(format!("{key}={} {unit}", label.number).trim_end().to_owned())
            }
            (key, text, _) => parts.push(format!("{key}={text}")),
        }
        length += parts.last().map_or(0, String::len);
        if length > limits::STRING_BYTES {
            fail!(Limit, "The labels of one sample are longer than 16 MiB, which is the limit.");
        }
    }
    parts.order_with(Ord::cmp);
    Ok((parts.join(", "), is_base))
}

/// The keys, and by sample: its position among their stacks if it has one, and whether it is of a base.
fn keys(records: &Records, nodes: &[NodeId]) -> Result<(SampleKeys, Vec<(u32, bool)>)> {
    let (mut keys, mut sets) = (SampleKeys::default(), Vec::from_iter(&records.labels));
    sets.order_by(|set| *set.1);
    let mut known = Vec::new();
    for (labels, _) in sets {
        let (text, is_base) = key_text(records, labels)?;
        known.push((
            if text.is_empty() { KeyId::NONE } else { KeyId(keys.texts.intern(&text).0) },
            is_base,
        ));
        if keys.texts.text_bytes() > limits::LABEL_BYTES {
            fail!(
                Limit,
                "The labels of this pprof profile are longer than 512 MiB together, which is the limit."
            );
        }
    }
    let mut positions = HashMap::default();
    let of_sample = |&(node, labels): &(NodeId, KeyId)| {
        let (node, (key, is_base)) = (nodes[node.index()], known[labels.index()]);
        let position = (!key.is_none()).then(|| {
            *positions.entry(pair(node, key)).or_insert_with(|| {
                keys.stacks.push((node, key));
                keys.stacks.len() as u32 - 1
            })
        });
        (position.unwrap_or(u32::MAX), is_base)
    };
    let by_sample = records.samples.iter().map(of_sample).collect();
    Ok((keys, by_sample))
}

/// The positions of the sample types, with the default first.
fn type_order(records: &Records) -> Result<Vec<usize>> {
    let default = records.string(records.numbers[tag::DEFAULT_SAMPLE_TYPE as usize])?;
    let is_default = |&at: &usize| {
        !default.is_empty() && records.string(records.types[at].name).ok() == Some(default)
    };
    let first = (0..records.types.len()).find(is_default).or(records.types.len().checked_sub(1));
    Ok(first.into_iter().chain((0..records.types.len()).filter(|&at| Some(at) != first)).collect())
}

pub fn content(records: &Records, mut notices: Vec<Notice>) -> Result<Content> {
    let count = records.types.len();
    if records.samples.is_empty() {
        fail!(
            Empty,
            "This pprof profile has no samples. Record for longer, while the program has work to do."
        );
    }
    let has_unit = |it: &ValueType| records.string(it.unit).is_ok_and(|unit| !unit.is_empty());
    if count == 0
        || records.lacks_strings && !records.types.iter().all(has_unit)
        || records.values.len() != count * records.samples.len()
    {
        fail!(
            Unreadable,
            "This pprof profile is cut short or damaged: its samples do not fit its sample types."
        );
    }
    let (stacks, nodes) = stacks(records, &mut notices)?;
    let (keys, by_sample) = keys(records, &nodes)?;
    // A difference of two profiles has the base as negative values.
    let is_diff = records.values.iter().any(|&value| value < 0);
    let mut sides: [Vec<Event>; 2] = Default::default();
    for position in type_order(records)? {
        let kind = &records.types[position];
        let mut name = Some(records.string(kind.name)?)
            .filter(|it| !it.is_empty())
            .unwrap_or("samples")
            .to_owned();
        let (unit, factor) =
            Unit::of_measure(records.string(kind.unit)?).unwrap_or((Unit::count(&name), 1));
        if sides[1].iter().any(|it| it.name == name) {
            name = format!("{name}-{}", position + 1);
        }
        for (events, is_base) in sides.iter_mut().zip([true, false]).filter(|it| is_diff || !it.1) {
            let (mut weights, mut by_key, mut total) =
                (vec![0; stacks.tree.size()], vec![0; keys.stacks.len()], 0u64);
            for (at, (sample, &(keyed, _))) in records.samples.iter().zip(&by_sample).enumerate() {
                let value = records.values[at * count + position];
                if (value < 0) == is_base {
                    let weight = value.saturating_abs().saturating_mul(factor);
                    total = total.saturating_add(weight as u64);
                    check_total(total)?;
                    weights[nodes[sample.0.index()].index()] += weight;
                    by_key.get_mut(keyed as usize).into_iter().for_each(|sum| *sum += weight);
                }
            }
            let (name, unit, weights) =
                (name.clone(), unit.clone(), EventWeights::ByStack(weights));
            events.push(Event { name, unit, total: total as i64, weights, by_key });
        }
    }
    if sides.iter().flatten().all(|event| event.total == 0) {
        fail!(
            Empty,
            "Every sample of this pprof profile has the value 0, so there is nothing to show."
        );
    }
    if is_diff {
        notices.push(Notice::routine(match by_sample.iter().any(|it| it.1) {
            true => "This is a diff of two profiles, and is read as its base and its change.",
            false => "This is a difference: its negative values are shown as the base, and the others as the change. What the two had in common is not in the file.",
        }));
    }
    let origin = Origin {
        started_us: Some(records.numbers[tag::TIME_NANOS as usize] / 1000).filter(|&it| it > 0),
        has_modules: !records.mappings.is_empty(),
        has_lines: stacks.frames.has_files(),
        ..Origin::new("pprof")
    };
    let keys = Some(keys).filter(|it| !it.stacks.is_empty());
    let profile = |events, stacks, keys, notices| {
        let body = Body::Sampled(Samples { events, keys, ..Samples::default() });
        Rc::new(Profile::new(origin.clone(), stacks, body, notices))
    };
    let [base, change] = sides;
    let base = is_diff.then(|| profile(base, stacks.clone(), keys.clone(), Vec::new()));
    let change = profile(change, stacks, keys, notices);
    Ok(match base {
        Some(base) => Content::Pair([base, change]),
        None => Content::Profile(change),
    })
}

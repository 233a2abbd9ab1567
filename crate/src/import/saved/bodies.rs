//! Samples and summaries, which are saved whole, and what they share with traces.

use super::columns::{Columns, check, damaged};
use super::layout::Field;
use crate::error::Result;
use crate::limits;
use crate::profile::*;

/// A weight has no room for more.
const MOST_DECIMALS: u64 = 18;

pub fn unit(columns: &mut Columns) -> Result<Unit> {
    let (unit, per_second) =
        (Unit::count(&columns.text(Field::UnitName)?), columns.number(Field::UnitPerSecond)?);
    let decimals =
        columns.up_to(Field::UnitDecimals, if per_second == 0 { MOST_DECIMALS } else { 0 })?;
    Ok(Unit { per_second, decimals: decimals as u32, ..unit })
}

pub fn thread_names(columns: &mut Columns) -> Result<Vec<ThreadName>> {
    let mut names = Vec::new();
    for _ in 0..columns.number(Field::Threads)? {
        names.push(ThreadName {
            id: columns.string(Field::ThreadId)?,
            name: columns.string(Field::ThreadName)?,
            process: columns.string(Field::ProcessId)?,
            process_name: columns.string(Field::ProcessName)?,
        });
    }
    Ok(names)
}

/// The next of some weights, which may add up to no more than the limit.
fn add_weight(columns: &mut Columns, field: Field, total: &mut u64) -> Result<u64> {
    let weight = columns.up_to(field, limits::TOTAL_WEIGHT - *total)?;
    *total += weight;
    Ok(weight)
}

fn event(
    columns: &mut Columns,
    nodes: usize,
    Samples { threads, extent, keys, .. }: &Samples,
) -> Result<Event> {
    let (name, unit, mut total) = (columns.string(Field::EventName)?, unit(columns)?, 0);
    let weights = if columns.flag(Field::HasSamples)? {
        let (mut samples, mut time_ns) = (Column::default(), 0);
        for _ in 0..columns.number(Field::Samples)? {
            time_ns = columns.moved(Field::SampleTime, time_ns)?;
            // A sample without a time has 0, if none before it had one.
            let is_within = extent.is_some_and(|it| (it.0..=it.1).contains(&time_ns));
            check(time_ns == 0 || is_within, Field::SampleTime)?;
            samples.push(Sample {
                time_ns,
                weight: add_weight(columns, Field::SampleWeight, &mut total)?,
                node: NodeId::at(1 + columns.below(Field::SampleNode, nodes - 1)?),
                thread: columns.below(Field::SampleThread, threads.len())? as u32,
            });
        }
        EventWeights::BySample(samples)
    } else {
        let mut weights = vec![0];
        for _ in 1..nodes {
            weights.push(add_weight(columns, Field::StackWeight, &mut total)? as i64);
        }
        EventWeights::ByStack(weights)
    };
    let by_key = keys.as_ref().map(|keys| weights_by_key(columns, keys, &weights)).transpose()?;
    Ok(Event { name, unit, total: total as i64, weights, by_key: by_key.unwrap_or_default() })
}

fn weights_by_key(
    columns: &mut Columns,
    keys: &SampleKeys,
    all: &EventWeights,
) -> Result<Vec<i64>> {
    let EventWeights::ByStack(all) = all else { return Err(damaged(Field::KeyedWeight)) };
    let mut rest = all.clone();
    let weight = |(node, _): &(NodeId, KeyId)| {
        let weight = columns.up_to(Field::KeyedWeight, rest[node.index()] as u64)? as i64;
        rest[node.index()] -= weight;
        Ok(weight)
    };
    keys.stacks.iter().map(weight).collect()
}

fn sample_keys(columns: &mut Columns, nodes: usize) -> Result<Option<SampleKeys>> {
    let mut keys = SampleKeys::default();
    for _ in 0..columns.number_if_any(Field::KeyedStacks)? {
        let node = NodeId::at(1 + columns.below(Field::KeyedNode, nodes - 1)?);
        keys.stacks.push((node, KeyId(keys.texts.intern(&columns.text(Field::KeyedText)?).0)));
    }
    Ok(Some(keys).filter(|it| !it.stacks.is_empty()))
}

pub fn samples(columns: &mut Columns, stacks: &Stacks) -> Result<Samples> {
    let mut samples = Samples { threads: thread_names(columns)?, ..Samples::default() };
    samples.keys = sample_keys(columns, stacks.tree.size())?;
    if columns.flag(Field::HasTimes)? {
        let first = columns.up_to(Field::FirstTime, u64::MAX - 1)?;
        samples.extent =
            Some((first, first + columns.up_to(Field::TimeLength, u64::MAX - 1 - first)?));
    }
    for _ in 0..columns.number(Field::Events)? {
        samples.events.push(event(columns, stacks.tree.size(), &samples)?);
    }
    check(!samples.events.is_empty(), Field::Events)?;
    Ok(samples)
}

pub fn summary(columns: &mut Columns) -> Result<Summary> {
    let mut summary =
        Summary { total: columns.weight(Field::SummaryTotal)? as i64, rows: Vec::new() };
    let mut totals = [0; 8];
    for _ in 0..columns.number(Field::Rows)? {
        let (name, mut totals) = (columns.string(Field::RowName)?, totals.iter_mut());
        let mut figure =
            |field| add_weight(columns, field, totals.next().unwrap_or(&mut 0)).map(|it| it as i64);
        summary.rows.push(SummaryRow {
            name,
            self_time: figure(Field::RowSelf)?,
            nested_total: figure(Field::RowTotal)?,
            blocked: figure(Field::RowBlocked)?,
            incremental_load: figure(Field::RowLoad)?,
            incremental_hashing: figure(Field::RowHashing)?,
            count: figure(Field::RowCount)?,
            cache_hits: figure(Field::RowHits)?,
            cache_misses: figure(Field::RowMisses)?,
        });
    }
    Ok(summary)
}

//! Writes samples and summaries, which are saved whole, and what they share with traces.

use super::columns::Columns;
use crate::import::layout::{self, Field};
use crate::profile::*;

pub fn write_unit(out: &mut Columns, unit: &Unit) {
    out.text(Field::UnitName, &unit.name);
    out.number(Field::UnitPerSecond, unit.per_second);
    out.number(Field::UnitDecimals, unit.decimals.into());
}

pub fn write_thread_names(out: &mut Columns, threads: &[&ThreadName]) {
    out.count(Field::Threads, threads.len());
    for thread in threads {
        out.text(Field::ThreadId, &thread.id);
        out.text(Field::ThreadName, &thread.name);
        out.text(Field::ProcessId, &thread.process);
        out.text(Field::ProcessName, &thread.process_name);
    }
}

pub fn write_samples(out: &mut Columns, Samples { events, threads, extent, keys }: &Samples) {
    out.text(Field::Body, layout::SAMPLES);
    write_thread_names(out, &Vec::from_iter(threads));
    out.flag(Field::HasTimes, extent.is_some());
    if let &Some((first, last)) = extent {
        out.number(Field::FirstTime, first);
        out.number(Field::TimeLength, last - first);
    }
    out.count(Field::KeyedStacks, keys.as_ref().map_or(0, |it| it.stacks.len()));
    if let Some(SampleKeys { texts, stacks }) = keys {
        for (node, key) in stacks {
            out.count(Field::KeyedNode, node.index() - 1);
            out.text(Field::KeyedText, &texts[NameId(key.0)]);
        }
    }
    out.count(Field::Events, events.len());
    for event in events {
        event.by_key.iter().for_each(|&weight| out.number(Field::KeyedWeight, weight as u64));
        out.text(Field::EventName, &event.name);
        write_unit(out, &event.unit);
        out.flag(Field::HasSamples, event.samples().is_some());
        match &event.weights {
            EventWeights::ByStack(weights) => weights[1..]
                .iter()
                .for_each(|&weight| out.number(Field::StackWeight, weight as u64)),
            EventWeights::BySample(samples) => {
                out.count(Field::Samples, samples.len());
                let mut previous = 0;
                for &Sample { time_ns, weight, node, thread } in samples.iter() {
                    out.moved(
                        Field::SampleTime,
                        std::mem::replace(&mut previous, time_ns),
                        time_ns,
                    );
                    out.number(Field::SampleWeight, weight);
                    out.count(Field::SampleNode, node.index() - 1);
                    out.number(Field::SampleThread, thread.into());
                }
            }
        }
    }
}

pub fn write_summary(out: &mut Columns, summary: &Summary) {
    out.text(Field::Body, layout::SUMMARY);
    out.number(Field::SummaryTotal, summary.total as u64);
    out.count(Field::Rows, summary.rows.len());
    for row in &summary.rows {
        out.text(Field::RowName, &row.name);
        for (field, figure) in [
            (Field::RowSelf, row.self_time),
            (Field::RowTotal, row.nested_total),
            (Field::RowBlocked, row.blocked),
            (Field::RowLoad, row.incremental_load),
            (Field::RowHashing, row.incremental_hashing),
            (Field::RowCount, row.count),
            (Field::RowHits, row.cache_hits),
            (Field::RowMisses, row.cache_misses),
        ] {
            out.number(field, figure as u64);
        }
    }
}

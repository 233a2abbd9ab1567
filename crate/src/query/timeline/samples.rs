//! Samples become boxes only when drawn: each pixel takes the stack of one sample, and neighbours
//! that share frames merge.

use super::busy::Busy;
use super::piece::{Piece, Region, Track};
use crate::profile::*;
use crate::query::filtered_profile::FilteredProfile;

#[derive(Clone, Copy)]
struct Stretch {
    start: u64,
    end: u64,
    /// Of the tree after the rules.
    node: NodeId,
}

/// A thread's samples in order of time. Each lasts until the next, unless the thread was idle.
pub struct SampleTrack(Vec<Stretch>);

pub fn tracks(
    filtered: &FilteredProfile,
    event: &Event,
    depths: &[u32],
    origin: u64,
    busy: &mut Busy,
) -> Vec<Track<SampleTrack>> {
    let mut threads: Vec<Vec<Stretch>> = vec![Vec::new(); filtered.selected.len()];
    for sample in
        event.samples().into_iter().flat_map(Column::iter).filter(|sample| {
            filtered.selected[sample.thread as usize] && filtered.is_kept(sample.node)
        })
    {
        let end = sample.time_ns.saturating_add(sample.weight);
        threads[sample.thread as usize].push(Stretch {
            start: sample.time_ns,
            end,
            node: filtered.ruled.weight_of(sample.node),
        });
    }
    threads.iter_mut().for_each(|run| run.sort_by_cached_key(|stretch| stretch.start));
    // Only a clock event's period is a time. Otherwise, the usual gap has to do.
    let mut gaps: Vec<u64> = threads
        .iter()
        .flat_map(|run| run.windows(2).map(|pair| pair[1].start - pair[0].start))
        .collect();
    let middle = gaps.len() / 2;
    let usual_gap = if gaps.is_empty() { 1000 } else { *gaps.select_nth_unstable(middle).1 };
    let track = |(thread, mut run): (usize, Vec<Stretch>)| {
        let mut next = u64::MAX;
        for stretch in run.iter_mut().rev() {
            let length = if event.unit.is_time() { stretch.end - stretch.start } else { usual_gap };
            stretch.end = if next - stretch.start <= length.saturating_mul(2) {
                next
            } else {
                stretch.start.saturating_add(length)
            };
            busy.add(
                stretch.start.saturating_sub(origin) as f64,
                stretch.end.saturating_sub(origin) as f64,
                1.0,
            );
            next = stretch.start;
        }
        let depth = run.iter().map(|stretch| depths[stretch.node.index()]).max()? as usize;
        Some(Track {
            thread,
            start: run.first()?.start,
            end: run.last()?.end,
            depth,
            content: SampleTrack(run),
        })
    };
    threads.into_iter().enumerate().filter_map(track).collect()
}

impl SampleTrack {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn pieces(
        &self,
        filtered: &FilteredProfile,
        depths: &[u32],
        region: &Region,
        found: &mut dyn FnMut(Piece),
    ) {
        let (tree, least) = (&filtered.ruled.stacks.tree, region.narrowest as u64);
        let mut range = self.0.partition_point(|it| it.end < region.from)
            ..self.0.partition_point(|it| it.start <= region.to);
        if region.narrowest == 0.0 && !range.is_empty() {
            // A tooltip needs the whole of the box under it.
            let frame = |index: usize| {
                tree.ancestry(self.0[index].node)
                    .filter(|node| depths[node.index()] as usize == region.rows.end)
                    .last()
            };
            let joins = |index: usize| {
                self.0[index - 1].end == self.0[index].start && frame(index - 1) == frame(index)
            };
            let first = (1..=range.start)
                .rev()
                .take_while(|&index| joins(index))
                .last()
                .map_or(range.start, |index| index - 1);
            range = first
                ..(range.end..self.0.len())
                    .take_while(|&index| joins(index))
                    .last()
                    .map_or(range.end, |index| index + 1);
        }
        // The open box of each row in the region, and the stack that is being added, leaf first.
        let (mut open, mut path) = (Vec::<Piece>::new(), Vec::new());
        let (mut rest, mut previous) = (self.0.get(range).unwrap_or_default(), NodeId::NONE);
        while let Some((first, later)) = rest.split_first() {
            let skipped = later.partition_point(|it| it.end < first.start.saturating_add(least));
            let end = later[..skipped].last().unwrap_or(first).end;
            if std::mem::replace(&mut previous, first.node) != first.node {
                let is_in_rows =
                    |node: &NodeId| region.rows.contains(&(depths[node.index()] as usize - 1));
                path.clear();
                path.extend(tree.ancestry(first.node).filter(is_in_rows));
            }
            let continues = |(piece, node): &(&Piece, &NodeId)| {
                piece.node == **node && piece.end.saturating_add(least / 2) >= first.start
            };
            let shared = open.iter().zip(path.iter().rev()).take_while(continues).count();
            open.drain(shared..).for_each(&mut *found);
            open.iter_mut().for_each(|piece| piece.end = end);
            for (row, &node) in (region.rows.start..).zip(path.iter().rev()).skip(shared) {
                open.push(Piece {
                    row,
                    start: first.start,
                    end,
                    node,
                    key: KeyId::NONE,
                    is_waiting: false,
                    is_merged: false,
                });
            }
            rest = &later[skipped..];
        }
        open.into_iter().for_each(found);
    }

    /// The runs of samples whose outermost matching frame is the same.
    pub fn matching(&self, outermost: &[NodeId], found: &mut dyn FnMut(Piece)) {
        let matched = |stretch: &Stretch| outermost[stretch.node.index()];
        for run in self
            .0
            .chunk_by(|a, b| a.end == b.start && matched(a) == matched(b))
            .filter(|run| !matched(&run[0]).is_none())
        {
            found(Piece {
                row: 0,
                start: run[0].start,
                end: run[run.len() - 1].end,
                node: matched(&run[0]),
                key: KeyId::NONE,
                is_waiting: false,
                is_merged: false,
            });
        }
    }
}

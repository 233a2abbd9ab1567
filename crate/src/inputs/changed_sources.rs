//! Tells whether a source file was the same on both sides of a diff. If not, a line's number means nothing.

use crate::profile::path::file_name;
use crate::profile::{Body, EventWeights, Id, Profile, stable_hash, without_home};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// What a profile shows of one function's lines.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Function {
    /// Of its name and its file's.
    id: u64,
    /// A position among the files.
    file: usize,
    first_line: u32,
    lines: Vec<u32>,
    /// The line that has a tenth of the profile's weight or more. Chance does not make such a one vanish.
    hot_line: Option<u32>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SourceMarks {
    /// Each with the checksum of its text, if that is known.
    files: Vec<(String, Option<u64>)>,
    functions: Vec<Function>,
}

/// By frame, with all that it calls. Also returns the total.
fn frame_weights(profile: &Profile) -> (Vec<i64>, i64) {
    let (stacks, mut weights) = (&profile.stacks, vec![0i64; profile.stacks.frames.all().len()]);
    let Body::Sampled(samples) = &profile.body else { return (weights, 1) };
    let mut by_node = vec![0; stacks.tree.size()];
    match &samples.events[0].weights {
        EventWeights::ByStack(all) => by_node.iter_mut().zip(all).for_each(|(own, it)| *own = *it),
        EventWeights::BySample(all) => {
            all.iter().for_each(|it| by_node[it.node.index()] += it.weight as i64)
        }
    }
    let totals = stacks.tree.totals(by_node);
    // The heaviest stack stands for all, so that a recursion does not count many times.
    for (node, _, frame) in stacks.tree.iter() {
        weights[frame.index()] = weights[frame.index()].max(totals[node.index()]);
    }
    (weights, totals[0].max(1))
}

impl SourceMarks {
    pub fn of(profile: &Profile) -> Self {
        if !profile.stacks.frames.has_current_lines() {
            return Self::default();
        }
        let (frames, (weights, total)) = (&profile.stacks.frames, frame_weights(profile));
        let (mut marks, mut files, mut functions) =
            (Self::default(), HashMap::default(), HashMap::default());
        for (frame, weight) in frames.all().iter().zip(weights).filter(|it| !it.0.file.is_none()) {
            let path = &frames.names[frame.file];
            let file = *files.entry(frame.file).or_insert_with(|| {
                let path = without_home(path).into_owned();
                let checksum = profile.origin.checksums.get(&path).copied();
                marks.files.push((path, checksum));
                marks.files.len() - 1
            });
            let (position, most) = functions.entry((frame.name, frame.file)).or_insert_with(|| {
                let id = stable_hash((&frames.names[frame.name], file_name(path)));
                marks.functions.push(Function {
                    id,
                    file,
                    first_line: u32::MAX,
                    ..Function::default()
                });
                (marks.functions.len() - 1, total / 10)
            });
            let function = &mut marks.functions[*position];
            // Overloads and closures share a name, and any of them may be missing from the samples.
            function.first_line =
                if [u32::MAX, frame.line].contains(&function.first_line) { frame.line } else { 0 };
            function.lines.push(frame.current_line);
            if weight > *most && frame.current_line != 0 {
                (function.hot_line, *most) = (Some(frame.current_line), weight);
            }
        }
        marks
    }
}

/// The paths, on either side, of the files that differ.
pub fn changed_files<'a>([base, change]: [Vec<&'a SourceMarks>; 2]) -> Vec<String> {
    if base.is_empty() {
        return Vec::new();
    }
    let functions = |side: Vec<&'a SourceMarks>| {
        side.into_iter()
            .flat_map(|marks| marks.functions.iter().map(|it| (it, &marks.files[it.file])))
    };
    let base = HashMap::from_iter(functions(base).map(|it| (it.0.id, it)));
    let mut changed = BTreeSet::new();
    for (new, new_file) in functions(change) {
        let Some(&(old, old_file)) = base.get(&new.id) else { continue };
        let has_moved = old.first_line != new.first_line && old.first_line.min(new.first_line) > 0;
        let hot_lines = old.hot_line.zip(new.hot_line);
        let has_lost_a_line =
            hot_lines.is_some_and(|it| !new.lines.contains(&it.0) || !old.lines.contains(&it.1));
        if old_file.1.zip(new_file.1).map_or(has_moved || has_lost_a_line, |(old, new)| old != new)
        {
            changed.extend([&old_file.0, &new_file.0]);
        }
    }
    changed.into_iter().cloned().collect()
}

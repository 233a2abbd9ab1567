//! Sorts the files of one side into the parts of a build, and the runs of each part.

use super::Outline;
use crate::profile::Format;
use crate::rustc::command::Command;
use foldhash::HashMap;

/// Positions in `files`: for each part, its runs in the order given.
pub fn parts(files: &[&Outline], as_runs: bool) -> Vec<Vec<usize>> {
    let mut parts: Vec<Vec<usize>> = Vec::new();
    let mut index = HashMap::default();
    for (position, file) in files.iter().enumerate() {
        let next = parts.len();
        let part =
            file.identity.as_ref().map_or(next, |identity| *index.entry(identity).or_insert(next));
        parts.resize_with(parts.len().max(part + 1), Vec::new);
        parts[part].push(position);
    }
    let is_one_program = files.iter().all(|file| file.program == files[0].program);
    if as_runs && is_one_program && parts.iter().any(|runs| runs.len() == 1) {
        return vec![(0..files.len()).collect()];
    }
    parts
}

/// For each file of each side, a title for its crate that is the same on both sides, and is as
/// long as it takes to tell the crate from others of its side.
pub fn titles(sides: &[Vec<&Outline>]) -> Vec<Vec<String>> {
    let fields = |file: &Outline| match &file.command {
        Some(command) => Command::parse(command).titles(),
        None => file.name.rsplit(['/', '\\']).take(4).map(str::to_owned).collect(),
    };
    // Each file with its side, its identity and its fields.
    let files = sides
        .iter()
        .enumerate()
        .flat_map(|(side, files)| files.iter().map(move |&file| (side, file)));
    let files: Vec<_> = files
        .map(|(side, file)| (side, file.identity.as_ref().unwrap_or(&file.name), fields(file)))
        .collect();
    let mut chosen: Vec<Vec<&str>> = files.iter().map(|file| vec![file.2[0].as_str()]).collect();
    for level in 1..6 {
        let field = |index: usize| files[index].2.get(level).map_or("", String::as_str);
        let mut first: HashMap<(usize, &[&str]), usize> = HashMap::default();
        let mut is_needed = foldhash::HashSet::default();
        for (index, (side, identity, _)) in files.iter().enumerate() {
            let other = *first.entry((*side, &chosen[index])).or_insert(index);
            if files[other].1 != *identity && field(other) != field(index) {
                is_needed.insert(chosen[index].clone());
            }
        }
        for (index, title) in chosen.iter_mut().enumerate() {
            if is_needed.contains(title) && !field(index).is_empty() {
                title.push(field(index));
            }
        }
    }
    let mut titles = chosen.into_iter().map(|title| match &title[1..] {
        [] => title[0].to_owned(),
        qualifiers => format!("{} ({})", title[0], qualifiers.join(", ")),
    });
    sides.iter().map(|files| titles.by_ref().take(files.len()).collect()).collect()
}

/// When a build started, if the files are the parts of one. Repeated runs each have their own start.
pub fn build_start(files: &[&Outline]) -> Option<u64> {
    let is_build = files.len() > 1 && parts(files, false).len() == files.len();
    files.iter().filter_map(|file| file.started_us).min().filter(|_| is_build)
}

/// Of profiles that were found together, why each is no part of the whole, if it is not.
pub fn set_aside(files: &[&Outline]) -> Vec<Option<String>> {
    let mut counts = Vec::new();
    for file in files.iter().filter(|file| !file.is_probe) {
        match counts.iter_mut().find(|(format, _)| *format == file.format) {
            Some((_, count)) => *count += 1,
            None => counts.push((file.format, 1)),
        }
    }
    // Summaries and folded stacks are usually made from the recordings beside them.
    let is_recording = |format| !matches!(format, Format::Summary | Format::Folded);
    let main = counts
        .into_iter()
        .rev()
        .max_by_key(|&(format, count)| (is_recording(format), count))
        .map(|it| it.0);
    let reason = |file: &&Outline| match main? {
        _ if file.is_probe => Some("This is cargo probing the compiler, not a crate.".to_owned()),
        main if main != file.format => Some(format!(
            "Its format is {}, but that of the files beside it is {}.",
            file.format_title,
            main.title()
        )),
        _ => None,
    };
    files.iter().map(reason).collect()
}

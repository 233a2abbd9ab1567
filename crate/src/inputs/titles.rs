//! Titles for the parts of a build. Parts with the same title pair up in a diff.

use super::files::OpenProfile;
use crate::profile::path::{components, file_name};
use foldhash::{HashMap, HashSet};

/// A part's name, and then ever finer ways to tell it from others of that name.
fn fields<'a>(runs: &[OpenProfile<'a>], renamed: &HashSet<&str>) -> Vec<&'a str> {
    let first = runs[0];
    let named =
        runs.iter().filter_map(|it| it.outline.compilation.as_ref()).find(|it| it.name.is_some());
    match named.and_then(|it| Some((it, it.name.as_deref()?))) {
        Some((compilation, name)) if !compilation.goes_by_file_name => {
            [name].into_iter().chain(compilation.qualifiers.iter().map(String::as_str)).collect()
        }
        Some((_, source)) if renamed.contains(source) => components(source).rev().take(4).collect(),
        _ => components(first.name).rev().take(4).collect(),
    }
}

/// The sources whose profiles have several file names, so that those cannot be their titles.
fn renamed_sources<'a>(sides: &[Vec<Vec<OpenProfile<'a>>>; 2]) -> HashSet<&'a str> {
    let mut file_names = HashMap::default();
    let is_renamed = |profile: &OpenProfile<'a>| {
        let (source, name) = (profile.subject()?.0, file_name(profile.name));
        (*file_names.entry(source).or_insert(name) != name).then_some(source)
    };
    sides.iter().flatten().flatten().filter_map(is_renamed).collect()
}

/// For each part of each side, a title as long as it takes to tell it from the others of its side.
pub fn titles(sides: &[Vec<Vec<OpenProfile>>; 2]) -> [Vec<String>; 2] {
    let renamed = renamed_sources(sides);
    let parts =
        (0..).zip(sides).flat_map(|(side, parts)| parts.iter().map(move |runs| (side, runs)));
    let parts: Vec<(usize, Vec<&str>)> =
        parts.map(|(side, runs)| (side, fields(runs, &renamed))).collect();
    let mut chosen: Vec<Vec<&str>> = parts.iter().map(|(_, fields)| vec![fields[0]]).collect();
    for level in 1..parts.iter().map(|(_, fields)| fields.len()).max().unwrap_or(0) {
        let field = |index: usize| parts[index].1.get(level).copied().unwrap_or_default();
        let (mut first, mut is_needed) = (HashMap::default(), HashSet::default());
        for (index, (side, _)) in parts.iter().enumerate() {
            if field(*first.entry((side, &chosen[index])).or_insert(index)) != field(index) {
                is_needed.insert(chosen[index].clone());
            }
        }
        for (index, title) in chosen.iter_mut().enumerate() {
            if is_needed.contains(title) && !field(index).is_empty() {
                title.push(field(index));
            }
        }
    }
    let (mut titles, mut uses) = ([Vec::new(), Vec::new()], HashMap::default());
    for ((side, _), title) in parts.iter().zip(&chosen) {
        let mut qualifiers: Vec<String> = title[1..].iter().map(|&it| it.to_owned()).collect();
        // What is left differs in hashes, which a fix changes. Its place in the build stays.
        let count = *uses.entry((side, title)).and_modify(|count| *count += 1).or_insert(1);
        qualifiers.extend((count > 1).then(|| format!("no. {count}")));
        titles[*side].push(match qualifiers.is_empty() {
            true => title[0].to_owned(),
            false => format!("{} ({})", title[0], qualifiers.join(", ")),
        });
    }
    titles
}

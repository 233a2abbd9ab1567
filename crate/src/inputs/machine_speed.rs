//! Tells how fast the machine was in each run of a diff, by the published crates that both sides compiled
//! alike. On a shared machine, even CPU time drifts by more than a gate's limit.

use super::counted::Parts;
use super::files::OpenProfile;
use foldhash::HashMap;

/// Fewer crates than this, or less CPU time, vary too much by themselves.
const LEAST_CRATES: usize = 5;
const LEAST_CPU_US: f64 = 2e6;

/// Equal for compilations that did the same work. Nobody edits a published crate, whose folder has its version.
fn work_of<'a>(profile: &OpenProfile<'a>) -> Option<(&'a str, &'a str, u64)> {
    let (outline, step) = (profile.outline, profile.outline.origin.step.as_ref()?);
    let (compilation, package) = (outline.compilation.as_ref()?, &step.package);
    let folder = format!("{}-{}", package.name, package.version);
    let is_published =
        !package.is_own && compilation.unit.as_ref()?.source_folder.contains(&folder);
    let identity = compilation.identity.as_deref().filter(|_| is_published)?;
    Some((identity, &step.build.compiler, outline.records))
}

/// For the base and the change: by run, the CPU time of those crates, as a multiple of the change's mean.
/// Nothing if there are too few of them.
pub fn slowness(parts: &[Parts; 2]) -> Option<[Vec<f64>; 2]> {
    let runs = parts.each_ref().map(|side| side.iter().map(|it| it.1.len()).max().unwrap_or(0));
    let [base, change] = [0, 1].map(|side| {
        let steady = parts[side].iter().filter_map(|(_, profiles)| {
            let work = work_of(&profiles[0]).filter(|_| profiles.len() == runs[side])?;
            let cpu = |it: &OpenProfile| {
                it.outline.origin.step.as_ref()?.cpu_us.filter(|_| work_of(it) == Some(work))
            };
            Some((work, profiles.iter().map(cpu).collect::<Option<Vec<u64>>>()?))
        });
        HashMap::from_iter(steady)
    });
    let (mut sums, mut count) = (runs.map(|runs| vec![0.0; runs]), 0);
    for both in change.iter().filter_map(|(work, after)| Some([base.get(work)?, after])) {
        let cells = sums.iter_mut().flatten().zip(both.into_iter().flatten());
        cells.for_each(|(sum, &cpu)| *sum += cpu as f64);
        count += 1;
    }
    let mean = sums[1].iter().sum::<f64>() / runs[1] as f64;
    let is_enough = count >= LEAST_CRATES && sums.iter().flatten().all(|&it| it >= LEAST_CPU_US);
    is_enough.then(|| sums.map(|side| side.iter().map(|sum| sum / mean).collect()))
}

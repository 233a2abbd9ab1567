//! Findings about cargo's settings.

use super::finding::{Finding, rough_time};
use crate::profile::Build;
use crate::report::BuildCosts;

/// Of the time for generating and linking code. Line tables alone saved 17% to 24% of that in the three
/// projects of the benchmark.
const DEBUGINFO_SHARE: f64 = 0.2;
/// On the low side: lld took 76% less time than GNU ld for the benchmark's web service.
const LINKER_SHARE: f64 = 0.6;

pub fn debug_information(costs: &BuildCosts) -> Option<Finding> {
    let units = &costs.graph.units;
    let profile = &units.iter().find(|unit| unit.has_full_debuginfo)?.profile;
    let share = |unit: usize| match units[unit].has_full_debuginfo {
        true => DEBUGINFO_SHARE * costs.units[unit].backend_share,
        false => 0.0,
    };
    Some(Finding {
        name: "Write less debug information".to_owned(),
        saving: costs.saving(&share),
        place: "Cargo.toml".to_owned(),
        advice: "Backtraces and profilers keep their files and lines. A debugger can no longer show variables."
            .to_owned(),
        change: format!("[profile.{profile}]\ndebug = \"line-tables-only\""),
        ..Finding::default()
    })
}

/// From 1.90 on, rustc links with lld by itself on x86-64 Linux. Apple's linker is fast too.
fn has_slow_linker(Build { compiler, host, .. }: &Build) -> bool {
    let minor = compiler.split('.').nth(1).and_then(|it| it.parse::<u32>().ok());
    let has_lld = host == "x86_64-unknown-linux-gnu" && minor.is_none_or(|minor| minor >= 90);
    host.contains("linux") && !has_lld
}

pub fn linker(costs: &BuildCosts, build: &Build) -> Option<Finding> {
    let linking = |unit: usize| match costs.graph.units[unit].has_chosen_linker {
        true => 0.0,
        false => costs.units[unit].linker,
    };
    let share = |unit: usize| LINKER_SHARE * linking(unit) / costs.units[unit].duration().max(1.0);
    has_slow_linker(build).then(|| Finding {
        name: "Use a faster linker".to_owned(),
        saving: costs.saving(&share),
        place: ".cargo/config.toml".to_owned(),
        advice: format!(
            "The system's linker takes {}. Install lld, and have it used instead.",
            rough_time(costs.graph.all().map(linking).sum())
        ),
        change: format!("[target.{}]\nrustflags = [\"-C\", \"link-arg=-fuse-ld=lld\"]", build.host),
        ..Finding::default()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_linker_is_advised_where_a_fast_one_is_the_default() {
        let is_slow = |(minor, host): (u32, &str)| {
            has_slow_linker(&Build {
                compiler: format!("rustc 1.{minor}.0"),
                host: host.into(),
                ..Build::default()
            })
        };
        let (intel, arm) = ("x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu");
        let cases = [(89, intel), (90, intel), (95, arm), (89, "aarch64-apple-darwin")];
        assert_eq!(cases.map(is_slow), [true, false, true, false]);
    }
}

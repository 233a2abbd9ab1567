//! Ranks the findings, and sets them against the build's figures.

use super::finding::{Finding, LEAST_SHARE, rough_time, time};
use super::{cpp, dependencies, own_code, settings};
use crate::compilers::{Phase, UnitKind};
use crate::inputs::{Grouping, Part};
use crate::profile::{Unit, counted};
use crate::query::{Figure, leftover};
use crate::report::{BuildCosts, Report, RunTotals, Saving, mean};
use crate::sort::SharedSort;
use crate::views::fact::Fact;
use crate::views::tables::{Cell, Table};
use serde::Serialize;

#[derive(Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct BuildOverview {
    pub facts: Vec<Fact>,
    pub findings: Vec<Finding>,
    /// Each part on it, with what it adds.
    pub critical_path: Vec<Fact>,
    /// Of a warm build: each part, with why and how it was rebuilt.
    pub rebuilt: Vec<Fact>,
    pub remarks: Vec<String>,
    #[serde(skip)]
    total: Saving,
}

fn shares(saving: Saving, total: Saving) -> [f64; 2] {
    [saving.cpu / total.cpu.max(1.0), saving.wall / total.wall.max(1.0)]
}

fn candidates(
    crates: &Report,
    costs: &BuildCosts,
    path: &[(usize, f64)],
    code: &[&Report],
) -> Vec<Finding> {
    let (graph, build) = (&costs.graph, crates.inputs.change.build());
    let mut all = dependencies::duplicates(costs);
    for package in graph.direct_dependencies() {
        all.extend(dependencies::dropping(costs, package));
        all.extend(dependencies::trimming(costs, package));
    }
    let may_matter = |&unit: &usize| {
        costs.units[unit].duration() * costs.jobs as f64 >= LEAST_SHARE * costs.total.wall
    };
    for run in
        graph.all().filter(|&unit| graph.units[unit].kind == UnitKind::ScriptRun).filter(may_matter)
    {
        all.extend(match graph.is_own(run) {
            true => Some(own_code::shortening_script(costs, run)),
            false => dependencies::avoiding_script(costs, run),
        });
    }
    all.extend(path.iter().filter_map(|it| own_code::splitting(costs, it.0)));
    all.extend(settings::debug_information(costs));
    all.extend(build.and_then(|build| settings::linker(costs, build)));
    all.extend(code.iter().flat_map(|report| own_code::items(costs, report, code[0])));
    all
}

/// `how` qualifies the savings: `about`, or `up to`.
fn ranked(mut findings: Vec<Finding>, total: Saving, how: &str) -> Vec<Finding> {
    findings.retain(|it| shares(it.saving, total).iter().any(|&share| share >= LEAST_SHARE));
    findings.order_by(|it| !((shares(it.saving, total).iter().sum::<f64>() * 1e9) as u64));
    for finding in &mut findings {
        let (Saving { cpu, wall }, [of_cpu, of_wall]) =
            (finding.saving, shares(finding.saving, total));
        let part = |(ns, share, kind): (f64, f64, &str)| {
            (share >= 0.005)
                .then(|| format!("{} of {kind} time ({:.0}%)", rough_time(ns), 100.0 * share))
        };
        let parts = [(cpu, of_cpu, "CPU"), (wall, of_wall, "wall")].into_iter().filter_map(part);
        finding.saves = format!("Saves {how} {}.", parts.collect::<Vec<_>>().join(" and "));
    }
    findings
}

fn facts(crates: &Report, costs: &BuildCosts, path: f64) -> Vec<Fact> {
    let (side, Saving { cpu, wall }) = (&crates.inputs.change, costs.total);
    let cores = side.build().map_or(costs.jobs as u32, |build| build.cores);
    let idle = (f64::from(cores) * wall - cpu).max(0.0);
    let steps = || side.members().filter_map(|it| Some((it, it.step.as_ref()?)));
    let peak = side
        .members()
        .zip(side.titles())
        .filter_map(|(it, title)| Some((it.step.as_ref()?.peak_bytes?, title)))
        .max();
    let is_measured = steps().any(|it| it.1.cpu_us.is_some());
    let facts = [
        ("Build", side.build().map(|it| format!("{}, with {}", it.command, it.compiler))),
        (if is_measured { "CPU time" } else { "Work" }, Some(time(cpu))),
        ("Wall time without the profiler", Some(time(wall))),
        ("Critical path", Some(time(path))),
        (
            "Idle cores",
            Some(format!(
                "{}, or {:.0}% of {}",
                time(idle),
                100.0 * idle / (f64::from(cores) * wall).max(1.0),
                counted(cores, "core")
            )),
        ),
        (
            "Most memory",
            peak.map(|(bytes, title)| {
                format!("{}, for {title}", Cell::Bytes(bytes as i64).text(&crates.unit, false))
            }),
        ),
    ];
    facts
        .into_iter()
        .filter_map(|(title, text)| Some(Fact { title: title.to_owned(), text: text? }))
        .collect()
}

fn rebuilt(crates: &Report) -> Vec<Fact> {
    let parts = crates.inputs.change.parts.iter().zip(&crates.change.parts);
    let fact = |(part, runs): (&Part, &Vec<RunTotals>)| {
        let (step, known) = (
            part.runs[0].step.as_ref().filter(|it| it.build.is_warm)?,
            runs[0].coverage.milestones,
        );
        let reason = if step.reason.is_empty() { "it was not built before" } else { &step.reason };
        let units = known.compiled.saturating_add(known.reused);
        let texts = [
            Some(format!("Because {reason}.")),
            (units > 0).then(|| {
                format!("It reused {} of {}.", known.reused, counted(units, "codegen unit"))
            }),
            (known.linker > 0.0).then(|| format!("Linking took {}.", time(known.linker))),
        ];
        Some(Fact {
            title: part.title.clone(),
            text: texts.into_iter().flatten().collect::<Vec<_>>().join(" "),
        })
    };
    parts.filter_map(fact).collect()
}

fn unexplained(crates: &Report, items: Option<&Report>) -> String {
    let Some(items) = items else {
        return "None of the work can be traced to your functions, since no crate has keys."
            .to_owned();
    };
    let side = &crates.inputs.change;
    let work = |is_keyless: bool| {
        let parts =
            side.parts.iter().zip(&crates.change.parts).filter(|it| it.0.lacks_keys == is_keyless);
        parts.map(|(_, runs)| mean(runs, |run| run.work as f64)).sum::<f64>()
            / crates.unit.per_timeline_unit()
    };
    let nameless = items
        .names
        .find(leftover(Grouping::Item, Phase::Other))
        .map_or(0, |it| items.change.row(it)[Figure::SelfWeight]);
    let percent = |ns: f64| 100.0 * ns / (work(true) + work(false)).max(1.0);
    let nameless = percent(nameless as f64 / items.unit.per_timeline_unit());
    match percent(work(true)) {
        keyless @ 0.5.. => format!(
            "{keyless:.0}% of the work is in crates without keys, and is known only by crate and phase. \
             Another {nameless:.0}% is in crates with keys, but belongs to no source item."
        ),
        _ => format!("{nameless:.0}% of the work belongs to no source item."),
    }
}

fn steps(costs: &BuildCosts, path: &[(usize, f64)]) -> Vec<Fact> {
    let title = |unit: usize| costs.graph.parts[unit].title.clone();
    path.iter().map(|&(unit, ns)| Fact { title: title(unit), text: time(ns) }).collect()
}

/// Each part on it, with what it adds. `crates` is an unfiltered report by crate.
pub fn critical_path(crates: &Report) -> Vec<Fact> {
    if crates.traits().compiler().keys_name_headers {
        return Vec::new();
    }
    let costs = BuildCosts::new(crates);
    steps(&costs, &costs.critical_path())
}

const NOTHING_STANDS_OUT: &str = "Nothing stands out: no one change would save 2% of the build.";

/// A trace of clang says nothing of what waits for it, so there is no schedule to replay.
fn cpp_overview(files: &Report, code: &[&Report]) -> BuildOverview {
    let total =
        Saving { cpu: files.change.work() as f64 / files.unit.per_timeline_unit(), wall: 0.0 };
    let findings = ranked(code.iter().flat_map(|it| cpp::findings(it)).collect(), total, "up to");
    let remarks = [
        findings.is_empty().then_some(NOTHING_STANDS_OUT),
        (findings.len() > 1).then_some(
            "The savings overlap: a header’s time has that of the templates that it instantiates.",
        ),
        Some(
            "clang leaves out what takes under 0.5 ms, unless `-ftime-trace-granularity` says otherwise.",
        ),
    ];
    let remarks = remarks.into_iter().flatten().map(str::to_owned).collect();
    BuildOverview { facts: cpp::facts(files), findings, remarks, total, ..BuildOverview::default() }
}

/// Of the change, from the reports for the plan's build queries.
pub fn build_overview(crates: &Report, code: &[&Report]) -> BuildOverview {
    if crates.traits().compiler().keys_name_headers {
        return cpp_overview(crates, code);
    }
    let costs = BuildCosts::new(crates);
    let path = costs.critical_path();
    let findings = ranked(candidates(crates, &costs, &path, code), costs.total, "about");
    let remarks = [
        findings.is_empty().then(|| NOTHING_STANDS_OUT.to_owned()),
        (findings.len() > 1).then(|| "The savings are estimates, and overlap.".to_owned()),
        crates.query.own_only.then(|| "These figures are of the workspace’s own crates alone.".to_owned()),
        Some(unexplained(crates, code.first().copied())),
        (crates.inputs.change.build().is_none() && crates.inputs.change.has_graph()).then(|| {
            "`cargo selftime` also records CPU time, build scripts, features and how much you use each dependency.".to_owned()
        }),
    ];
    BuildOverview {
        facts: facts(crates, &costs, path.iter().map(|it| it.1).sum()),
        findings,
        critical_path: steps(&costs, &path),
        rebuilt: rebuilt(crates),
        remarks: remarks.into_iter().flatten().collect(),
        total: costs.total,
    }
}

impl BuildOverview {
    /// The findings, for programs.
    pub fn table(&self) -> Table {
        let rows = self.findings.iter().map(|it| (it.name.clone(), String::new(), false));
        let mut table = Table::new(&Unit::nanoseconds(), "Finding", rows);
        let mut add = |id, title, cell: &dyn Fn(&Finding) -> Cell| {
            table.add(id, title, "", self.findings.iter().map(cell));
        };
        add("saving", "CPU time", &|it| Cell::Weight(it.saving.cpu.round() as i64));
        add("place", "Where", &|it| Cell::Text(it.place.clone()));
        add("advice", "Advice", &|it| Cell::Text(it.advice.clone()));
        add("change", "Change", &|it| Cell::Text(it.change.clone()));
        add("saving_percent", "% of CPU time", &|it| {
            Cell::Percent(100.0 * shares(it.saving, self.total)[0])
        });
        add("wall_saving", "Wall time", &|it| Cell::Weight(it.saving.wall.round() as i64));
        add("wall_saving_percent", "% of wall time", &|it| {
            Cell::Percent(100.0 * shares(it.saving, self.total)[1])
        });
        table
    }
}

//! Writes the manifest of a build that `cargo selftime` recorded.

use super::columns::Columns;
use crate::import::layout::Field;
use crate::profile::{BuildStep, DirectDependency};

fn write_texts(out: &mut Columns, count: Field, field: Field, texts: &[String]) {
    out.count(count, texts.len());
    texts.iter().for_each(|text| out.text(field, text));
}

fn write_dependency(out: &mut Columns, dependency: &DirectDependency) {
    out.text(Field::DependencyPackage, &dependency.package);
    out.text(Field::DependencyPlace, &dependency.place);
    out.number(Field::Uses, dependency.uses.into());
    out.text(Field::FirstUse, &dependency.first_use);
    write_texts(out, Field::SpareFeatures, Field::SpareFeature, &dependency.spare_features);
    write_texts(out, Field::SparedPackages, Field::SparedPackage, &dependency.spared_packages);
    out.text(Field::Trimmed, &dependency.trimmed);
    out.text(Field::TrimmedPlace, &dependency.trimmed_place);
}

pub fn write(out: &mut Columns, step: Option<&BuildStep>) {
    out.flag(Field::HasStep, step.is_some());
    let Some(step @ BuildStep { build, package, .. }) = step else { return };
    out.text(Field::BuildCommand, &build.command);
    out.text(Field::BuildCompiler, &build.compiler);
    out.text(Field::BuildHost, &build.host);
    out.number(Field::BuildCores, build.cores.into());
    out.flag(Field::IsWarm, build.is_warm);
    out.flag(Field::IsCutShort, build.is_cut_short);

    out.text(Field::PackageName, &package.name);
    out.text(Field::PackageVersion, &package.version);
    out.flag(Field::IsOwn, package.is_own);
    out.flag(Field::Links, package.links);
    out.count(Field::Dependencies, package.dependencies.len());
    package.dependencies.iter().for_each(|dependency| write_dependency(out, dependency));

    out.text(Field::StepId, &step.id);
    out.flag(Field::IsScriptRun, step.is_script_run);
    write_texts(out, Field::StepWaits, Field::StepWaitsFor, &step.waits_for);
    out.number(Field::StepStarted, step.started_us);
    for (field, figure) in [
        (Field::StepDuration, step.ended_us.map(|end| end.saturating_sub(step.started_us))),
        (Field::StepCpu, step.cpu_us),
        (Field::StepPeak, step.peak_bytes),
    ] {
        out.number(field, figure.map_or(0, |figure| figure + 1));
    }
    out.text(Field::StepReason, &step.reason);
    out.number(Field::StepCollecting, step.collecting_us);
    out.count(Field::StepMacros, step.macro_bytes.len());
    for (name, bytes) in &step.macro_bytes {
        out.text(Field::MacroName, name);
        out.number(Field::MacroBytes, *bytes);
    }
}

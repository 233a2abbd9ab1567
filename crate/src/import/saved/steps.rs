//! The manifest of a build that `cargo selftime` recorded.

use super::columns::Columns;
use super::layout::Field;
use crate::error::Result;
use crate::profile::{Build, BuildStep, DirectDependency, Package};

/// Microseconds and bytes stay exact as floats up to here, and their sums cannot overflow.
const MOST: u64 = 1 << 52;

fn strings(columns: &mut Columns, count: Field, field: Field) -> Result<Vec<String>> {
    (0..columns.number(count)?).map(|_| columns.string(field)).collect()
}

fn optional(columns: &mut Columns, field: Field) -> Result<Option<u64>> {
    Ok(columns.up_to(field, MOST)?.checked_sub(1))
}

fn dependency(columns: &mut Columns) -> Result<DirectDependency> {
    Ok(DirectDependency {
        package: columns.string(Field::DependencyPackage)?,
        place: columns.string(Field::DependencyPlace)?,
        uses: columns.number(Field::Uses)? as u32,
        first_use: columns.string(Field::FirstUse)?,
        spare_features: strings(columns, Field::SpareFeatures, Field::SpareFeature)?,
        spared_packages: strings(columns, Field::SparedPackages, Field::SparedPackage)?,
        trimmed: columns.string(Field::Trimmed)?,
        trimmed_place: columns.string(Field::TrimmedPlace)?,
    })
}

pub fn step(columns: &mut Columns) -> Result<Option<Box<BuildStep>>> {
    if columns.is_spent(Field::HasStep) || !columns.flag(Field::HasStep)? {
        return Ok(None);
    }
    let started_us = columns.up_to(Field::StepStarted, MOST)?;
    Ok(Some(Box::new(BuildStep {
        build: Build {
            command: columns.string(Field::BuildCommand)?,
            compiler: columns.string(Field::BuildCompiler)?,
            host: columns.string(Field::BuildHost)?,
            cores: columns.number(Field::BuildCores)? as u32,
            is_warm: columns.flag(Field::IsWarm)?,
            is_cut_short: columns.flag(Field::IsCutShort)?,
        },
        package: Package {
            name: columns.string(Field::PackageName)?,
            version: columns.string(Field::PackageVersion)?,
            is_own: columns.flag(Field::IsOwn)?,
            links: columns.flag(Field::Links)?,
            dependencies: (0..columns.number(Field::Dependencies)?)
                .map(|_| dependency(columns))
                .collect::<Result<_>>()?,
        },
        id: columns.string(Field::StepId)?,
        is_script_run: columns.flag(Field::IsScriptRun)?,
        waits_for: strings(columns, Field::StepWaits, Field::StepWaitsFor)?,
        started_us,
        ended_us: optional(columns, Field::StepDuration)?.map(|duration| started_us + duration),
        cpu_us: optional(columns, Field::StepCpu)?,
        peak_bytes: optional(columns, Field::StepPeak)?,
        reason: columns.string(Field::StepReason)?,
        collecting_us: columns.number_if_any(Field::StepCollecting)?,
        macro_bytes: (0..columns.number_if_any(Field::StepMacros)?)
            .map(|_| {
                Ok((columns.string(Field::MacroName)?, columns.up_to(Field::MacroBytes, MOST)?))
            })
            .collect::<Result<_>>()?,
    })))
}

//! What all profiles have: where they came from, their stacks, and what is known besides.

use super::columns::{Columns, check, damaged};
use super::layout::{self, Field};
use super::traces::TraceReader;
use super::{bodies, steps};
use crate::error::Result;
use crate::limits;
use crate::profile::*;
use std::rc::Rc;

fn symbols(columns: &mut Columns) -> Result<Option<Symbols>> {
    let mut symbols = Symbols::default();
    for _ in 0..columns.number(Field::Symbols)? {
        let (id, name) =
            (columns.up_to(Field::SymbolId, u32::MAX.into())?, columns.string(Field::SymbolName)?);
        let file = columns.string(Field::SymbolFile)?;
        let place =
            (file, columns.number(Field::SymbolLine)?, columns.number(Field::SymbolColumn)?);
        symbols
            .functions
            .insert(id as u32, Symbol { name, place: Some(place).filter(|it| !it.0.is_empty()) });
    }
    Ok(Some(symbols).filter(|it| !it.functions.is_empty()))
}

fn origin(columns: &mut Columns) -> Result<Origin> {
    Ok(Origin {
        format: columns.string(Field::Format)?,
        producer: columns.one_of(Field::Producer, &layout::PRODUCERS)?,
        command: Some(columns.string(Field::Command)?).filter(|command| !command.is_empty()),
        started_us: columns.number(Field::Started)?.checked_sub(1),
        derived: columns.one_of(Field::Derived, &layout::DERIVED)?,
        needs_symbols: columns.flag(Field::NeedsSymbols)?,
        symbols: symbols(columns)?,
        has_modules: columns.flag(Field::HasModules)?,
        has_lines: columns.flag(Field::HasLines)?,
        is_unended: columns.flag(Field::IsUnended)?,
        checksums: (0..columns.number_if_any(Field::Checksums)?)
            .map(|_| Ok((columns.string(Field::ChecksumFile)?, columns.number(Field::Checksum)?)))
            .collect::<Result<_>>()?,
        step: steps::step(columns)?,
        ..Origin::default()
    })
}

fn stacks(columns: &mut Columns) -> Result<Stacks> {
    let Stacks { mut frames, mut tree } = Stacks::default();
    for _ in 0..columns.number(Field::Frames)? {
        let name = frames.names.intern(&columns.text(Field::FrameName)?);
        let mut optional = |field| columns.text(field).map(|text| frames.optional_name(&text));
        let (module, file) = (optional(Field::FrameModule)?, optional(Field::FrameFile)?);
        let kind = columns.one_of(Field::FrameKind, &layout::FRAME_KINDS)?;
        frames.push(Frame {
            name,
            kind,
            module,
            file,
            line: columns.number(Field::FrameLine)? as u32,
            current_line: columns.number_if_any(Field::FrameCurrentLine)? as u32,
        });
    }
    for _ in 0..columns.number(Field::Nodes)? {
        let parent = tree.size() - 1 - columns.below(Field::NodeParent, tree.size())?;
        tree.push(
            NodeId::at(parent),
            FrameId::at(columns.below(Field::NodeFrame, frames.all().len())?),
        );
    }
    check_depth(tree.greatest_depth())?;
    Ok(Stacks { frames, tree })
}

fn percentiles(columns: &mut Columns) -> Result<Percentiles> {
    let mut percentiles =
        Percentiles { calls_id: columns.number(Field::CallsId)?, ..Percentiles::default() };
    let mut duration = 0;
    for (rank, field) in
        percentiles.ranks.iter_mut().zip([Field::Min, Field::Median, Field::P90, Field::P99])
    {
        duration += columns.up_to(field, limits::TOTAL_WEIGHT - duration)?;
        *rank = duration;
    }
    if let Some(count) = columns.up_to(Field::OfRecursions, u32::MAX.into())?.checked_sub(1) {
        let [sum, longest] = [(); 2].map(|()| columns.weight(Field::OfRecursions));
        percentiles.of_recursions = Some([count, sum?, longest?]);
    }
    percentiles.histogram.0 = columns.below(Field::FirstBucket, 1000)?;
    for _ in 0..columns.number(Field::Buckets)? {
        percentiles.histogram.1.push(columns.number(Field::BucketCount)?);
    }
    Ok(percentiles)
}

fn item_name(columns: &mut Columns) -> Result<ItemName> {
    Ok(ItemName {
        name: columns.string(Field::ItemName)?,
        module: columns.string(Field::ItemModule)?,
        place: columns.string(Field::ItemPlace)?,
        macro_name: columns.string(Field::ItemMacro)?,
        about: columns.string(Field::ItemAbout)?,
        is_own: columns.flag(Field::ItemIsOwn)?,
        alias: String::new(),
    })
}

fn profile(columns: &mut Columns, traces: &mut TraceReader) -> Result<Profile> {
    let (origin, mut stacks, mut notices) = (origin(columns)?, stacks(columns)?, Vec::new());
    for _ in 0..columns.number(Field::Notices)? {
        let kind = columns.one_of(Field::NoticeKind, &layout::NOTICE_KINDS)?;
        notices.push(Notice { kind, text: columns.string(Field::NoticeText)? });
    }
    let body = match &*columns.text(Field::Body)? {
        layout::TRACE => Body::Traced(traces.read(columns, &mut stacks)?),
        layout::SAMPLES => Body::Sampled(bodies::samples(columns, &stacks)?),
        layout::SUMMARY => Body::Summarized(bodies::summary(columns)?),
        _ => return Err(damaged(Field::Body)),
    };
    let mut profile = Profile::new(origin, stacks, body, notices);
    for _ in 0..columns.number(Field::Artifacts)? {
        profile.artifacts.insert(
            columns.string(Field::ArtifactName)?,
            columns.up_to(Field::ArtifactBytes, i64::MAX as u64)? as i64,
        );
    }
    for _ in 0..columns.number(Field::Percentiles)? {
        profile.percentiles.push(percentiles(columns)?);
    }
    Ok(profile)
}

pub fn read(columns: &mut Columns) -> Result<Vec<Rc<Profile>>> {
    let (mut view, mut profiles, mut traces) =
        (SavedView::default(), Vec::new(), TraceReader::default());
    for _ in 0..columns.number(Field::ViewFields)? {
        view.0.push((columns.string(Field::ViewName)?, columns.string(Field::ViewValue)?));
    }
    let view_bytes = view.0.iter().map(|(name, value)| 64 + name.len() + value.len()).sum();
    for _ in 0..columns.up_to(Field::Profiles, limits::ARCHIVE_ENTRIES as u64)? {
        columns.spend(view_bytes, Field::ViewFields)?;
        let saved = Saved {
            name: columns.string(Field::Name)?,
            side_title: columns.string(Field::SideTitle)?,
            is_base: columns.flag(Field::IsBase)?,
            fingerprint: columns.number(Field::Fingerprint)?,
            view: view.clone(),
        };
        let mut first = profile(columns, &mut traces)?;
        first.origin.saved = Some(saved);
        for _ in 0..columns.number_if_any(Field::Items)? {
            first.item_names.insert(columns.string(Field::ItemSpelling)?, item_name(columns)?);
        }
        for _ in 0..columns.up_to(Field::Others, MOST_OTHERS)? {
            first.others.push(Rc::new(profile(columns, &mut traces)?));
        }
        profiles.push(Rc::new(first));
    }
    let is_change = |it: &Rc<Profile>| it.origin.saved.as_ref().is_some_and(|it| !it.is_base);
    check(profiles.iter().any(is_change), Field::Profiles)?;
    Ok(profiles)
}

/// No format records in more ways than this.
const MOST_OTHERS: u64 = 64;

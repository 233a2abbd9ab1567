//! Writes what all profiles have: where they came from, their stacks, and what is known besides.

use super::columns::Columns;
use super::contents::Kept;
use super::{bodies, steps, traces};
use crate::compilers::compiler_of;
use crate::error::Result;
use crate::import::layout::{self, Field};
use crate::inputs::Query;
use crate::profile::*;
use crate::query::{Detail, LoadedProfile};
use serde::{Deserialize, Serialize};

/// One profile of a report.
#[derive(Default, Serialize, Deserialize)]
pub struct Piece {
    pub(super) columns: Columns,
    pub(super) kept: Kept,
}

/// Only those that the profile uses: the rest of a program is nobody's business.
fn write_symbols(out: &mut Columns, stacks: &Stacks, symbols: Option<&Symbols>) {
    let ids = stacks.frames.names.iter().filter_map(Symbols::id_of_placeholder);
    let used: Vec<_> = ids.filter_map(|id| Some((id, symbols?.functions.get(&id)?))).collect();
    out.count(Field::Symbols, used.len());
    for (id, Symbol { name, place }) in used {
        let (file, line, column) = place.clone().unwrap_or_default();
        out.number(Field::SymbolId, id.into());
        out.text(Field::SymbolName, name);
        out.text(Field::SymbolFile, &file);
        out.number(Field::SymbolLine, line);
        out.number(Field::SymbolColumn, column);
    }
}

fn write_origin(out: &mut Columns, origin: &Origin) {
    out.text(Field::Format, &origin.format);
    out.one_of(Field::Producer, &layout::PRODUCERS, origin.producer);
    let command = origin.command.as_deref().unwrap_or_default();
    out.text(
        Field::Command,
        &command_without_home(&compiler_of(origin.producer).without_environment(command)),
    );
    out.number(Field::Started, origin.started_us.map_or(0, |us| us.saturating_add(1)));
    out.one_of(Field::Derived, &layout::DERIVED, origin.derived);
    out.flag(Field::NeedsSymbols, origin.needs_symbols);
    out.flag(Field::HasModules, origin.has_modules);
    out.flag(Field::HasLines, origin.has_lines);
    out.flag(Field::IsUnended, origin.is_unended);
    out.count(Field::Checksums, origin.checksums.len());
    for (file, &checksum) in &origin.checksums {
        out.text(Field::ChecksumFile, file);
        out.number(Field::Checksum, checksum);
    }
    steps::write(out, origin.step.as_deref());
}

fn write_item(out: &mut Columns, spelling: &str, item: &ItemName) {
    out.text(Field::ItemSpelling, spelling);
    out.text(Field::ItemName, &item.name);
    out.text(Field::ItemModule, &item.module);
    out.text(Field::ItemPlace, &item.place);
    out.text(Field::ItemMacro, &item.macro_name);
    out.text(Field::ItemAbout, &item.about);
    out.flag(Field::ItemIsOwn, item.is_own);
}

fn write_stacks(out: &mut Columns, Stacks { frames, tree }: &Stacks) {
    out.count(Field::Frames, frames.all().len());
    for frame in frames.all() {
        out.text(Field::FrameName, &frames.names[frame.name]);
        out.one_of(Field::FrameKind, &layout::FRAME_KINDS, frame.kind);
        out.text(Field::FrameModule, &frames.names[frame.module]);
        out.text(Field::FrameFile, &frames.names[frame.file]);
        out.number(Field::FrameLine, frame.line.into());
        out.number(Field::FrameCurrentLine, frame.current_line.into());
    }
    out.count(Field::Nodes, tree.size() - 1);
    for (node, parent, frame) in tree.iter() {
        out.count(Field::NodeParent, node.index() - 1 - parent.index());
        out.count(Field::NodeFrame, frame.index());
    }
}

fn write_percentiles(out: &mut Columns, all: &[&Percentiles]) {
    out.count(Field::Percentiles, all.len());
    for Percentiles { calls_id, ranks, of_recursions, histogram } in all {
        out.number(Field::CallsId, *calls_id);
        let mut previous = 0;
        for (&rank, field) in ranks.iter().zip([Field::Min, Field::Median, Field::P90, Field::P99])
        {
            out.number(field, rank - std::mem::replace(&mut previous, rank));
        }
        out.number(Field::OfRecursions, of_recursions.map_or(0, |it| it[0] + 1));
        of_recursions
            .iter()
            .flat_map(|it| &it[1..])
            .for_each(|&it| out.number(Field::OfRecursions, it));
        out.count(Field::FirstBucket, histogram.0);
        out.count(Field::Buckets, histogram.1.len());
        histogram.1.iter().for_each(|&count| out.number(Field::BucketCount, count));
    }
}

impl Piece {
    fn write(
        &mut self,
        profile: &Profile,
        condensed: Option<&Trace>,
        symbols: Option<&Symbols>,
    ) -> Result<()> {
        let (out, stacks) = (&mut self.columns, &profile.stacks);
        write_origin(out, &profile.origin);
        write_symbols(out, stacks, symbols);
        write_stacks(out, stacks);
        out.count(Field::Notices, profile.notices.len());
        for notice in &profile.notices {
            out.one_of(Field::NoticeKind, &layout::NOTICE_KINDS, notice.kind);
            out.text(Field::NoticeText, &notice.text);
        }
        out.count(Field::Artifacts, profile.artifacts.len());
        for (name, &bytes) in &profile.artifacts {
            out.text(Field::ArtifactName, name);
            out.number(Field::ArtifactBytes, bytes as u64);
        }
        self.kept.add(profile, condensed.or(profile.trace()));
        match &profile.body {
            Body::Traced(trace) => traces::write(out, condensed.unwrap_or(trace), stacks)?,
            Body::Sampled(samples) => bodies::write_samples(out, samples),
            Body::Summarized(summary) => bodies::write_summary(out, summary),
        }
        Ok(())
    }
}

/// `view` is the query that the profile was surveyed with.
pub fn piece(loaded: &mut LoadedProfile, view: &Query, detail: &Detail) -> Result<Piece> {
    let mut piece = Piece::default();
    piece.columns.number(Field::Fingerprint, fingerprint(&loaded.recorded));
    let item_names = loaded.item_names()?;
    piece.columns.count(Field::Items, item_names.len());
    item_names.iter().for_each(|(spelling, name)| write_item(&mut piece.columns, spelling, name));
    piece.kept.has_items = item_names.values().any(|it| !it.place.is_empty());
    piece.columns.count(Field::Others, loaded.profile.others.len());
    for (position, (profile, condensed)) in
        loaded.condense(view, detail.thresholds.as_ref())?.into_iter().enumerate()
    {
        piece.write(
            &profile,
            condensed.as_ref(),
            loaded.symbols.as_ref().filter(|_| position == 0),
        )?;
        let own = detail.own_percentiles.get(position).filter(|_| condensed.is_some());
        let added = own.into_iter().chain(detail.shared_percentiles.get(position)).flatten();
        write_percentiles(
            &mut piece.columns,
            &Vec::from_iter(profile.percentiles.iter().chain(added)),
        );
    }
    Ok(piece)
}

//! Takes any bytes through every view and export. The fuzz targets share this.

use selftime::export::{chrome, folded, raw, svg, table};
use selftime::import::{self, Content, ImportOptions, Layers};
use selftime::profile::Profile;
use selftime::views::charts::{Icicle, Layout, Viewport};
use selftime::views::file::Analyst;
use selftime::views::tables::TableKind;
use selftime::views::{Filter, Latency, Query, Report, calls::Calls};
use std::{io::sink, rc::Rc};

/// Returns how many profiles there were. A failure has to come with its reason.
pub fn everything(bytes: &[u8], rules: &str) -> usize {
    let _ = raw::write("input", Layers::Pipe(&mut &bytes[..]), &mut sink());
    let mut profiles = Vec::new();
    for entry in import::read("input", Layers::Pipe(&mut &bytes[..]), ImportOptions::default()) {
        match entry.content {
            Content::Profile(profile) => profiles.push(*profile),
            Content::Pair(pair) => profiles.extend(*pair),
            Content::Failed(error) => assert!(error.0.len() > 20, "{error}"),
            _ => {}
        }
    }
    profiles.into_iter().map(|profile| every_view(profile, rules)).count()
}

fn every_view(profile: Profile, rules: &str) {
    let mut analyst = Analyst::new("input", profile);
    let outline = analyst.outline.clone();
    let filter = Filter { rules: rules.to_owned(), ..Filter::default() };
    let screen = Viewport { rows: 40, ..svg::whole_chart(200.0) };
    for &grouping in &outline.groupings {
        let latency = outline
            .has_calls
            .then_some(Latency { recursive_only: !rules.is_empty(), pooled: true });
        let query = Query {
            filter: filter.clone(),
            grouping,
            latency,
            stacks: outline.format != selftime::profile::Format::Summary,
            ..Query::default()
        };
        let Ok(part) = analyst.part(&query) else { continue };
        let report = Rc::new(Report::new(query.clone(), vec![part.clone()], vec![part]).unwrap());
        let name = report.names.iter().next().unwrap_or_default().to_owned();
        for kind in [
            TableKind::Summary,
            TableKind::Latency,
            TableKind::Artifacts,
            TableKind::Callers(name.clone()),
        ] {
            table::write(
                &report.table(&kind).unwrap(),
                Some(&report.headline()),
                table::TableFormat::Text,
                &mut sink(),
            )
            .unwrap();
        }
        report.overview();
        folded::write(&report, &mut sink()).unwrap();
        for inverted in [false, true] {
            Icicle::new(report.clone(), inverted).boxes(&screen, false).unwrap();
        }
        Calls::histogram(analyst.calls(&query, &name).into_iter().collect());
    }
    if let Ok(lens) = analyst.lens(&filter) {
        let _ = chrome::write(
            &lens,
            &chrome::Process { title: String::new(), position: 0, count: 1, minimum_ns: 0.0 },
            &mut sink(),
        );
    }
    if let Ok(timeline) = analyst.timeline(&filter) {
        let layout = Layout::new(&[timeline.shape(&outline)], 40, &[]);
        timeline.boxes(&Viewport { to: layout.duration, ..screen }, &layout.lanes).unwrap();
        let _ =
            (timeline.hit(0, 1, layout.duration / 2.0, 1.0), timeline.next_match("a", 0.0, true));
    }
}

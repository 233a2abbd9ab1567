//! Takes any bytes through every view and export. The fuzz targets share this.

use selftime::error::{ErrorKind, Result};
use selftime::export::{chrome, folded, raw, svg, table};
use selftime::import::{ImportOptions, Input};
use selftime::inputs::{Described, Description, Filter, Inputs, OpenedFile, Outline, Plan, Role};
use selftime::inputs::{Grouping, Query, Selection, Tab, describe, importer};
use selftime::query::{Figure, LoadedProfile};
use selftime::report::Report;
use selftime::views::charts::{Icicle, Layout, TimelineChart, Viewport};
use selftime::views::tables::{TableKind, table_of};
use selftime::views::{build_overview, headline, histogram, ranking};
use std::{io::sink, rc::Rc};

/// Panics unless the bytes are refused with a reason, or add up in every view that is offered for
/// them. Returns the outlines of their profiles.
pub fn check_every_view(bytes: &[u8], rules: &str) -> Vec<Outline> {
    let entries = importer(ImportOptions::default()).read("input", Input::Pipe(&mut &bytes[..]));
    let (descriptions, profiles) = describe(0, entries);
    assert!(!descriptions.is_empty(), "nothing is said of the input");
    for description in &descriptions {
        if let Described::Failed(error) = &description.content {
            assert!(error.message.len() > 20, "{error}");
        }
    }
    let has_samples = matches!(&descriptions[..], [only] if only.outline().is_some_and(|it| it.traits.has_addresses));
    let converted = raw::write("input", Input::Pipe(&mut &bytes[..]), &mut sink());
    assert!(converted.is_ok() || !has_samples, "{converted:?}");

    let mut outlines = Vec::new();
    for (id, profile) in profiles {
        let outline = descriptions[id.index as usize].outline().unwrap();
        match check_profile(outline, LoadedProfile::new(profile), rules) {
            // Keys are read only now, and a `rename` has its limits.
            Err(error) if matches!(error.kind, ErrorKind::Unreadable | ErrorKind::Limit) => {}
            Err(error) if !outline.traits.has_stacks => assert!(!rules.is_empty(), "{error}"),
            result => result.unwrap(),
        }
        outlines.push(outline.clone());
    }
    outlines
}

/// The profile, on both sides of a diff.
fn against_itself(outline: &Outline) -> Inputs {
    let file = |(id, side)| {
        let mut outline = Box::new(Outline { column: None, ..outline.clone() });
        outline.origin.saved.iter_mut().for_each(|saved| saved.is_base = false);
        let content = Described::Profile(outline);
        let entries = vec![Description { name: String::new(), archived_at: 0, content }];
        OpenedFile { id, side: Some(side), entries, ..OpenedFile::default() }
    };
    let mut inputs = Inputs::default();
    inputs.open([(0, Role::Base), (1, Role::Change)].map(file).into());
    inputs
}

fn check_profile(outline: &Outline, mut profile: LoadedProfile, rules: &str) -> Result<()> {
    let filter = Filter { rules: rules.to_owned(), ..Filter::default() };
    let selection = Selection {
        filter,
        tab: Some(Tab::Latency),
        recursive_only: !rules.is_empty(),
        ..Selection::default()
    };
    let Plan { sides, mut query, menus, .. } = against_itself(outline).plan(&selection).unwrap();
    let screen = Viewport { rows: 40, ..svg::whole_chart(200.0) };
    query.stacks = outline.traits.has_stacks;
    for grouping in menus.groupings {
        query.grouping = grouping;
        let answer = profile.answer(&query)?;
        let report = Rc::new(Report::new(
            query.clone(),
            sides.clone(),
            [vec![answer.clone()], vec![answer]],
        )?);
        let self_weights = report.listed().map(|name| report.change.row(name)[Figure::SelfWeight]);
        assert_eq!(
            self_weights.fold(0, i64::wrapping_add),
            report.change.sums.total,
            "{grouping:?}"
        );
        assert!(report.listed().all(|name| report.difference(name, Figure::SelfWeight) == 0));

        let name = report.names.iter().next().unwrap_or_default().to_owned();
        for kind in [
            TableKind::Summary,
            TableKind::Latency,
            TableKind::Artifacts,
            TableKind::Callers(name.clone()),
        ] {
            let rows = table_of(&report, &kind)?;
            table::write_report(
                &rows,
                &headline(&report),
                None,
                table::TableFormat::Text,
                &mut sink(),
            )?;
        }
        ranking(&report);
        if grouping == Grouping::Name && menus.tabs.contains(&Tab::Overview) {
            let query = Query { grouping: Grouping::Crate, ..query.clone() };
            let answers = [vec![profile.answer(&query)?], vec![profile.answer(&query)?]];
            build_overview(&Report::new(query, sides.clone(), answers)?, &[]);
        }
        if grouping.is_nested()
            || grouping == Grouping::Function && menus.overview.contains(&grouping)
        {
            build_overview(&report, &[&report]);
        }
        folded::write(&report, &mut sink())?;
        for inverted in [false, true] {
            Icicle::of(report.clone(), inverted).boxes(&screen, false)?;
        }
        histogram(vec![profile.calls(&query, &name)?]);
    }
    if menus.features.trace_export {
        let process =
            chrome::Process { title: String::new(), position: 0, count: 1, minimum_ns: 0.0 };
        chrome::write(&*profile.filtered(&query.filter)?, &process, &mut sink())?;
    }
    if menus.tabs.contains(&Tab::Timeline) {
        let mut chart = TimelineChart::new(profile.timeline(&query.filter)?);
        let layout = Layout::new(&sides, &[chart.timeline.shape()], 40, &[]);
        chart.boxes(&Viewport { to: layout.duration, ..screen }, &layout.lanes)?;
        chart.hit(0, 1, layout.duration / 2.0, 1.0)?;
        chart.next_match("a", 0.0, true)?;
    }
    Ok(())
}

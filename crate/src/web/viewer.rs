use super::blob::written;
use super::convert::{JsResult, pack, to_js, unpack};
use crate::export::table::TableFormat;
use crate::export::{findings, folded, svg, table};
use crate::inputs::Query;
use crate::report::{Report, choose_keys};
use crate::views::charts::{
    BarInfo, Boxes, ChartKind, ChartStacks, Icicle, Layout, Legend, Step, Tick, Tip, Viewport,
};
use crate::views::tables::{Sort, Table, TableKind, Window, table_of};
use crate::views::{
    BuildOverview, Fact, Headline, Histogram, Ranking, SourceView, build_overview, critical_path,
    headline, histogram, ranking, source_place, source_view,
};
use foldhash::HashMap;
use js_sys::Uint8Array;
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

const TABLES_KEPT: usize = 8;
const CHARTS_KEPT: usize = 6;

struct Shown {
    report: Rc<Report>,
    tables: Vec<(TableKind, Table)>,
    charts: Vec<(ChartKind, Icicle)>,
    stacks: Option<Rc<ChartStacks>>,
}

/// The value for a key, which is made unless it is among the `most` that were used last.
fn recent<Key: PartialEq, Value>(
    kept: &mut Vec<(Key, Value)>,
    most: usize,
    key: Key,
    make: impl FnOnce(&Key) -> JsResult<Value>,
) -> JsResult<&mut Value> {
    let known = kept.iter().position(|it| it.0 == key).map(|position| kept.remove(position).1);
    let value = known.map_or_else(|| make(&key), Ok)?;
    kept.drain(..kept.len().saturating_sub(most));
    let last = kept.len();
    kept.push((key, value));
    Ok(&mut kept[last].1)
}

#[derive(Deserialize, Tsify)]
pub struct TableView {
    report: u32,
    kind: TableKind,
    sort: Option<Sort>,
    search: String,
}

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ChartView {
    report: u32,
    kind: ChartKind,
    /// A diff is coloured by the change in self weight, not in total.
    by_self: bool,
}

/// A way to name one bar of a chart.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Locator {
    At { position: f64, row: usize },
    Path(Vec<String>),
    Named { name: String, place: Option<(f64, usize)> },
    Step { bar: usize, step: Step },
    Match { search: String, rank: i32 },
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ChartOutline {
    /// It is 0 if there is nothing to show.
    rows: usize,
    /// Those that it takes to show all but the slivers.
    wide_rows: usize,
    legend: Legend,
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Viewer {
    reports: HashMap<u32, Shown>,
}

impl Viewer {
    fn shown(&mut self, report: u32) -> JsResult<&mut Shown> {
        self.reports.get_mut(&report).ok_or_else(|| JsError::new("This view has been closed."))
    }

    fn table(&mut self, view: Ts<TableView>) -> JsResult<(&Report, &mut Table)> {
        let TableView { report, kind, sort, search } = view.to_rust()?;
        let Shown { report, tables, .. } = self.shown(report)?;
        let table = recent(tables, TABLES_KEPT, kind, |kind| Ok(table_of(report, kind)?))?;
        table.arrange(sort, &search)?;
        Ok((report, table))
    }

    /// `ids` are those of the reports for the plan's build queries.
    fn overview(&mut self, ids: &[u32]) -> JsResult<(BuildOverview, Headline)> {
        let reports = ids.iter().map(|&id| Ok(self.shown(id)?.report.clone()));
        let reports: Vec<Rc<Report>> = reports.collect::<JsResult<_>>()?;
        let (crates, code) =
            reports.split_first().ok_or_else(|| JsError::new("This is no build."))?;
        Ok((build_overview(crates, &Vec::from_iter(code.iter().map(Rc::as_ref))), headline(crates)))
    }

    fn icicle(&mut self, view: Ts<ChartView>) -> JsResult<(&mut Icicle, bool)> {
        let ChartView { report, kind, by_self } = view.to_rust()?;
        let Shown { report, charts, stacks, .. } = self.shown(report)?;
        let stacks = stacks.get_or_insert_with(|| ChartStacks::new(report.clone()));
        let make = |kind: &ChartKind| Ok(Icicle::new(stacks.clone(), kind.clone()));
        Ok((recent(charts, CHARTS_KEPT, kind, make)?, by_self))
    }
}

#[wasm_bindgen]
impl Viewer {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Merges the answers that the stores gave to `query`. `sides` are from the planner.
    pub fn add(
        &mut self,
        id: u32,
        query: Ts<Query>,
        sides: &[u8],
        base: Vec<Uint8Array>,
        change: Vec<Uint8Array>,
    ) -> JsResult<Ts<Headline>> {
        let report = Rc::new(Report::new(
            query.to_rust()?,
            postcard::from_bytes(sides)?,
            [unpack(base)?, unpack(change)?],
        )?);
        let headline = headline(&report);
        self.reports
            .insert(id, Shown { report, tables: Vec::new(), charts: Vec::new(), stacks: None });
        to_js(headline)
    }

    /// The keys that all stores are to list. `weights` are those of the base's members, and then of the change's.
    #[wasm_bindgen(js_name = chooseKeys)]
    pub fn choose_keys(
        &self,
        query: Ts<Query>,
        sides: &[u8],
        weights: Vec<Uint8Array>,
    ) -> JsResult<Vec<u8>> {
        pack(&choose_keys(&query.to_rust()?, &postcard::from_bytes(sides)?, &unpack(weights)?)?)
    }

    pub fn forget(&mut self, id: u32) {
        self.reports.remove(&id);
    }

    pub fn ranking(&mut self, id: u32) -> JsResult<Ts<Ranking>> {
        to_js(ranking(&self.shown(id)?.report))
    }

    #[wasm_bindgen(js_name = buildOverview)]
    pub fn build_overview(&mut self, reports: Vec<u32>) -> JsResult<Ts<BuildOverview>> {
        to_js(self.overview(&reports)?.0)
    }

    #[wasm_bindgen(js_name = sourcePlace)]
    pub fn source_place(&mut self, id: u32, name: &str) -> JsResult<Option<String>> {
        Ok(source_place(&self.shown(id)?.report, name))
    }

    #[wasm_bindgen(js_name = sourceView)]
    pub fn source_view(
        &mut self,
        id: u32,
        lines: Option<u32>,
        name: &str,
        text: &str,
    ) -> JsResult<Option<Ts<SourceView>>> {
        let lines = lines.map(|id| self.shown(id).map(|it| it.report.clone())).transpose()?;
        source_view(&self.shown(id)?.report, lines.as_deref(), name, text).map(to_js).transpose()
    }

    /// `crates` is the report for the first of the plan's build queries.
    #[wasm_bindgen(js_name = criticalPath)]
    pub fn critical_path(&mut self, crates: u32) -> JsResult<Vec<Ts<Fact>>> {
        critical_path(&self.shown(crates)?.report).into_iter().map(to_js).collect()
    }

    pub fn rows(
        &mut self,
        view: Ts<TableView>,
        first: usize,
        count: usize,
    ) -> JsResult<Ts<Window>> {
        to_js(self.table(view)?.1.window(first, count))
    }

    #[wasm_bindgen(js_name = rowOf)]
    pub fn row_of(&mut self, view: Ts<TableView>, name: &str) -> JsResult<Option<usize>> {
        Ok(self.table(view)?.1.position(name))
    }

    #[wasm_bindgen(js_name = chartOutline)]
    pub fn chart_outline(&mut self, view: Ts<ChartView>, dark: bool) -> JsResult<Ts<ChartOutline>> {
        let icicle = self.icicle(view)?.0;
        to_js(ChartOutline {
            rows: icicle.rows,
            wide_rows: icicle.rows_with_wide_boxes(),
            legend: icicle.legend(dark),
        })
    }

    #[wasm_bindgen(js_name = chartBoxes)]
    pub fn chart_boxes(
        &mut self,
        view: Ts<ChartView>,
        viewport: Ts<Viewport>,
    ) -> JsResult<Ts<Boxes>> {
        let (icicle, by_self) = self.icicle(view)?;
        to_js(icicle.boxes(&viewport.to_rust()?, by_self)?)
    }

    #[wasm_bindgen(js_name = chartTip)]
    pub fn chart_tip(
        &mut self,
        view: Ts<ChartView>,
        position: f64,
        row: usize,
    ) -> JsResult<Option<Ts<Tip>>> {
        let icicle = self.icicle(view)?.0;
        icicle.hit(position, row).map(|bar| to_js(icicle.tip(bar))).transpose()
    }

    #[wasm_bindgen(js_name = chartBar)]
    pub fn chart_bar(
        &mut self,
        view: Ts<ChartView>,
        locator: Ts<Locator>,
    ) -> JsResult<Option<Ts<BarInfo>>> {
        let icicle = self.icicle(view)?.0;
        let bar = match locator.to_rust()? {
            Locator::At { position, row } => icicle.hit(position, row),
            Locator::Path(path) => Some(icicle.find(&path)),
            Locator::Named { name, place } => icicle.named(&name, place),
            Locator::Step { bar, step } => Some(icicle.step(bar, step)),
            Locator::Match { search, rank } => icicle.match_at(&search, rank)?,
        };
        bar.map(|bar| to_js(icicle.info(bar))).transpose()
    }

    #[wasm_bindgen(js_name = chartMatched)]
    pub fn chart_matched(
        &mut self,
        view: Ts<ChartView>,
        search: &str,
        rank: Option<i32>,
    ) -> JsResult<String> {
        Ok(self.icicle(view)?.0.matched(search, rank)?)
    }

    #[wasm_bindgen(js_name = exportTable)]
    pub fn export_table(&mut self, view: Ts<TableView>, format: Ts<TableFormat>) -> JsResult<Blob> {
        let ((report, table), format) = (self.table(view)?, format.to_rust()?);
        let (mut headline, shown) = (headline(report), table.order.clone());
        if format == TableFormat::Markdown {
            headline.remarks.extend(table::keep_rows_to_paste(table));
        }
        let blob = written(|out| Ok(table::write_report(table, &headline, None, format, out)?));
        table.order = shown;
        blob
    }

    #[wasm_bindgen(js_name = exportFindings)]
    pub fn export_findings(
        &mut self,
        reports: Vec<u32>,
        format: Ts<TableFormat>,
    ) -> JsResult<Blob> {
        let ((overview, headline), format) = (self.overview(&reports)?, format.to_rust()?);
        written(|out| Ok(findings::write(&overview, &headline, format, out)?))
    }

    #[wasm_bindgen(js_name = exportFolded)]
    pub fn export_folded(&mut self, id: u32) -> JsResult<Blob> {
        let report = &self.shown(id)?.report;
        written(|out| Ok(folded::write(report, out)?))
    }

    #[wasm_bindgen(js_name = exportSvg)]
    pub fn export_svg(&mut self, view: Ts<ChartView>, viewport: Ts<Viewport>) -> JsResult<Blob> {
        let ((icicle, by_self), Viewport { from, to, search, .. }) =
            (self.icicle(view)?, viewport.to_rust()?);
        let viewport = Viewport { from, to, search, ..svg::whole_chart(svg::WIDTH_PX.into()) };
        written(|out| Ok(out.write_all(svg::render(icicle, &viewport, by_self)?.as_bytes())?))
    }

    pub fn histogram(&self, calls: Vec<Uint8Array>) -> JsResult<Ts<Histogram>> {
        to_js(histogram(unpack(calls)?))
    }

    #[wasm_bindgen(js_name = timelineLayout)]
    pub fn timeline_layout(
        &self,
        sides: &[u8],
        shapes: Vec<Uint8Array>,
        screen_rows: usize,
        expanded: Vec<String>,
    ) -> JsResult<Ts<Layout>> {
        to_js(Layout::new(&postcard::from_bytes(sides)?, &unpack(shapes)?, screen_rows, &expanded))
    }

    pub fn ticks(
        &self,
        from: f64,
        to: f64,
        width_px: f64,
        is_timed: bool,
    ) -> JsResult<Vec<Ts<Tick>>> {
        Layout::ticks(from, to, width_px, is_timed).into_iter().map(to_js).collect()
    }

    #[wasm_bindgen(js_name = rangeText)]
    pub fn range_text(&self, from: f64, to: Option<f64>, is_timed: bool) -> String {
        let text = |at| Layout::time_text(at, to.map_or(from, |to| to - from) / 100.0, is_timed);
        format!("{} to {}", text(from), to.map_or("the end".to_owned(), text))
    }
}

import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { chartMatched } from "../state/charts.ts";
import type { Plan } from "../state/plan.ts";
import type { Report } from "../state/reports.ts";
import { adjust, selection, step, view } from "../state/view.ts";
import type { ChartView, Legend, Viewport } from "../wasm/selftime.js";
import { BoxCanvas, Status } from "./BoxCanvas.tsx";
import { boxSelection, mainChart, selectedBox } from "./chartView.ts";
import { openFrameMenu } from "./frameMenu.ts";
import { useAsync } from "./hooks.ts";
import { Minimap } from "./Minimap.tsx";
import { patternOf } from "./paint.ts";
import { Name } from "./parts.tsx";
import { useSearchStep } from "./Search.tsx";
import { useIcicle } from "./useIcicle.ts";

/** For the SVG export. */
export const chartOnScreen: { chart?: ChartView; viewport?: Viewport } = {};

const CRUMBS = 5;

function Breadcrumb({ path, zoomTo }: { path: string[]; zoomTo: (path: string[]) => void }): VNode {
  const hidden = Math.max(0, path.length - CRUMBS);
  const depths = [0, ...path.slice(hidden).map((_, at) => hidden + at + 1)];
  return (
    <nav class="breadcrumb" aria-label="Zoom">
      {depths.map((depth) => (
        <button key={depth} type="button" class="link" onClick={() => zoomTo(path.slice(0, depth))}>
          <Name text={path[depth - 1] ?? (hidden > 0 ? "all › …" : "all")} />
        </button>
      ))}
    </nav>
  );
}

function Colours({ legend: { swatches, note } }: { legend: Legend }): VNode {
  return (
    <p class="legend">
      {swatches.map(({ title, colour, flags }) => (
        <span key={title}>
          <span class={`swatch ${patternOf(flags) ?? ""}`} style={{ backgroundColor: colour }} />
          {title}
        </span>
      ))}
      {note && <span>{note}</span>}
    </p>
  );
}

export function Chart({ plan, report }: { plan: Plan; report: Report }): VNode {
  const [{ zoom, search, select }, chart] = [view.value, mainChart(report)];
  const { canvas, outline, isPending, zoomed, cursor, zoomTo, goTo } = useIcicle({
    chart,
    zoom,
    onZoom: (zoom) => step({ zoom }),
    selected: selectedBox,
    onSelect: (bar, isClick) => (isClick ? step : adjust)(bar ? boxSelection(bar) : selection("")),
    onMenu: (name, point) => openFrameMenu(plan, name, report.query.grouping ?? "name", point),
  });
  const searched = JSON.stringify([chart.report, chart.kind, search]);
  const match = useSignal({ searched: "", rank: 0 });
  const rankNow = (): number | undefined =>
    match.value.searched === searched ? match.value.rank : undefined;
  useSearchStep((forwards) => {
    const last = rankNow();
    const rank = forwards ? (last ?? -1) + 1 : (last ?? 0) - 1;
    match.value = { searched, rank };
    goTo({ match: { search, rank } });
  });
  const matched = useAsync([searched, rankNow()], () =>
    search ? chartMatched(chart, search, rankNow()) : undefined,
  );
  const boxes: typeof canvas.boxes = (viewport) => {
    Object.assign(chartOnScreen, { chart, viewport });
    return canvas.boxes(viewport);
  };
  const isEmpty = outline?.rows === 0;
  return (
    <div class="pane" aria-busy={isPending || matched.isPending}>
      {isEmpty ? (
        <p class="hint">
          Nothing is left to show. Take back a rule, the range or the choice of thread.
        </p>
      ) : (
        <>
          <Breadcrumb path={zoomed?.path ?? []} zoomTo={zoomTo} />
          <Minimap chart={chart} extent={canvas.extent} setExtent={canvas.setExtent} />
        </>
      )}
      <BoxCanvas
        label="Icicle chart. Arrows move, Enter zooms, Esc backs out, M opens the rules."
        {...{ ...canvas, boxes, search, select }}
        isPrimary
      />
      {outline && !isEmpty && <Colours legend={outline.legend} />}
      <Status tip={cursor?.tip}>{matched.value}</Status>
    </div>
  );
}

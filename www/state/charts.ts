// What the chart and the timeline ask for.
import { viewer } from "../engine/pool.ts";
import { type Target, Timelines } from "../engine/timelines.ts";
import type {
  BarInfo,
  Boxes,
  ChartOutline,
  ChartView,
  Locator,
  Tick,
  Tip,
  Viewport,
} from "../wasm/selftime.js";
import type { Plan } from "./plan.ts";

export type { Target };

export function chartOutline(chart: ChartView, dark: boolean): Promise<ChartOutline> {
  return viewer((viewer) => viewer.chartOutline(chart, dark));
}

export function chartBoxes(chart: ChartView, viewport: Viewport): Promise<Boxes> {
  return viewer((viewer) => viewer.chartBoxes(chart, viewport));
}

export function chartBar(chart: ChartView, locator: Locator): Promise<BarInfo | undefined> {
  return viewer((viewer) => viewer.chartBar(chart, locator));
}

export function chartTip(
  chart: ChartView,
  position: number,
  row: number,
): Promise<Tip | undefined> {
  return viewer((viewer) => viewer.chartTip(chart, position, row));
}

export function chartMatched(chart: ChartView, search: string, rank?: number): Promise<string> {
  return viewer((viewer) => viewer.chartMatched(chart, search, rank));
}

export function timelinesOf({ sides, query }: Plan): Timelines {
  return new Timelines(sides, query.filter);
}

export function axisTicks(
  from: number,
  to: number,
  widthPx: number,
  isTimed: boolean,
): Promise<Tick[]> {
  return viewer((viewer) => viewer.ticks(from, to, widthPx, isTimed));
}

export function rangeText([from, to]: [number, number], isTimed: boolean): Promise<string> {
  return viewer((viewer) => viewer.rangeText(from, Number.isFinite(to) ? to : undefined, isTimed));
}

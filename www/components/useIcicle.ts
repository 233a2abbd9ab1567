// Zooming and selecting in an icicle, for the chart and for the halves of a sandwich.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { chartBar, chartBoxes, chartOutline, chartTip } from "../state/charts.ts";
import { attempt } from "../state/messages.ts";
import type { BarInfo, ChartOutline, ChartView, Locator, Step } from "../wasm/selftime.js";
import type { CanvasProps, Extent } from "./BoxCanvas.tsx";
import { isMenuKey } from "./frameMenu.ts";
import { reveal, useAsync } from "./hooks.ts";
import type { Point } from "./Menu.tsx";
import { isDark, ROW_PX } from "./paint.ts";

const STEPS: Record<string, Step> = {
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
};

interface Options {
  chart: ChartView;
  /** The path to the widest box. */
  zoom: string[];
  onZoom: (path: string[]) => void;
  /** It is asked anew for each move, since keys can come faster than renders. */
  selected: () => Locator | undefined;
  onSelect: (bar: BarInfo | undefined, isClick: boolean) => void;
  onMenu: (name: string, point: Point) => void;
}

interface Icicle {
  canvas: Omit<CanvasProps, "label">;
  outline?: ChartOutline;
  isPending: boolean;
  zoomed?: BarInfo;
  cursor?: BarInfo;
  zoomTo: (path: string[]) => void;
  /** Selects a box, and brings it into view. */
  goTo: (locator: Locator) => void;
}

export function useIcicle({ chart, zoom, onZoom, selected, onSelect, onMenu }: Options): Icicle {
  const scroller = useRef<HTMLDivElement | null>(null);
  const locate = async (locator?: Locator): Promise<BarInfo | undefined> =>
    locator && chartBar(chart, locator);
  const id = [chart.report, chart.kind];
  const outline = useAsync([id, isDark.value], () => chartOutline(chart, isDark.value));
  const rows = outline.value?.rows ?? 0;
  const zoomed = useAsync([id, zoom], () => locate({ path: zoom }));
  const cursor = useAsync([id, selected()], () => locate(selected()));

  /** Where the wheel or a drag has gone from the box that was zoomed to. */
  const [panned, setPanned] = useState<Extent | undefined>(undefined);
  const extent = panned ?? [zoomed.value?.from ?? 0, zoomed.value?.to ?? 1];
  const show = ({ row }: BarInfo): void => {
    const [above, below] =
      typeof chart.kind === "object" && "callers" in chart.kind ? [5, 2] : [2, 6];
    reveal(scroller.current, Math.max(0, row - above) * ROW_PX, (row + below) * ROW_PX);
  };
  useLayoutEffect(() => {
    setPanned(undefined);
    if (zoomed.value) show(zoomed.value);
  }, [zoomed.value, rows]);
  const zoomTo = (path: string[]): void => {
    setPanned(undefined);
    onZoom(path);
  };

  // Each move starts where the one before ended.
  const moves = useRef<Promise<unknown>>(Promise.resolve());
  const afterMoves = (move: (from: BarInfo | undefined) => unknown): void => {
    moves.current = moves.current
      .catch(() => {})
      .then(() => locate(selected()))
      .then(move);
    attempt(() => moves.current);
  };
  const moveTo = async (locator: Locator): Promise<void> => {
    const [bar, [from, to]] = [await locate(locator), extent];
    onSelect(bar, false);
    if (!bar) return;
    if (bar.to <= from || bar.from >= to || bar.to - bar.from < (to - from) / 200) zoomTo(bar.path);
    show(bar);
  };
  const menu = (bar: BarInfo | undefined, point: Point): void => {
    if (bar && (bar.path.length > 0 || typeof chart.kind === "object")) onMenu(bar.tip.name, point);
  };

  const onKey = (event: KeyboardEvent): boolean => {
    const step = event.shiftKey ? undefined : STEPS[event.key];
    if (step)
      afterMoves((from) => moveTo({ step: { bar: (from ?? zoomed.value)?.bar ?? 0, step } }));
    else if (event.key === "Enter") afterMoves((bar) => bar && zoomTo(bar.path));
    else if (event.key === "Escape" && panned) setPanned(undefined);
    else if (event.key === "Escape" && zoom.length > 0)
      zoomTo(zoomed.value?.path.slice(0, -1) ?? []);
    else if (event.key === "Escape") onSelect(undefined, true);
    else if (event.key === "0") zoomTo([]);
    else if (isMenuKey(event) && cursor.value && scroller.current) {
      const { x, y } = scroller.current.getBoundingClientRect();
      const below = (cursor.value.row + 1) * ROW_PX - scroller.current.scrollTop;
      menu(cursor.value, { x: x + 40, y: y + below });
    } else return false;
    return true;
  };
  const canvas: Icicle["canvas"] = {
    scroller,
    content: chart,
    rows,
    end: 1,
    narrowest: 1e-12,
    extent,
    setExtent: setPanned,
    outlined: cursor.value && { ...cursor.value, top: cursor.value.row, height: 1 },
    boxes: async (viewport) => [await chartBoxes(chart, viewport)],
    tip: ({ position, row }) => chartTip(chart, position, Math.floor(row)),
    onClick: ({ position, row }) =>
      afterMoves(async () =>
        onSelect(await locate({ at: { position, row: Math.floor(row) } }), true),
      ),
    onDoubleClick: () => afterMoves((bar) => zoomTo(bar?.path ?? zoom)),
    onMenu: ({ position, row }, point) =>
      attempt(async () => menu(await locate({ at: { position, row: Math.floor(row) } }), point)),
    onKey,
  };
  return {
    canvas,
    outline: outline.value,
    isPending: [outline, zoomed, cursor].some(({ isPending }) => isPending),
    zoomed: zoomed.value,
    cursor: cursor.value,
    zoomTo,
    goTo: (locator) => afterMoves(() => moveTo(locator)),
  };
}

import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { chartBar, chartBoxes, chartMatched, chartRows, chartTip } from "../state/charts.ts";
import { attempt } from "../state/messages.ts";
import { isDiff, type Plan } from "../state/plan.ts";
import type { Report } from "../state/reports.ts";
import { adjust, step, view } from "../state/view.ts";
import type { BarInfo, ChartView, Locator, Step, Viewport } from "../wasm/selftime.js";
import { BoxCanvas, type Extent, Status } from "./BoxCanvas.tsx";
import { isMenuKey, openFrameMenu } from "./frameMenu.ts";
import { reveal, useAsync } from "./hooks.ts";
import type { Point } from "./Menu.tsx";
import { ROW_PX } from "./paint.ts";
import { Name } from "./parts.tsx";
import { useSearchStep } from "./Search.tsx";

/** For the SVG export. */
export const chartOnScreen: { chart?: ChartView; viewport?: Viewport } = {};

const STEPS: Record<string, Step> = {
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
};
const CRUMBS = 5;

function Breadcrumb({ path }: { path: string[] }): VNode {
  const hidden = Math.max(0, path.length - CRUMBS);
  const depths = [0, ...path.slice(hidden).map((_, at) => hidden + at + 1)];
  return (
    <nav class="breadcrumb" aria-label="Zoom">
      {depths.map((depth) => (
        <button
          key={depth}
          type="button"
          class="link"
          onClick={() => step({ zoom: path.slice(0, depth) })}
        >
          <Name text={path[depth - 1] ?? (hidden > 0 ? "all › …" : "all")} />
        </button>
      ))}
      {isDiff.value && (
        <span class="legend">
          <span class="more">+ more</span> <span class="less">− less</span> than the base; as wide
          as the larger side
        </span>
      )}
    </nav>
  );
}

export function Chart({ plan, report }: { plan: Plan; report: Report }): VNode {
  const { zoom, inverted, selfColours, search, select } = view.value;
  const chart: ChartView = { report: report.id, style: { inverted, bySelf: selfColours } };
  const scroller = useRef<HTMLDivElement | null>(null);
  const locate = (locator: Locator) => chartBar(chart, locator);
  const rows = useAsync(chart, () => chartRows(chart)).value ?? 0;
  const matched = useAsync([chart, search], () =>
    search ? chartMatched(chart, search) : undefined,
  ).value;
  const zoomed = useAsync([report.id, inverted, zoom], () => locate({ path: zoom })).value;
  const [extent, setExtent] = useState<Extent>([0, 1]);
  const [chosen, setChosen] = useState<BarInfo | undefined>(undefined);
  const cursor = chosen && (chosen.path.at(-1) ?? "") === select ? chosen : undefined;
  const show = ({ path }: BarInfo): void =>
    reveal(scroller.current, Math.max(0, path.length - 2) * ROW_PX, (path.length + 6) * ROW_PX);
  useLayoutEffect(() => {
    if (!zoomed) return;
    setExtent([zoomed.from, zoomed.to]);
    show(zoomed);
  }, [zoomed]);

  // Keys can come faster than answers, so each move starts where the one before ended.
  const moves = useRef<Promise<BarInfo | undefined>>(Promise.resolve(undefined));
  useEffect(() => {
    moves.current = Promise.resolve(undefined);
    setChosen(undefined);
  }, [report.id, inverted]);
  const choose = (locator: (last?: BarInfo) => Locator, then?: (bar: BarInfo) => void): void => {
    moves.current = moves.current
      .catch(() => undefined)
      .then(async (last) => {
        const bar = await locate(locator(last));
        setChosen(bar);
        adjust({ select: bar?.path.at(-1) ?? "" });
        if (bar) then?.(bar);
        return bar;
      });
    attempt(() => moves.current);
  };
  const bringIntoView = (bar: BarInfo): void => {
    const [from, to] = extent;
    if (bar.to <= from || bar.from >= to || bar.to - bar.from < (to - from) / 200)
      step({ zoom: bar.path });
    show(bar);
  };
  const rank = useRef({ search, rank: -1 });
  useSearchStep((forwards) => {
    const last = rank.current.search === search ? rank.current.rank : -1;
    rank.current = { search, rank: last + (forwards ? 1 : -1) };
    choose(() => ({ match: rank.current }), bringIntoView);
  });
  const menu = ({ path }: BarInfo, point: Point): void => {
    const name = path.at(-1);
    if (name) openFrameMenu(plan, name, report.query.grouping ?? "name", point);
  };

  const onKey = (event: KeyboardEvent): boolean => {
    const direction = event.shiftKey ? undefined : STEPS[event.key];
    if (direction) {
      const start = (last?: BarInfo): number =>
        (last?.path.at(-1) ?? "") === view.peek().select && last ? last.bar : (zoomed?.bar ?? 0);
      choose((last) => ({ step: { bar: start(last), step: direction } }), bringIntoView);
    } else if (event.key === "Enter" && cursor) step({ zoom: cursor.path });
    else if (event.key === "Escape" && zoom.length > 0)
      step({ zoom: zoomed?.path.slice(0, -1) ?? [] });
    else if (event.key === "Escape") adjust({ select: "" });
    else if (event.key === "0" && zoom.length > 0) step({ zoom: [] });
    else if (isMenuKey(event) && cursor && scroller.current) {
      const { x, y } = scroller.current.getBoundingClientRect();
      menu(cursor, {
        x: x + 40,
        y: y + (cursor.path.length + 1) * ROW_PX - scroller.current.scrollTop,
      });
    } else return false;
    return true;
  };
  return (
    <div class="pane">
      <Breadcrumb path={zoomed?.path ?? []} />
      <BoxCanvas
        label="Icicle chart. Arrows move, Enter zooms, Esc backs out, M opens the rules."
        scroller={scroller}
        content={chart}
        rows={rows}
        end={1}
        narrowest={1e-12}
        extent={extent}
        setExtent={setExtent}
        outlined={cursor && { ...cursor, row: cursor.path.length }}
        boxes={async (viewport) => {
          Object.assign(chartOnScreen, { chart, viewport });
          return [await chartBoxes(chart, viewport)];
        }}
        tip={({ position, row }) => chartTip(chart, position, row)}
        onClick={(at) => choose(() => ({ at }))}
        onDoubleClick={() =>
          choose(
            (last) => ({ path: last?.path ?? zoom }),
            ({ path }) => step({ zoom: path }),
          )
        }
        onMenu={(at, point) => attempt(() => locate({ at }).then((bar) => bar && menu(bar, point)))}
        onKey={onKey}
      />
      <Status tip={cursor?.tip}>{matched}</Status>
    </div>
  );
}

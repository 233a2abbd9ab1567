import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useCallback, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Target, timelinesOf } from "../state/charts.ts";
import { attempt } from "../state/messages.ts";
import { isDiff, type Plan, range } from "../state/plan.ts";
import { criticalPathOf } from "../state/reports.ts";
import { adjust, selection, step, view } from "../state/view.ts";
import type { CallPosition, Lane, Tip } from "../wasm/selftime.js";
import { Axis } from "./Axis.tsx";
import { BoxCanvas, clamp, type Extent, type Place, Status } from "./BoxCanvas.tsx";
import { isMenuKey, openFrameMenu } from "./frameMenu.ts";
import { reveal, useAsync, useSize } from "./hooks.ts";
import { ROW_PX } from "./paint.ts";
import { paintLanes } from "./paintLanes.ts";
import { Failure } from "./parts.tsx";
import { useSearchStep } from "./Search.tsx";
import { Strip, selectRange } from "./Strip.tsx";

/** A call that another view wants shown. */
export const wantedCall = signal<Target | undefined>(undefined);

/** The titles of the open lanes. They stay open while another tab is shown. */
const opened = signal({ sides: "", titles: [] as string[] });

function windowOf(text: string): Extent | undefined {
  const [from = 0, to = 0] = text.split(",").map(Number);
  return from < to && Number.isFinite(to - from) ? [from, to] : undefined;
}

export function Timeline({ plan }: { plan: Plan }): VNode {
  const timelines = timelinesOf(plan);
  const content = timelines.key;
  const scroller = useRef<HTMLDivElement | null>(null);
  const { width, height } = useSize(scroller);
  const sides = plan.sides.key;
  const expanded = opened.value.sides === sides ? opened.value.titles : [];
  const setExpanded = (titles: string[]): void => {
    opened.value = { sides, titles };
  };
  const shapes = useAsync(content, async () => ({ content, layOut: await timelines.shapes() }));
  const screenRows = Math.floor(height / ROW_PX);
  const layout = useAsync([shapes.value?.content, screenRows, expanded], () =>
    shapes.value?.layOut(screenRows, expanded),
  ).value;
  const end = layout?.duration ?? 1;
  const zoomed = windowOf(view.value.window);
  const setExtent = (wanted: Extent): void => {
    const [from, to] = clamp(wanted, end);
    adjust({ window: to - from < end ? `${+from.toFixed(1)},${+to.toFixed(1)}` : "" });
  };
  const extent = clamp(zoomed ?? [0, end], end);

  const [cursor, setCursor] = useState<Target | undefined>(undefined);
  const laneAt = (file: number, lane?: number): Lane | undefined =>
    layout?.lanes.find((it) => it.file === file && it.lane === lane);
  const cursorLane = cursor && laneAt(cursor.file, cursor.lane);
  const cursorRow =
    cursor && cursorLane && cursor.position.row < cursorLane.rows
      ? cursorLane.spansTop + cursor.position.row * cursorLane.rowHeight
      : undefined;
  const zoomTo = ({ from, to }: CallPosition): void => {
    const margin = Math.max(5, (to - from) / 8);
    setExtent([from - margin, to + margin]);
  };
  const goTo = async (target: Target): Promise<void> => {
    const located = await timelines.locate(target);
    if (!located) return;
    setCursor(located);
    zoomTo(located.position);
  };
  // The cursor's lane opens as far as it takes to show it.
  useLayoutEffect(() => {
    const closed = cursor && (cursorLane ?? laneAt(cursor.file, 0));
    if (cursorRow !== undefined)
      reveal(scroller.current, Math.max(0, cursorRow - 3) * ROW_PX, (cursorRow + 4) * ROW_PX);
    else if (closed && !expanded.includes(closed.title)) setExpanded([...expanded, closed.title]);
  }, [cursor, cursorLane?.title, cursorRow]);
  useEffect(() => {
    const wanted = wantedCall.value;
    if (!wanted || !layout) return;
    wantedCall.value = undefined;
    attempt(() => goTo(wanted));
  }, [wantedCall.value, layout]);
  useEffect(() => setCursor(undefined), [content]);

  const [notice, setNotice] = useState("");
  useSearchStep((forwards) =>
    attempt(async () => {
      const nearest = (time: number) => timelines.match(view.value.search, time, forwards);
      const edge = forwards ? -1 : Number.MAX_VALUE;
      const target = (cursor && (await nearest(cursor.position.from))) ?? (await nearest(edge));
      setNotice(target ? "" : "No match");
      if (target) await goTo(target);
    }),
  );

  const laneOfRow = (row: number): Lane | undefined =>
    layout?.lanes.findLast((lane) => lane.top <= row);
  const hit = async ({ position, row, perPx }: Place): Promise<Target | undefined> => {
    const lane = laneOfRow(row);
    const depth = lane ? Math.floor((row - lane.spansTop) / lane.rowHeight) : -1;
    if (!lane || depth < 0 || depth >= lane.rows) return undefined;
    return timelines.hit(lane, depth, position, 2 * perPx);
  };
  /** A line may have no room for its title. */
  const tip = async (place: Place): Promise<Tip | undefined> => {
    const [lane, found] = [laneOfRow(place.row), (await hit(place))?.tip];
    if (!lane?.isLine || place.row >= (layout?.rows ?? 0)) return found;
    // A line shows callees over their callers.
    const span = (await timelines.hit(lane, 1, place.position, 0))?.tip ?? found;
    return {
      name: lane.title,
      facts: span ? [{ title: "In", text: span.name }, ...span.facts] : [],
    };
  };
  const clicked = useRef<Promise<Target | undefined> | undefined>(undefined);
  const select = (target: Target | undefined): void => {
    setCursor(target);
    adjust({ ...selection(target?.tip?.name ?? ""), by: "name" });
  };
  const onClick = (place: Place): void => {
    const lane = laneOfRow(place.row);
    clicked.current = undefined;
    if (lane && place.row < lane.spansTop + (lane.isLine ? lane.rowHeight : 0)) {
      setCursor(undefined);
      setExpanded(
        expanded.includes(lane.title)
          ? expanded.filter((it) => it !== lane.title)
          : [...expanded, lane.title],
      );
      return;
    }
    const target = hit(place);
    clicked.current = target;
    attempt(() => target.then(select));
  };
  /** Up and down go to the nearest box in the next row that has one on screen. */
  const moveCursor = async (direction: number): Promise<void> => {
    const [from, to] = cursor
      ? [Math.max(extent[0], cursor.position.from), Math.min(extent[1], cursor.position.to)]
      : extent;
    const middles = (layout?.lanes ?? []).flatMap(({ spansTop, rowHeight, rows }) =>
      Array.from({ length: rows }, (_, depth) => spansTop + (depth + 0.5) * rowHeight),
    );
    const top = cursorRow ?? 0;
    const ahead =
      direction > 0
        ? middles.filter(
            (row) => row > top + (cursorRow === undefined ? 0 : (cursorLane?.rowHeight ?? 0)),
          )
        : middles.filter((row) => row < top).reverse();
    for (const row of ahead) {
      const target = await hit({
        position: (from + to) / 2,
        row,
        perPx: (extent[1] - extent[0]) / 40,
      });
      if (target) return select(target);
    }
  };
  const onKey = (event: KeyboardEvent): boolean => {
    const direction = event.shiftKey ? undefined : { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (direction) attempt(() => moveCursor(direction));
    else if (event.key === "Enter" && cursor) zoomTo(cursor.position);
    else if (event.key === "Escape" && zoomed) step({ window: "" });
    else if (event.key === "Escape") select(undefined);
    else if (isMenuKey(event) && cursor?.tip && scroller.current)
      openFrameMenu(plan, cursor.tip.name, "name", scroller.current.getBoundingClientRect());
    else return false;
    return true;
  };
  const selected = range.value;
  const isBuild = Boolean(layout) && plan.sides.change.length > 1;
  const byCrate = isBuild ? plan.buildQueries[0] : undefined;
  const critical =
    useAsync([plan.sides.key, byCrate], () => byCrate && criticalPathOf(plan, byCrate)).value ?? [];
  const half = (extent[1] - extent[0]) / 2;
  return (
    <div class="pane" aria-busy={shapes.isPending || !layout}>
      {shapes.error && <Failure text={shapes.error} />}
      <div class="timeline-tools">
        <span class="muted">
          {isDiff.value && "This is the change. "}
          {layout?.lanes.some(({ title }) => critical.includes(title)) &&
            "◆ marks the critical path. "}
          {plan.leastSpan && (
            <strong>The saved report has the spans of {plan.leastSpan} or more. </strong>
          )}
          Drag over the strip to select a range; Ctrl+wheel zooms.
          {layout?.lanes.some((lane) => lane.isLine) && " Click a line to open it."}
        </span>
        <button type="button" onClick={() => selectRange(extent, end)}>
          Select what is shown
        </button>
        <button
          type="button"
          onClick={() =>
            setExpanded(expanded.length > 0 ? [] : (layout?.lanes.map((lane) => lane.title) ?? []))
          }
        >
          {expanded.length > 0 ? "Collapse lanes" : "Expand lanes"}
        </button>
      </div>
      {layout ? (
        <Strip
          layout={layout}
          extent={extent}
          centre={(time) => setExtent([time - half, time + half])}
        />
      ) : (
        <div class="strip" />
      )}
      <Axis extent={extent} widthPx={width} isTimed={layout?.isTimed ?? true} />
      <BoxCanvas
        label="Timeline. Up and down select, left and right pan, Enter zooms, Esc backs out."
        scroller={scroller}
        content={[
          content,
          shapes.value?.content,
          layout?.rows,
          layout?.lanes.length,
          expanded,
          screenRows,
        ]}
        rows={layout?.rows ?? 0}
        end={end}
        narrowest={10}
        extent={extent}
        setExtent={setExtent}
        outlined={
          cursor && cursorRow !== undefined
            ? { ...cursor.position, top: cursorRow, height: cursorLane?.rowHeight ?? 1 }
            : undefined
        }
        boxes={(viewport) => timelines.boxes(layout?.lanes ?? [], viewport)}
        tip={tip}
        search={view.value.search}
        select={view.value.select}
        isPrimary
        decorate={useCallback(
          (...args) => paintLanes(layout, selected, critical, ...args),
          [layout, `${selected}`, `${critical}`],
        )}
        onClick={onClick}
        onDoubleClick={() =>
          attempt(async () => clicked.current?.then((target) => target && zoomTo(target.position)))
        }
        onMenu={(place, point) =>
          attempt(() =>
            hit(place).then(
              (target) => target?.tip && openFrameMenu(plan, target.tip.name, "name", point),
            ),
          )
        }
        onKey={onKey}
      />
      <Status tip={cursor?.tip}>{notice}</Status>
    </div>
  );
}

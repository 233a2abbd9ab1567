import { signal } from "@preact/signals";
import type { Remote } from "comlink";
import type { VNode } from "preact";
import { useCallback, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { viewer } from "../engine/pool.ts";
import { filterOf } from "../engine/reports.ts";
import { attempt } from "../state/messages.ts";
import { filter, isDiff, range, sides } from "../state/scene.ts";
import { adjust, view } from "../state/view.ts";
import type { Boxes, Lane, Layout, Library, Spot, Tip, Viewport } from "../wasm/selftime.js";
import { BoxCanvas, clamp, type Extent, type Place, Status, xPx } from "./BoxCanvas.tsx";
import { useSearchStep } from "./Controls.tsx";
import { isMenuKey, openFrameMenu } from "./frameMenu.ts";
import { reveal, useAsync, useSize } from "./hooks.ts";
import { ink, ROW_PX } from "./paint.ts";
import { Failure } from "./parts.tsx";
import { Strip, selectRange } from "./Strip.tsx";

interface Target {
  file: number;
  spot: Spot;
  tip?: Tip;
}

/** A call that another view wants shown. */
export const wantedSpot = signal<Target | undefined>(undefined);

function decorate(
  layout: Layout | undefined,
  selected: Extent | undefined,
  context: CanvasRenderingContext2D,
  viewport: Viewport,
  scrollPx: number,
): void {
  const [height, { widthPx }] = [viewport.rows * ROW_PX, viewport];
  if (selected) {
    const [left = 0, right = 0] = selected.map((time) =>
      Math.max(0, Math.min(widthPx, xPx(viewport, time))),
    );
    Object.assign(context, { fillStyle: ink("ground"), globalAlpha: 0.6 });
    context.fillRect(0, 0, left, height);
    context.fillRect(right, 0, widthPx - right, height);
    context.globalAlpha = 1;
  }
  const [panel, muted] = [ink("panel"), ink("muted")];
  for (const { title, top, rows, depth } of layout?.lanes ?? []) {
    const y = top * ROW_PX - scrollPx;
    if (y < -ROW_PX || y > height) continue;
    context.fillStyle = panel;
    context.fillRect(0, y, widthPx, ROW_PX - 1);
    context.fillStyle = muted;
    context.fillText(
      rows < depth ? `▸ ${title}   (${depth - rows} more levels)` : `▾ ${title}`,
      4,
      y + ROW_PX / 2,
    );
  }
}

function Axis({
  extent: [from, to],
  widthPx,
  isTimed,
}: {
  extent: Extent;
  widthPx: number;
  isTimed: boolean;
}): VNode {
  const ticks = useAsync([from, to, widthPx], async () => {
    const ticks = await viewer((viewer) => viewer.ticks(from, to, widthPx, isTimed));
    return ticks.map(({ at, text }) => ({
      text,
      left: `${((at - from) / (to - from)) * widthPx}px`,
    }));
  });
  return (
    <div class="axis" aria-hidden="true">
      {ticks.value?.map(({ text, left }) => (
        <span key={text} style={{ left }}>
          {text}
        </span>
      ))}
    </div>
  );
}

export function Timeline(): VNode {
  const side = sides.value.change;
  const asked = filterOf(side, { ...filter.value, from: undefined, to: undefined });
  const content = JSON.stringify([side.profiles.map((profile) => profile.key), asked]);
  const ask = async <T,>(
    file: number,
    action: (library: Remote<Library>, id: number) => Promise<T>,
  ): Promise<T | undefined> => {
    const profile = side.profiles[file];
    return profile?.host.call((core) => action(core.library, profile.id));
  };
  const scroller = useRef<HTMLDivElement | null>(null);
  const { width, height } = useSize(scroller);
  const [expanded, setExpanded] = useState<string[]>([]);
  const shapes = useAsync(content, async () => ({
    content,
    all: await Promise.all(
      side.profiles.map(({ host, id }) =>
        host.call((core) => core.library.timelineShape(id, asked)),
      ),
    ),
  }));
  const screenRows = Math.floor(height / ROW_PX);
  const layout = useAsync([shapes.value?.content, screenRows, expanded], () => {
    const all = shapes.value?.all;
    return all && viewer((viewer) => viewer.timelineLayout(all, screenRows, expanded));
  }).value;
  const end = layout?.duration ?? 1;
  const [zoomed, setExtent] = useState<Extent | undefined>(undefined);
  const extent = clamp(zoomed ?? [0, end], end);

  const [cursor, setCursor] = useState<(Target & { lane?: number }) | undefined>(undefined);
  const laneAt = (file: number, lane?: number): Lane | undefined =>
    layout?.lanes.find((it) => it.file === file && it.lane === lane);
  const cursorLane = cursor && laneAt(cursor.file, cursor.lane);
  const cursorRow =
    cursor && cursorLane && cursor.spot.row < cursorLane.rows
      ? cursorLane.top + 1 + cursor.spot.row
      : undefined;
  const zoomTo = ({ from, to }: Spot): void => {
    const margin = Math.max(5, (to - from) / 8);
    setExtent([from - margin, to + margin]);
  };
  const goTo = async (target: Target): Promise<void> => {
    const { file, spot } = target;
    const lane = await ask(file, (library, id) => library.laneOf(id, asked, spot.thread));
    if (lane === undefined) return;
    const hit = await ask(file, (library, id) =>
      library.timelineHit(id, asked, lane, spot.row, (spot.from + spot.to) / 2, 1),
    );
    setCursor({ ...target, lane, tip: target.tip ?? hit?.tip });
    zoomTo(spot);
  };
  // The cursor's lane opens as far as it takes to show it.
  useLayoutEffect(() => {
    const closed = cursor && (cursorLane ?? laneAt(cursor.file, 0));
    if (cursorRow !== undefined)
      reveal(scroller.current, Math.max(0, cursorRow - 3) * ROW_PX, (cursorRow + 4) * ROW_PX);
    else if (closed && !expanded.includes(closed.title)) setExpanded([...expanded, closed.title]);
  }, [cursor, cursorLane?.title, cursorRow]);
  useEffect(() => {
    const wanted = wantedSpot.value;
    if (!wanted || !layout) return;
    wantedSpot.value = undefined;
    attempt(() => goTo(wanted));
  }, [wantedSpot.value, layout]);
  useEffect(() => setCursor(undefined), [content]);

  const [notice, setNotice] = useState("");
  useSearchStep((forwards) =>
    attempt(async () => {
      const nearest = async (time: number): Promise<Target | undefined> => {
        const matches = side.profiles.map(async (_, file) => {
          const match = await ask(file, (library, id) =>
            library.timelineMatch(id, asked, view.value.search, time, forwards),
          );
          return match ? [{ ...match, file }] : [];
        });
        return (await Promise.all(matches))
          .flat()
          .sort((a, b) => a.spot.from - b.spot.from)
          .at(forwards ? 0 : -1);
      };
      const edge = forwards ? -1 : Number.MAX_VALUE;
      const target = (cursor && (await nearest(cursor.spot.from))) ?? (await nearest(edge));
      setNotice(target ? "" : "No match");
      if (target) await goTo(target);
    }),
  );

  const laneOfRow = (row: number): Lane | undefined =>
    layout?.lanes.findLast((lane) => lane.top <= row);
  const hit = async ({ position, row, perPx }: Place) => {
    const lane = laneOfRow(row);
    if (!lane || row === lane.top || row > lane.top + lane.rows) return undefined;
    const found = await ask(lane.file, (library, id) =>
      library.timelineHit(id, asked, lane.lane, row - lane.top - 1, position, 2 * perPx),
    );
    return found && { ...found, file: lane.file, lane: lane.lane };
  };
  const clicked = useRef<ReturnType<typeof hit> | undefined>(undefined);
  const select = (target: Awaited<ReturnType<typeof hit>>): void => {
    setCursor(target);
    adjust({ select: target?.tip.name ?? "", by: "name" });
  };
  const onClick = (place: Place): void => {
    const lane = laneOfRow(place.row);
    if (lane?.top === place.row) {
      setCursor(undefined);
      setExpanded(
        expanded.includes(lane.title)
          ? expanded.filter((it) => it !== lane.title)
          : [...expanded, lane.title],
      );
    }
    const target = hit(place);
    clicked.current = target;
    attempt(() => target.then(select));
  };
  /** Up and down go to the nearest box in the next row that has one on screen. */
  const moveCursor = async (direction: number): Promise<void> => {
    const [from, to] = cursor
      ? [Math.max(extent[0], cursor.spot.from), Math.min(extent[1], cursor.spot.to)]
      : extent;
    for (
      let row = (cursorRow ?? 0) + direction;
      row >= 0 && row < (layout?.rows ?? 0);
      row += direction
    ) {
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
    else if (event.key === "Enter" && cursor) zoomTo(cursor.spot);
    else if (event.key === "Escape" && zoomed) setExtent(undefined);
    else if (event.key === "Escape") select(undefined);
    else if (isMenuKey(event) && cursor?.tip && scroller.current)
      openFrameMenu(cursor.tip.name, "name", scroller.current.getBoundingClientRect());
    else return false;
    return true;
  };
  const boxes = async (viewport: Viewport): Promise<Boxes[]> => {
    const { firstRow, rows } = viewport;
    const visible =
      layout?.lanes.filter(
        (lane) => lane.top + lane.rows >= firstRow && lane.top < firstRow + rows,
      ) ?? [];
    const files = [...Map.groupBy(visible, (lane) => lane.file)];
    const all = await Promise.all(
      files.map(([file, lanes]) =>
        ask(file, (library, id) => library.timelineBoxes(id, asked, viewport, lanes)),
      ),
    );
    return all.filter((some) => some !== undefined);
  };
  const selected = range.value;
  const half = (extent[1] - extent[0]) / 2;
  return (
    <div class="pane" aria-busy={shapes.isPending || !layout}>
      {shapes.error && <Failure text={shapes.error} />}
      <div class="timeline-tools">
        <span class="muted">
          {isDiff.value && "This is the change. "}Drag over the strip to select a range; Ctrl+wheel
          zooms.
        </span>
        <button type="button" onClick={() => selectRange(extent)}>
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
          cursor && cursorRow !== undefined ? { ...cursor.spot, row: cursorRow } : undefined
        }
        boxes={boxes}
        tip={async (place) => (await hit(place))?.tip}
        decorate={useCallback(
          (...args) => decorate(layout, selected, ...args),
          [layout, `${selected}`],
        )}
        onClick={onClick}
        onDoubleClick={() =>
          attempt(async () => clicked.current?.then((target) => target && zoomTo(target.spot)))
        }
        onMenu={(place, point) =>
          attempt(() =>
            hit(place).then((target) => target && openFrameMenu(target.tip.name, "name", point)),
          )
        }
        onKey={onKey}
      />
      <Status tip={cursor?.tip}>{notice}</Status>
    </div>
  );
}

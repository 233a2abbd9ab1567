// The canvas and the gestures that the chart and the timeline share.
import type { RefObject, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Boxes, Tip, Viewport } from "../wasm/selftime.js";
import { useAsync, useSize } from "./hooks.ts";
import type { Point } from "./Menu.tsx";
import { characterPx, ink, isDark, paintBoxes, prepare, ROW_PX } from "./paint.ts";
import { Facts, Failure } from "./parts.tsx";
import { onSecondClick } from "./secondClick.ts";

export type Extent = [from: number, to: number];

/** Where the pointer is, in the terms of what is drawn. */
export interface Place {
  position: number;
  /** With its fraction. */
  row: number;
  perPx: number;
}

export interface Outlined {
  from: number;
  to: number;
  /** In rows. */
  top: number;
  height: number;
}

export interface CanvasProps {
  label: string;
  /** It fills the tab. */
  isPrimary?: boolean;
  search?: string;
  /** Boxes of this name are marked. */
  select?: string;
  scroller: RefObject<HTMLDivElement | null>;
  /** Changes when the boxes do. */
  content: unknown;
  rows: number;
  /** The whole is from 0 to here. */
  end: number;
  narrowest: number;
  extent: Extent;
  setExtent: (extent: Extent) => void;
  outlined?: Outlined;
  boxes: (viewport: Viewport) => Promise<Boxes[]>;
  tip: (place: Place) => Promise<Tip | undefined>;
  decorate?: (context: CanvasRenderingContext2D, viewport: Viewport, scrollPx: number) => void;
  onClick: (place: Place) => void;
  /** It is for what the first click chose. */
  onDoubleClick: () => void;
  onMenu: (place: Place, point: Point) => void;
  /** Returns whether it took the key. Arrows that it does not take pan. */
  onKey: (event: KeyboardEvent) => boolean;
}

const DRAG_PX = 4;

export function clamp([from, to]: Extent, end: number): Extent {
  const width = Math.min(to - from, end);
  const start = Math.max(0, Math.min(from, end - width));
  return [start, start + width];
}

export function xPx({ from, to, widthPx }: Viewport, position: number): number {
  return ((position - from) / (to - from)) * widthPx;
}

function Tooltip({ tip, x, y }: Point & { tip: Tip }): VNode {
  const style = {
    ...(x < innerWidth / 2 ? { left: `${x + 14}px` } : { right: `${innerWidth - x + 14}px` }),
    ...(y < innerHeight - 220 ? { top: `${y + 18}px` } : { bottom: `${innerHeight - y + 10}px` }),
  };
  return (
    <div class="tooltip" role="tooltip" style={style}>
      <p class="whole">{tip.name}</p>
      <Facts facts={tip.facts} class="pairs" />
    </div>
  );
}

export function BoxCanvas(props: CanvasProps): VNode {
  const { scroller, extent, end, outlined, search = "", select } = props;
  const canvas = useRef<HTMLCanvasElement | null>(null);
  const { width, height } = useSize(scroller);
  const [scrollPx, setScrollPx] = useState(0);
  const [hover, setHover] = useState<(Place & Point) | undefined>(undefined);
  const [from, to] = extent;
  const viewport: Viewport = {
    from,
    to,
    widthPx: width,
    firstRow: Math.floor(scrollPx / ROW_PX),
    rows: Math.ceil(height / ROW_PX) + 1,
    characterPx: characterPx(),
    dark: isDark.value,
    search,
    selected: select || undefined,
  };
  const frame = useAsync([props.content, viewport], () =>
    width > 0 ? props.boxes(viewport).then((boxes) => ({ boxes, viewport })) : undefined,
  );
  const tip = useAsync(
    [props.content, hover?.position, hover?.row],
    () => hover && props.tip(hover),
  ).value;

  useLayoutEffect(() => {
    if (!canvas.current || !frame.value) return;
    const context = prepare(canvas.current, width, height);
    const { boxes, viewport } = frame.value;
    for (const some of boxes) paintBoxes(context, some, scrollPx);
    props.decorate?.(context, viewport, scrollPx);
    if (outlined) {
      const [left, right] = [
        Math.max(0, xPx(viewport, outlined.from)),
        Math.min(width, xPx(viewport, outlined.to)),
      ];
      Object.assign(context, { strokeStyle: ink("text"), lineWidth: 2 });
      if (left <= right)
        context.strokeRect(
          left + 1,
          outlined.top * ROW_PX - scrollPx + 1,
          Math.max(1, right - left - 3),
          Math.max(1, outlined.height * ROW_PX - 3),
        );
    }
    canvas.current.dataset.painted = `${viewport.from} ${viewport.to}`;
  }, [frame.value, scrollPx, height, JSON.stringify(outlined), props.decorate]);

  // Events can come faster than renders.
  const latest = useRef(extent);
  latest.current = extent;
  const move = (next: Extent): void => {
    latest.current = clamp(next, end);
    props.setExtent(latest.current);
    setHover(undefined);
  };
  const pan = (px: number): void => {
    const [from, to] = latest.current;
    move([from + (px * (to - from)) / width, to + (px * (to - from)) / width]);
  };
  const zoom = (factor: number, anchor: number): void => {
    const [from, to] = latest.current;
    const span = Math.max(props.narrowest, (to - from) * factor);
    const start = from + anchor * (to - from - span);
    move([start, start + span]);
  };
  const placeOf = ({ offsetX, offsetY }: MouseEvent): Place => {
    const perPx = (to - from) / width;
    return {
      position: from + offsetX * perPx,
      row: (offsetY + scrollPx) / ROW_PX,
      perPx,
    };
  };

  const drag = useRef<(Point & { hasMoved: boolean }) | undefined>(undefined);
  const onPointerMove = (event: PointerEvent): void => {
    const { x, y } = event;
    const last = event.buttons === 1 ? drag.current : undefined;
    if (!last) setHover({ ...placeOf(event), x, y });
    if (!last || (!last.hasMoved && Math.hypot(x - last.x, y - last.y) < DRAG_PX)) return;
    canvas.current?.setPointerCapture(event.pointerId);
    pan(last.x - x);
    scroller.current?.scrollBy(0, last.y - y);
    drag.current = { x, y, hasMoved: true };
  };
  const onWheel = (event: WheelEvent): void => {
    const sideways = event.shiftKey
      ? event.deltaY || event.deltaX
      : Math.abs(event.deltaX) > Math.abs(event.deltaY)
        ? event.deltaX
        : 0;
    // A pinch on a touchpad comes as many small steps with Ctrl.
    if (event.ctrlKey || event.metaKey)
      zoom(Math.exp(Math.max(-50, Math.min(50, event.deltaY)) / 100), event.offsetX / width);
    else if (sideways) pan(sideways);
    else return;
    event.preventDefault();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const actions: Record<string, () => void> = {
      "+": () => zoom(0.5, 0.5),
      "=": () => zoom(0.5, 0.5),
      "-": () => zoom(2, 0.5),
      "0": () => move([0, end]),
      ArrowLeft: () => pan(-width / 5),
      ArrowRight: () => pan(width / 5),
    };
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const action = actions[event.key];
    if (props.onKey(event)) event.preventDefault();
    else if (action) {
      action();
      event.preventDefault();
    }
  };
  const onDoubleClick = useRef(props.onDoubleClick);
  onDoubleClick.current = props.onDoubleClick;
  const onClick = (event: MouseEvent): void => {
    if (drag.current?.hasMoved || event.detail > 1) return;
    props.onClick(placeOf(event));
    onSecondClick(() => onDoubleClick.current());
  };
  const onContextMenu = (event: MouseEvent): void => {
    event.preventDefault();
    setHover(undefined);
    props.onMenu(placeOf(event), event);
  };
  return (
    <div
      class="boxes"
      ref={scroller}
      role="application"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the keys that move around the canvas.
      tabIndex={0}
      aria-label={props.label}
      aria-busy={frame.isPending}
      data-primary={props.isPrimary ? "" : undefined}
      onKeyDown={onKeyDown}
      onScroll={({ currentTarget }) => setScrollPx(currentTarget.scrollTop)}
    >
      {frame.error && <Failure text={frame.error} />}
      <div style={{ height: `${Math.max(height, props.rows * ROW_PX)}px` }}>
        <canvas
          ref={canvas}
          onPointerDown={({ x, y }) => (drag.current = { x, y, hasMoved: false })}
          onPointerMove={onPointerMove}
          onPointerLeave={() => setHover(undefined)}
          onClick={onClick}
          onContextMenu={onContextMenu}
          onWheel={onWheel}
        />
      </div>
      {hover && tip && <Tooltip tip={tip} x={hover.x} y={hover.y} />}
    </div>
  );
}

/** What is selected, for those who use no pointer. */
export function Status({ tip, children }: { tip?: Tip; children?: string }): VNode {
  const facts = tip?.facts
    .filter(({ title }) => title !== "About")
    .map(({ title, text }) => `${title}: ${text}`);
  return (
    <p class="status" role="status">
      <span>{tip && [tip.name, ...(facts ?? [])].join("  ·  ")}</span>
      <span>{children}</span>
    </p>
  );
}

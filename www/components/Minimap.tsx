// The whole chart in small, with the part that is on screen framed.
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { chartBoxes } from "../state/charts.ts";
import { view } from "../state/view.ts";
import type { ChartView } from "../wasm/selftime.js";
import { clamp, type Extent } from "./BoxCanvas.tsx";
import { useAsync, useSize } from "./hooks.ts";
import { isDark, paintSmall, prepare } from "./paint.ts";

/** More would be thinner than a fifth of a pixel. */
const MOST_ROWS = 160;

interface Props {
  chart: ChartView;
  extent: Extent;
  setExtent: (extent: Extent) => void;
}

export function Minimap({ chart, extent: [from, to], setExtent }: Props): VNode {
  const frame = useRef<HTMLDivElement | null>(null);
  const canvas = useRef<HTMLCanvasElement | null>(null);
  const { width, height } = useSize(frame);
  const viewport = {
    ...{ from: 0, to: 1, widthPx: width, firstRow: 0, rows: MOST_ROWS },
    // No label fits.
    characterPx: width,
    dark: isDark.value,
    search: view.value.search,
    selected: undefined,
  };
  const boxes = useAsync([chart, viewport], () =>
    width > 0 ? chartBoxes(chart, viewport) : undefined,
  );
  useLayoutEffect(() => {
    if (canvas.current && boxes.value)
      paintSmall(prepare(canvas.current, width, height), boxes.value, height);
  }, [boxes.value, height]);

  /** Within the frame, a drag moves it. Elsewhere, and while all is shown, it draws a new one. */
  const drag = useRef<{ start: number; moved?: Extent } | undefined>(undefined);
  const positionOf = ({ offsetX }: PointerEvent): number =>
    Math.max(0, Math.min(1, offsetX / width));
  const onPointerDown = (event: PointerEvent): void => {
    const start = positionOf(event);
    canvas.current?.setPointerCapture(event.pointerId);
    const isInFrame = to - from < 1 && start >= from && start <= to;
    drag.current = { start, moved: isInFrame ? [from, to] : undefined };
  };
  const onPointerMove = (event: PointerEvent): void => {
    if (!drag.current) return;
    const [{ start, moved }, end] = [drag.current, positionOf(event)];
    if (moved) setExtent(clamp([moved[0] + end - start, moved[1] + end - start], 1));
    else if (Math.abs(end - start) * width >= 3)
      setExtent([Math.min(start, end), Math.max(start, end)]);
  };
  const onPointerUp = (event: PointerEvent): void => {
    const [position, half] = [positionOf(event), (to - from) / 2];
    if (drag.current && Math.abs(position - drag.current.start) * width < 3 && half < 0.5)
      setExtent(clamp([position - half, position + half], 1));
    drag.current = undefined;
  };
  return (
    <div
      class="minimap"
      ref={frame}
      aria-busy={boxes.isPending}
      title="Drag to zoom or move; click to go there"
    >
      <canvas ref={canvas} {...{ onPointerDown, onPointerMove, onPointerUp }} />
      <span class="window" style={{ left: `${from * 100}%`, width: `${(to - from) * 100}%` }} />
    </div>
  );
}

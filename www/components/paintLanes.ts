import type { Lane, Layout, Viewport } from "../wasm/selftime.js";
import { type Extent, xPx } from "./BoxCanvas.tsx";
import { ink, ROW_PX } from "./paint.ts";

const GAP_PX = 5;

/** Beside its spans, on the side that has room, and else over them. */
function paintLineTitle(
  context: CanvasRenderingContext2D,
  viewport: Viewport,
  lane: Lane,
  y: number,
): void {
  const [left, right] = [xPx(viewport, lane.from), xPx(viewport, lane.to)];
  if (right < 0 || left > viewport.widthPx) return;
  const width = context.measureText(lane.title).width;
  const places = [right + GAP_PX, left - GAP_PX - width];
  const x =
    places.find((x) => x >= 0 && x + width <= viewport.widthPx) ?? Math.max(0, left) + GAP_PX;
  const middle = Math.max(y + (lane.rowHeight * ROW_PX) / 2, y < 0 ? y : 6);
  context.strokeText(lane.title, x, middle);
  context.fillText(lane.title, x, middle);
}

/** Paints the lanes' titles over the timeline's boxes, and veils what is outside the selected range. */
export function paintLanes(
  layout: Layout | undefined,
  selected: Extent | undefined,
  critical: string[],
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
  Object.assign(context, { strokeStyle: ink("ground"), lineWidth: 3, lineJoin: "round" });
  for (const plain of layout?.lanes ?? []) {
    const isCritical = critical.includes(plain.title);
    const lane = isCritical ? { ...plain, title: `◆ ${plain.title}` } : plain;
    const { title, top, rows, depth } = lane;
    const y = top * ROW_PX - scrollPx;
    if (isCritical && lane.isLine) {
      const left = xPx(viewport, lane.from);
      context.fillStyle = ink("accent");
      context.fillRect(left, y + lane.rowHeight * ROW_PX - 1, xPx(viewport, lane.to) - left, 2);
    }
    if (!lane.hasTitle || y < -ROW_PX || y > height) continue;
    context.fillStyle = panel;
    if (!lane.isLine) context.fillRect(0, y, widthPx, ROW_PX - 1);
    context.fillStyle = isCritical ? ink("accent") : muted;
    const heading = rows < depth ? `▸ ${title}   (${depth - rows} more levels)` : `▾ ${title}`;
    if (lane.isLine) paintLineTitle(context, viewport, lane, y);
    else context.fillText(heading, 4, y + ROW_PX / 2);
  }
}

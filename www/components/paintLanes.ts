import type { Layout, Viewport } from "../wasm/selftime.js";
import { type Extent, xPx } from "./BoxCanvas.tsx";
import { ink, ROW_PX } from "./paint.ts";

/** Paints the lanes' titles over the timeline's boxes, and veils what is outside the selected range. */
export function paintLanes(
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

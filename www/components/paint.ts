// Puts boxes on a canvas. Where they go, and their colours and labels, come from Rust.
import { signal } from "@preact/signals";
import type { Boxes } from "../wasm/selftime.js";

export const ROW_PX = 19;
const FONT = '11.5px ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace';
// As in `Painted`.
const [MERGED, DIMMED, MARKED, WAITING] = [1, 2, 4, 8];
const FIELDS = 6;

const scheme = matchMedia("(prefers-color-scheme: dark)");
export const isDark = signal(scheme.matches);
scheme.addEventListener("change", () => (isDark.value = scheme.matches));

export function ink(name: "text" | "muted" | "line" | "accent" | "ground" | "panel"): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/** Clears a canvas, and makes it sharp at the screen's pixel ratio. Drawing is in CSS pixels. */
export function prepare(
  canvas: HTMLCanvasElement,
  width: number,
  height: number,
): CanvasRenderingContext2D {
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  const [deviceWidth, deviceHeight] = [
    Math.round(width * devicePixelRatio),
    Math.round(height * devicePixelRatio),
  ];
  if (canvas.width !== deviceWidth || canvas.height !== deviceHeight) {
    Object.assign(canvas, { width: deviceWidth, height: deviceHeight });
    Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  }
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  Object.assign(context, { font: FONT, textBaseline: "middle", globalAlpha: 1 });
  return context;
}

let measured = 0;

export function characterPx(): number {
  measured ||=
    prepare(document.createElement("canvas"), 1, 1).measureText("0".repeat(100)).width / 100;
  return measured;
}

const styles = new Map<number, string>();

function fillStyle(colour: number): string {
  const style = styles.get(colour) ?? `#${colour.toString(16).padStart(6, "0")}`;
  styles.set(colour, style);
  return style;
}

function hatching(context: CanvasRenderingContext2D): CanvasPattern | string {
  const tile = Object.assign(document.createElement("canvas"), { width: 6, height: 6 });
  const pen = tile.getContext("2d") as CanvasRenderingContext2D;
  pen.strokeStyle = ink("ground");
  pen.stroke(new Path2D("M-1 7L7 -1M-1 1L1 -1M5 7L7 5"));
  return context.createPattern(tile, "repeat") ?? "transparent";
}

export function paintBoxes(
  context: CanvasRenderingContext2D,
  { packed, labels }: Boxes,
  scrollPx: number,
): void {
  const fields = new Float32Array(packed.buffer, packed.byteOffset, packed.length / 4);
  const snap = (px: number): number => Math.round(px * devicePixelRatio) / devicePixelRatio;
  const text = ink("text");
  let hatch: CanvasPattern | string | undefined;
  let colour = -1;
  const written: [number, number, string, number][] = [];
  const marked = new Path2D();
  for (let at = 0; at < fields.length; at += FIELDS) {
    const [left, wide, flags] = [fields[at] ?? 0, fields[at + 1] ?? 0, fields[at + 4] ?? 0];
    const [x, y] = [snap(left), snap((fields[at + 2] ?? 0) * ROW_PX - scrollPx)];
    const width = Math.max(snap(left + wide) - x - (wide > 4 ? 1 : 0), 1 / devicePixelRatio);
    if (colour !== fields[at + 3]) {
      colour = fields[at + 3] ?? 0;
      context.fillStyle = fillStyle(colour);
    }
    context.globalAlpha = flags & DIMMED ? 0.22 : 1;
    // Merged boxes are lower, so that they do not pass for one call.
    const inset = flags & MERGED ? 3 : 0;
    context.fillRect(x, y + inset, width, ROW_PX - 1 - 2 * inset);
    if (flags & WAITING) {
      hatch ??= hatching(context);
      context.fillStyle = hatch;
      context.fillRect(x, y, width, ROW_PX - 1);
      colour = -1;
    }
    if (flags & MARKED) marked.rect(x + 0.5, y + 0.5, width - 1, ROW_PX - 2);
    const label = labels[fields[at + 5] ?? -1];
    if (label) written.push([x + 4, y + ROW_PX / 2, label, flags & DIMMED ? 0.5 : 1]);
  }
  context.fillStyle = text;
  for (const [x, y, label, alpha] of written) {
    context.globalAlpha = alpha;
    context.fillText(label, x, y);
  }
  Object.assign(context, { globalAlpha: 1, strokeStyle: text, lineWidth: 1 });
  context.stroke(marked);
}

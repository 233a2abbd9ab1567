// Puts boxes on a canvas. Where they go, and their colours and labels, come from Rust.
import { signal } from "@preact/signals";
import type { Boxes } from "../wasm/selftime.js";

export const ROW_PX = 19;
const FONT = '11.5px ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace';
// As in `Painted`.
const [MERGED, DIMMED, MARKED, HATCHED, DOTTED] = [1, 2, 4, 8, 16];
const FIELDS = 7;
const DIMMED_ALPHA = 0.22;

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

const PATTERNS = {
  hatched: "M0 6L6 0H4.6L0 4.6zM6 6V4.6L4.6 6z",
  dotted: "M1 1h1.5v1.5H1zM4 4h1.5v1.5H4z",
};

export function patternOf(flags: number): keyof typeof PATTERNS | undefined {
  return flags & HATCHED ? "hatched" : flags & DOTTED ? "dotted" : undefined;
}

function fillWithPattern(
  context: CanvasRenderingContext2D,
  area: Path2D,
  name: keyof typeof PATTERNS,
): void {
  const tile = Object.assign(document.createElement("canvas"), { width: 6, height: 6 });
  const pen = tile.getContext("2d") as CanvasRenderingContext2D;
  pen.fillStyle = ink("ground");
  pen.fill(new Path2D(PATTERNS[name]));
  Object.assign(context, { fillStyle: context.createPattern(tile, "repeat"), globalAlpha: 0.7 });
  context.fill(area);
}

function fieldsOf({ packed }: Boxes): Float32Array {
  return new Float32Array(packed.buffer, packed.byteOffset, packed.length / 4);
}

export function paintBoxes(
  context: CanvasRenderingContext2D,
  boxes: Boxes,
  scrollPx: number,
): void {
  const fields = fieldsOf(boxes);
  const snap = (px: number): number => Math.round(px * devicePixelRatio) / devicePixelRatio;
  let colour = -1;
  const written: { x: number; y: number; width: number; label: string; flags: number }[] = [];
  const marked = new Path2D();
  const patterned = new Map<keyof typeof PATTERNS, Path2D>();
  for (let at = 0; at < fields.length; at += FIELDS) {
    const [left, wide, flags] = [fields[at] ?? 0, fields[at + 1] ?? 0, fields[at + 5] ?? 0];
    const [x, y] = [snap(left), snap((fields[at + 2] ?? 0) * ROW_PX - scrollPx)];
    const width = Math.max(snap(left + wide) - x - (wide > 4 ? 1 : 0), 1 / devicePixelRatio);
    const height = Math.round((fields[at + 3] ?? 0) * ROW_PX) - 1;
    if (colour !== fields[at + 4]) {
      colour = fields[at + 4] ?? 0;
      context.fillStyle = fillStyle(colour);
    }
    context.globalAlpha = flags & DIMMED ? DIMMED_ALPHA : 1;
    // Merged boxes are lower, so that they do not pass for one call.
    const inset = flags & MERGED ? Math.floor(height / 6) : 0;
    context.fillRect(x, y + inset, width, height - 2 * inset);
    const pattern = patternOf(flags);
    if (pattern && !patterned.has(pattern)) patterned.set(pattern, new Path2D());
    if (pattern) patterned.get(pattern)?.rect(x, y, width, height);
    if (flags & MARKED) marked.rect(x + 0.5, y + 0.5, width - 1, height - 1);
    const label = boxes.labels[fields[at + 6] ?? -1];
    if (label) written.push({ x, y, width, label, flags });
  }
  for (const [pattern, area] of patterned) fillWithPattern(context, area, pattern);
  const text = ink("text");
  context.fillStyle = text;
  for (const { x, y, width, label, flags } of written) {
    context.globalAlpha = flags & DIMMED ? 0.5 : 1;
    // A character from another font can be wider than its columns.
    context.fillText(label, x + 4, y + ROW_PX / 2, width - 5);
  }
  Object.assign(context, { globalAlpha: 1, strokeStyle: text, lineWidth: 1 });
  context.stroke(marked);
}

/** Paints all rows within a height. */
export function paintSmall(
  context: CanvasRenderingContext2D,
  boxes: Boxes,
  heightPx: number,
): void {
  const fields = fieldsOf(boxes);
  let rows = 8;
  for (let at = 0; at < fields.length; at += FIELDS)
    rows = Math.max(rows, (fields[at + 2] ?? 0) + 1);
  const rowPx = heightPx / rows;
  for (let at = 0; at < fields.length; at += FIELDS) {
    context.fillStyle = fillStyle(fields[at + 4] ?? 0);
    context.globalAlpha = (fields[at + 5] ?? 0) & DIMMED ? DIMMED_ALPHA : 1;
    const top = Math.floor((fields[at + 2] ?? 0) * rowPx);
    context.fillRect(fields[at] ?? 0, top, fields[at + 1] ?? 0, Math.ceil(rowPx));
  }
}

// How wide a table's columns are.
import type { Heading } from "../wasm/selftime.js";

// As in tables.css.
const [ROW_END_PX, NAME_PADDING_PX, CHARACTER_PX] = [6, 22, 7.3];

/** A column's least width, and its share of any room that is left. */
function columnWidth({ id, title }: Heading, isSmall: boolean): [px: number, share: number] {
  if (id === "name") return [isSmall ? 170 : 250, 1];
  if (id === "causes") return [220, 0.7];
  if (id === "place") return [130, 0.4];
  const isNarrow = id.endsWith("percent") || id === "count";
  const [narrow, wide] = isSmall ? [58, 80] : [76, title.startsWith("Δ") ? 96 : 84];
  return [Math.max(isNarrow ? narrow : wide, title.length * 6.2 + (isSmall ? 16 : 24)), 0];
}

interface Columns {
  /** It gives the width, because measuring all rows for that takes as long as laying them out. */
  style: Record<string, string>;
  /** About how long a name fits. */
  nameCharacters: number;
}

export function columns(headings: Heading[], isSmall: boolean, widthPx: number): Columns {
  const widths = headings.map((heading) => columnWidth(heading, isSmall));
  const tracks = widths.map(([px, share]) => (share ? `minmax(${px}px, ${share}fr)` : `${px}px`));
  const sum = (part: (px: number, share: number) => number): number =>
    widths.reduce((sum, width) => sum + part(...width), 0);
  const roomPx = widthPx - ROW_END_PX - sum((px, share) => (share ? 0 : px));
  const namePx = Math.max(widths[0]?.[0] ?? 0, roomPx / sum((_, share) => share));
  return {
    style: { "--columns": tracks.join(" "), minWidth: `${ROW_END_PX + sum((px) => px)}px` },
    nameCharacters: (namePx - NAME_PADDING_PX) / CHARACTER_PX,
  };
}

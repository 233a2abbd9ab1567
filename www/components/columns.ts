// How wide a table's columns are.
import type { Heading } from "../wasm/selftime.js";

// As in tables.css.
const [ROW_END_PX, NAME_PADDING_PX, CHARACTER_PX] = [6, 22, 7.3];
/** The cell's padding, and the arrow of a sort. */
const HEADING_PADDING_PX = 28;

let pen: CanvasRenderingContext2D | undefined;

function headingPx({ title, isText }: Heading): number {
  pen ??= Object.assign(
    document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D,
    {
      font: `500 12px ${getComputedStyle(document.body).fontFamily}`,
    },
  );
  return Math.ceil(pen.measureText(title).width) + HEADING_PADDING_PX + (isText ? 10 : 0);
}

/** A column's least width, and its share of any room that is left. */
function columnWidth(heading: Heading, isSmall: boolean): [px: number, share: number] {
  const { id, title } = heading;
  // A small table never scrolls sideways, which would cut its figures.
  if (id === "name") return [isSmall ? 0 : 250, 1];
  if (id === "causes") return [190, 0.6];
  if (id === "place") return [180, 0.5];
  if (id === "for") return [150, 0.5];
  const isNarrow = id.endsWith("percent") || id === "count";
  return [Math.max(isNarrow ? 76 : title.startsWith("Δ") ? 96 : 84, headingPx(heading)), 0];
}

interface Columns {
  /** It gives the width, because measuring all rows for that takes as long as laying them out. */
  style: Record<string, string>;
  /** About how long a name fits beside the figures. */
  nameCharacters: number;
}

export function columns(headings: Heading[], isSmall: boolean, widthPx: number): Columns {
  const widths = headings.map((heading) => columnWidth(heading, isSmall));
  // If the table has to scroll sideways, the names take the room of the column that the edge would cut.
  const ends = widths.map((_, at) => widths.slice(0, at + 1).reduce((sum, [px]) => sum + px, 0));
  const lastWhole = ends.findLast((end) => end <= widthPx) ?? widthPx;
  if (widths[0] && lastWhole !== ends.at(-1)) widths[0][0] += widthPx - lastWhole;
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

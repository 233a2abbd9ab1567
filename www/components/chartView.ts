// The main chart and its selected box, as the view names them.
import type { Report } from "../state/reports.ts";
import { type View, view } from "../state/view.ts";
import type { BarInfo, ChartView, Locator } from "../wasm/selftime.js";

export function mainChart({ id }: Report): ChartView {
  const { inverted, selfColours } = view.value;
  return { report: id, kind: inverted ? "inverted" : "upright", bySelf: selfColours };
}

export function selectedBox(): Locator | undefined {
  const { select: name, box } = view.value;
  const [row = -1, position = -1] = box.split(",").map(Number.parseFloat);
  const isPlace = Number.isInteger(row) && row >= 0 && row < 2 ** 31 && position >= 0;
  return name || isPlace
    ? { named: { name, place: isPlace ? [position, row] : undefined } }
    : undefined;
}

/** The fields that select a bar, or the one in that row on the way to it. */
export function boxSelection({ path, from, to }: BarInfo, row = path.length): Partial<View> {
  const digits = Math.min(17, Math.ceil(-Math.log10(to - from)) + 1);
  return { select: path[row - 1] ?? "", box: `${row},${((from + to) / 2).toFixed(digits)}` };
}

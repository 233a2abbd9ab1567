import { heading, row } from "./measure.ts";
import { type Case, cases, SIZES } from "./subjects.ts";

/** Prints a row for each action and a column for each kind of profile, with all sizes in a cell. */
export async function grid(
  title: string,
  wanted: RegExp,
  actions: string[],
  time: (subject: Case) => Promise<Map<string, number>>,
): Promise<void> {
  const columns = new Map<string, Map<string, number>[]>();
  for (const subject of cases(wanted).filter((it) => !it.isControl)) {
    columns.set(subject.title, [...(columns.get(subject.title) ?? []), await time(subject)]);
  }
  heading(`${title}, in ms: ${SIZES.join(" / ")}`, "Action", ...columns.keys());
  for (const action of actions) {
    const cell = (sizes: Map<string, number>[]): string =>
      sizes.flatMap((times) => times.get(action)?.toFixed(0) ?? []).join("/");
    row(action, ...[...columns.values()].map(cell));
  }
}

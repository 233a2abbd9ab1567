// What the views ask of a report.
import { ask } from "../engine/members.ts";
import { viewer, viewerGeneration } from "../engine/pool.ts";
import { hold, type Report, report, reportKey } from "../engine/reports.ts";
import type {
  BuildOverview,
  Histogram,
  Query,
  Ranking,
  ShownRow,
  SourceView,
  TableView,
  Window,
} from "../wasm/selftime.js";
import { type Plan, queryFor } from "./plan.ts";
import { planner } from "./planner.ts";

export { hold, type Report };

/** When it changes, every answer has to be asked for again. */
export const generation = viewerGeneration;

/** The same while the report is. */
export function keyOf({ sides }: Plan, query: Query): string {
  return reportKey(sides, query);
}

export function reportOf({ sides }: Plan, query: Query): Promise<Report> {
  return report(sides, query);
}

export function rankingOf({ id }: Report): Promise<Ranking> {
  return viewer((viewer) => viewer.ranking(id));
}

/** The ids of the reports that findings rest on. */
export async function buildReports(plan: Plan): Promise<Uint32Array> {
  const reports = await Promise.all(plan.buildQueries.map((query) => reportOf(plan, query)));
  return Uint32Array.from(reports, ({ id }) => id);
}

export async function buildOverviewOf(plan: Plan): Promise<BuildOverview> {
  const reports = await buildReports(plan);
  return viewer((viewer) => viewer.buildOverview(reports));
}

/** Nothing unless the row has a file and a line. */
export async function sourceOf(
  plan: Plan,
  { id }: Report,
  name: string,
): Promise<SourceView | undefined> {
  const place = await viewer((viewer) => viewer.sourcePlace(id, name));
  if (!place) return undefined;
  const text = planner()?.sourceText(place) ?? "";
  const byLine = queryFor(plan, { grouping: "line", mergesFunctions: true });
  const lines = text && plan.menus.features.lineCosts ? await reportOf(plan, byLine) : undefined;
  return viewer((viewer) => viewer.sourceView(id, lines?.id, name, text));
}

/** The titles of the parts on it. */
export async function criticalPathOf(plan: Plan, byCrate: Query): Promise<string[]> {
  const { id } = await reportOf(plan, byCrate);
  return (await viewer((viewer) => viewer.criticalPath(id))).map(({ title }) => title);
}

export function rowsOf(table: TableView, first: number, count: number): Promise<Window> {
  return viewer((viewer) => viewer.rows(table, first, count));
}

export function positionOf(table: TableView, name: string): Promise<number | undefined> {
  return viewer((viewer) => viewer.rowOf(table, name));
}

export async function rowNamed(table: TableView, name: string): Promise<ShownRow | undefined> {
  const position = await positionOf(table, name);
  return position === undefined ? undefined : (await rowsOf(table, position, 1)).rows[0];
}

/** The calls of one name in the change. */
export async function histogramOf({ sides }: Plan, query: Query, name: string): Promise<Histogram> {
  const calls = await Promise.all(
    sides.change.map((member) =>
      ask(member, query.filter, (store, filter) =>
        store.calls(member.id, { ...query, filter }, name),
      ),
    ),
  );
  return viewer((viewer) => viewer.histogram(calls));
}

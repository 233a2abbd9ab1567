// The content of each export.
import { contentOf } from "../engine/content.ts";
import { ask } from "../engine/members.ts";
import { callWorkerOf } from "../engine/open-files.ts";
import { viewer } from "../engine/pool.ts";
import type { ChartView, TableFormat, TableView, Viewport } from "../wasm/selftime.js";
import type { Plan } from "./plan.ts";
import { buildReports, reportOf } from "./reports.ts";

export async function exportTable(
  plan: Plan,
  tableOf: (report: number) => TableView,
  format: TableFormat,
): Promise<Blob> {
  const { id } = await reportOf(plan, format === "markdown" ? plan.query : plan.exportQuery);
  return viewer((viewer) => viewer.exportTable(tableOf(id), format));
}

export async function exportFindings(plan: Plan, format: TableFormat): Promise<Blob> {
  const reports = await buildReports(plan);
  return viewer((viewer) => viewer.exportFindings(reports, format));
}

export async function exportFolded(plan: Plan): Promise<Blob> {
  const { id } = await reportOf(plan, { ...plan.exportQuery, stacks: true, latency: undefined });
  return viewer((viewer) => viewer.exportFolded(id));
}

export function exportSvg(chart: ChartView, viewport: Viewport): Promise<Blob> {
  return viewer((viewer) => viewer.exportSvg(chart, viewport));
}

export function exportTrace(
  { sides: { change }, query }: Plan,
  minimumNs: number,
): Promise<Blob[]> {
  const pieces = change.map((member, position) => {
    const process = { title: member.title, position, count: change.length, minimumNs };
    return ask(member, query.filter, (store, filter) =>
      store.exportTrace(member.id, filter, process),
    );
  });
  return Promise.all(pieces);
}

export function exportRaw({ sides }: Plan): Promise<Blob[]> {
  const files = [...new Set(sides.change.map(({ id }) => id.file))];
  return Promise.all(
    files.map((id) =>
      callWorkerOf(id, async (core, { file }) => core.exportRaw(await contentOf(file))),
    ),
  );
}

import type { VNode } from "preact";
import {
  exportFindings,
  exportFolded,
  exportRaw,
  exportSvg,
  exportTable,
  exportTrace,
} from "../state/exports.ts";
import { download } from "../state/messages.ts";
import type { Plan } from "../state/plan.ts";
import type { TableFormat } from "../wasm/selftime.js";
import { chartOnScreen } from "./Chart.tsx";
import { mainTable } from "./MainTable.tsx";
import { below, type MenuItem, openMenu } from "./Menu.tsx";

async function svg(): Promise<Blob[]> {
  const { chart, viewport } = chartOnScreen;
  return chart && viewport ? [await exportSvg(chart, viewport)] : [];
}

function items(plan: Plan): MenuItem[] {
  const {
    tab,
    menus: { features },
  } = plan;
  const table = (format: TableFormat): Promise<Blob> =>
    tab === "overview"
      ? exportFindings(plan, format)
      : exportTable(plan, (report) => mainTable(report, tab), format);
  const save = (label: string, name: string, make: () => Promise<Blob[]>): MenuItem => ({
    label,
    hint: name.slice(name.indexOf(".")),
    run: async () => download(name, await make()),
  });
  const saveTable = (label: string, format: TableFormat, ending: string) =>
    save(label, `selftime.${ending}`, async () => [await table(format)]);
  const saveTrace = (least: string | undefined, minimumNs: number) =>
    save(least ? `Chrome trace, spans from ${least}` : "Chrome trace", "selftime.trace.json", () =>
      exportTrace(plan, minimumNs),
    );
  // Safari lets the clipboard be written only at once, so it is given a promise.
  const markdown = async () => new Blob([await table("markdown")], { type: "text/plain" });
  const copy = {
    label: "Copy the table as Markdown",
    run: () => navigator.clipboard.write([new ClipboardItem({ "text/plain": markdown() })]),
  };
  const offers: [boolean, MenuItem[]][] = [
    [
      !["chart", "timeline"].includes(tab),
      [
        saveTable("Table as CSV", "csv", "csv"),
        saveTable("Table as JSON", "json", "json"),
        saveTable("Table as Markdown", "markdown", "md"),
        copy,
      ],
    ],
    [tab === "chart", [save("Chart as SVG", "selftime.svg", svg)]],
    [
      features.stacks,
      [save("Folded stacks", "selftime.folded", async () => [await exportFolded(plan)])],
    ],
    [
      features.traceExport,
      plan.leastSpan
        ? [saveTrace(plan.leastSpan, 0)]
        : [saveTrace(undefined, 0), saveTrace("100 µs", 1e5)],
    ],
    [
      features.rawExport,
      [save("All samples in HHVM’s raw form", "selftime.raw.txt", () => exportRaw(plan))],
    ],
  ];
  return offers.flatMap(([isOffered, items]) => (isOffered ? items : []));
}

export function Export({ plan }: { plan: Plan }): VNode {
  return (
    <button
      type="button"
      aria-haspopup="menu"
      onClick={({ currentTarget }) => openMenu("Export", items(plan), below(currentTarget))}
    >
      Export
    </button>
  );
}

import type { VNode } from "preact";
import { contentOf } from "../engine/content.ts";
import { viewer } from "../engine/pool.ts";
import { filterOf, report } from "../engine/reports.ts";
import { download } from "../state/messages.ts";
import { filter, hasStacks, outlines, query, queryFor, sides, tab } from "../state/scene.ts";
import type { TableFormat } from "../wasm/selftime.js";
import { chartOnScreen } from "./Chart.tsx";
import { mainTable } from "./MainTable.tsx";
import { below, type MenuItem, openMenu } from "./Menu.tsx";

async function table(format: TableFormat): Promise<Blob> {
  const { id } = await report(sides.value, query.value);
  return viewer((viewer) => viewer.exportTable(mainTable(id, tab.value), format));
}

async function folded(): Promise<Blob[]> {
  const { id } = await report(sides.value, queryFor({ stacks: true }));
  return [await viewer((viewer) => viewer.exportFolded(id))];
}

async function svg(): Promise<Blob[]> {
  const { chart, viewport } = chartOnScreen;
  return chart && viewport ? [await viewer((viewer) => viewer.exportSvg(chart, viewport))] : [];
}

function trace(minimumNs: number): Promise<Blob[]> {
  const side = sides.value.change;
  const parts = side.profiles.map(({ host, id }, position) => {
    const process = {
      title: side.titles[position] ?? "",
      position,
      count: side.profiles.length,
      minimumNs,
    };
    return host.call((core) => core.library.exportTrace(id, filterOf(side, filter.value), process));
  });
  return Promise.all(parts);
}

function raw(): Promise<Blob[]> {
  const sources = new Map(sides.value.change.profiles.map(({ upload, host }) => [upload, host]));
  return Promise.all(
    [...sources].map(async ([{ file }, host]) => {
      const content = await contentOf(file);
      return host.call((core) => core.exportRaw(content));
    }),
  );
}

function items(): MenuItem[] {
  const save = (label: string, name: string, make: () => Promise<Blob[]>): MenuItem => ({
    label,
    hint: name.slice(name.indexOf(".")),
    run: async () => download(name, await make()),
  });
  const saveTable = (label: string, format: TableFormat, ending: string) =>
    save(label, `selftime.${ending}`, async () => [await table(format)]);
  // Safari lets the clipboard be written only at once, so it is given a promise.
  const markdown = async () => new Blob([await table("markdown")], { type: "text/plain" });
  const copy = {
    label: "Copy the table as Markdown",
    run: () => navigator.clipboard.write([new ClipboardItem({ "text/plain": markdown() })]),
  };
  const hasCalls = outlines.value.every((outline) => outline.hasCalls && outline.isTimed);
  const offers: [boolean, MenuItem[]][] = [
    [
      !["chart", "timeline"].includes(tab.value),
      [
        saveTable("Table as CSV", "csv", "csv"),
        saveTable("Table as JSON", "json", "json"),
        saveTable("Table as Markdown", "markdown", "md"),
        copy,
      ],
    ],
    [tab.value === "chart", [save("Chart as SVG", "selftime.svg", svg)]],
    [hasStacks.value, [save("Folded stacks", "selftime.folded", folded)]],
    [
      hasCalls,
      [
        save("Chrome trace", "selftime.trace.json", () => trace(0)),
        save("Chrome trace, spans from 100 µs", "selftime.trace.json", () => trace(1e5)),
      ],
    ],
    [
      outlines.value[0]?.format === "perf",
      [save("All samples in HHVM’s raw form", "selftime.raw.txt", raw)],
    ],
  ];
  return offers.flatMap(([isOffered, items]) => (isOffered ? items : []));
}

export function Export(): VNode {
  return (
    <button
      type="button"
      aria-haspopup="menu"
      onClick={({ currentTarget }) => openMenu("Export", items(), below(currentTarget))}
    >
      Export
    </button>
  );
}

import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { viewer } from "../engine/pool.ts";
import type { Report } from "../engine/reports.ts";
import { anticipate } from "../state/anticipate.ts";
import type { Tab } from "../state/scene.ts";
import { adjust, view } from "../state/view.ts";
import type { TableView } from "../wasm/selftime.js";
import { openFrameMenu } from "./frameMenu.ts";
import { useAsync } from "./hooks.ts";
import { Table } from "./Table.tsx";

/** The table of a tab, as the view has it sorted and searched. */
export function mainTable(report: number, tab: Tab): TableView {
  const { sort, search } = view.value;
  const kind = tab === "latency" || tab === "runs" ? tab : "summary";
  return {
    report,
    kind,
    search,
    sort: sort ? { column: sort.replace(/^-/, ""), descending: sort.startsWith("-") } : undefined,
  };
}

export function plainTable(report: Report, kind: TableView["kind"]): TableView {
  return { report: report.id, kind, sort: undefined, search: "" };
}

function Artifacts({ report }: { report: Report }): VNode | null {
  const table = plainTable(report, "artifacts");
  const count = useAsync(table, () => viewer((viewer) => viewer.rows(table, 0, 0))).value?.all;
  if (!count) return null;
  return (
    <details class="artifacts">
      <summary>Artifact sizes</summary>
      <Table label="Artifact sizes" view={table} mostRows={8} />
    </details>
  );
}

export function MainTable({ report, tab }: { report: Report; tab: Tab }): VNode {
  const grouping = report.query.grouping ?? "name";
  useEffect(() => (grouping === "name" ? anticipate() : undefined), [report.id]);
  return (
    <div class="pane">
      <Table
        key={grouping}
        label={tab}
        view={mainTable(report.id, tab)}
        onSort={(sort) =>
          adjust({ sort: sort ? `${sort.descending ? "-" : ""}${sort.column}` : "" })
        }
        selected={view.value.select}
        onSelect={(select) => adjust({ select })}
        onMenu={(name, point) => openFrameMenu(name, grouping, point)}
      />
      {tab === "summary" && <Artifacts report={report} />}
    </div>
  );
}

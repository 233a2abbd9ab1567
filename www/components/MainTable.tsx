import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { anticipate } from "../state/anticipate.ts";
import type { Plan } from "../state/plan.ts";
import { type Report, rowsOf } from "../state/reports.ts";
import { adjust, selection, step, view } from "../state/view.ts";
import type { Tab, TableView } from "../wasm/selftime.js";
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
  const count = useAsync(table, () => rowsOf(table, 0, 0)).value?.all;
  if (!count) return null;
  return (
    <details class="artifacts">
      <summary>Artifact sizes</summary>
      <Table label="Artifact sizes" view={table} mostRows={8} />
    </details>
  );
}

export function MainTable({ plan, report }: { plan: Plan; report: Report }): VNode {
  const { tab } = plan;
  const grouping = report.query.grouping ?? "name";
  useEffect(() => (grouping === "name" ? anticipate() : undefined), [report.id]);
  return (
    <div class="pane">
      <Table
        key={grouping}
        label={tab}
        view={mainTable(report.id, tab)}
        onSort={(sort) => step({ sort: sort ? `${sort.descending ? "-" : ""}${sort.column}` : "" })}
        selected={view.value.select}
        onMove={(name) => adjust(selection(name))}
        onChoose={(name) => step(selection(name))}
        onMenu={(name, point) => openFrameMenu(plan, name, grouping, point)}
      />
      {tab === "summary" && <Artifacts report={report} />}
    </div>
  );
}

// The panel for the selected row or box.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Plan, queryFor } from "../state/plan.ts";
import { type Report, rowNamed } from "../state/reports.ts";
import { selection, step } from "../state/view.ts";
import type { Grouping, ShownRow, Sort } from "../wasm/selftime.js";
import { Calls } from "./Calls.tsx";
import { useAsync, useReport } from "./hooks.ts";
import { plainTable } from "./MainTable.tsx";
import { Panel } from "./Panel.tsx";
import { Close, Failure, Prose } from "./parts.tsx";
import { Sandwich } from "./Sandwich.tsx";
import { Source } from "./Source.tsx";
import { Stack } from "./Stack.tsx";
import { Table } from "./Table.tsx";

interface RowProps {
  plan: Plan;
  name: string;
  grouping: Grouping;
}

function Keys({ plan, name, grouping }: RowProps): VNode {
  const {
    value: report,
    error,
    isPending,
  } = useReport(
    plan,
    queryFor(plan, { grouping: "key", within: { grouping, name }, wholeKeys: false }),
  );
  const [chosen, setChosen] = useState<ShownRow | undefined>(undefined);
  const [sort, setSort] = useState<Sort | undefined>(undefined);
  const key = chosen?.cells[0]?.text;
  return (
    <section aria-busy={isPending}>
      <h3>{grouping === "name" ? "Keys" : "Costliest steps"}</h3>
      {error && <Failure text={error} />}
      {report && (
        <Table
          label="Keys"
          view={{ ...plainTable(report, "brief"), sort }}
          onSort={setSort}
          mostRows={6}
          hasTwoLines
          selected={key}
          onMove={(_, row) => setChosen(row)}
          onChoose={(_, row) => row && setChosen(row)}
        />
      )}
      {chosen && <p class="whole">{chosen.detail || key}</p>}
    </section>
  );
}

const NEIGHBOURS = [
  ["Callers", "callers", "Nothing calls it."],
  ["Callees", "callees", "It calls nothing."],
] as const;

function Neighbours({ report, name }: { report: Report; name: string }): VNode {
  const [cursor, setCursor] = useState({ of: "", kind: "", row: "" });
  return (
    <>
      {NEIGHBOURS.map(([title, kind, empty]) => (
        <section key={kind}>
          <h3>Direct {kind}</h3>
          <Table
            label={title}
            view={plainTable(report, kind === "callers" ? { callers: name } : { callees: name })}
            mostRows={7}
            empty={empty}
            selected={cursor.of === name && cursor.kind === kind ? cursor.row : undefined}
            onMove={(row) => setCursor({ of: name, kind, row })}
            onChoose={(row) => step(selection(row))}
          />
        </section>
      ))}
    </>
  );
}

export function Details({ plan, name, main }: { plan: Plan; name: string; main: Report }): VNode {
  const grouping = main.query.grouping ?? "name";
  const summary = plainTable(main, "summary");
  // Undefined for a box that is no row, such as the cause under a source item.
  const { value: row, isPending } = useAsync([main.id, name], () => rowNamed(summary, name));
  const isRow = row?.cells[0]?.text === name;
  const { rowKeys, rowCallers } = plan.menus.features;
  const stacks = useReport(
    plan,
    rowCallers ? queryFor(plan, { grouping, stacks: true }) : main.query,
  );
  const report = rowCallers ? stacks.value : undefined;
  return (
    <Panel label="Selection" isBusy={isPending || stacks.isPending}>
      <div class="line">
        <h2 class="whole">{name}</h2>
        <Close label="Clear the selection" onClick={() => step(selection(""))} />
      </div>
      {isRow && row.detail && (
        <p class={grouping === "key" ? "whole" : "muted lines"}>
          {grouping === "key" ? row.detail : <Prose text={row.detail} />}
        </p>
      )}
      {isRow && !row.isAside && grouping === "crate" && (
        <button
          type="button"
          onClick={() =>
            step({
              crate: name,
              ...selection(""),
              by: "name",
              tab: "",
              from: "",
              to: "",
              window: "",
            })
          }
        >
          Look at this one alone
        </button>
      )}
      {isRow && <Source plan={plan} report={main} name={name} />}
      {plan.tab === "chart" && <Stack report={main} />}
      {plan.tab === "latency" && <Calls plan={plan} name={name} query={main.query} />}
      {report && <Sandwich key={name} plan={plan} report={report} name={name} />}
      {isRow && rowKeys && (
        <Keys key={`keys of ${name}`} plan={plan} name={name} grouping={grouping} />
      )}
      {report && <Neighbours report={report} name={name} />}
    </Panel>
  );
}

// The panel for the selected row or box.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Plan, queryFor } from "../state/plan.ts";
import { type Report, rowNamed } from "../state/reports.ts";
import { adjust, step } from "../state/view.ts";
import type { Grouping, ShownRow, Sort } from "../wasm/selftime.js";
import { Calls } from "./Calls.tsx";
import { useAsync, useReport } from "./hooks.ts";
import { plainTable } from "./MainTable.tsx";
import { Close, Failure, Prose } from "./parts.tsx";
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
  const [chosen, choose] = useState<ShownRow | undefined>(undefined);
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
          mostRows={9}
          selected={key}
          onSelect={(_, row) => choose(row)}
        />
      )}
      {chosen && <p class="whole">{chosen.detail || key}</p>}
    </section>
  );
}

function Neighbours({ plan, name, grouping }: RowProps): VNode {
  const { value: report, isPending } = useReport(plan, queryFor(plan, { grouping, stacks: true }));
  const sections = [
    ["Callers", { callers: name }, "Nothing calls it."],
    ["Callees", { callees: name }, "It calls nothing."],
  ] as const;
  const follow = (select: string): void => step({ select });
  return (
    <>
      {sections.map(([title, kind, empty]) => (
        <section key={title} aria-busy={isPending}>
          <h3>{title}</h3>
          {report && (
            <Table
              label={title}
              view={plainTable(report, kind)}
              mostRows={7}
              empty={empty}
              onSelect={follow}
            />
          )}
        </section>
      ))}
    </>
  );
}

export function Details({ plan, name, main }: { plan: Plan; name: string; main: Report }): VNode {
  const grouping = main.query.grouping ?? "name";
  const summary = plainTable(main, "summary");
  // Undefined for a box that is no row, such as the cause under a source item.
  const { value: row } = useAsync([main.id, name], () => rowNamed(summary, name));
  const isRow = row?.cells[0]?.text === name;
  const { rowKeys, rowCallers } = plan.menus.features;
  return (
    <section class="details" aria-label="Selection">
      <div class="line">
        <h2 class="whole">{name}</h2>
        <Close label="Clear the selection" onClick={() => adjust({ select: "" })} />
      </div>
      {isRow && row.detail && (
        <p class={grouping === "key" ? "whole" : "muted"}>
          {grouping === "key" ? row.detail : <Prose text={row.detail} />}
        </p>
      )}
      {isRow && !row.isAside && grouping === "crate" && (
        <button
          type="button"
          onClick={() => step({ crate: name, select: "", by: "name", tab: "", from: "", to: "" })}
        >
          Look at this one alone
        </button>
      )}
      {plan.tab === "latency" && <Calls plan={plan} name={name} query={main.query} />}
      {isRow && rowKeys && <Keys key={name} plan={plan} name={name} grouping={grouping} />}
      {rowCallers && <Neighbours plan={plan} name={name} grouping={grouping} />}
    </section>
  );
}

// The panel for the selected row or box.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { viewer } from "../engine/pool.ts";
import type { Report } from "../engine/reports.ts";
import { groupings, hasStacks, outlines, queryFor, type Tab } from "../state/scene.ts";
import { adjust, step } from "../state/view.ts";
import type { Grouping, ShownRow, Sort } from "../wasm/selftime.js";
import { Calls } from "./Calls.tsx";
import { useAsync, useReport } from "./hooks.ts";
import { plainTable } from "./MainTable.tsx";
import { Close, Failure, Prose } from "./parts.tsx";
import { Table } from "./Table.tsx";

function Keys({ name, grouping }: { name: string; grouping: Grouping }): VNode {
  const {
    value: report,
    error,
    isPending,
  } = useReport(queryFor({ grouping: "key", within: { grouping, name }, wholeKeys: false }));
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

function Neighbours({ name, grouping }: { name: string; grouping: Grouping }): VNode {
  const { value: report, isPending } = useReport(queryFor({ grouping, stacks: true }));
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

export function Details({ name, main, tab }: { name: string; main: Report; tab: Tab }): VNode {
  const grouping = main.query.grouping ?? "name";
  const summary = plainTable(main, "summary");
  // Undefined for a box that is no row, such as the cause under a source item.
  const { value: row } = useAsync([main.id, name], async () => {
    const position = await viewer((viewer) => viewer.rowOf(summary, name));
    return position === undefined
      ? undefined
      : (await viewer((viewer) => viewer.rows(summary, position, 1))).rows[0];
  });
  const isRow = row?.cells[0]?.text === name;
  const hasKeys =
    groupings.value.includes("key") &&
    !["key", "crate"].includes(grouping) &&
    (grouping !== "module" || outlines.value[0]?.format === "self-profile");
  const hasCallers =
    hasStacks.value && (grouping === "name" || (grouping === "module" && !hasKeys));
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
      {isRow && grouping === "crate" && (
        <button
          type="button"
          onClick={() => step({ crate: name, select: "", by: "name", tab: "", from: "", to: "" })}
        >
          Look at this one alone
        </button>
      )}
      {tab === "latency" && <Calls name={name} query={main.query} />}
      {isRow && hasKeys && tab !== "latency" && <Keys key={name} name={name} grouping={grouping} />}
      {hasCallers && tab !== "latency" && <Neighbours name={name} grouping={grouping} />}
    </section>
  );
}

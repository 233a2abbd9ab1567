// What to do first about a build, and the figures that this rests on.
import type { VNode } from "preact";
import { isDiff, type Plan } from "../state/plan.ts";
import { buildOverviewOf } from "../state/reports.ts";
import { showRow } from "../state/view.ts";
import type { BuildOverview } from "../wasm/selftime.js";
import { type Loaded, useAsync } from "./hooks.ts";
import { Command, Facts, Failure, Prose } from "./parts.tsx";

export function useBuildOverview(plan: Plan, isWanted: boolean): Loaded<BuildOverview> {
  return useAsync([isWanted, plan.sides.key, plan.buildQueries], () =>
    isWanted ? buildOverviewOf(plan) : undefined,
  );
}

export function Findings({ plan, loaded }: { plan: Plan; loaded: Loaded<BuildOverview> }): VNode {
  const { value, error, isPending } = loaded;
  return (
    <section aria-busy={isPending || !(value || error)}>
      <h2>
        What to do {isDiff.value ? "next" : "first"}
        {plan.isFiltered && (
          <span class="muted">for the whole build, without rules and filters</span>
        )}
      </h2>
      {error && <Failure text={error} />}
      {!value && !error && <p class="muted">Reading…</p>}
      <ol class="findings">
        {value?.findings.map(({ name, saves, place, advice, change, row }) => (
          <li key={name}>
            <strong>
              {row ? (
                <button type="button" class="link" onClick={() => showRow(row)}>
                  {name}
                </button>
              ) : (
                name
              )}
            </strong>{" "}
            <span class="muted">{place}</span>
            <p>{saves}</p>
            <p>
              <Prose text={advice} />
            </p>
            {change && <Command text={change} />}
          </li>
        ))}
      </ol>
      {value && (
        <p class="muted">
          <Prose text={value.remarks.join(" ")} />
        </p>
      )}
    </section>
  );
}

export function BuildFigures({ overview }: { overview: BuildOverview }): VNode {
  const sections = [
    [isDiff.value ? "The change’s build" : "The build", "", overview.facts],
    ["What was rebuilt", "", overview.rebuilt],
    ["Critical path", "the chain that more cores would not shorten", overview.criticalPath],
  ] as const;
  return (
    <>
      {sections
        .filter(([, , facts]) => facts.length > 0)
        .map(([title, note, facts]) => (
          <section key={title}>
            <h2>
              {title} <span class="muted">{note}</span>
            </h2>
            <Facts facts={facts} class="pairs" />
          </section>
        ))}
    </>
  );
}

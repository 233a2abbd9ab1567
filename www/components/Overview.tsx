import { Fragment, type VNode } from "preact";
import { useEffect } from "preact/hooks";
import { anticipate } from "../state/anticipate.ts";
import { isDiff, type Plan, queryFor } from "../state/plan.ts";
import { keyOf, type Report, rankingOf, reportOf } from "../state/reports.ts";
import { showRow } from "../state/view.ts";
import type { Grouping, RankedRow, Ranking } from "../wasm/selftime.js";
import { BuildFigures, Findings, useBuildOverview } from "./Findings.tsx";
import { type Loaded, useAsync } from "./hooks.ts";
import { Command, Facts, Failure, Name, Prose } from "./parts.tsx";
import { RECORD_BUILD } from "./Welcome.tsx";

function useRanking(plan: Plan, grouping: Grouping, isWanted: boolean): Loaded<Ranking> {
  const query = queryFor(plan, { grouping });
  return useAsync([isWanted, keyOf(plan, query)], () =>
    isWanted ? reportOf(plan, query).then(rankingOf) : undefined,
  );
}

function Rows({ grouping, rows }: { grouping: Grouping; rows: RankedRow[] }): VNode {
  const explains = grouping !== "phase";
  const advised = new Set<string>();
  const isNew = (advice: string): boolean =>
    explains && Boolean(advice) && !advised.has(advice) && Boolean(advised.add(advice));
  const tone = ({ bar }: RankedRow): string =>
    !isDiff.value || bar === 0 ? "" : bar > 0 ? "more" : "less";
  return (
    <table class="ranking" data-grouping={grouping}>
      <tbody>
        {rows.map((row) => (
          <tr key={row.name} class={row.isAside ? "aside" : undefined}>
            <th scope="row">
              <button
                type="button"
                class="link"
                onClick={() => showRow({ grouping, name: row.name })}
              >
                {grouping === "phase" && (
                  <span
                    class={row.isAside ? "swatch idle" : "swatch"}
                    style={{ backgroundColor: row.colour }}
                  />
                )}
                <Name text={row.name} title={row.advice} isPath={row.isPath} />
              </button>
              {row.place && <span class="muted"> {row.place}</span>}
              {explains && row.cause && <div class="cause">{row.cause}</div>}
              {row.madeFor && <div class="cause">For {row.madeFor}</div>}
              {isNew(row.advice) && (
                <div class="muted">
                  <Prose text={row.advice} />
                </div>
              )}
            </th>
            <td>{row.amount}</td>
            <td class={`share ${tone(row)}`}>
              <div>
                <span class="fill" style={{ width: `${Math.abs(row.bar) * 100}%` }} />
                <span>{row.share}</span>
              </div>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function titleOf({ partLabel }: Plan, grouping: Grouping): string {
  const nouns: Partial<Record<Grouping, string>> = {
    crate: `${partLabel.toLowerCase()}s`,
    item: "source items",
    name: "compiler steps",
    instance: "template instances",
  };
  const noun = nouns[grouping] ?? `${grouping}s`;
  if (grouping === "function")
    return isDiff.value ? "Functions whose optimizing changed most" : "Slowest to optimize";
  return isDiff.value
    ? `${noun.charAt(0).toUpperCase()}${noun.slice(1)} that changed most`
    : `Costliest ${noun}`;
}

interface SectionProps {
  plan: Plan;
  grouping: Grouping;
  isWanted: boolean;
}

function Section({ plan, grouping, isWanted }: SectionProps): VNode {
  const { value, error, isPending } = useRanking(plan, grouping, isWanted);
  return (
    <section aria-busy={isPending || !(value || error)}>
      <h2>{titleOf(plan, grouping)}</h2>
      {error && <Failure text={error} />}
      {value && <Rows grouping={grouping} rows={value.rows} />}
      {value?.rows.length === 0 && (
        <p class="muted">
          {isDiff.value ? "Nothing changed by enough to stand out." : "Nothing here took any time."}
        </p>
      )}
      {value?.remark && (
        <p class="muted">
          <Prose text={value.remark} />
        </p>
      )}
      {!value && !error && <p class="muted">Reading…</p>}
    </section>
  );
}

/** One bar a side. Work is on the left, and what is no work is set apart on the right. */
function PhaseBars({ phases }: { phases: RankedRow[] }): VNode {
  const sideNames = isDiff.value ? ["base", "change"] : [""];
  const sum = (side: number): number =>
    phases.reduce((sum, phase) => sum + (phase.weights[side] ?? 0), 0);
  const longest = Math.max(1, ...sideNames.map((_, side) => sum(side)));
  const firstAside = phases.find((phase) => phase.isAside);
  return (
    <>
      {sideNames.map((sideName, side) => (
        <div class="phase-bar" key={sideName} aria-hidden="true">
          {sideName && <span class="muted">{sideName}</span>}
          <div>
            {phases.map((phase) => {
              const share = (phase.weights[side] ?? 0) / longest;
              const style = { width: `${share * 100}%`, backgroundColor: phase.colour };
              return (
                <span
                  key={phase.name}
                  class={`${phase.isAside ? "idle" : ""} ${phase === firstAside ? "apart" : ""}`}
                  style={style}
                  title={`${phase.name}: ${phase.amount}`}
                >
                  <span>{phase.name}</span>
                </span>
              );
            })}
          </div>
        </div>
      ))}
    </>
  );
}

/** One crate has no critical path or idle cores to speak of. */
const hasFigures = (grouping: Grouping): boolean => grouping === "crate" || grouping === "header";

function KeyRecipe(): VNode {
  return (
    <section>
      <h2>Which of your functions is it?</h2>
      <p>
        {isDiff.value
          ? "One side or both have no keys, so the diff names"
          : "This recording has no keys, so it names"}{" "}
        compiler steps but not your code. Record it with <code>cargo selftime</code>, or one crate
        with keys:
      </p>
      <Command text={RECORD_BUILD} />
    </section>
  );
}

export function Overview({ plan, names }: { plan: Plan; names: Report }): VNode {
  const phases = useRanking(plan, "phase", true);
  const steps = useAsync(names.id, () => rankingOf(names));
  // Keys are read after the first figures are up, so that those come no later for it.
  const isUp = Boolean(phases.value && steps.value);
  const sections = plan.menus.overview.filter((grouping) => grouping !== "phase");
  const build = useBuildOverview(plan, isUp);
  const isWhole = isUp && !build.isPending;
  useEffect(() => (isWhole ? anticipate() : undefined), [isWhole, names.id]);
  const diff = isDiff.value;
  return (
    <div class="overview" tabIndex={-1} data-primary="">
      <div class="wide">{phases.value && <PhaseBars phases={phases.value.rows} />}</div>
      <div>
        {!diff && <Findings plan={plan} loaded={build} />}
        {sections.map((grouping) => (
          <Fragment key={grouping}>
            {grouping === "name" && plan.menus.features.keyRecipe && <KeyRecipe />}
            <Section plan={plan} grouping={grouping} isWanted={isUp || grouping === "name"} />
          </Fragment>
        ))}
        {diff && <Findings plan={plan} loaded={build} />}
      </div>
      <div>
        {build.value && (sections.some(hasFigures) || build.value.rebuilt.length > 0) && (
          <BuildFigures overview={build.value} />
        )}
        <section aria-busy={phases.isPending}>
          <h2>
            Phases{" "}
            <span class="muted">
              {diff ? "base → change" : "with shares of the total thread time"}
            </span>
          </h2>
          {phases.value && <Rows grouping="phase" rows={phases.value.rows} />}
        </section>
        {steps.value && steps.value.incremental.length > 0 && (
          <section>
            <h2>Incremental build</h2>
            <Facts facts={steps.value.incremental} class="pairs" />
          </section>
        )}
      </div>
    </div>
  );
}

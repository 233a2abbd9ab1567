import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { anticipate } from "../state/anticipate.ts";
import { isDiff, type Plan, queryFor } from "../state/plan.ts";
import { keyOf, overviewOf, type Report, reportOf } from "../state/reports.ts";
import { selection, step } from "../state/view.ts";
import type { Finding, Overview as Findings, Grouping } from "../wasm/selftime.js";
import { type Loaded, useAsync } from "./hooks.ts";
import { Command, Facts, Failure, Name, Prose } from "./parts.tsx";
import { RECORD_BUILD } from "./Welcome.tsx";

function useFindings(plan: Plan, grouping: Grouping, isWanted: boolean): Loaded<Findings> {
  const query = queryFor(plan, { grouping });
  return useAsync([isWanted, keyOf(plan, query)], () =>
    isWanted ? reportOf(plan, query).then(overviewOf) : undefined,
  );
}

function Rows({ grouping, findings }: { grouping: Grouping; findings: Finding[] }): VNode {
  const explains = grouping !== "phase";
  const advised = new Set<string>();
  const isNew = (advice: string): boolean =>
    explains && Boolean(advice) && !advised.has(advice) && Boolean(advised.add(advice));
  const tone = ({ bar }: Finding): string =>
    !isDiff.value || bar === 0 ? "" : bar > 0 ? "more" : "less";
  return (
    <table class="findings" data-grouping={grouping}>
      <tbody>
        {findings.map((finding) => (
          <tr key={finding.name} class={finding.isAside ? "aside" : undefined}>
            <th scope="row">
              <button
                type="button"
                class="link"
                onClick={() =>
                  step({
                    tab: "summary",
                    by: grouping,
                    ...selection(finding.name),
                    search: "",
                    sort: "",
                  })
                }
              >
                {grouping === "phase" && (
                  <span
                    class={finding.isAside ? "swatch idle" : "swatch"}
                    style={{ backgroundColor: finding.colour }}
                  />
                )}
                <Name text={finding.name} title={finding.advice} />
              </button>
              {explains && finding.cause && <div class="cause">{finding.cause}</div>}
              {isNew(finding.advice) && (
                <div class="muted">
                  <Prose text={finding.advice} />
                </div>
              )}
            </th>
            <td>{finding.amount}</td>
            <td class={`share ${tone(finding)}`}>
              <div>
                <span class="fill" style={{ width: `${Math.abs(finding.bar) * 100}%` }} />
                <span>{finding.share}</span>
              </div>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Section({
  title,
  grouping,
  loaded,
}: {
  title: string;
  grouping: Grouping;
  loaded: Loaded<Findings>;
}): VNode {
  const { value, error, isPending } = loaded;
  return (
    <section aria-busy={isPending || !(value || error)}>
      <h2>{title}</h2>
      {error && <Failure text={error} />}
      {value && <Rows grouping={grouping} findings={value.findings} />}
      {value?.findings.length === 0 && (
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
function PhaseBars({ phases }: { phases: Finding[] }): VNode {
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

export function Overview({ plan, names }: { plan: Plan; names: Report }): VNode {
  const phases = useFindings(plan, "phase", true);
  const steps = useAsync(names.id, () => overviewOf(names));
  // Keys are read after the first figures are up, so that those come no later for it.
  const isUp = Boolean(phases.value && steps.value);
  const [hasKeys, isBuild] = [
    plan.menus.overview.includes("item"),
    plan.menus.overview.includes("crate"),
  ];
  const crates = useFindings(plan, "crate", isUp && isBuild);
  const items = useFindings(plan, "item", isUp && hasKeys);
  const isWhole = isUp && !items.isPending;
  useEffect(() => (isWhole ? anticipate() : undefined), [isWhole, names.id]);
  const diff = isDiff.value;
  return (
    <div class="overview" tabIndex={-1} data-primary="">
      <div class="wide">{phases.value && <PhaseBars phases={phases.value.findings} />}</div>
      <div>
        {isBuild && (
          <Section
            title={diff ? "Crates that changed most" : "Costliest crates"}
            grouping="crate"
            loaded={crates}
          />
        )}
        {hasKeys ? (
          <Section
            title={diff ? "Source items that changed most" : "Costliest source items"}
            grouping="item"
            loaded={items}
          />
        ) : (
          <section>
            <h2>Which of your functions is it?</h2>
            <p>
              {diff
                ? "One side or both have no keys, so the diff names"
                : "This recording has no keys, so it names"}{" "}
              compiler steps but not your code. Record it again with keys:
            </p>
            <Command text={RECORD_BUILD} />
          </section>
        )}
        <Section
          title={diff ? "Compiler steps that changed most" : "Costliest compiler steps"}
          grouping="name"
          loaded={steps}
        />
      </div>
      <div>
        <section aria-busy={phases.isPending}>
          <h2>
            Phases{" "}
            <span class="muted">
              {diff ? "base → change" : "with shares of the total thread time"}
            </span>
          </h2>
          {phases.value && <Rows grouping="phase" findings={phases.value.findings} />}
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
